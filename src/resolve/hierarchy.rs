//! All the views of a model: its nodes, its writable classes and its documents.

use std::ops::Index;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::dependencies::{self, ModelChange};
use super::evaluate::Missing;
use super::inventory::Inventory;
use super::merge::Item;
use super::{Resolver, Scope, View, derive, scope};
use crate::base::data::{Name, Value};
use crate::base::fault::{Cause, Fault};
use crate::base::key::{Key, Pattern, Segment};
use crate::base::span::{DocId, FileId};
use crate::model::{Absent, DocKind, Document, File, Model, Role};
use crate::syntax::yaml::{Node, search};

/// One view of a hierarchy. Ids ascend by the kind of a view, and then by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ViewId(u32);

pub struct Hierarchy {
    /// With the derived nodes.
    pub model: Model,
    pub(super) views: Vec<View>,
    scope: Scope,
    /// For each file, the views that have one of its documents as a layer.
    by_file: Vec<Vec<ViewId>>,
    /// The view of each derived node.
    by_derived: Vec<Option<ViewId>>,
    /// For each class or node file, whether it holds an inventory query.
    queries: Vec<OnceLock<bool>>,
    inventory: Inventory,
}

pub struct Resolved {
    pub parameters: Value,
    pub exports: Value,
    pub faults: Vec<Fault>,
}

impl Hierarchy {
    pub fn new(model: Model, scope: Scope) -> Hierarchy {
        Hierarchy::build(model, scope, None)
    }

    /// The same views of a changed model. Those whose files have not changed are taken over.
    pub fn after(&self, model: Model) -> Hierarchy {
        Hierarchy::build(model, self.scope.clone(), Some(self))
    }

    fn build(model: Model, scope: Scope, earlier: Option<&Hierarchy>) -> Hierarchy {
        let mut model = model.with_derived(Vec::new());
        let is_root = |file: &File| match file.role {
            Role::Node { .. } => true,
            Role::Class | Role::Standalone => file.is_writable() && !matches!(scope, Scope::Nodes),
            Role::Obstacle(_) => false,
        };
        let files = model.ids(is_root);
        if earlier.is_none() && matches!(scope, Scope::All) {
            model.parse_from(files.clone());
        }
        let mut masters = Vec::new();
        if !model.files.iter().any(|file| file.is_node()) {
            let mut derived = Vec::new();
            for cluster in derive::clusters(&model) {
                masters.extend(std::iter::repeat_n(cluster.master, cluster.nodes.len()));
                derived.extend(cluster.nodes);
            }
            model = model.with_derived(derived);
        }
        let mut roots: Vec<DocId> =
            files.into_iter().map(DocId::first).chain(model.derived_nodes()).collect();
        match (&scope, earlier) {
            (Scope::Around(_), Some(earlier)) => roots.retain(|&root| match root.file() {
                None => earlier.named(DocKind::Derived, model[root].name).next().is_some(),
                Some(_) => earlier.own_view(root).is_some(),
            }),
            (Scope::Around(files), None) => {
                let near = scope::roots_around(&model, files, &masters);
                roots.retain(|root| near.contains(root));
            }
            _ => {}
        }
        let change = earlier.map(|earlier| ModelChange::new(earlier, &model));
        let unchanged = |root: DocId| {
            let earlier = earlier.filter(|earlier| {
                earlier.model.has_same_names(&model)
                    && !model[root].is_derived()
                    && !model[root].is_standalone()
            })?;
            let view =
                earlier.named(model[root].kind, model[root].name).find(|view| view.root == root)?;
            (!change.as_ref()?.may_change_layers(view, root)).then(|| view.clone())
        };
        let views_of = |&root: &DocId| {
            let docs = root.file().map_or(vec![root], |file| model.documents(file).collect());
            docs.into_iter().map(|doc| unchanged(doc).unwrap_or_else(|| View::new(&model, doc)))
        };
        let mut views: Vec<View> =
            roots.par_iter().with_max_len(16).flat_map_iter(views_of).collect();
        views.sort_by_key(|view| (view.kind.min(DocKind::Plain), view.name));
        let mut by_file = vec![Vec::new(); model.files.len()];
        let mut by_derived = vec![None; model.derived_nodes().count()];
        for (view, id) in views.iter().zip((0..).map(ViewId)) {
            for doc in view.docs() {
                match doc {
                    DocId::Written { file, .. } => by_file[file.0 as usize].push(id),
                    DocId::Derived(position) => by_derived[position as usize] = Some(id),
                }
            }
        }
        let queries = vec![OnceLock::new(); model.files.len()];
        let inventory = Inventory::default();
        Hierarchy { model, views, scope, by_file, by_derived, queries, inventory }
    }

