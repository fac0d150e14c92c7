//! A model in memory: the files of a snapshot, with their roles, names and documents.
//!
//! Nothing here does I/O. A file is parsed once, when first needed, and is shared between the states
//! of a model before and after a change.

mod class;
mod class_name;
pub mod commodore;
pub mod deckhand;
mod derived;
mod document;
mod file;
mod file_table;
mod identify;
mod item_tables;
pub mod kapitan;
mod names;
mod other_yaml;
pub mod outline;
mod ownership;
mod parse;
pub mod salt;
mod setup;
mod suppression;
#[cfg(test)]
mod tests;

use std::cell::LazyCell;
use std::ops::Index;
use std::path::Path;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
pub use class::{Include, SECTIONS, cause_of};
pub use class_name::{Filling, absolute_name, is_open, may_be};
pub use derived::{
    Derivation, DerivationGap, DerivedNode, GapReason, GeneratedTarget, MissingStoredClass,
    NamelessEntry,
};
pub use document::{DocKind, Document, Flaw};
pub use file::{File, Role};
use file_table::UpdatedFiles;
use fixedbitset::FixedBitSet;
use foldhash::HashSet;
use item_tables::ItemTables;
pub use names::Absent;
use names::{Missing, Names};
pub use ownership::{Owner, Ownership};
use rayon::prelude::*;
pub use setup::Setup;

use crate::base::data::{Name, Value};
use crate::base::dialect::Dialect;
use crate::base::error::Result;
use crate::base::fault::Fault;
use crate::base::key::Segment;
use crate::base::span::{DocId, DocSpan, FileId, Place};
use crate::config::{Project, Reclass};
pub use crate::files::FileChange;
use crate::files::{self, Placement, Snapshot, Texts};
use crate::syntax::reference::Syntax;
use crate::syntax::yaml::Node;

/// The map in which models keep their variables by convention.
pub const PARAM: &str = "_param";

/// Whether a key is one name right below `_param`.
pub fn is_param(key: &[Segment]) -> bool {
    matches!(key, [Segment::Name(top), _] if top.as_str() == PARAM)
}

#[derive(Clone)]
pub struct Model {
    pub setup: Arc<Setup>,
    /// By id. A deleted file stays as it last was, so that no id is ever out of range.
    files: Arc<[Arc<File>]>,
    snapshot: Arc<Snapshot>,
    derived: Arc<Derivation>,
    names: Arc<Names>,
    item_tables: Arc<ItemTables>,
}

/// Building a model, and changing it.
impl Model {
    /// Messages name paths from the working folder `here`, which is canonical.
    pub fn new(snapshot: Snapshot, here: &Path) -> Model {
        Model::build(snapshot, here, None)
    }

    /// A model of files given by path and text. `reclass-config.yml`, `.gitignore` and
    /// `.gitmodules` count as they do on disk; `reclint.yml` is for the caller to read.
    pub fn from_texts<P: Into<Utf8PathBuf>, T: Into<String>>(
        project: Project,
        texts: impl IntoIterator<Item = (P, T)>,
    ) -> Result<Model> {
        let mut files = Texts::default();
        for (path, text) in texts {
            files.insert(path, text);
        }
        let snapshot = Snapshot::from_texts(&files, project)?;
        let root = snapshot.selection.root.clone();
        Ok(Model::new(snapshot, &root))
    }

    /// The model of a snapshot that was made from this one's, such as a revision. The files that
    /// they share are parsed only once.
    pub fn of_related(&self, snapshot: Snapshot) -> Model {
        Model::build(snapshot, &self.setup.here, Some(self))
    }

