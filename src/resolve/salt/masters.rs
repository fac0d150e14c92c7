//! Finds the Salt masters of a model: the nodes that describe others, and a made-up one for each
//! cluster that has none.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use foldhash::HashSet;
use memchr::memmem::Finder;
use rayon::prelude::*;

use super::{Descriptions, cluster_of, cluster_of_node, last_cluster};
use crate::base::data::{Name, Value};
use crate::base::key::Key;
use crate::base::span::{DocId, FileId, Place, Span};
use crate::model::{DerivedNode, File, Model, outline};
use crate::resolve::include_graph::IncludeGraph;
use crate::resolve::{View, provenance};

static DESCRIBING_KEYS: LazyLock<[Key; 2]> =
    LazyLock::new(|| ["reclass:storage:node", "reclass:storage:class_mapping"].map(Key::parse));

#[derive(PartialEq)]
pub struct Master {
    /// Its node file, or else the class that makes it a master.
    pub file: FileId,
    /// `None` in a model with no `cluster.` classes.
    pub cluster: Option<Name>,
    pub kind: MasterKind,
}

#[derive(PartialEq)]
pub enum MasterKind {
    Real,
    /// It stands in for the master that would be bootstrapped from its class.
    Bootstrapped,
    /// Another master describes it, with these sections.
    Described {
        name: Name,
        body: Value,
    },
}

impl Master {
    pub fn start(&self) -> Place {
        Place { file: self.file, span: Span::default() }
    }
}

pub struct MasterSearch<'m> {
    model: &'m Model,
    nodes: Vec<FileId>,
    may_describe: &'m HashSet<DocId>,
}

/// The nodes and classes that may have a layer which describes nodes.
pub struct PossibleMasters {
    found_in: Model,
    docs: HashSet<DocId>,
}

impl PossibleMasters {
    pub fn in_model(model: &Model) -> PossibleMasters {
        let mut docs = HashSet::default();
        // This spares a model that has nothing to do with Salt all further work.
        if model.iter().any(|(_, file)| mentions_storage(file)) {
            docs = IncludeGraph::new(model).includers_where(|doc| describes(model, doc));
        }
        PossibleMasters { found_in: model.clone(), docs }
    }

    /// Whether a later state of the model has the same ones.
    pub fn still_hold(&self, later: &Model) -> bool {
        let earlier = &self.found_in;
        let is_alike = |id: FileId| {
            let doc = DocId::first(id);
            Arc::ptr_eq(earlier.shared(id), later.shared(id))
                || (describes(earlier, doc) == describes(later, doc)
                    && outline::included_names(earlier, doc) == outline::included_names(later, doc))
        };
        later.has_same_names(earlier) && later.iter().all(|(id, _)| is_alike(id))
    }
}

