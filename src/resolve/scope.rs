//! Which views a hierarchy has. A run on a few files needs only the views that may depend on them,
//! and finds those from outlines, without parsing the rest of the model.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::dependencies::{self, Dependency};
use crate::base::span::{DocId, FileId};
use crate::model::{Model, outline};

/// Which views are wanted.
#[derive(Clone, Default)]
pub enum Scope {
    #[default]
    All,
    /// Those that may depend on one of these files.
    Around(Vec<FileId>),
    Nodes,
}

/// The roots of the views that may depend on one of `files`.
pub(super) fn roots_around(model: &Model, files: &[FileId]) -> HashSet<DocId> {
    let graph = IncludeGraph::new(model);
    let own: Vec<DocId> = files.iter().flat_map(|file| model.documents(*file)).collect();
    let including = graph.includers_of(own.clone());

    let mut roots = HashSet::default();
    for dependency in Dependency::ALL {
        match dependency {
            // The outlines do not show which classes a mapping gives to which node.
            Dependency::Settings => {
                if !model.reclass().mappings.is_empty() {
                    roots.extend(model.nodes());
                }
            }
            // These follow from the names of the files, and not from what a file says.
            Dependency::ModelFaults | Dependency::ClassNames => {}
            Dependency::Root | Dependency::Environment => roots.extend(&own),
            Dependency::Classes => roots.extend(&including),
            Dependency::Description => roots.extend(described_by(model, &including)),
            Dependency::OtherNodes => {
                let reaches_a_node = model.nodes().any(|node| including.contains(&node))
                    || !described_by(model, &including).is_empty();
                if reaches_a_node {
                    roots.extend(graph.querying_nodes(model));
                }
            }
        }
    }
    roots
}

/// The derived nodes whose master is one of `classes`.
fn described_by(model: &Model, classes: &HashSet<DocId>) -> Vec<DocId> {
    let mut nodes = Vec::new();
    for node in model.derived_nodes() {
        if master_of(model, node).is_some_and(|master| classes.contains(&master)) {
            nodes.push(node);
        }
    }
    nodes
}

fn master_of(model: &Model, node: DocId) -> Option<DocId> {
    model.derived_node(node).map(|derived| DocId::first(derived.master))
}

/// Who may include whom, among the nodes, the writable classes and all that those may include.
struct IncludeGraph {
    documents: HashSet<DocId>,
    included_by: HashMap<DocId, Vec<DocId>>,
}

impl IncludeGraph {
    fn new(model: &Model) -> IncludeGraph {
        let files = model.ids(|file| file.is_node() || (file.is_class() && file.is_writable()));
        let mut documents: HashSet<DocId> = model.derived_nodes().collect();
        documents.extend(files.into_iter().map(DocId::first));
        documents.extend(model.derived_nodes().filter_map(|node| master_of(model, node)));

        let mut included_by: HashMap<DocId, Vec<DocId>> = HashMap::default();
        let mut level: Vec<DocId> = documents.iter().copied().collect();
        while !level.is_empty() {
            let included: Vec<Vec<DocId>> =
                level.par_iter().map(|&doc| outline::possible_includes(model, doc)).collect();
            let mut next_level = Vec::new();
            for (includer, classes) in level.into_iter().zip(included) {
                for class in classes {
                    included_by.entry(class).or_default().push(includer);
                    if documents.insert(class) {
                        next_level.push(class);
                    }
                }
            }
            level = next_level;
        }
        IncludeGraph { documents, included_by }
    }

    /// These documents, and all that may include one of them at any depth.
    fn includers_of(&self, mut unvisited: Vec<DocId>) -> HashSet<DocId> {
        let mut found = HashSet::default();
        while let Some(doc) = unvisited.pop() {
            if found.insert(doc)
                && let Some(includers) = self.included_by.get(&doc)
            {
                unvisited.extend(includers);
            }
        }
        found
    }

    /// The nodes that may have a layer with an inventory query.
    fn querying_nodes(&self, model: &Model) -> Vec<DocId> {
        let holds_query = |doc: &DocId| {
            outline::may_hold_query(model, *doc) && dependencies::holds_query(&model[*doc])
        };
        let holders = self.documents.par_iter().copied().filter(holds_query).collect();
        let including = self.includers_of(holders);
        model.nodes().filter(|node| including.contains(node)).collect()
    }
}
