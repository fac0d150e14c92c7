//! Which views a hierarchy has. A run on a few files needs only the views that may depend on them,
//! and finds those from outlines, without parsing the rest of the model.

use foldhash::HashSet;

use super::dependencies::Dependency;
use super::include_graph::IncludeGraph;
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
            // Every site is rendered anyway.
            Dependency::Site => {}
            Dependency::Root | Dependency::Environment => roots.extend(&own),
            Dependency::Classes => roots.extend(&including),
            Dependency::Description => roots.extend(described_by(model, &including)),
            Dependency::OtherNodes => {
                let reaches_a_node = model.nodes().any(|node| including.contains(&node))
                    || !described_by(model, &including).is_empty();
                if reaches_a_node {
                    roots.extend(querying_nodes(model, &graph));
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
        if model.master_of(node).is_some_and(|master| classes.contains(&master)) {
            nodes.push(node);
        }
    }
    nodes
}

/// The nodes that may have a layer with an inventory query.
fn querying_nodes(model: &Model, graph: &IncludeGraph) -> Vec<DocId> {
    let including =
        graph.includers_where(|doc| outline::may_hold_query(model, doc) && model[doc].holds_query);
    model.nodes().filter(|node| including.contains(node)).collect()
}
