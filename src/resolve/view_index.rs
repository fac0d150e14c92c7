//! Which views of a hierarchy have a document, as a layer or as their root.

use smallvec::SmallVec;

use super::{View, ViewId};
use crate::base::span::{DocId, FileId};
use crate::model::Model;

pub(super) struct ViewIndex {
    by_file: Vec<FileViews>,
    /// The view of each derived node.
    by_derived: Vec<Option<ViewId>>,
}

#[derive(Default)]
struct FileViews {
    is_standalone: bool,
    /// The views that have one of the file's documents as a layer, ascending.
    containing: Vec<ViewId>,
    /// For each of its documents, the first view whose root that is.
    own: SmallVec<[Option<ViewId>; 1]>,
    /// `containing` for each document by itself. Empty for a class or a node, which is one document.
    by_document: Vec<SmallVec<[ViewId; 1]>>,
}

impl ViewIndex {
    /// The position of each view is its id.
    pub fn new(views: &[View], model: &Model) -> ViewIndex {
        let mut by_file = FileViews::with_room_for(views, model);
        let mut by_derived = vec![None; model.derived_nodes().count()];
        for (id, view) in (0..).map(ViewId).zip(views) {
            for doc in view.docs() {
                if let Some(file) = doc.file() {
                    by_file[file.0 as usize].add_layer(id, doc);
                }
            }
            match view.root {
                DocId::Written { file, .. } => by_file[file.0 as usize].add_root(id, view.root),
                DocId::Derived(position) => by_derived[position as usize] = Some(id),
            }
        }
        ViewIndex { by_file, by_derived }
    }

    pub fn with_layer(&self, doc: DocId) -> &[ViewId] {
        match doc {
            DocId::Derived(position) => self.by_derived[position as usize].as_slice(),
            DocId::Written { file, .. } if self.by_file[file.0 as usize].is_standalone => {
                self.by_file[file.0 as usize].by_document.get(doc.position()).map_or(&[], |ids| ids)
            }
            DocId::Written { file, .. } => self.with_file(file),
        }
    }

    pub fn with_file(&self, file: FileId) -> &[ViewId] {
        &self.by_file[file.0 as usize].containing
    }

    pub fn with_root(&self, doc: DocId) -> Option<ViewId> {
        match doc {
            DocId::Written { file, .. } => {
                *self.by_file.get(file.0 as usize)?.own.get(doc.position())?
            }
            DocId::Derived(position) => *self.by_derived.get(position as usize)?,
        }
    }
}

impl FileViews {
    /// One for each file. No other thread has work meanwhile, so the lists are not left to grow.
    fn with_room_for(views: &[View], model: &Model) -> Vec<FileViews> {
        let mut counts = vec![0; model.file_count()];
        for file in views.iter().flat_map(View::docs).filter_map(DocId::file) {
            counts[file.0 as usize] += 1;
        }
        let with_room = |(file, count): (FileId, usize)| FileViews {
            is_standalone: model[file].is_standalone(),
            containing: Vec::with_capacity(count),
            ..FileViews::default()
        };
        (0..).map(FileId).zip(counts).map(with_room).collect()
    }

    /// The views come in ascending order.
    fn add_layer(&mut self, view: ViewId, doc: DocId) {
        if self.containing.last() != Some(&view) {
            self.containing.push(view);
        }
        if self.is_standalone {
            self.by_document
                .resize(self.by_document.len().max(doc.position() + 1), SmallVec::new());
            self.by_document[doc.position()].push(view);
        }
    }

    fn add_root(&mut self, view: ViewId, doc: DocId) {
        self.own.resize(self.own.len().max(doc.position() + 1), None);
        self.own[doc.position()].get_or_insert(view);
    }
}
