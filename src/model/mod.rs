//! A model in memory. Files are read and parsed once, when first needed, and are shared between
//! the states of a model before and after an edit.

mod apply;
mod class;
mod document;
mod file;
mod load;
pub mod outline;
mod ownership;
mod revision;
pub mod salt;

use std::ops::Index;
use std::path::PathBuf;
use std::sync::{Arc, PoisonError, RwLock};

pub use apply::FileChange;
pub use class::{Include, SECTIONS, absolute_name, may_be};
pub use document::{DerivedNode, DocKind, Document, Flaw};
pub use file::{File, Role};
use foldhash::{HashMap, HashSet};
pub use ownership::{Owner, Ownership};

use rayon::prelude::*;

use crate::base::data::{Name, Value};
use crate::base::fault::{Cause, Fault};
use crate::base::span::{DocId, DocSpan, FileId, Place};
use crate::config::{Project, Reclass};
use crate::files;
use crate::syntax::reference::Syntax;
use crate::syntax::yaml::Node;

/// All about a model that an edit cannot change.
#[derive(Clone)]
pub struct Setup {
    /// Canonical.
    pub root: PathBuf,
    /// The working folder, canonical too.
    pub here: PathBuf,
    pub project: Project,
    pub reclass: Arc<Reclass>,
    pub ownership: Arc<Ownership>,
    /// Links that lead in a circle. reclass follows them until the system stops it, and goes on.
    pub loops: Vec<String>,
    /// Every folder with a class in it or below it.
    filled: HashSet<String>,
    scratch: Option<Arc<tempfile::TempDir>>,
}

#[derive(Clone)]
pub struct Model {
    pub setup: Arc<Setup>,
    /// An edit keeps each file's position, also when it moves the file.
    pub files: Vec<Arc<File>>,
    derived: Vec<Arc<DerivedNode>>,
    names: Arc<Names>,
}

#[derive(Default)]
struct Names {
    classes: HashMap<Name, FileId>,
    /// Faults of the whole model, which make reclass fail for every node.
    faults: Vec<Fault>,
    missing: RwLock<HashMap<Name, Missing>>,
}

/// What it means that no file has a class's name.
#[derive(Clone, Copy, Debug)]
pub struct Missing {
    /// reclass goes on without it.
    pub skipped: bool,
    /// The class exists, but in a layer that is not here.
    pub layer: Option<Absent>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Absent {
    pub folder: Name,
    pub owner: Owner,
}

impl Model {
    pub fn new(setup: Arc<Setup>, files: Vec<Arc<File>>) -> Model {
        let mut names = Names::default();
        let mut nodes = HashMap::default();
        for (file, id) in files.iter().zip((0..).map(FileId)) {
            let place = DocSpan::start_of(DocId::first(id));
            let (table, what) = match &file.role {
                Role::Class => (&mut names.classes, "class"),
                Role::Node { .. } => (&mut nodes, "node"),
                Role::Obstacle(cause) => {
                    names.faults.push(Fault::new(place, Cause::Structure(cause.clone())));
                    continue;
                }
                Role::Standalone => continue,
            };
            let first = *table.entry(file.name).or_insert(id);
            if first != id {
                let other = setup.show(&files[first.0 as usize].path);
                let message =
                    format!("the {what} `{}` is defined twice: here and in {other}", file.name);
                names.faults.push(Fault::new(place, Cause::Structure(message)));
            }
        }
        Model { setup, files, derived: Vec::new(), names: Arc::new(names) }
    }

    /// OLD API: use `apply`.
    pub fn with(&self, changed: impl IntoIterator<Item = (FileId, Arc<File>)>) -> Model {
        let (mut model, mut renamed) = (self.clone(), false);
        for (id, file) in changed {
            renamed |= file.name != self[id].name;
            model.files[id.0 as usize] = file;
        }
        if renamed { Model::new(model.setup, model.files) } else { model }
    }