    /// Whether a class or a node holds an inventory query.
    pub(super) fn holds_query(&self, doc: DocId) -> bool {
        let search = || dependencies::holds_query(&self.model[doc]);
        match doc.file() {
            Some(file) => *self.queries[file.0 as usize].get_or_init(search),
            None => search(),
        }
    }

    fn named(&self, kind: DocKind, name: Name) -> impl Iterator<Item = &View> {
        let rank = move |kind: DocKind| kind.min(DocKind::Plain);
        let first =
            self.views.partition_point(|own| (rank(own.kind), own.name) < (rank(kind), name));
        self.views[first..]
            .iter()
            .take_while(move |own| (rank(own.kind), own.name) == (rank(kind), name))
    }

    /// Nodes first, then classes, then standalone documents; each kind by name.
    pub fn views(&self) -> &[View] {
        &self.views
    }

    pub fn iter(&self) -> impl Iterator<Item = (ViewId, &View)> {
        (0..).map(ViewId).zip(&self.views)
    }

    pub fn nodes(&self) -> impl Iterator<Item = &View> {
        self.views.iter().filter(|view| view.is_node())
    }

    /// Every document that has content and is a layer of some view, the derived nodes last.
    pub fn documents(&self) -> impl Iterator<Item = (DocId, &Document)> {
        let used = self.model.iter().filter(|(file, _)| self.is_used(*file));
        let written = used.flat_map(|(file, _)| self.model.documents(file));
        let derived = self.model.derived_nodes().filter(|doc| !self.view_ids(*doc).is_empty());
        let all = written.chain(derived).map(|doc| (doc, &self.model[doc]));
        all.filter(|(_, document)| document.root.is_some())
    }

    /// The views that have a document as a layer, ascending.
    pub fn view_ids(&self, doc: DocId) -> &[ViewId] {
        match doc {
            DocId::Derived(position) => self.by_derived[position as usize].as_slice(),
            // The documents of such a file are its only views, in order.
            DocId::Written { file, .. } if self.model[file].is_standalone() => {
                self.view_ids_of_file(file).get(doc.position()..=doc.position()).unwrap_or(&[])
            }
            DocId::Written { file, .. } => self.view_ids_of_file(file),
        }
    }

    /// The views that have any document of a file as a layer, ascending.
    pub fn view_ids_of_file(&self, file: FileId) -> &[ViewId] {
        &self.by_file[file.0 as usize]
    }

    pub fn containing(&self, doc: DocId) -> impl Iterator<Item = &View> {
        self.view_ids(doc).iter().map(|&id| &self[id])
    }

    /// The view whose root a document is. A read-only class has none.
    pub fn own_view(&self, doc: DocId) -> Option<ViewId> {
        self.view_ids(doc).iter().copied().find(|&id| self[id].root == doc)
    }

