//! Where a Kapitan project keeps its settings, its inventory and its refs.

use std::path::Path;

use camino::Utf8PathBuf;
use foldhash::HashSet;

use super::git::GitTree;
use super::revision::is_beyond_git;
use super::settings::SettingsFile;
use super::storage::Storage;
use super::{Selection, Snapshot, below, join, normal, relative};
use crate::base::error::Result;
use crate::config::{self, KAPITAN_FILE, KAPITAN_INVENTORY, KapitanSettings, RECLASS_FILE};

/// For a model whose root is the inventory itself, since `reclint.yml` lies there.
const FILE_ABOVE: &str = "../.kapitan";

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

/// Where the settings of reclass may be. Kapitan reads only those in its inventory. Without a
/// `.kapitan` the model may be run by reclass itself, so those `in_root` count too.
pub(super) fn reclass_paths(
    storage: &impl Storage,
    inventory: &str,
    in_root: Vec<String>,
) -> Vec<String> {
    let in_inventory = join(inventory, RECLASS_FILE);
    if settings_path(storage).is_some() {
        return vec![in_inventory];
    }
    if inventory.is_empty() { in_root } else { [vec![in_inventory], in_root].concat() }
}

/// With its folders as paths from the root.
pub(super) fn read_settings(
    root: &Path,
    inventory: &str,
    file: Option<&SettingsFile>,
) -> Result<KapitanSettings> {
    let (mut settings, path) = match file {
        Some(file) => {
            (config::read(&file.shown, &file.text, KapitanSettings::read)?, file.path.as_str())
        }
        // The project is the folder above the inventory.
        None if inventory.is_empty() => (KapitanSettings::default(), FILE_ABOVE),
        None => (KapitanSettings::default(), KAPITAN_FILE),
    };
    settings.refs = from_root(root, path, &settings.refs);
    for folder in &mut settings.search_paths {
        *folder = from_root(root, path, folder);
    }
    Ok(settings)
}

/// A path that the settings in `file` give.
fn from_root(root: &Path, file: &str, path: &str) -> String {
    relative(&normal(&root.join(file).with_file_name("").join(path)), root)
}

pub(super) fn list_refs(storage: &impl Storage, selection: &Selection) -> Result<RefFiles> {
    match selection.reclass.ecosystem.kapitan() {
        Some(kapitan) if storage.is_folder(&kapitan.refs) => {
            let listed = storage.list(&[&kapitan.refs])?.files;
            Ok(paths_below(&kapitan.refs, listed.into_iter().map(|file| file.path)))
        }
        _ => Ok(RefFiles::default()),
    }
}

/// Refs that git does not hold are taken to have been there.
pub(super) fn refs_at_revision(
    working_tree: &Snapshot,
    tree: &mut GitTree,
    selection: &Selection,
) -> Result<RefFiles> {
    let Some(kapitan) = selection.reclass.ecosystem.kapitan() else {
        return Ok(RefFiles::default());
    };
    let stored = tree.files_at(&kapitan.refs)?;
    let mut refs = paths_below(&kapitan.refs, stored.into_iter().map(|(path, _)| path));
    for path in working_tree.refs.iter() {
        if is_beyond_git(working_tree, tree, &join(&kapitan.refs, path)) {
            refs.insert(path.clone());
        }
    }
    Ok(refs)
}

/// `paths` are from the root.
fn paths_below(folder: &str, paths: impl Iterator<Item = Utf8PathBuf>) -> RefFiles {
    paths.filter_map(|path| Some(below(path.as_str(), folder)?.to_owned())).collect()
}