    fn build(snapshot: Snapshot, here: &Path, related: Option<&Model>) -> Model {
        // The position of each file is to be its id.
        let snapshot = snapshot.without_gaps();
        let mut setup = Setup::new(&snapshot, here);
        let files = file_table::build(&snapshot, &setup, related);
        if let Some(related) = related
            && file_table::has_same_names(related, &snapshot, &files)
        {
            let (snapshot, derived) = (Arc::new(snapshot), Arc::default());
            return Model { files: files.into(), snapshot, derived, ..related.clone() }
                .without_other_yaml();
        }
        setup.note_classes(&files);
        let mut model = Model {
            setup: Arc::new(setup),
            files: files.into(),
            snapshot: Arc::new(snapshot),
            derived: Arc::default(),
            names: Arc::default(),
            item_tables: Arc::default(),
        };
        model.names = Arc::new(Names::of(&model));
        model.without_other_yaml()
    }

    fn without_other_yaml(self) -> Model {
        let other_yaml = other_yaml::find(&self);
        if other_yaml.is_empty() {
            return self;
        }
        let deletions = other_yaml.into_iter().map(|file| FileChange::Delete { file }).collect();
        self.of_related(self.snapshot.apply(deletions))
    }

    /// The model after these changes, in order. Ids hold, and untouched files are shared. An edited
    /// file keeps its role and its name; a moved or new one gets those that its path implies.
    pub fn apply(&self, changes: Vec<FileChange>) -> Model {
        let snapshot = self.snapshot.apply(changes);
        let UpdatedFiles { files, names_differ } = file_table::update(self, &snapshot);
        let mut model = Model {
            setup: self.setup.clone(),
            files: files.into(),
            snapshot: Arc::new(snapshot),
            derived: self.derived.clone(),
            names: self.names.clone(),
            item_tables: Arc::default(),
        };
        if names_differ {
            // Derived nodes name their classes, so they must be derived again.
            model.derived = Arc::default();
            model.names = Arc::new(Names::of(&model));
        }
        model
    }
}

