//! What `.gitignore` and `.gitmodules` said at a revision. They tell a class that is out of sight
//! from one that is missing, so a commit can cause a fault by changing them alone.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::git::{GitTree, declared_submodules};
use super::gitignore::GitFile;
use super::{Snapshot, Surroundings, join, read, relative};
use crate::base::error::Result;

/// How the surroundings of a revision differ from those of the working tree.
pub(super) struct FormerSurroundings {
    /// The submodules that could not be read, and are no longer declared. From the model's root.
    pub dropped_submodules: Vec<Utf8PathBuf>,
    ignore_files: Vec<GitFile>,
}

impl FormerSurroundings {
    /// The model's folders in `tree` must have been opened.
    pub fn read(working_tree: &Snapshot, tree: &GitTree) -> Result<FormerSurroundings> {
        let mut declared = Vec::new();
        for GitFile { folder, text } in changed_files(tree, ".gitmodules")? {
            declared.extend(declared_submodules(&folder, &text));
        }
        let mut dropped_submodules = Vec::new();
        for pin in &tree.unread_pins {
            if declared.contains(&working_tree.selection.root.join(&pin.folder))
                && !working_tree.surroundings.submodules.contains(&pin.folder)
            {
                dropped_submodules.push(pin.folder.clone());
            }
        }
        let mut ignore_files = changed_files(tree, ".gitignore")?;
        ignore_files.extend(added_ignore_files(working_tree, tree));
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

/// An empty one for each `.gitignore` that is new. Git has no history of one that it ignores, or
/// that lies in a folder which the revision lacks, so those hold for both sides.
fn added_ignore_files(working_tree: &Snapshot, tree: &GitTree) -> Vec<GitFile> {
    let ignores = &working_tree.surroundings.ignores;
    let mut added = Vec::new();
    for folder in ignores.folders() {
        let from_root = relative(folder, &working_tree.selection.root);
        let path = join(&from_root, ".gitignore");
        if tree.has_folder(&from_root)
            && !tree.has_folder(&path)
            && folder.join(".gitignore").is_file()
            && !ignores.is_ignored(Utf8Path::new(&path))
        {
            added.push(GitFile { folder: folder.to_owned(), text: String::new() });
        }
    }
    added
}

/// Those with this name that have changed or gone since the revision, as they were.
fn changed_files(tree: &GitTree, name: &str) -> Result<Vec<GitFile>> {
    let mut folders = Vec::new();
    let mut blobs = Vec::new();
    for (folder, blob) in tree.files_around_root(name) {
        let on_disk = folder.join(name);
        if !on_disk.is_file() || !blob.holds(&read::read(&on_disk)) {
            folders.push(folder);
            blobs.push(blob);
        }
    }
    let mut changed = Vec::new();
    for (folder, content) in folders.into_iter().zip(tree.as_checked_out(&blobs)?) {
        // A checkout may have changed the line ends.
        let on_disk = folder.join(name);
        if !on_disk.is_file() || read::read(&on_disk).text != content.text {
            changed.push(GitFile { folder, text: content.text });
        }
    }
    Ok(changed)
}
