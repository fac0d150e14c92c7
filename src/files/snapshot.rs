//! The files of a model at one moment, in memory.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use rayon::prelude::*;

use super::kapitan::RefFiles;
use super::revision::{self, ComparedWith, Revision};
use super::storage::{Disk, Storage};
use super::take::take;
use super::{Content, ReadFailure, Selection, Surroundings, Texts, below, commodore};
use crate::base::error::Result;
use crate::base::span::FileId;
use crate::config::Project;

/// A `FileId` is a position in a snapshot, and means the same file after any changes to it.
#[derive(Clone)]
pub struct Snapshot {
    /// A deleted file leaves a gap, so that the others keep their ids.
    files: Vec<Option<Arc<SnapshotFile>>>,
    /// The files from which classes and nodes are generated, by path. They have no ids, since they
    /// are only searched as text.
    pub templates: Arc<[Arc<SnapshotFile>]>,
    /// The files that are not on disk, and stand empty for what a migration may make. Ascending.
    reserved: Vec<FileId>,
    /// Kapitan's. Only their paths are known.
    pub refs: Arc<RefFiles>,
    pub selection: Arc<Selection>,
    /// A revision has those of the working tree, with its own `.gitignore` files, and with the
    /// submodules that have been dropped since.
    pub surroundings: Arc<Surroundings>,
    pub(super) is_revision: bool,
}

#[derive(Debug)]
pub struct SnapshotFile {
    /// From the model's root, through any links.
    pub path: Utf8PathBuf,
    pub target: LinkTarget,
    /// Its place in the order of Python's `os.walk`, which inventory queries show.
    pub rank: usize,
    pub content: Content,
}

/// Where a path really leads.
#[derive(Clone, Debug, PartialEq)]
pub enum LinkTarget {
    /// There is no link on the way.
    Direct,
    /// Reached through a link that stays in the model, and really at this path.
    Inside(Utf8PathBuf),
    Outside,
}

impl LinkTarget {
    /// Where `path` really is, if this is its target. One that leaves the model stays as it is.
    pub fn real_path<'a>(&'a self, path: &'a Utf8Path) -> &'a Utf8Path {
        match self {
            LinkTarget::Inside(real) => real,
            LinkTarget::Direct | LinkTarget::Outside => path,
        }
    }
}

/// Paths are from the model's root.
#[derive(Clone, Debug)]
pub enum FileChange {
    Create { path: Utf8PathBuf, text: String },
    Reserve { path: Utf8PathBuf },
    Edit { file: FileId, text: String },
    Move { file: FileId, to: Utf8PathBuf },
    Delete { file: FileId },
}

impl SnapshotFile {
    /// The same file with other content. It keeps its inode, which tells its other names.
    pub fn edited(&self, content: Content) -> SnapshotFile {
        SnapshotFile {
            path: self.path.clone(),
            target: self.target.clone(),
            rank: self.rank,
            content: Content { inode: self.content.inode, ..content },
        }
    }

    pub fn moved(&self, path: Utf8PathBuf) -> SnapshotFile {
        let content = self.content.clone();
        SnapshotFile { path, target: LinkTarget::Direct, rank: self.rank, content }
    }

    /// For a folder that gives no files, why not. It has an id, as a finding must point at one.
    pub fn folder_failure(&self) -> Option<&str> {
        match &self.content.failure {
            Some(ReadFailure::Folder(reason)) => Some(reason),
            _ => None,
        }
    }
}

impl Snapshot {
    /// `root` and the working folder `here` are canonical. Documents in `other_models`, the roots
    /// of models below this one, are left to those.
    pub fn from_disk(
        root: &Path,
        here: &Path,
        project: Project,
        other_models: &[String],
    ) -> Result<Snapshot> {
        take(&Disk { root }, here, project, other_models)
    }

    /// `reclass-config.yml`, `.gitignore` and `.gitmodules` count as they do on disk.
    pub fn from_texts(texts: &Texts, project: Project) -> Result<Snapshot> {
        take(texts, texts.root(), project, &[])
    }

    /// `self` is the working tree. Files that have not changed are shared with it, and so is all
    /// that git does not hold. The result has ids of its own, in the order of its paths, so that it
    /// gives what a checkout of the revision would.
    pub fn at_revision(&self, revision: &str, other_side: ComparedWith) -> Result<Revision> {
        revision::at_revision(self, revision, other_side)
    }