    /// How many ids there are, for a table that is indexed by `FileId`.
    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (FileId, &File)> {
        (0..).map(FileId).zip(self.files.iter().map(|file| &**file))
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
            let named = |&id: &FileId| {
                let includes = &self[DocId::first(id)].includes;
                includes.iter().filter_map(|include| self.class(include.name)?.file())
            };
            level = level.par_iter().with_max_len(16).flat_map_iter(named).collect();
            level.retain(|id| seen.insert(*id));
        }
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
    pub fn place(&self, at: DocSpan) -> Place {
        match at.doc {
            DocId::Written { file, .. } => Place { file, span: at.span },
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
    pub fn path_among_nodes(&self, file: FileId) -> Option<&camino::Utf8Path> {
        files::below(&self[file].path, &self.reclass().layout.nodes).map(camino::Utf8Path::new)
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
        self.setup.show(&self[id].path)
    }

    pub fn line(&self, place: Place) -> usize {
        self[place.file].lines().line(place.span.start)
    }

    /// `path:line`
    pub fn locate(&self, place: Place) -> String {
        format!("{}:{}", self.shown(place.file), self.line(place))
    }

    /// `path:line` for some text of a document.
    pub fn locate_in(&self, at: DocSpan) -> String {
        self.locate(self.place(at))
    }

    pub fn missing(&self, name: Name) -> Missing {
        if let Some(&known) =
            self.names.missing.read().unwrap_or_else(PoisonError::into_inner).get(&name)
        {
            return known;
        }
        let matches = |patterns: &[regex::Regex]| {
            patterns.iter().any(|pattern| pattern.is_match(name.as_str()))
        };
        let waived = matches(&self.setup.project.ignore_missing);
        let top = Name::new(name.as_str().split('.').next().unwrap_or_default());
        let layer = match &self.setup.project.mount {
            _ if waived => Some(Absent { folder: top, owner: Owner::Waived }),
            // A slip in the mounted name itself is a mistake, not another layer.
            Some(mount) => {
                let own = mount.split('.').next().unwrap_or(mount);
                (strsim::osa_distance(top.as_str(), own) > 1)
                    .then_some(Absent { folder: top, owner: Owner::Unmounted })
            }
            None => self.absent_folder(name.as_str()),
        };
        let missing =
            Missing { skipped: waived || matches(&self.reclass().ignore_not_found), layer };
        self.names.missing.write().unwrap_or_else(PoisonError::into_inner).insert(name, missing);
        missing
    }

    /// A read-only layer on the way to a class that holds no class at all.
    fn absent_folder(&self, class: &str) -> Option<Absent> {
        let mut folder = self.reclass().layout.classes.clone();
        for part in class.split('.') {
            folder = files::join(&folder, part);
            if let Some(owner) = self.setup.ownership.layer_at(&folder)
                && !self.setup.filled.contains(&folder)
            {
                return Some(Absent { folder: Name::new(&folder), owner });
            }
        }
        None
    }
}

impl Absent {
    /// What is missing, and how to get it.
    pub fn notice(self, setup: &Setup) -> String {
        let (name, folder) = (self.folder, setup.show(self.folder.as_str()));
        let state = match self.owner {
            Owner::Submodule => format!(
                "the submodule {folder} is not checked out; run `git submodule update --init`"
            ),
            Owner::Unmounted | Owner::Waived => format!(
                "the classes `{name}.*` are outside this model; run reclint in a model that has them"
            ),
            Owner::Link => format!("the link {folder} leads nowhere; put its classes in place"),
            owner => format!(
                "{folder} is {} and not here; copy or link its classes there",
                owner.describe()
            ),
        };
        format!("{state} for a full check. Until then, what it may define or read is out of sight.")
    }
}

impl Setup {
    pub fn has_classes_in(&self, folder: &str) -> bool {
        self.filled.contains(folder)
    }

    /// A path from the root, as seen from the working folder.
    pub fn show(&self, path: impl AsRef<camino::Utf8Path>) -> String {
        let path = path.as_ref().as_str();
        match self.root == self.here {
            true => path.to_owned(),
            false => files::relative(&files::normal(&self.root.join(path)), &self.here),
        }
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
