//! A snapshot as it was at a git revision, made by changing that of the working tree.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use foldhash::HashMap;

use super::git::{Blob, GitTree, Pin};
use super::{Content, FileChange, LinkTarget, Placement, Selection, Snapshot, SnapshotFile, below};
use crate::base::error::Result;
use crate::config::RECLASS_FILE;

/// The other side of the comparison for which a revision is read.
#[derive(Clone, Copy)]
pub enum ComparedWith {
    /// Submodules that the working tree lacks cannot be compared with it, and are not read.
    WorkingTree,
    Revision,
}

pub struct Revision {
    pub snapshot: Snapshot,
    /// The submodules that were not read. Their files are those of the working tree.
    pub unread_pins: Vec<Pin>,
}

pub(super) fn at_revision(
    working_tree: &Snapshot,
    revision: &str,
    other_side: ComparedWith,
) -> Result<Revision> {
    let skipped = match other_side {
        ComparedWith::WorkingTree => submodules_without_classes(working_tree),
        ComparedWith::Revision => Vec::new(),
    };
    let tree = GitTree::read(&working_tree.selection.root, revision, skipped)?;
    let selection = selection_in(working_tree, &tree, revision)?;
    let changed = working_tree.apply(changes_towards(working_tree, &tree, &selection)?);
    let mut files = Vec::new();
    for (_, file) in changed.iter() {
        // Under other settings, a file may be no part of the model.
        if Arc::ptr_eq(&selection, &working_tree.selection) || selection.contains(&file.path) {
            files.push(file.clone());
        }
    }
    let snapshot = Snapshot::new(files, selection, working_tree.surroundings.clone());
    Ok(Revision { snapshot, unread_pins: tree.unread_pins })
}

fn submodules_without_classes(working_tree: &Snapshot) -> Vec<Utf8PathBuf> {
    let is_class_in = |file: &SnapshotFile, folder: &Utf8Path| {
        lies_in(&file.path, folder)
            && matches!(working_tree.selection.placement(&file.path), Some(Placement::Class(_)))
    };
    let mut submodules = working_tree.surroundings.submodules.clone();
    submodules.retain(|folder| !working_tree.iter().any(|(_, file)| is_class_in(file, folder)));
    submodules
}

fn selection_in(working_tree: &Snapshot, tree: &GitTree, revision: &str) -> Result<Arc<Selection>> {
    let path = Utf8Path::new(RECLASS_FILE);
    let text = match tree.files().find(|(own, _)| own.as_str() == RECLASS_FILE) {
        Some((_, blob)) => tree.contents(&[blob])?.pop().unwrap_or_default().text,
        None if working_tree.surroundings.ignores.is_ignored(path) => {
            return Ok(working_tree.selection.clone());
        }
        None => String::new(),
    };
    if text == working_tree.selection.reclass_text {
        return Ok(working_tree.selection.clone());
    }
    let shown = format!("{revision}:{RECLASS_FILE}");
    Ok(Arc::new(working_tree.selection.with_reclass_text(&shown, text)?))
}

/// Git does not know the order of a folder, which queries show. An edit keeps a file's rank, so
/// nodes stay in the order that they have now.
fn changes_towards(
    working_tree: &Snapshot,
    tree: &GitTree,
    selection: &Selection,
) -> Result<Vec<FileChange<Content>>> {
    let wanted = tree.files().filter(|(path, _)| is_wanted(path, selection));
    let (paths, blobs): (Vec<&Utf8Path>, Vec<&Blob>) = wanted.unzip();
    let mut contents: HashMap<&str, Content> =
        paths.iter().map(|path| path.as_str()).zip(tree.contents(&blobs)?).collect();
    let untracked_folders = folders_beyond(working_tree, tree);

    let mut changes = Vec::new();
    let mut deletions = Vec::new();
    for (id, file) in working_tree.iter() {
        match contents.remove(file.path.as_str()) {
            Some(old) if old.failure.is_none() && old.text == file.content.text => {}
            Some(old) => changes.push(FileChange::Edit { file: id, text: old }),
            None if is_beyond_git(working_tree, file, &untracked_folders) => {}
            None => deletions.push(FileChange::Delete { file: id }),
        }
    }
    for path in paths {
        if let Some(old) = contents.remove(path.as_str()) {
            changes.push(FileChange::Create { path: path.to_owned(), text: old });
        }
    }
    changes.append(&mut deletions);
    Ok(changes)
}

/// The folders and links that the revision says nothing about.
fn folders_beyond<'a>(working_tree: &'a Snapshot, tree: &'a GitTree) -> Vec<&'a Utf8Path> {
    let mut folders: Vec<&Utf8Path> = Vec::new();
    for folder in &working_tree.surroundings.submodules {
        let is_plain_clone = !working_tree.surroundings.declared_submodules.contains(folder)
            && !tree.files().any(|(path, _)| lies_in(path, folder));
        if is_plain_clone {
            folders.push(folder);
        }
    }
    folders.extend(tree.outward_links.iter().map(Utf8PathBuf::as_path));
    folders.extend(tree.unread_pins.iter().map(|pin| pin.folder.as_path()));
    folders
}

/// Tells files that no revision has from those that are merely new.
fn is_beyond_git(
    working_tree: &Snapshot,
    file: &SnapshotFile,
    untracked_folders: &[&Utf8Path],
) -> bool {
    file.target == LinkTarget::Outside
        || untracked_folders.iter().any(|folder| lies_in(&file.path, folder))
        || working_tree.surroundings.ignores.is_ignored(&file.path)
}

fn lies_in(path: &Utf8Path, folder: &Utf8Path) -> bool {
    below(path.as_str(), folder.as_str()).is_some()
}

fn is_wanted(path: &Utf8Path, selection: &Selection) -> bool {
    if selection.is_document(path) {
        return true;
    }
    let mut folders = path.as_str().rsplit('/').skip(1);
    selection.placement(path).is_some()
        && !folders.any(|folder| folder.starts_with('.') || folder == "CVS")
}
