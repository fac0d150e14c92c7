//! What `.gitignore` and `.gitmodules` said at a revision. They tell a class that is out of sight
//! from one that is missing, so a commit can cause a fault by changing them alone.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::git::{GitTree, declared_submodules};
use super::{Snapshot, Surroundings, join, relative};
use crate::base::error::Result;

/// Files of one name, by their absolute folders.
type TextByFolder = BTreeMap<PathBuf, String>;

/// How the surroundings of a revision differ from those of the working tree.
pub(super) struct FormerSurroundings {
    /// The submodules that could not be read, and are no longer declared. From the model's root.
    pub dropped_submodules: Vec<Utf8PathBuf>,
    ignore_files: TextByFolder,
}

impl FormerSurroundings {
    /// The model's folders in `tree` must have been opened.
    pub fn read(working_tree: &Snapshot, tree: &GitTree) -> Result<FormerSurroundings> {
        let dropped_submodules = dropped_submodules(working_tree, tree)?;
        let mut ignore_files = changed_files(tree, ".gitignore")?;
        for folder in with_new_ignore_file(working_tree, tree) {
            ignore_files.insert(folder.to_owned(), String::new());
        }
        Ok(FormerSurroundings { dropped_submodules, ignore_files })
    }

    /// `tracked` are the files of the revision. The result is `current` itself if nothing differs.
    pub fn laid_over<'a>(
        &self,
        current: &Arc<Surroundings>,
        tracked: impl Iterator<Item = &'a str>,
    ) -> Arc<Surroundings> {
        if self.dropped_submodules.is_empty() && self.ignore_files.is_empty() {
            return current.clone();
        }
        let mut former = Surroundings::clone(current);
        former.submodules.extend_from_slice(&self.dropped_submodules);
        former.ignores = current.ignores.with_former(&self.ignore_files, tracked);
        Arc::new(former)
    }
}

/// The unread pins that only the revision's `.gitmodules` declare.
fn dropped_submodules(working_tree: &Snapshot, tree: &GitTree) -> Result<Vec<Utf8PathBuf>> {
    let mut dropped: Vec<Utf8PathBuf> =
        tree.unread_pins.iter().map(|pin| pin.folder.clone()).collect();
    dropped.retain(|folder| !working_tree.surroundings.submodules.contains(folder));
    if dropped.is_empty() {
        return Ok(dropped);
    }
    let mut declared = Vec::new();
    for (folder, text) in changed_files(tree, ".gitmodules")? {
        declared.extend(declared_submodules(&folder, &text));
    }
    dropped.retain(|folder| declared.contains(&working_tree.selection.root.join(folder)));
    Ok(dropped)
}

/// The folders whose `.gitignore` is new. Git has no history of one that it ignores, or that lies
/// in a folder which the revision lacks, so those hold for both sides.
fn with_new_ignore_file<'a>(working_tree: &'a Snapshot, tree: &GitTree) -> Vec<&'a Path> {
    let ignores = &working_tree.surroundings.ignores;
    let mut folders = Vec::new();
    for folder in ignores.folders() {
        let from_root = relative(folder, &working_tree.selection.root);
        let file = join(&from_root, ".gitignore");
        let is_new = !tree.has_path(&file) && folder.join(".gitignore").is_file();
        let has_history = tree.has_path(&from_root) && !ignores.is_ignored(Utf8Path::new(&file));
        if is_new && has_history {
            folders.push(folder);
        }
    }
    folders
}

/// Those with this name that have changed or gone since the revision, as they were.
fn changed_files(tree: &GitTree, name: &str) -> Result<TextByFolder> {
    let mut changed = TextByFolder::new();
    for (folder, blob) in tree.files_around_root(name) {
        if let Some(text) = tree.text_if_changed(blob, &folder.join(name))? {
            changed.insert(folder, text);
        }
    }
    Ok(changed)
}
