//! The only thing that `write` accepts: files whose edits have passed the proof.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::error::Result;
use crate::base::span::FileId;
use crate::files::write::{FileWrite, Lock, Premise, Transaction};
use crate::model::{File, Model};
use crate::resolve::{Hierarchy, View};

#[derive(Default)]
pub struct Verified {
    files: Vec<Rewritten>,
    /// All that the proof has read.
    premises: BTreeMap<FileId, Arc<File>>,
}

pub struct Rewritten {
    pub id: FileId,
    pub before: Arc<File>,
    pub after: Arc<File>,
    /// It is not on disk yet, and `before` is empty.
    pub is_new: bool,
}

fn premise(file: &File) -> Premise<'_> {
    Premise { path: file.path(), text: file.text() }
}

impl Verified {
    pub fn files(&self) -> &[Rewritten] {
        &self.files
    }

    /// Writes all of the files, or none.
    pub fn write(&self, lock: &Lock) -> Result<()> {
        let mut files = Vec::new();
        for Rewritten { before, after, is_new, .. } in &self.files {
            files.push(FileWrite {
                before: (!is_new).then(|| premise(before)),
                real_path: before.real_path(),
                inode: before.content().inode,
                moves_to: (*is_new || after.path() != before.path()).then_some(after.path()),
                text: after.text(),
            });
        }
        let premises = self.premises.values().map(|file| premise(file)).collect();
        lock.commit(&Transaction { files, premises })
    }

    /// Nothing is written if a file of this view has changed on disk in the meantime.
    pub(super) fn rely_on(&mut self, start: &Model, view: &View) {
        for id in view.docs().filter_map(|doc| doc.file()) {
            if !start.snapshot().is_reserved(id) {
                self.premises.entry(id).or_insert_with(|| start.shared(id).clone());
            }
        }
    }

    /// Returns the files that differ, ascending.
    pub(super) fn finish(&mut self, start: &Model, end: &Hierarchy) -> Vec<FileId> {
        for (id, _) in start.iter() {
            let before = start.shared(id);
            let after = end.model.shared(id);
            let differs = !Arc::ptr_eq(before, after)
                && (before.path() != after.path() || before.text() != after.text());
            let is_new = start.snapshot().is_reserved(id);
            // The proof has taken a new class to be there, even if nothing was put into it.
            if differs || (is_new && end.view_ids_of_file(id).len() > 1) {
                let (before, after) = (before.clone(), after.clone());
                self.files.push(Rewritten { id, before, after, is_new });
            }
        }
        self.files.iter().map(|file| file.id).collect()
    }
}