impl<'m> MasterSearch<'m> {
    pub fn new(model: &'m Model, possible: &'m PossibleMasters) -> MasterSearch<'m> {
        MasterSearch { model, nodes: model.ids(File::is_node), may_describe: &possible.docs }
    }

    /// The real ones first. `earlier` is of an earlier state of the model.
    pub fn masters(&self, earlier: &Descriptions) -> Vec<Master> {
        let model = self.model;
        // The outlines do not show which classes a mapping gives to which node.
        let has_mappings = !model.reclass().mappings.is_empty() && !self.may_describe.is_empty();
        let is_candidate =
            |node: &&FileId| has_mappings || self.may_describe.contains(&DocId::first(**node));
        let view_if_master = |&node: &FileId| {
            if let Some(view) = earlier.unchanged_view(model, node) {
                return Some(view.clone());
            }
            let view = View::new(model, DocId::first(node));
            (count_descriptions(model, &view) > 0).then_some(view)
        };
        let views: Vec<View> =
            self.nodes.par_iter().filter(is_candidate).filter_map(view_if_master).collect();

        let mut masters = Vec::new();
        for view in &views {
            let cluster = cluster_of_node(model, view);
            masters.push(Master {
                file: model.file_of(view.root),
                cluster,
                kind: MasterKind::Real,
            });
        }

        let mut clusters = classes_by_cluster(model);
        for master in &masters {
            clusters.remove(&master.cluster);
        }
        let populated: HashSet<Option<Name>> =
            self.nodes.par_iter().map(|node| cluster_of_file(model, *node)).collect();
        let mut bootstrapped: Vec<Master> = clusters
            .into_par_iter()
            .filter_map(|(cluster, classes)| {
                let file = self.master_class(cluster, &classes, populated.contains(&cluster))?;
                Some(Master { file, cluster, kind: MasterKind::Bootstrapped })
            })
            .collect();
        // A class that a real master has is a building block of that one. The real ones have far
        // more layers than there are classes to ask about.
        let mut free: HashSet<FileId> = bootstrapped.iter().map(|master| master.file).collect();
        for file in views.iter().flat_map(View::docs).filter_map(DocId::file) {
            free.remove(&file);
        }
        bootstrapped.retain(|master| free.contains(&master.file));
        masters.append(&mut bootstrapped);
        masters
    }

    /// For a node that a master describes, and that describes nodes itself.
    pub fn further_master(&self, node: &DerivedNode) -> Option<Master> {
        // Only a bootstrapped master is given facts, and its nodes are derived already.
        if !node.given.is_empty() {
            return None;
        }
        let includes = node.document.includes.iter();
        let classes: Vec<DocId> = includes.filter_map(|own| self.model.class(own.name)).collect();
        let class = classes.iter().rfind(|class| self.may_describe.contains(class))?;
        let body = node.document.root.as_ref()?.to_value();
        Some(Master {
            file: class.file()?,
            cluster: last_cluster(self.model, classes.iter().copied()).or(node.cluster),
            kind: MasterKind::Described { name: node.document.name, body },
        })
    }

    /// It is `infra.config` by convention, or else the best of `classes`. A cluster whose nodes have
    /// files needs a master only if that describes some.
    fn master_class(
        &self,
        cluster: Option<Name>,
        classes: &[FileId],
        has_nodes: bool,
    ) -> Option<FileId> {
        let model = self.model;
        let usual = cluster
            .and_then(|name| model.class(Name::new(&format!("cluster.{name}.infra.config"))));
        if let Some(class) = usual
            && (!has_nodes || self.may_describe.contains(&class))
        {
            return class.file();
        }
        // The graph has only the read-only classes that something includes.
        let may_describe = |class: &&FileId| {
            self.may_describe.contains(&DocId::first(**class)) || !model[**class].is_writable()
        };
        let ranks = classes.iter().filter(may_describe);
        Some(ranks.filter_map(|&class| MasterRank::of(model, class)).min()?.class)
    }
}

/// The cluster of a node with a file, by the classes that it names itself.
pub fn cluster_of_file(model: &Model, node: FileId) -> Option<Name> {
    let names = outline::included_names(model, DocId::first(node));
    last_cluster(model, names.into_iter().filter_map(|name| model.class(name)))
}

fn mentions_storage(file: &File) -> bool {
    static WORDS: LazyLock<[Finder<'_>; 2]> =
        LazyLock::new(|| ["storage", "reclass"].map(Finder::new));
    !file.is_standalone() && WORDS.iter().all(|word| word.find(file.text().as_bytes()).is_some())
}

pub fn describes(model: &Model, doc: DocId) -> bool {
    if !mentions_storage(model.file(doc)) {
        return false;
    }
    let Some(data) = &model[doc].data else { return false };
    DESCRIBING_KEYS.iter().any(|key| data.get(key).is_some())
}

/// How many layers describe nodes.
fn count_descriptions(model: &Model, view: &View) -> usize {
    DESCRIBING_KEYS.iter().map(|key| provenance::direct(model, view, key).len()).sum()
}

fn classes_by_cluster(model: &Model) -> BTreeMap<Option<Name>, Vec<FileId>> {
    let mut clusters: BTreeMap<Option<&str>, Vec<FileId>> = BTreeMap::new();
    for (id, file) in model.iter().filter(|(_, file)| file.is_class()) {
        let cluster = cluster_of(file.name.as_str());
        if cluster.is_some() || file.is_writable() {
            clusters.entry(cluster).or_default().push(id);
        }
    }
    // Beside real clusters, other classes with storage are building blocks, not masters.
    if clusters.len() > 1 {
        clusters.remove(&None);
    }
    clusters.into_iter().map(|(cluster, classes)| (cluster.map(Name::new), classes)).collect()
}

/// How well a class would do as a master's. The least is the best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MasterRank {
    is_named_config: Reverse<bool>,
    descriptions: Reverse<usize>,
    layers: usize,
    class: FileId,
}

impl MasterRank {
    /// `None` if the class describes no node.
    fn of(model: &Model, class: FileId) -> Option<MasterRank> {
        let view = View::new(model, DocId::first(class));
        let descriptions = count_descriptions(model, &view);
        if descriptions == 0 {
            return None;
        }
        Some(MasterRank {
            is_named_config: Reverse(view.name.as_str().ends_with(".config")),
            descriptions: Reverse(descriptions),
            layers: view.layers.len(),
            class,
        })
    }
}
