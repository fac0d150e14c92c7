//! All the views of a model: its nodes, its writable classes and its documents. This file says
//! which views there are. It leaves making them to `build`, finding them by a document to
//! `view_index`, and resolving them to `results` and `alike`.

use std::collections::BTreeMap;
use std::ops::Index;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::HashMap;

use super::build::{self, BuiltViews};
use super::dependencies::Dependency;
use super::inventory::Inventory;
use super::long_lists::LongLists;
use super::mode::Mode;
use super::results::SoundNodes;
use super::salt::Descriptions;
use super::view_index::ViewIndex;
use super::{
    DerivedHost, MatchedValue, MissingSecrets, RenderedSite, Resolved, Resolver, Scope, View,
    ViewFaults, alike, dependencies, results, written,
};
use crate::base::data::{Name, Value};
use crate::base::fault::{DocumentName, Fault};
use crate::base::key::{Pattern, Segment};
use crate::base::span::{DocId, FileId};
use crate::model::{Absent, DocKind, Document, Model};

/// One view of a hierarchy. Ids ascend by the kind of a view, and then by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ViewId(pub(super) u32);

pub struct Hierarchy {
    /// With the derived nodes.
    pub model: Model,
    views: Vec<View>,
    sites: Vec<Arc<RenderedSite>>,
    scope: Scope,
    pub(super) missing_secrets: MissingSecrets,
    index: Arc<ViewIndex>,
    /// Made when a derived node is first not found by its name.
    by_host: OnceLock<HashMap<DerivedHost, ViewId>>,
    inventory: Inventory,
    pub(super) sound_nodes: SoundNodes,
    pub(super) long_lists: LongLists,
    /// Whether any layer of any view holds an inventory query.
    has_queries: OnceLock<bool>,
    /// The answers of `documents_with`.
    by_top_key: Mutex<HashMap<Name, Arc<[DocId]>>>,
    /// What each Salt master says, for the next state of the model to take over.
    pub(super) descriptions: Descriptions,
}

/// The order of the kinds of view.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ViewRank {
    Node,
    Derived,
    Class,
    Standalone,
}

impl ViewRank {
    fn of(view: &View) -> ViewRank {
        match view.kind {
            DocKind::Node => ViewRank::Node,
            DocKind::Derived => ViewRank::Derived,
            DocKind::Class => ViewRank::Class,
            DocKind::Plain | DocKind::Template => ViewRank::Standalone,
        }
    }
}

impl Hierarchy {
    pub fn new(model: Model, scope: Scope) -> Hierarchy {
        Hierarchy::with(model, scope, MissingSecrets::StandIn)
    }

    /// For the commands that print values. It differs only in an Airship site that lacks secrets.
    pub fn without_stand_ins(model: Model, scope: Scope) -> Hierarchy {
        Hierarchy::with(model, scope, MissingSecrets::PassOver)
    }

    fn with(model: Model, scope: Scope, missing_secrets: MissingSecrets) -> Hierarchy {
        Hierarchy::of_views(
            build::views_in(model, &scope, missing_secrets),
            scope,
            missing_secrets,
            None,
        )
    }

    /// The same views of a changed model. Those whose layers have not changed are taken over.
    pub fn after(&self, model: Model) -> Hierarchy {
        let built = build::views_after(self, model);
        Hierarchy::of_views(built, self.scope.clone(), self.missing_secrets, Some(self))
    }

    /// With only these of its views, as if they were all that some files need.
    pub fn part(&self, ids: &[ViewId]) -> Hierarchy {
        let views = ids.iter().map(|&id| self[id].clone()).collect();
        let (model, descriptions) = (self.model.clone(), self.descriptions.clone());
        let built = BuiltViews { model, views, descriptions };
        Hierarchy::of_views(built, Scope::Around(Vec::new()), self.missing_secrets, None)
    }

    fn of_views(
        built: BuiltViews,
        scope: Scope,
        missing_secrets: MissingSecrets,
        earlier: Option<&Hierarchy>,
    ) -> Hierarchy {
        let BuiltViews { model, mut views, descriptions } = built;
        views.sort_by_cached_key(|view| (ViewRank::of(view), view.name));
        let index = match earlier {
            Some(earlier) if earlier.fits_index(&model, &views) => earlier.index.clone(),
            _ => Arc::new(ViewIndex::new(&views, &model)),
        };
        let (by_host, inventory) = (OnceLock::new(), Inventory::default());
        let members = views.iter().filter_map(|view| view.member.as_ref());
        let sites: BTreeMap<Name, &Arc<RenderedSite>> =
            members.map(|own| (own.site.name, &own.site)).collect();
        let sites = sites.into_values().cloned().collect();
        Hierarchy {
            model,
            views,
            sites,
            scope,
            missing_secrets,
            index,
            by_host,
            inventory,
            sound_nodes: SoundNodes::default(),
            long_lists: LongLists::default(),
            has_queries: OnceLock::new(),
            by_top_key: Mutex::default(),
            descriptions,
        }
    }

