//! The definitions of many keys in views of many layers. `provenance` asks each layer of a view for
//! each key; this asks only the documents that have a say in it.

use foldhash::HashMap;

use crate::base::key::{Key, Segment};
use crate::base::span::DocId;
use crate::resolve::provenance::{self, Definition};
use crate::resolve::{Hierarchy, ViewId};
use crate::syntax::yaml::Node;

/// For classes and nodes.
pub struct SetterIndex<'h> {
    hierarchy: &'h Hierarchy,
    by_key: HashMap<Key, KeySetters>,
    /// Where each layer is in a view. They are made when they are first needed.
    positions: HashMap<ViewId, HashMap<DocId, usize>>,
}

#[derive(Default)]
struct KeySetters {
    all: Vec<DocId>,
    /// Those that may hold or discard any key below it.
    of_all_below: Vec<DocId>,
}

impl<'h> SetterIndex<'h> {
    pub fn new(hierarchy: &'h Hierarchy) -> SetterIndex<'h> {
        let mut index =
            SetterIndex { hierarchy, by_key: HashMap::default(), positions: HashMap::default() };
        for (doc, document) in hierarchy.documents() {
            if let Some(data) = &document.data {
                index.add(doc, &Key::default(), data);
            }
        }
        index
    }

    fn add(&mut self, doc: DocId, parent: &Key, map: &Node) {
        for entry in map.entries() {
            let key = parent.child(entry.name);
            self.add(doc, &key, &entry.value);
            let setters = self.by_key.entry(key).or_default();
            setters.all.push(doc);
            if provenance::concerns_all_below(entry) {
                setters.of_all_below.push(doc);
            }
        }
    }

    /// What `provenance::definitions` gives.
    pub fn definitions(&mut self, id: ViewId, key: &[Segment]) -> Vec<Definition<'h>> {
        let (model, view) = (&self.hierarchy.model, &self.hierarchy[id]);
        let mut lists: Vec<&[DocId]> = Vec::new();
        for length in 1..=key.len() {
            let Some(setters) = self.by_key.get(&key[..length]) else { break };
            lists.push(if length == key.len() { &setters.all } else { &setters.of_all_below });
        }
        if lists.iter().map(|docs| docs.len()).sum::<usize>() >= view.layers.len() {
            return provenance::definitions(model, view, key);
        }

        let positions = self.positions.entry(id).or_insert_with(|| view.docs().zip(0..).collect());
        let docs = lists.into_iter().flatten();
        let mut layers: Vec<usize> = docs.filter_map(|doc| positions.get(doc).copied()).collect();
        layers.sort_unstable();
        layers.dedup();
        provenance::definitions_in(model, view, layers, key)
    }
}
