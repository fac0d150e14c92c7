//! A view: one document with all the layers beneath it. `layering` finds them.

use std::sync::Arc;

use foldhash::HashSet;

use super::{SiteMember, applications, layering};
use crate::base::data::{Name, Value};
use crate::base::fault::{Fault, Gravity};
use crate::base::span::{DocId, DocSpan, FileId};
use crate::model::{Absent, DocKind, Include, Model};
use crate::syntax::yaml::Node;

#[derive(Clone, Copy, Debug)]
pub struct ViewLayer {
    pub doc: DocId,
    pub via: Via,
}

/// `_reclass_`, which reclass adds to a node.
#[derive(Clone)]
pub(super) struct AutomaticParameters {
    /// How many layers come before it.
    pub position: usize,
    pub tree: Node,
}

/// How a layer came into its view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Via {
    Root,
    Mapping,
    Include(DocSpan),
}

/// A class that an include with a reference or a wildcard in its name comes to in one view.
#[derive(Clone, Copy, Debug)]
pub struct ComputedClass {
    pub include: DocSpan,
    pub class: Name,
}

/// What a derived node stays when its cluster is renamed, and its domain with that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DerivedHost {
    master: FileId,
    /// Its name without the domain.
    host: &'static str,
}

#[derive(Clone, Copy)]
pub struct ClusterMember {
    pub host: DerivedHost,
    pub cluster: Name,
}

#[derive(Clone)]
pub struct View {
    pub kind: DocKind,
    pub name: Name,
    pub root: DocId,
    /// For a node that a Salt master of some cluster makes.
    pub in_cluster: Option<ClusterMember>,
    /// For a document of an Airship site. Each site that has the document has its own view of it.
    pub member: Option<SiteMember>,
    /// In the order of merging. The states of a model share them.
    pub layers: Arc<Vec<ViewLayer>>,
    pub(super) automatic: Option<AutomaticParameters>,
    /// The classes that the class mappings give to a node.
    pub(super) mapped: Vec<Include>,
    /// Faults of files and includes. Those of values come from the resolver, except in a site.
    pub faults: Vec<Fault>,
    /// Layers that it includes and that are not here.
    pub absent: Vec<Absent>,
    /// For each include of an absent class, how many layers come before it.
    pub gaps: Vec<usize>,
    /// The classes that computed names turned out to be.
    pub computed: Vec<ComputedClass>,
}

impl View {
    pub fn new(model: &Model, root: DocId) -> View {
        layering::view_of(model, root)
    }

    /// A view with no layers yet.
    pub(super) fn empty(model: &Model, root: DocId) -> View {
        let document = &model[root];
        View {
            kind: document.kind,
            name: document.name,
            root,
            in_cluster: cluster_member(model, root),
            member: None,
            layers: Arc::default(),
            automatic: None,
            mapped: Vec::new(),
            faults: Vec::new(),
            absent: Vec::new(),
            gaps: Vec::new(),
            computed: Vec::new(),
        }
    }

    pub(super) fn layers_mut(&mut self) -> &mut Vec<ViewLayer> {
        Arc::make_mut(&mut self.layers)
    }

    /// What keeps a layer from loading is a fault of the view.
    pub(super) fn add_flaws_of(&mut self, model: &Model, doc: DocId) {
        for flaw in &model[doc].flaws {
            self.faults.push(flaw.as_fault(doc));
        }
    }

    pub fn is_node(&self) -> bool {
        self.kind.is_node()
    }

    /// Whether all that a reference could read is in sight.
    pub fn is_whole(&self) -> bool {
        self.is_node() && self.absent.is_empty() && self.open_faults().next().is_none()
    }

    /// Whether it is a document by itself, outside the hierarchy of classes and every site.
    pub fn is_standalone(&self) -> bool {
        matches!(self.kind, DocKind::Plain | DocKind::Template) && self.member.is_none()
    }

    /// In a site, what it lacks because that is out of sight.
    pub fn open_faults(&self) -> impl Iterator<Item = &Fault> {
        self.faults.iter().filter(|fault| fault.gravity() == Gravity::Open)
    }

    pub fn docs(&self) -> impl DoubleEndedIterator<Item = DocId> {
        self.layers.iter().map(|layer| layer.doc)
    }

    pub fn position(&self, doc: DocId) -> Option<usize> {
        self.layers.iter().rposition(|layer| layer.doc == doc)
    }

    pub fn layer_after(&self, doc: DocId) -> Option<DocId> {
        self.docs().nth(self.position(doc)? + 1)
    }

