//! Which documents meet an entry once the master has made a node from it.
//!
//! No view shows that: the entry is in the master's view, and its readers are in the node's. The
//! node may be derived, have a file, or be out of sight, and then only its classes are known.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};

use super::descriptions::{self, HostDescription, HostEntry};
use super::entries::docs_with_supplied_entries;
use crate::base::data::Value;
use crate::base::key::Key;
use crate::base::span::{DocId, FileId};
use crate::model::salt::storage::{self, ParamEntry};
use crate::resolve::{Hierarchy, View, ViewId};

/// The nodes that a master makes from one description.
pub struct HostGroup {
    /// The view that has the description.
    pub master: ViewId,
    pub entries: Vec<HostEntry>,
    /// Those of the nodes that are in sight.
    pub nodes: Vec<ViewId>,
    /// The listed classes that are in sight.
    classes: Vec<DocId>,
    /// Of the nodes and of the listed classes.
    pub layers: HashSet<DocId>,
    /// There is no node, and the list of classes does not tell all layers.
    pub has_unknown_layers: bool,
}

impl HostGroup {
    pub fn has_entry(&self, key: &Key) -> bool {
        self.entries.iter().any(|own| own.entry.key == *key)
    }

    pub fn may_have_layer(&self, doc: DocId) -> bool {
        self.has_unknown_layers || self.layers.contains(&doc)
    }

    /// The views in which a condition about the host is judged: its nodes, or else its classes, or
    /// else the master.
    pub fn views(&self, hierarchy: &Hierarchy) -> Vec<ViewId> {
        if !self.nodes.is_empty() {
            return self.nodes.clone();
        }
        let mut views: Vec<ViewId> =
            self.classes.iter().filter_map(|&class| hierarchy.own_view(class)).collect();
        if views.is_empty() {
            views.push(self.master);
        }
        views
    }
}

/// The hosts that get a wanted entry. `docs` are the documents that write one.
pub fn hosts(
    hierarchy: &Hierarchy,
    mut docs: Vec<DocId>,
    is_wanted: impl Fn(&ParamEntry) -> bool,
) -> Vec<HostGroup> {
    docs.extend(docs_with_supplied_entries(hierarchy));
    if docs.is_empty() {
        return Vec::new();
    }
    let mut finder = HostFinder::new(hierarchy);
    let mut hosts = Vec::new();
    for master in hierarchy.touched_by(docs) {
        if hierarchy.is_top(&hierarchy[master]) {
            hosts.extend(finder.hosts_of(master, &is_wanted));
        }
    }
    hosts
}

