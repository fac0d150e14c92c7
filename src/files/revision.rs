//! A snapshot as it was at a git revision, made by changing that of the working tree.

use std::collections::BTreeMap;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::former_surroundings::FormerSurroundings;
use super::git::{Blob, GitTree, Pin};
use super::gitignore::IgnoreRules;
use super::settings::SettingsFile;
use super::walk::is_skipped_folder;
use super::{
    Content, LinkTarget, Selection, Snapshot, SnapshotFile, below, commodore, discover, kapitan,
    read, read_settings,
};
use crate::base::error::Result;

/// The other side of the comparison for which a revision is read.
#[derive(Clone, Copy)]
pub enum ComparedWith {
    /// Submodules that the working tree lacks cannot be compared with it, and are not read.
    WorkingTree,
    Revision,
}

pub struct Revision {
    pub snapshot: Snapshot,
    pub gaps: RevisionGaps,
}

/// The parts of a revision in whose place the files of the working tree stand.
#[derive(Clone, Default)]
pub struct RevisionGaps {
    pub unread_pins: Vec<Pin>,
    /// Folders of classes or of nodes that lie outside the repository, from the model's root.
    pub outside_folders: Vec<String>,
    /// The folders of those unread pins that are no submodules in the working tree.
    dropped_submodules: Vec<Utf8PathBuf>,
}

impl RevisionGaps {
    /// The gaps that remain on the working tree's side, when it is compared with this revision.
    pub fn in_working_tree(&self) -> RevisionGaps {
        let mut gaps = self.clone();
        gaps.unread_pins.retain(|pin| !self.dropped_submodules.contains(&pin.folder));
        gaps
    }
}

/// The files that a revision has, by their paths from the model's root.
type StoredFiles = BTreeMap<String, StoredFile>;

enum StoredFile {
    AsInWorkingTree,
    Other(Content),
}

pub(super) fn at_revision(
    working_tree: &Snapshot,
    revision: &str,
    other_side: ComparedWith,
) -> Result<Revision> {
    let skipped = match other_side {
        ComparedWith::WorkingTree => submodules_without_files(working_tree),
        ComparedWith::Revision => Vec::new(),
    };
    let root = &working_tree.selection.root;
    let clones = commodore::compared_clones(working_tree);
    let mut tree = if clones.is_empty() {
        GitTree::read(root, revision, skipped)?
    } else {
        GitTree::of_clones(root, &clones, revision)?
    };
    let selection = selection_in(working_tree, &mut tree, revision)?;
    let mut stored = stored_files(working_tree, &mut tree, &selection)?;
    let refs = Arc::new(kapitan::refs_at_revision(working_tree, &mut tree, &selection)?);
    if matches!(other_side, ComparedWith::WorkingTree) {
        // They would seem to be deleted.
        for path in &working_tree.surroundings.sparse_files {
            stored.remove(path.as_str());
        }
    }

    let former = FormerSurroundings::read(working_tree, &tree)?;
    let surroundings =
        former.laid_over(&working_tree.surroundings, stored.keys().map(String::as_str));
    let coverage = GitCoverage::new(working_tree, &tree, &surroundings.ignores, &selection, clones);
    let is_template = |path: &Utf8Path| selection.generated_placement(path).is_some();
    let is_file = |path: &Utf8Path| selection.contains(path);
    let working_files = working_tree.iter().map(|(_, file)| file);
    let files = files_then(working_files, &stored, &coverage, is_file);
    let templates = files_then(working_tree.templates.iter(), &stored, &coverage, is_template);

    let mut outside_folders = vec![selection.reclass.layout.classes.as_str()];
    outside_folders.extend(selection.nodes_folder());
    outside_folders.retain(|folder| {
        tree.path_from_top(folder).is_none() && working_tree.has_files_in(Utf8Path::new(folder))
    });
    let gaps = RevisionGaps {
        outside_folders: outside_folders.into_iter().map(str::to_owned).collect(),
        unread_pins: tree.unread_pins.clone(),
        dropped_submodules: former.dropped_submodules,
    };
    let mut snapshot = Snapshot::new(files, templates, refs, selection.clone(), surroundings);
    snapshot.is_revision = true;
    Ok(Revision { snapshot, gaps })
}

