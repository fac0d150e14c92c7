//! A model in memory: the files of a snapshot, with their roles, names and documents.
//!
//! Nothing here does I/O. A file is parsed once, when first needed, and is shared between the states
//! of a model before and after a change.

mod apply;
mod class;
mod class_name;
mod document;
mod file;
mod identify;
mod names;
pub mod outline;
mod ownership;
mod parse;
pub mod salt;
mod setup;
mod suppression;
#[cfg(test)]
mod tests;

use std::ops::Index;
use std::sync::Arc;

use camino::Utf8Path;
pub use class::{Include, SECTIONS};
pub use class_name::{Filling, absolute_name, may_be};
pub use document::{DerivedNode, DocKind, Document, Flaw};
pub use file::{File, Role};
use foldhash::HashSet;
pub use names::Absent;
use names::Names;
pub use ownership::{Owner, Ownership};
use rayon::prelude::*;
pub use setup::Setup;

use crate::base::data::{Name, Value};
use crate::base::fault::Fault;
use crate::base::span::{DocId, DocSpan, FileId, Place};
use crate::config::Reclass;
pub use crate::files::FileChange;
use crate::files::{self, Snapshot};
use crate::syntax::reference::Syntax;
use crate::syntax::yaml::Node;

#[derive(Clone)]
pub struct Model {
    pub setup: Arc<Setup>,
    /// By id. A deleted file stays as it last was, so that no id is ever out of range.
    files: Vec<Arc<File>>,
    snapshot: Arc<Snapshot>,
    derived: Vec<Arc<DerivedNode>>,
    names: Arc<Names>,
}

impl Model {
    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// How many ids there are, for a table that is indexed by `FileId`.
    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    /// A file that is to outlive this state of the model, or to be compared by pointer.
    pub fn shared(&self, id: FileId) -> &Arc<File> {
        &self.files[id.0 as usize]
    }

    /// The files that exist, by ascending id.
    pub fn iter(&self) -> impl Iterator<Item = (FileId, &File)> {
        self.snapshot.iter().map(|(id, _)| (id, &self[id]))
    }

    pub fn ids(&self, wanted: impl Fn(&File) -> bool) -> Vec<FileId> {
        self.iter().filter(|(_, file)| wanted(file)).map(|(id, _)| id).collect()
    }

    pub fn has_same_names(&self, other: &Model) -> bool {
        Arc::ptr_eq(&self.names, &other.names)
    }

    /// Parses these files and all that they name, a level at a time, so that no thread has to wait
    /// for a class that another one is parsing.
    pub fn parse_from(&self, mut level: Vec<FileId>) {
        let mut seen: HashSet<FileId> = level.iter().copied().collect();
        while !level.is_empty() {
            let named = level.par_iter().with_max_len(16);
            level = named.flat_map_iter(|&id| self.files_named_by(id)).collect();
            level.retain(|id| seen.insert(*id));
        }
    }

    fn files_named_by(&self, file: FileId) -> impl Iterator<Item = FileId> {
        let includes = &self[DocId::first(file)].includes;
        includes.iter().filter_map(|include| self.class(include.name)?.file())
    }

    /// The model with these derived nodes in place of any that it has.
    pub fn with_derived(self, derived: Vec<Arc<DerivedNode>>) -> Model {
        Model { derived, ..self }
    }

    /// The document of a node that no file holds, with the sections in `body`.
    pub fn derive(&self, name: Name, body: &Value) -> Document {
        let empty = Document::empty(DocKind::Derived, name, Some(Owner::Deployment));
        class::read(empty, Node::from_value(body, self.syntax()), self.syntax())
    }

    /// `None` for a document that a file holds.
    pub fn derived_node(&self, doc: DocId) -> Option<&DerivedNode> {
        match doc {
            DocId::Written { .. } => None,
            DocId::Derived(position) => Some(&self.derived[position as usize]),
        }
    }

    pub fn derived_nodes(&self) -> impl Iterator<Item = DocId> + use<> {
        (0..self.derived.len() as u32).map(DocId::Derived)
    }

    /// Those with a file, and then the derived ones.
    pub fn nodes(&self) -> impl Iterator<Item = DocId> + use<> {
        self.ids(File::is_node).into_iter().map(DocId::first).chain(self.derived_nodes())
    }

    /// The documents of a file. There is at least one.
    pub fn documents(&self, file: FileId) -> impl Iterator<Item = DocId> + use<> {
        let count = if self[file].is_standalone() { self[file].documents().len() } else { 1 };
        (0..count).map(move |position| DocId::new(file, position))
    }

    /// Where a user finds some text of a document. All of a derived node is at the entry that
    /// describes it.
    pub fn place(&self, text: DocSpan) -> Place {
        match text.doc {
            DocId::Written { file, .. } => Place { file, span: text.span },
            DocId::Derived(position) => self.derived[position as usize].origin,
        }
    }

    /// The file that holds a document, or that describes a derived node.
    pub fn file_of(&self, doc: DocId) -> FileId {
        self.place(DocSpan::start_of(doc)).file
    }

    /// The text that a document's spans point into. A derived node has none.
    pub fn text(&self, doc: DocId) -> &str {
        doc.file().map_or("", |file| self[file].text())
    }

    pub fn syntax(&self) -> &Syntax {
        &self.reclass().syntax
    }

    pub fn reclass(&self) -> &Reclass {
        &self.setup.reclass
    }

    /// A node's path from the folder of nodes. `None` for any other file.
    pub fn path_among_nodes(&self, file: FileId) -> Option<&Utf8Path> {
        let folder = self.snapshot.selection.nodes_folder()?;
        files::below(self[file].path().as_str(), folder).map(Utf8Path::new)
    }

    pub fn class(&self, name: Name) -> Option<DocId> {
        self.names.classes.get(&name).copied().map(DocId::first)
    }

    pub fn class_names(&self) -> impl Iterator<Item = &'static str> {
        self.names.classes.keys().map(|name| name.as_str())
    }

    pub fn faults(&self) -> &[Fault] {
        &self.names.faults
    }

    /// A file's path from the working folder.
    pub fn shown(&self, id: FileId) -> String {
        self.setup.show(self[id].path())
    }

    pub fn line(&self, place: Place) -> usize {
        self[place.file].lines().line(place.span.start)
    }

    /// `path:line`
    pub fn locate(&self, place: Place) -> String {
        format!("{}:{}", self.shown(place.file), self.line(place))
    }

    /// `path:line` for some text of a document.
    pub fn locate_in(&self, text: DocSpan) -> String {
        self.locate(self.place(text))
    }
}

impl Index<DocId> for Model {
    type Output = Document;

    fn index(&self, id: DocId) -> &Document {
        match id {
            DocId::Written { file, .. } => &self[file].documents()[id.position()],
            DocId::Derived(position) => &self.derived[position as usize].document,
        }
    }
}

impl Index<FileId> for Model {
    type Output = File;

    fn index(&self, id: FileId) -> &File {
        &self.files[id.0 as usize]
    }
}
