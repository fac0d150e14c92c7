//! Where a Kapitan project keeps its settings, its inventory and its refs.

use std::path::Path;

use camino::Utf8PathBuf;
use foldhash::HashSet;

use super::storage::Storage;
use super::{Selection, below, normal, relative};
use crate::base::error::Result;
use crate::config::{self, KAPITAN_FILE, KAPITAN_INVENTORY, KapitanSettings};

/// For a model whose root is the inventory itself, since `reclint.yml` lies there.
pub(super) const FILE_ABOVE: &str = "../.kapitan";

/// The files of the refs, from their folder.
pub type RefFiles = HashSet<String>;

/// The path of the `.kapitan` that is about this root, if there is one.
pub(super) fn settings_path(storage: &impl Storage) -> Option<&'static str> {
    if storage.is_file(KAPITAN_FILE) {
        return Some(KAPITAN_FILE);
    }
    (storage.is_file(FILE_ABOVE) && inventory_in(storage, FILE_ABOVE).is_empty())
        .then_some(FILE_ABOVE)
}

/// From the root. `None` if there is no `.kapitan`.
pub(super) fn inventory_path(storage: &impl Storage) -> Option<String> {
    Some(inventory_in(storage, settings_path(storage)?))
}

/// A mistake in the file is reported when the model is loaded.
fn inventory_in(storage: &impl Storage, file: &str) -> String {
    let text = storage.settings(file, file).unwrap_or_default();
    let written = config::read(file, &text, KapitanSettings::read_inventory_path);
    from_root(storage.root(), file, &written.unwrap_or_else(|_| KAPITAN_INVENTORY.to_owned()))
}

/// A path that the settings in `file` give.
pub(super) fn from_root(root: &Path, file: &str, path: &str) -> String {
    relative(&normal(&root.join(file).with_file_name("").join(path)), root)
}

pub(super) fn list_refs(storage: &impl Storage, selection: &Selection) -> Result<RefFiles> {
    match selection.reclass.ecosystem.kapitan() {
        Some(kapitan) if storage.is_folder(&kapitan.refs) => {
            let listed = storage.list(&[&kapitan.refs])?.files;
            Ok(ref_files(&kapitan.refs, listed.into_iter().map(|file| file.path)))
        }
        _ => Ok(RefFiles::default()),
    }
}

/// `paths` are from the root.
pub(super) fn ref_files(folder: &str, paths: impl Iterator<Item = Utf8PathBuf>) -> RefFiles {
    paths.filter_map(|path| Some(below(path.as_str(), folder)?.to_owned())).collect()
}