struct HostFinder<'m> {
    hierarchy: &'m Hierarchy,
    /// A read-only class has no view to look this up in.
    layers_by_class: HashMap<DocId, Vec<DocId>>,
    written_nodes: Vec<(&'static str, ViewId)>,
    /// By the file that describes them.
    derived_nodes: HashMap<FileId, Vec<(&'static str, ViewId)>>,
}

/// Ascending.
struct NodesByName(Vec<(&'static str, ViewId)>);

impl NodesByName {
    fn named_by(&self, description: &HostDescription) -> Vec<ViewId> {
        let Some(start) = description.start_of_name() else { return Vec::new() };
        let later = &self.0[self.0.partition_point(|(name, _)| *name < start)..];
        let alike = later.iter().take_while(|(name, _)| name.starts_with(start));
        alike.filter(|(name, _)| description.names(name)).map(|(_, id)| *id).collect()
    }

    fn unlisted(&self, all: &[HostDescription]) -> Vec<ViewId> {
        let listed: HashSet<ViewId> = all.iter().flat_map(|own| self.named_by(own)).collect();
        self.0.iter().map(|(_, id)| *id).filter(|id| !listed.contains(id)).collect()
    }
}

impl<'m> HostFinder<'m> {
    fn new(hierarchy: &'m Hierarchy) -> HostFinder<'m> {
        let mut written_nodes = Vec::new();
        let mut derived_nodes: HashMap<FileId, Vec<_>> = HashMap::default();
        for (id, view) in hierarchy.iter().take_while(|(_, view)| view.is_node()) {
            let nodes = match hierarchy.model.derived_node(view.root) {
                Some(derived) => derived_nodes.entry(derived.master).or_default(),
                None => &mut written_nodes,
            };
            nodes.push((view.name.as_str(), id));
        }
        HostFinder { hierarchy, layers_by_class: HashMap::default(), written_nodes, derived_nodes }
    }

    fn hosts_of(
        &mut self,
        master: ViewId,
        is_wanted: &impl Fn(&ParamEntry) -> bool,
    ) -> Vec<HostGroup> {
        let view = &self.hierarchy[master];
        let mut resolver = self.hierarchy.resolver(view);
        let stored = resolver.get(&storage::root_key()).unwrap_or(Value::NULL);
        let cluster = resolver.get(&storage::cluster_name_key());
        let described = descriptions::read(&stored, cluster.as_ref().and_then(Value::as_str));
        let has_wanted = |entries: &[HostEntry]| entries.iter().any(|own| is_wanted(&own.entry));

        let candidates = self.candidates(master);
        let unlisted = OnceCell::new();
        let mut hosts = Vec::new();
        for description in &described.hosts {
            let entries = [&description.entries[..], &described.cluster_entries[..]].concat();
            if !has_wanted(&entries) {
                continue;
            }
            let named = match description.name {
                Some(_) => candidates.named_by(description),
                None => unlisted.get_or_init(|| candidates.unlisted(&described.hosts)).clone(),
            };
            hosts.push(self.host(master, description, named, entries));
        }
        if has_wanted(&described.cluster_entries) {
            hosts.push(HostGroup {
                master,
                entries: described.cluster_entries,
                nodes: vec![master],
                classes: Vec::new(),
                layers: view.docs().collect(),
                has_unknown_layers: false,
            });
        }
        hosts
    }

    /// The nodes that a master may have made.
    fn candidates(&self, master: ViewId) -> NodesByName {
        let mut nodes = self.written_nodes.clone();
        for file in self.hierarchy[master].docs().filter_map(DocId::file) {
            nodes.extend(self.derived_nodes.get(&file).into_iter().flatten());
        }
        nodes.sort();
        nodes.dedup();
        NodesByName(nodes)
    }

    /// `nodes` are those that have the name for it.
    fn host(
        &mut self,
        master: ViewId,
        description: &HostDescription,
        mut nodes: Vec<ViewId>,
        entries: Vec<HostEntry>,
    ) -> HostGroup {
        let hierarchy = self.hierarchy;
        let model = &hierarchy.model;
        let classes: Vec<DocId> =
            description.classes.iter().filter_map(|&name| model.class(name?)).collect();

        nodes.retain(|&id| self.is_made_by(master, id, description, &classes));
        nodes.sort();
        let mut layers: HashSet<DocId> =
            nodes.iter().flat_map(|&id| hierarchy[id].docs()).collect();
        for &class in &classes {
            let layers_of_class = || View::new(model, class).docs().collect();
            layers.extend(self.layers_by_class.entry(class).or_insert_with(layers_of_class).iter());
        }

        let knows_classes = !classes.is_empty() && classes.len() == description.classes.len();
        let has_unknown_layers = nodes.is_empty() && !knows_classes;
        HostGroup { master, entries, nodes, classes, layers, has_unknown_layers }
    }

    /// Clusters use the same host names. A node file does not say who wrote it, so its classes
    /// must tell.
    fn is_made_by(
        &self,
        master: ViewId,
        node: ViewId,
        description: &HostDescription,
        classes: &[DocId],
    ) -> bool {
        let hierarchy = self.hierarchy;
        let is_layer =
            |doc: DocId, view: ViewId| hierarchy.view_ids(doc).binary_search(&view).is_ok();
        let has_classes = !classes.is_empty() && classes.iter().all(|&class| is_layer(class, node));
        let is_listed = description.name.is_some();
        match hierarchy.model.derived_node(hierarchy[node].root) {
            Some(derived) => {
                is_layer(DocId::first(derived.master), master) && (is_listed || has_classes)
            }
            None => has_classes || (is_listed && (node == master || classes.is_empty())),
        }
    }
}
