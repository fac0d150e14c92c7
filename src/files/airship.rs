//! The folders of an Airship repo, as Pegleg collects them.

use super::storage::Storage;
use super::yaml_stem;

pub const GLOBAL_FOLDER: &str = "global";
pub const TYPES_FOLDER: &str = "type";
pub const SITES_FOLDER: &str = "site";
pub const FOLDERS: [&str; 3] = [GLOBAL_FOLDER, TYPES_FOLDER, SITES_FOLDER];
pub const SITE_DEFINITION: &str = "site-definition.yaml";

pub(super) fn has_sites(storage: &impl Storage) -> bool {
    let is_site =
        |name: &String| storage.is_file(&format!("{SITES_FOLDER}/{name}/{SITE_DEFINITION}"));
    storage.folder_names(SITES_FOLDER).iter().any(is_site)
}

/// Whether a path from the root is YAML in one of the three folders.
pub(super) fn is_document(path: &str) -> bool {
    let is_in_folder = path.split_once('/').is_some_and(|(top, _)| FOLDERS.contains(&top));
    is_in_folder && yaml_stem(path).is_some() && !path.contains("/.")
}

/// `global`, `type/NAME` or `site/NAME`. `None` for a file that Pegleg does not collect.
pub fn collected_folder(path: &str) -> Option<&str> {
    if !is_document(path) || !path.ends_with(".yaml") {
        return None;
    }
    let mut ends = path.match_indices('/').map(|(end, _)| end);
    let top = &path[..ends.next()?];
    if top == GLOBAL_FOLDER { Some(top) } else { Some(&path[..ends.next()?]) }
}