    /// Whether the sorted views of a later state have the same documents as its own, and so its index.
    fn fits_index(&self, later: &Model, views: &[View]) -> bool {
        let is_same = |(old, new): (&View, &View)| {
            old.root == new.root
                && (Arc::ptr_eq(&old.layers, &new.layers) || old.docs().eq(new.docs()))
        };
        self.model.has_same_names(later)
            && self.model.derived_nodes().count() == later.derived_nodes().count()
            && self.views.len() == views.len()
            && self.views.iter().zip(views).all(is_same)
    }

    pub(super) fn scope(&self) -> &Scope {
        &self.scope
    }

    pub fn has_all_views(&self) -> bool {
        matches!(self.scope, Scope::All)
    }

    pub(super) fn inventory(&self) -> &Inventory {
        &self.inventory
    }

    pub(super) fn has_queries(&self) -> bool {
        *self.has_queries.get_or_init(|| self.documents().any(|(_, own)| own.holds_query))
    }

    /// The first derived node with this name.
    pub(super) fn derived_view(&self, name: Name) -> Option<&View> {
        self.views_named(ViewRank::Derived, name).first()
    }

    /// The view that has the name of one in another revision, in which files may have other ids.
    pub(super) fn namesake(&self, view: &View) -> Option<&View> {
        let named = self.views_named(ViewRank::of(view), view.name);
        if !view.is_standalone() {
            return if named.len() == 1 { named.first() } else { None };
        }
        // Those of one file are in the order of its documents.
        named.get(view.root.position()).filter(|own| own.root.position() == view.root.position())
    }

    fn views_named(&self, rank: ViewRank, name: Name) -> &[View] {
        let order = |view: &View| (ViewRank::of(view), view.name);
        let rest = &self.views[self.views.partition_point(|view| order(view) < (rank, name))..];
        &rest[..rest.partition_point(|view| order(view) == (rank, name))]
    }