    /// The views that have any of these documents, ascending.
    pub fn touched_by(&self, docs: impl IntoIterator<Item = DocId>) -> Vec<ViewId> {
        let mut ids = Vec::new();
        for doc in docs {
            ids.extend_from_slice(self.view_ids(doc));
        }
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// The nodes that have any of these documents.
    pub fn node_names(&self, docs: impl IntoIterator<Item = DocId>) -> Vec<Name> {
        let views = self.touched_by(docs).into_iter().map(|id| &self[id]);
        views.filter(|view| view.is_node()).map(|view| view.name).collect()
    }

    pub fn is_used(&self, file: FileId) -> bool {
        !self.view_ids_of_file(file).is_empty()
    }

    /// Whether some node has this document as a layer.
    pub fn is_covered(&self, doc: DocId) -> bool {
        self.containing(doc).any(View::is_node)
    }

    /// Whether the view stands for itself, and is not just a part of a larger one.
    pub fn is_top(&self, view: &View) -> bool {
        view.kind != DocKind::Class || self.view_ids(view.root).len() <= 1
    }

    /// The view that corresponds to one of the model before an edit.
    pub fn counterpart(&self, view: &View) -> Option<&View> {
        match view.root.file() {
            None => self.named(view.kind, view.name).next(),
            Some(_) => self.own_view(view.root).map(|id| &self[id]),
        }
    }

    /// The layers that are included and not here.
    pub fn absent(&self) -> Vec<Absent> {
        let mut layers: Vec<Absent> =
            self.views.iter().flat_map(|view| view.absent.iter().copied()).collect();
        layers.sort_unstable();
        layers.dedup();
        layers
    }

    pub fn resolver<'a>(&'a self, view: &'a View) -> Resolver<'a> {
        let mut resolver = Resolver::new(&self.model, view);
        resolver.inventory = Some(&self.inventory);
        resolver
    }

    pub fn value(&self, view: &View, key: &[Segment]) -> Option<Value> {
        self.resolver(view).get(key)
    }

    /// The resolved values that a pattern matches.
    pub fn matches(&self, view: &View, pattern: &Pattern) -> Vec<(Key, Value)> {
        let (fixed, rest) = pattern.split_fixed();
        match self.value(view, &fixed) {
            None => Vec::new(),
            Some(value) if rest.levels.is_empty() => vec![(fixed, value)],
            Some(value) => {
                let tree = Node::from_value(&value, &self.model.reclass().syntax);
                search::find(&tree, &rest, false)
                    .iter()
                    .map(|hit| (fixed.join(&hit.key), hit.node.to_value()))
                    .collect()
            }
        }
    }

    /// The first fault that is certain.
    pub fn fault(&self, view: &View) -> Option<Fault> {
        self.certain_faults(&[view]).into_iter().flatten().next()
    }

    /// Missing references stay open, so a broken view still has values.
    pub fn resolve(&self, view: &View) -> Resolved {
        let (mut resolver, exports) = self.run(view, Missing::Reported);
        // The run has measured what is shared, so copying it out needs no counting.
        resolver.shared.clear();
        let [mut parameters, exports] =
            [resolver.parameters, exports].map(|root| resolver.value(root, 0));
        if let (Value::Map(entries), true) =
            (&mut parameters, !self.model[view.root].is_standalone())
        {
            entries.retain(|(key, _)| key.as_str() != "_reclass_");
        }
        Resolved {
            parameters,
            exports,
            faults: view.faults.iter().cloned().chain(resolver.faults).collect(),
        }
    }

    /// The fault with which reclass gives up on a node.
    pub fn verdict(&self, view: &View) -> Option<Fault> {
        view.faults.first().or(Fault::decisive(&self.run(view, Missing::Null).0.faults)).cloned()
    }

    /// The faults of a view's values, and whether a scalar's value had a say in finding them.
    pub(super) fn value_faults(&self, view: &View) -> (Vec<Fault>, bool) {
        let (resolver, _) =
            self.run(view, if view.is_whole() { Missing::Reported } else { Missing::Expected });
        (resolver.faults, resolver.reads_values)
    }

    /// Resolves the parameters and the exports, and returns the root of the latter.
    fn run<'a>(&'a self, view: &'a View, missing: Missing) -> (Resolver<'a>, Item<'a>) {
        let mut resolver = Resolver::with_room(&self.model, view, 16 * view.layers.len());
        (resolver.inventory, resolver.missing) = (Some(&self.inventory), missing);
        resolver.run(resolver.parameters);
        let exports = resolver.exports();
        if missing != Missing::Null
            || resolver.faults.iter().all(|fault| matches!(fault.cause, Cause::Accident(_)))
        {
            let known = resolver.faults.len();
            resolver.run(exports);
            for fault in &mut resolver.faults[known..] {
                if let Cause::Unresolved { fatal, .. } = &mut fault.cause {
                    *fatal = true;
                }
            }
        }
        (resolver, exports)
    }

    /// Whether a fault is the model's own, and not due to something that is out of sight: an absent
    /// layer, a value from the deployment, or the rest of a node when a class is seen alone.
    pub fn is_certain(&self, view: &View, fault: &Fault) -> bool {
        let whole = view.is_whole();
        match &fault.cause {
            Cause::ClassNotFound(name) => self.model.missing(*name).layer.is_none(),
            Cause::Unresolved { path, .. } => {
                let supplied = match (&path[..], self.model.derived_node(view.root)) {
                    ([Segment::Name(first), Segment::Name(name)], Some(node)) => {
                        first.as_str() == "_param" && node.supplied.contains(name)
                    }
                    _ => false,
                };
                whole && !supplied
            }
            Cause::Accident(_) | Cause::Query { .. } => whole,
            _ => true,
        }
    }
}

impl Index<ViewId> for Hierarchy {
    type Output = View;

    fn index(&self, id: ViewId) -> &View {
        &self.views[id.0 as usize]
    }
}
