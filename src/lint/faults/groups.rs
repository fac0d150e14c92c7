//! Joins the faults of all views into one group for each thing to fix.

use foldhash::HashSet;

use super::blame;
use super::signature::FaultSignature;
use crate::base::data::Name;
use crate::base::fault::Fault;
use crate::base::grouping::OrderedMap;
use crate::base::span::DocSpan;
use crate::lint::diagnostic::note_node;
use crate::resolve::{Hierarchy, View, cluster_of_node};

pub struct FaultGroup<'h> {
    /// The view that met it first. `None` for a fault of the model as a whole.
    pub view: Option<&'h View>,
    /// Where it is reported.
    pub place: DocSpan,
    pub first: Fault,
    pub nodes: Vec<Name>,
    /// That of the nodes, if they all have one.
    pub cluster: Option<Name>,
    /// It lies in a read-only class, and breaks no node.
    pub is_harmless: bool,
}

pub struct FaultGroups<'h> {
    hierarchy: &'h Hierarchy,
    groups: OrderedMap<FaultSignature, FaultGroup<'h>>,
    /// The own places of the faults that are not harmless.
    reported: HashSet<DocSpan>,
}

impl<'h> FaultGroups<'h> {
    pub fn new(hierarchy: &'h Hierarchy) -> FaultGroups<'h> {
        FaultGroups { hierarchy, groups: OrderedMap::default(), reported: HashSet::default() }
    }

    /// The faults of nodes must come first, and those of one view together.
    pub fn add(&mut self, view: Option<&'h View>, fault: Fault) {
        let model = &self.hierarchy.model;
        let node = view.filter(|view| view.is_node());
        let place = match node {
            Some(node) => blame::in_node(self.hierarchy, node, &fault),
            None => blame::outside_nodes(model, &fault),
        };

        let is_harmless = view.is_some() && node.is_none() && !model[place.doc].is_writable();
        if !is_harmless {
            self.reported.insert(fault.place);
        } else if self.reported.contains(&fault.place) {
            // What a node reports at an include is not counted again for the class.
            return;
        }

        let signature = FaultSignature::of(&fault, place);
        let cluster = node.and_then(|node| cluster_of_node(model, node));
        let empty =
            FaultGroup { view, place, first: fault, nodes: Vec::new(), cluster, is_harmless };
        let group = self.groups.entry(signature).or_insert(empty);
        if let Some(node) = node {
            note_node(&mut group.nodes, node);
            if group.cluster != cluster {
                group.cluster = None;
            }
        }
    }

    /// In the order in which they were first met.
    pub fn finish(self) -> Vec<FaultGroup<'h>> {
        self.groups.into_values().collect()
    }
}
