//! A document: one tree of YAML or JSON, and the unit that a view takes as a layer.
//!
//! A class or a node is one document. A stream has several, a template has one for each choice
//! of its branches, and a derived node is a document with no file.

use std::sync::Arc;

use super::deckhand::Header;
use super::{Include, Owner};
use crate::base::data::Name;
use crate::base::fault::{Cause, Fault};
use crate::base::key::{Key, Pattern, Segment};
use crate::base::span::{DocId, DocSpan, Span};
use crate::syntax::reference::Template;
use crate::syntax::yaml::search::{self, Hit};
use crate::syntax::yaml::{Entry, Node};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum DocKind {
    Node,
    /// A node that has no file, and that the deployment would make.
    Derived,
    Class,
    /// YAML or JSON around the model, which includes nothing.
    Plain,
    /// One choice of a template's branches.
    Template,
}

impl DocKind {
    /// Whether it is a node, with a file or derived.
    pub fn is_node(self) -> bool {
        matches!(self, DocKind::Node | DocKind::Derived)
    }
}

pub struct Document {
    pub kind: DocKind,
    /// The name of a class or a node; otherwise the file's path.
    pub name: Name,
    /// That of its file.
    pub anchor: Name,
    /// `None` if it may be edited.
    pub owner: Option<Owner>,
    /// `None` if the file does not parse, or is an empty stream.
    pub root: Option<Node>,
    /// Where keys start: at `parameters`, at the root, or at the document that Pegleg has wrapped.
    pub base: Key,
    /// The collection at `base`.
    pub data: Option<Node>,
    pub exports: Option<Node>,
    pub includes: Vec<Include>,
    pub applications: Vec<Name>,
    /// Whether a class or a node holds an inventory query.
    pub holds_query: bool,
    /// The strings in force in `parameters` and `exports` that reclass expands. They are noted while
    /// the tree is new, since a later walk through all trees waits for memory.
    pub(super) templates: Vec<(Span, Arc<Template>)>,
    /// For a plain document in Deckhand's form.
    pub deckhand: Option<Arc<Header>>,
    /// What keeps reclass from loading it.
    pub flaws: Vec<Flaw>,
    /// The file does not parse, so nothing is known of its data.
    pub broken: bool,
}

#[derive(Clone, Debug)]
pub struct Flaw {
    pub span: Span,
    pub cause: Cause,
}

impl Flaw {
    pub fn as_fault(&self, doc: DocId) -> Fault {
        Fault::new(DocSpan { doc, span: self.span }, self.cause.clone())
    }
}

impl Document {
    /// A document with nothing in it.
    pub fn empty(kind: DocKind, name: Name, owner: Option<Owner>) -> Document {
        Document {
            kind,
            name,
            anchor: name,
            owner,
            root: None,
            base: Key::default(),
            data: None,
            exports: None,
            includes: Vec::new(),
            applications: Vec::new(),
            holds_query: false,
            templates: Vec::new(),
            deckhand: None,
            flaws: Vec::new(),
            broken: false,
        }
    }

    /// What it has written at a key of its data.
    pub fn written(&self, key: &[Segment]) -> Option<&Node> {
        self.data.as_ref()?.get(key)
    }

    /// The same with its key.
    pub fn written_entry(&self, key: &[Segment]) -> Option<&Entry> {
        self.data.as_ref()?.entry(key)
    }

    /// The matches of a pattern in its data. In a template, some may be uncertain.
    pub fn find(&self, pattern: &Pattern) -> Vec<Hit<'_>> {
        match &self.data {
            Some(data) if self.is_template() => search::find_in_template(data, pattern),
            Some(data) => search::find_exact(data, pattern),
            None => Vec::new(),
        }
    }

    pub fn is_writable(&self) -> bool {
        self.owner.is_none()
    }

    pub fn is_derived(&self) -> bool {
        self.kind == DocKind::Derived
    }

    pub fn is_class(&self) -> bool {
        self.kind == DocKind::Class
    }

    /// Whether it is outside the hierarchy of classes, and so has no sections, prefixes or
    /// references. Unless a site has it, it is the only layer of its only view.
    pub fn is_standalone(&self) -> bool {
        matches!(self.kind, DocKind::Plain | DocKind::Template)
    }

    pub fn is_template(&self) -> bool {
        self.kind == DocKind::Template
    }

    /// The value of a top-level key, such as `classes`.
    pub fn section(&self, name: &str) -> Option<&Node> {
        Some(&self.root.as_ref()?.field(name)?.value)
    }

    /// `parameters` and `exports`, in which reclass expands references.
    pub fn resolved_sections(&self) -> impl Iterator<Item = &Node> {
        self.data.iter().chain(&self.exports)
    }

    /// Visits each string that reclass expands: in those sections, and then among the includes.
    pub fn each_template(&self, visit: &mut impl FnMut(Span, &Template)) {
        for (span, template) in &self.templates {
            visit(*span, template);
        }
        for include in &self.includes {
            if let Some(template) = &include.computed {
                visit(include.span, template);
            }
        }
    }

    pub fn is_in_exports(&self, text: Span) -> bool {
        self.exports.as_ref().is_some_and(|exports| exports.span.holds_start_of(text))
    }
}