fn submodules_without_files(working_tree: &Snapshot) -> Vec<Utf8PathBuf> {
    let mut submodules = working_tree.surroundings.submodules.clone();
    // The classes of one that is checked out may be reached through a link.
    submodules.retain(|folder| {
        !working_tree.has_files_in(folder)
            && !discover::is_repository_top(&working_tree.selection.root.join(folder))
    });
    submodules
}

fn selection_in(
    working_tree: &Snapshot,
    tree: &mut GitTree,
    revision: &str,
) -> Result<Arc<Selection>> {
    let current = &working_tree.selection;
    let settings = current.search.find(|path| {
        let shown = format!("{revision}:{path}");
        let on_disk = current.root.join(path);
        let text = if let Some((_, blob)) = tree.files_at(path)?.pop() {
            tree.text_if_changed(&blob, &on_disk)?.unwrap_or_else(|| read::read(&on_disk).text)
        } else if is_beyond_git(working_tree, tree, path) && discover::is_file(&on_disk) {
            read_settings(&on_disk, path)?
        } else {
            return Ok(None);
        };
        Ok(Some(SettingsFile { path: path.to_owned(), shown, text }))
    })?;
    if settings.says_the_same(&current.settings) {
        return Ok(current.clone());
    }
    Ok(Arc::new(current.with_settings(settings, &|path| tree.has_path(path))?))
}

pub(super) fn is_beyond_git(working_tree: &Snapshot, tree: &GitTree, path: &str) -> bool {
    tree.path_from_top(path).is_none()
        || working_tree.surroundings.ignores.is_ignored(Utf8Path::new(path))
}

/// The files of the model and its templates, as a checkout of the revision would have them.
fn stored_files(
    working_tree: &Snapshot,
    tree: &mut GitTree,
    selection: &Selection,
) -> Result<StoredFiles> {
    let mut wanted: Vec<(Utf8PathBuf, Blob)> = Vec::new();
    for folder in selection.hierarchy_folders() {
        let is_listed = |path: &Utf8Path| {
            let mut folders = below(path.as_str(), folder).unwrap_or("").rsplit('/').skip(1);
            (selection.placement(path).is_some() || selection.generated_placement(path).is_some())
                && !folders.any(is_skipped_folder)
        };
        wanted.extend(tree.files_at(folder)?.into_iter().filter(|(path, _)| is_listed(path)));
    }
    for base in selection.document_folders() {
        let found = tree.files_at(&base)?.into_iter();
        wanted.extend(found.filter(|(path, _)| selection.is_document(path)));
    }

    // A file that is stored as it is checked out has no filter, so git is asked only of the others.
    let current = working_tree.iter().map(|(_, file)| file).chain(working_tree.templates.iter());
    let current: HashMap<&str, &Content> =
        current.map(|file| (file.path.as_str(), &file.content)).collect();
    let (same, others): (Vec<_>, Vec<_>) = wanted.into_par_iter().partition(|(path, blob)| {
        current.get(path.as_str()).is_some_and(|content| blob.holds(content))
    });
    let mut stored: StoredFiles =
        same.into_iter().map(|(path, _)| (path.into(), StoredFile::AsInWorkingTree)).collect();
    let blobs: Vec<&Blob> = others.iter().map(|(_, blob)| blob).collect();
    for ((path, _), old) in others.iter().zip(tree.as_checked_out(&blobs)?) {
        let is_same = current.get(path.as_str()).is_some_and(|new| is_same(&old, new));
        let file = if is_same { StoredFile::AsInWorkingTree } else { StoredFile::Other(old) };
        stored.insert(path.to_string(), file);
    }
    Ok(stored)
}

fn is_same(old: &Content, new: &Content) -> bool {
    old.failure.is_none() && new.failure.is_none() && old.text == new.text
}

