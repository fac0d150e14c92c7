//! The files of a model at one moment, in memory.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use rayon::prelude::*;

use super::{Content, ReadFailure, Selection, Surroundings};
use crate::base::span::FileId;

/// A `FileId` is a position in a snapshot, and means the same file after any changes to it.
#[derive(Clone)]
pub struct Snapshot {
    /// A deleted file leaves a gap, so that the others keep their ids.
    files: Vec<Option<Arc<SnapshotFile>>>,
    pub selection: Arc<Selection>,
    pub surroundings: Arc<Surroundings>,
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

/// Paths are from the model's root. A text from git is a `Content`, since it may be unreadable.
#[derive(Clone, Debug)]
pub enum FileChange<Text = String> {
    Create { path: Utf8PathBuf, text: Text },
    Edit { file: FileId, text: Text },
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
    /// The ids follow the order of the paths.
    pub(super) fn new(
        mut files: Vec<Arc<SnapshotFile>>,
        selection: Arc<Selection>,
        surroundings: Arc<Surroundings>,
    ) -> Snapshot {
        files.par_sort_unstable_by(|a, b| a.path.as_str().cmp(b.path.as_str()));
        Snapshot { files: files.into_iter().map(Some).collect(), selection, surroundings }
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

    /// The snapshot after these changes, in order. Untouched files are shared, and a new file gets
    /// the next id. A change to a deleted file has no effect.
    pub fn apply<Text: Into<Content>>(&self, changes: Vec<FileChange<Text>>) -> Snapshot {
        let mut after = self.clone();
        for (position, change) in changes.into_iter().enumerate() {
            match change {
                // No folder has listed the file yet, so the order of the changes gives its rank.
                FileChange::Create { path, text } => after.create(&path, position, text.into()),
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