    /// Where git is asked about revisions.
    pub fn git_folder(&self) -> PathBuf {
        match &commodore::compared_clones(self)[..] {
            [only] => self.selection.root.join(only),
            _ => self.selection.root.clone(),
        }
    }

    /// The ids follow the order of the paths.
    pub(super) fn new(
        mut files: Vec<Arc<SnapshotFile>>,
        mut templates: Vec<Arc<SnapshotFile>>,
        refs: Arc<RefFiles>,
        selection: Arc<Selection>,
        surroundings: Arc<Surroundings>,
    ) -> Snapshot {
        files.par_sort_unstable_by(|a, b| a.path.as_str().cmp(b.path.as_str()));
        templates.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        let files = files.into_iter().map(Some).collect();
        Snapshot {
            files,
            templates: templates.into(),
            reserved: Vec::new(),
            refs,
            selection,
            surroundings,
            is_revision: false,
        }
    }

    /// The same files with ids that leave no gaps.
    pub fn without_gaps(mut self) -> Snapshot {
        self.files.retain(Option::is_some);
        self
    }

    /// `None` once the file is deleted.
    pub fn get(&self, id: FileId) -> Option<&Arc<SnapshotFile>> {
        self.files.get(id.0 as usize)?.as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (FileId, &Arc<SnapshotFile>)> {
        let slots = (0..).map(FileId).zip(&self.files);
        slots.filter_map(|(id, file)| Some((id, file.as_ref()?)))
    }

    /// Whether something is in the way of a new file. What is on disk is not in a revision's way.
    pub fn is_taken(&self, path: &Utf8Path) -> bool {
        if self.is_revision {
            return self
                .iter()
                .any(|(id, file)| path.starts_with(&file.path) && !self.is_reserved(id));
        }
        self.surroundings.is_taken(path)
    }

    pub fn is_reserved(&self, id: FileId) -> bool {
        self.reserved.binary_search(&id).is_ok()
    }

    /// Whether a file is reserved, and no step has put anything into it.
    pub fn is_unmade(&self, id: FileId) -> bool {
        self.is_reserved(id) && self.get(id).is_some_and(|file| file.content.text.is_empty())
    }

    /// Whether a path is the same class in both, with the same owner and the same marks.
    pub fn is_read_like(&self, other: &Snapshot) -> bool {
        Arc::ptr_eq(&self.selection, &other.selection)
            && Arc::ptr_eq(&self.surroundings, &other.surroundings)
    }

    pub fn has_files_in(&self, folder: &Utf8Path) -> bool {
        self.iter().any(|(_, file)| below(file.path.as_str(), folder.as_str()).is_some())
    }

    /// The snapshot after these changes, in order. Untouched files are shared, and a new file gets
    /// the next id. A change to a deleted file has no effect.
    pub fn apply(&self, changes: Vec<FileChange>) -> Snapshot {
        let mut after = self.clone();
        for (position, change) in changes.into_iter().enumerate() {
            match change {
                // No folder has listed the file yet, so the order of the changes gives its rank.
                FileChange::Create { path, text } => after.create(&path, position, text.into()),
                FileChange::Reserve { path } => {
                    after.reserved.push(FileId(after.files.len() as u32));
                    after.create(&path, position, String::new().into());
                }
                FileChange::Edit { file, text } => {
                    after.update(file, |old| Some(old.edited(text.into())));
                }
                FileChange::Move { file, to } => after.update(file, |old| Some(old.moved(to))),
                FileChange::Delete { file } => after.update(file, |_| None),
            }
        }
        after
    }

    fn create(&mut self, path: &Utf8Path, rank: usize, content: Content) {
        let file =
            SnapshotFile { path: path.to_owned(), target: LinkTarget::Direct, rank, content };
        self.files.push(Some(Arc::new(file)));
    }

    fn update(&mut self, id: FileId, change: impl FnOnce(&SnapshotFile) -> Option<SnapshotFile>) {
        if let Some(slot) = self.files.get_mut(id.0 as usize) {
            *slot = slot.as_deref().and_then(change).map(Arc::new);
        }
    }
}