/// Reading it.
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

    /// Where a list has the items that resemble this one, in ascending order.
    pub fn item_positions(&self, list: &Node, item: &Value) -> Vec<usize> {
        self.item_tables.positions(list, item)
    }

    pub fn has_item(&self, list: &Node, item: &Value) -> bool {
        !self.item_positions(list, item).is_empty()
    }

    pub fn has_same_names(&self, other: &Model) -> bool {
        Arc::ptr_eq(&self.names, &other.names)
    }

    /// Parses these files and all that they name, a level at a time, so that no thread has to wait
    /// for a class that another one is parsing.
    pub fn parse_from(&self, mut level: Vec<FileId>) {
        let mut seen = FixedBitSet::with_capacity(self.file_count());
        seen.extend(level.iter().map(|id| id.0 as usize));
        while !level.is_empty() {
            let named = level.par_iter().with_max_len(16);
            level = named.flat_map_iter(|&id| self.files_named_by(id)).collect();
            level.retain(|id| !seen.put(id.0 as usize));
        }
    }

    fn files_named_by(&self, file: FileId) -> impl Iterator<Item = FileId> {
        let includes = &self[DocId::first(file)].includes;
        includes.iter().filter_map(|include| self.class(include.name)?.file())
    }

    /// The model with these derived nodes in place of any that it has.
    pub fn with_derived(self, derived: Derivation) -> Model {
        Model { derived: Arc::new(derived), ..self }
    }

    pub fn derivation(&self) -> &Derivation {
        &self.derived
    }

    /// For a derived node, the class or the node whose view describes it.
    pub fn master_of(&self, node: DocId) -> Option<DocId> {
        self.derived_node(node).map(|derived| DocId::first(derived.master))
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
            DocId::Derived(position) => Some(&self.derived.nodes[position as usize]),
        }
    }

    pub fn derived_nodes(&self) -> impl Iterator<Item = DocId> + use<> {
        (0..self.derived.nodes.len() as u32).map(DocId::Derived)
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
            DocId::Derived(position) => self.derived.nodes[position as usize].origin,
        }
    }

    /// The file that holds a document, or that describes a derived node.
    pub fn file_of(&self, doc: DocId) -> FileId {
        self.place(DocSpan::start_of(doc)).file
    }

    /// That file itself.
    pub fn file(&self, doc: DocId) -> &File {
        &self[self.file_of(doc)]
    }

    /// The text that a document's spans point into. A derived node has none.
    pub fn text(&self, doc: DocId) -> &str {
        doc.file().map_or("", |file| self[file].text())
    }

    pub fn syntax(&self) -> &Syntax {
        &self.reclass().syntax
    }

    pub fn dialect(&self) -> &'static Dialect {
        self.syntax().dialect
    }

    pub fn engine(&self) -> &'static str {
        self.reclass().ecosystem.engine()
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

    /// More than one is a fault of the model.
    pub fn files_of_class(&self, name: Name) -> Vec<FileId> {
        let further = self.names.namesakes.get(&name).into_iter().flatten();
        self.names.classes.get(&name).into_iter().chain(further).copied().collect()
    }

    /// Whether some file is a symbolic link to this path.
    pub fn is_link_target(&self, path: &Utf8Path) -> bool {
        self.names.link_targets.contains(path)
    }

    /// The classes that an include with a wildcard stands for, in order. `None` for any other name.
    pub fn wildcard_matches(&self, include: Name) -> Option<Arc<[Name]>> {
        let is_wildcard =
            kapitan::is_wildcard(include.as_str(), self.syntax()) && self.class(include).is_none();
        is_wildcard.then(|| self.names.matching(include))
    }

    /// The name that a class has, or would have, at a path from the root. It may be its template's.
    pub fn class_name_at(&self, path: &Utf8Path) -> Option<Name> {
        let selection = &self.snapshot.selection;
        match selection.placement(path).or(selection.generated_placement(path))? {
            Placement::Node(_) => None,
            class => Some(Name::new(&identify::name_at(selection, class))),
        }
    }

    /// The templates whose node has no file yet, from the working folder.
    pub fn templates_of_missing_nodes(&self) -> Vec<String> {
        let selection = &self.snapshot.selection;
        let nodes = LazyCell::new(|| {
            let files = self.iter().filter(|(_, file)| file.is_node());
            files.map(|(_, file)| file.name).collect::<HashSet<Name>>()
        });
        let mut paths = Vec::new();
        for template in self.snapshot.templates.iter() {
            if let Some(node @ Placement::Node(_)) = selection.generated_placement(&template.path)
                && !nodes.contains(&Name::new(&identify::name_at(selection, node)))
            {
                paths.push(self.setup.show(&template.path));
            }
        }
        paths
    }

    /// For the name of a class that no file has.
    pub fn missing(&self, class: Name) -> Missing {
        self.names.missing(&self.setup, class)
    }

    /// Whether any class of a Salt formula is in sight.
    pub fn has_formulas(&self) -> bool {
        !self.setup.formulas.is_empty() || self.setup.has_classes_in(&self.setup.formula_folder())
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

    pub fn shown_doc(&self, doc: DocId) -> String {
        self.shown(self.file_of(doc))
    }

    pub fn shown_line(&self, place: Place) -> usize {
        self[place.file].shown_line(place.span.start)
    }

    /// `path:line` in the file as the user has it, even after edits in memory.
    pub fn locate(&self, place: Place) -> String {
        let path = self.setup.show(self[place.file].former_path());
        format!("{path}:{}", self.shown_line(place))
    }

    /// `path:line` for some text of a document.
    pub fn locate_in(&self, text: DocSpan) -> String {
        self.locate(self.place(text))
    }
}

impl Index<DocId> for Model {
    type Output = Document;

    #[inline(always)] // Hot in the profile of `check`.
    fn index(&self, id: DocId) -> &Document {
        match id {
            DocId::Written { file, .. } => &self[file].documents()[id.position()],
            DocId::Derived(position) => &self.derived.nodes[position as usize].document,
        }
    }
}

impl Index<FileId> for Model {
    type Output = File;

    fn index(&self, id: FileId) -> &File {
        &self.files[id.0 as usize]
    }
}