    /// In an Airship site, the document that the root inherits from.
    pub fn layer_before_root(&self) -> Option<DocId> {
        self.docs().nth_back(1)
    }

    /// The includes that brought a document in, from the one that names it up to the root's.
    pub fn chain(&self, doc: DocId) -> impl Iterator<Item = DocSpan> {
        let includer = |doc: DocId| match self.layers[self.position(doc)?].via {
            Via::Include(place) => Some(place),
            Via::Root | Via::Mapping => None,
        };
        std::iter::successors(includer(doc), move |place| includer(place.doc))
    }

    /// The nearest include in a writable file through which `doc` comes in.
    pub fn writable_includer(&self, model: &Model, doc: DocId) -> Option<DocSpan> {
        if let Some(place) = self.chain(doc).find(|place| model[place.doc].is_writable()) {
            return Some(place);
        }
        // No include leads to a mapped class.
        if doc != self.root && model[self.root].is_writable() {
            return Some(DocSpan::start_of(self.root));
        }
        None
    }

    /// For what concerns the view as a whole. A derived or generated node is edited in its last
    /// writable class.
    pub fn start_to_edit(&self, model: &Model) -> DocSpan {
        DocSpan::start_of(self.docs().rfind(|&doc| model[doc].is_writable()).unwrap_or(self.root))
    }

    /// "node `web01`"
    pub fn describe(&self, model: &Model) -> String {
        match self.kind {
            DocKind::Node => format!("node `{}`", self.name),
            DocKind::Derived => format!("derived node `{}`", self.name),
            DocKind::Class => format!("class `{}`", self.name),
            DocKind::Template => {
                format!("a branch of {}", model.shown_doc(self.root))
            }
            DocKind::Plain if self.member.is_some() => {
                format!("the unrendered document `{}`", self.name)
            }
            DocKind::Plain => model.shown_doc(self.root),
        }
    }

    pub fn environment(&self, model: &Model) -> Value {
        match model[self.root].section("environment") {
            Some(own) if self.is_node() && !own.is_null() && model.dialect().has_queries => {
                own.to_value()
            }
            _ => Value::text(&model.reclass().default_environment),
        }
    }

    /// Every class name that was looked up for it, found or not.
    pub fn looked_up_names<'a>(&'a self, model: &'a Model) -> impl Iterator<Item = Name> {
        let includes = self.docs().flat_map(|doc| &model[doc].includes).chain(&self.mapped);
        let written = includes.filter(|include| include.computed.is_none());
        written
            .map(|include| include.name)
            .chain(self.computed.iter().map(|computed| computed.class))
    }

    /// Those of its layers, a class's own too, and those that it includes from an absent layer. A name
    /// may stand twice.
    pub fn class_names(&self, model: &Model) -> Vec<Name> {
        let classes = self.docs().filter(|&doc| model[doc].is_class()).map(|doc| model[doc].name);
        classes.chain(self.looked_up_names(model)).collect()
    }

    /// The list that reclass reports, which is not the order of merging.
    pub fn classes(&self, model: &Model) -> Vec<Name> {
        let last_mapped = self.layers.iter().rposition(|layer| layer.via == Via::Mapping);
        let (early, late) = self.layers.split_at(last_mapped.map_or(0, |position| position + 1));
        let includes_of = |layer: &ViewLayer| &model[layer.doc].includes;
        let includes = early.iter().flat_map(includes_of).chain(&self.mapped);
        let mut seen = HashSet::default();
        let mut names = Vec::new();
        for include in includes.chain(late.iter().flat_map(includes_of)) {
            let matched = model.wildcard_matches(include.name);
            for &name in matched.as_deref().unwrap_or(&[include.name]) {
                if seen.insert(name) {
                    names.push(name);
                }
            }
        }
        names
    }

    /// In the order in which they were added.
    pub fn applications(&self, model: &Model) -> Vec<Name> {
        applications::of(model, self, |_| true)
    }

    pub fn has_application(&self, model: &Model, name: Name) -> bool {
        let is_about_it = |item: Name| item == name || item.as_str().starts_with('~');
        applications::of(model, self, is_about_it).contains(&name)
    }
}

fn cluster_member(model: &Model, root: DocId) -> Option<ClusterMember> {
    let node = model.derived_node(root)?;
    let host = node.document.name.as_str().split('.').next()?;
    Some(ClusterMember { host: DerivedHost { master: node.master, host }, cluster: node.cluster? })
}