/// Those of one kind. Git does not know the order of a folder, which queries show. An edit keeps a
/// file's rank, so nodes stay in the order that they have now.
fn files_then<'a>(
    current: impl Iterator<Item = &'a Arc<SnapshotFile>>,
    stored: &StoredFiles,
    coverage: &GitCoverage<'_>,
    is_of_kind: impl Fn(&Utf8Path) -> bool,
) -> Vec<Arc<SnapshotFile>> {
    let mut files = Vec::new();
    let mut seen = HashSet::default();
    for file in current {
        // Under other settings, a file may be no part of the model.
        if !is_of_kind(&file.path) && file.folder_failure().is_none() {
            continue;
        }
        files.push(match stored.get(file.path.as_str()) {
            Some(StoredFile::AsInWorkingTree) => file.clone(),
            Some(StoredFile::Other(old)) => Arc::new(file.edited(old.clone())),
            None if coverage.leaves_out(file) => file.clone(),
            None => continue,
        });
        seen.insert(file.path.as_str());
    }
    for (rank, (path, old)) in stored.iter().enumerate() {
        if let StoredFile::Other(old) = old
            && !seen.contains(path.as_str())
            && is_of_kind(Utf8Path::new(path))
        {
            let target = LinkTarget::Direct;
            files.push(Arc::new(SnapshotFile {
                path: path.into(),
                target,
                rank,
                content: old.clone(),
            }));
        }
    }
    files
}

/// Tells the files that no revision has from those that are merely new.
struct GitCoverage<'a> {
    working_tree: &'a Snapshot,
    tree: &'a GitTree,
    former_ignores: &'a IgnoreRules,
    selection: &'a Selection,
    /// The folders and links that the revision says nothing about.
    untracked: Vec<&'a str>,
    /// The folders beside the model's root that it does have.
    tracked_beside: Vec<&'a str>,
    /// If there are any, the revision is of these alone.
    clones: Vec<&'a str>,
}

impl<'a> GitCoverage<'a> {
    fn new(
        working_tree: &'a Snapshot,
        tree: &'a GitTree,
        former_ignores: &'a IgnoreRules,
        selection: &'a Selection,
        clones: Vec<&'a str>,
    ) -> GitCoverage<'a> {
        let surroundings = &working_tree.surroundings;
        let is_declared = |folder: &&Utf8PathBuf| surroundings.declared_submodules.contains(folder);
        let undeclared = surroundings.submodules.iter().filter(|folder| !is_declared(folder));
        let formulas = selection.formulas.iter().map(|formula| formula.folder.as_str());
        let mut untracked: Vec<&str> =
            undeclared.map(|folder| folder.as_str()).chain(formulas).collect();
        untracked.retain(|folder| !tree.has_path(folder));
        untracked.extend(tree.outward_links.iter().map(|link| link.as_str()));
        untracked.extend(tree.unread_pins.iter().map(|pin| pin.folder.as_str()));

        let mut tracked_beside = selection.hierarchy_folders();
        tracked_beside.retain(|folder| folder.starts_with("../") && tree.has_path(folder));
        GitCoverage {
            working_tree,
            tree,
            former_ignores,
            selection,
            untracked,
            tracked_beside,
            clones,
        }
    }

    fn leaves_out(&self, file: &SnapshotFile) -> bool {
        let path = file.path.as_str();
        if file.folder_failure().is_some() {
            // The folder was no better then, unless the revision has it or other settings.
            return !self.tree.has_path(path)
                && Arc::ptr_eq(&self.selection.reclass, &self.working_tree.selection.reclass);
        }
        let holds_it = |folder: &&str| below(path, folder).is_some();
        if !self.clones.is_empty() {
            return !self.clones.iter().any(holds_it);
        }
        (file.target == LinkTarget::Outside && !self.tracked_beside.iter().any(holds_it))
            || self.untracked.iter().any(holds_it)
            || self.working_tree.surroundings.ignores.is_ignored(&file.path)
            || self.former_ignores.is_ignored(&file.path)
    }
}