    #[cfg(test)]
    pub(super) fn views_mut(&mut self) -> &mut [View] {
        &mut self.views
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

    /// Those of `documents` that may have this top-level key. One step is planned and proven with
    /// many searches below the same one.
    pub fn documents_with(&self, top: Name) -> Arc<[DocId]> {
        let may_have_it = |document: &Document| {
            document.is_standalone() || document.written(&[Segment::Name(top)]).is_some()
        };
        let find = || self.documents().filter(|(_, own)| may_have_it(own)).map(|(doc, _)| doc);
        let mut known = self.by_top_key.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(top).or_insert_with(|| find().collect()).clone()
    }

    /// The views that have a document as a layer, ascending.
    pub fn view_ids(&self, doc: DocId) -> &[ViewId] {
        self.index.with_layer(doc)
    }

    /// The views that have any document of a file as a layer, ascending.
    pub fn view_ids_of_file(&self, file: FileId) -> &[ViewId] {
        self.index.with_file(file)
    }

    pub fn containing(&self, doc: DocId) -> impl Iterator<Item = &View> {
        self.view_ids(doc).iter().map(|&id| &self[id])
    }

    /// The view whose root a document is. A read-only class has none. For a document of several
    /// sites, it is that of the first.
    pub fn own_view(&self, doc: DocId) -> Option<ViewId> {
        self.index.with_root(doc)
    }

    /// The view of the master that describes a derived node.
    pub fn master_view(&self, node: DocId) -> Option<ViewId> {
        self.own_view(self.model.master_of(node)?)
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

    /// For each item under `applications`, with its `~` if it has one, the layers that list it.
    pub fn application_listers(&self) -> HashMap<Name, Vec<DocId>> {
        let mut listers: HashMap<Name, Vec<DocId>> = HashMap::default();
        for (doc, document) in self.documents() {
            for &item in &document.applications {
                listers.entry(item).or_default().push(doc);
            }
        }
        listers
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
        if let Some(member) = &view.member {
            let same = self.view_in_site(&member.site, view.root);
            let found = same.or_else(|| self.new_replacement(&member.site, view.root));
            return found.filter(|own| own.kind == view.kind);
        }
        match view.root.file() {
            None => self.derived_view(view.name).or_else(|| self.in_renamed_cluster(view)),
            Some(_) => {
                self.own_view(view.root).map(|id| &self[id]).filter(|own| own.member.is_none())
            }
        }
    }

    /// The view that a site of this name has of a document.
    fn view_in_site(&self, site: &RenderedSite, root: DocId) -> Option<&View> {
        let name = self.name_in_site(site, root)?;
        [ViewRank::Node, ViewRank::Standalone]
            .into_iter()
            .find_map(|rank| self.views_named(rank, name).iter().find(|view| view.root == root))
    }

    /// `doc` may be of another state of the model, in which its file has more documents.
    fn name_in_site(&self, site: &RenderedSite, doc: DocId) -> Option<Name> {
        let document = self.model[doc.file()?].documents().get(doc.position())?;
        Some(site.view_name(document.deckhand.as_ref()?.name))
    }

    /// The view of a replacement that a migration has made for a document.
    fn new_replacement(&self, site: &RenderedSite, replaced: DocId) -> Option<&View> {
        let name = self.name_in_site(site, replaced)?;
        let view = self.views_named(ViewRank::Node, name).first()?;
        let is_new = self.model.snapshot().is_reserved(view.root.file()?);
        (is_new && view.position(replaced).is_some()).then_some(view)
    }

    /// The view from which a substitution in one of this view's layers takes its value.
    pub fn source_of(&self, view: &View, source: DocumentName) -> Option<&View> {
        self.source_in(&view.member.as_ref()?.site, source)
    }

    pub fn source_in(&self, site: &RenderedSite, source: DocumentName) -> Option<&View> {
        self.view_in_site(site, site.source(source)?)
    }

    /// The Airship sites, by name.
    pub fn airship_sites(&self) -> &[Arc<RenderedSite>] {
        &self.sites
    }

    /// The same host of the same master, if the cluster of that master has another name here.
    fn in_renamed_cluster(&self, view: &View) -> Option<&View> {
        let member = view.in_cluster?;
        let by_host = self.by_host.get_or_init(|| {
            self.iter().filter_map(|(id, own)| Some((own.in_cluster?.host, id))).collect()
        });
        let found = &self[*by_host.get(&member.host)?];
        found.in_cluster.is_some_and(|own| own.cluster != member.cluster).then_some(found)
    }

    /// The layers that are included and not here.
    pub fn absent(&self) -> Vec<Absent> {
        let mut layers: Vec<Absent> =
            self.views.iter().flat_map(|view| view.absent.iter().copied()).collect();
        layers.sort_unstable();
        layers.dedup();
        layers
    }
}

/// What the views resolve to.
impl Hierarchy {
    /// For reading several keys of one view.
    pub fn resolver<'a>(&'a self, view: &'a View) -> Resolver<'a> {
        Resolver::on_demand(&self.model, view, Mode::Whole(&self.inventory))
    }

    pub fn value(&self, view: &View, key: &[Segment]) -> Option<Value> {
        written::value(&self.model, view, key).unwrap_or_else(|_| self.resolver(view).get(key))
    }

    /// The first fault that is certain.
    pub fn fault(&self, view: &View) -> Option<Fault> {
        self.certain_faults(&[view]).into_iter().flatten().next()
    }

    /// For each view, the faults that are certain.
    pub fn certain_faults(&self, views: &[&View]) -> Vec<Vec<Fault>> {
        self.faults(views).into_iter().map(|faults| faults.certain).collect()
    }

    /// For each view, those and its open references.
    pub fn faults(&self, views: &[&View]) -> Vec<ViewFaults> {
        alike::faults(self, views)
    }

    /// Whether a fault is the model's own, and not due to something that is out of sight: an absent
    /// layer, a value from the deployment, or the rest of a node when a class is seen alone.
    pub fn is_certain(&self, view: &View, fault: &Fault) -> bool {
        results::is_certain(self, view, fault)
    }

    pub fn first_certain<'f>(&self, view: &View, faults: &'f [Fault]) -> Option<&'f Fault> {
        faults.iter().find(|fault| self.is_certain(view, fault))
    }

    /// The fault with which reclass gives up on a node.
    pub fn verdict(&self, view: &View) -> Option<Fault> {
        results::verdict(self, view)
    }

    /// The fault that `render` gives in place of the view's values.
    pub fn failure(&self, view: &View, resolved: &Resolved) -> Option<Fault> {
        results::failure(self, view, resolved)
    }

    /// Whether a view has a query, and so depends on what the other nodes export.
    pub fn reads_other_nodes(&self, view: &View) -> bool {
        dependencies::of_view(self, view).any(|dependency| dependency == Dependency::OtherNodes)
    }

    /// Those of a node's faults that come from the answers to its queries.
    pub fn due_to_queries(&self, view: &View, faults: Vec<Fault>) -> Vec<Fault> {
        results::due_to_queries(self, view, faults)
    }

    /// Missing references stay open, so a broken view still has values.
    pub fn resolve(&self, view: &View) -> Resolved {
        results::resolve(self, view)
    }

    /// The resolved values that a pattern matches.
    pub fn matched_values(&self, view: &View, pattern: &Pattern) -> Vec<MatchedValue> {
        results::matched_values(self, view, pattern)
    }
}

impl Index<ViewId> for Hierarchy {
    type Output = View;

    fn index(&self, id: ViewId) -> &View {
        &self.views[id.0 as usize]
    }
}
