//! Which derived nodes a part of a Salt master's entry goes to.

use foldhash::HashMap;

use crate::base::key::Key;
use crate::base::span::DocId;
use crate::resolve::Hierarchy;

pub(super) struct DescribedNodes<'m> {
    hierarchy: &'m Hierarchy,
    /// By the key of the entry that describes them.
    by_entry: HashMap<Key, Vec<DocId>>,
}

impl<'m> DescribedNodes<'m> {
    pub fn new(hierarchy: &'m Hierarchy) -> DescribedNodes<'m> {
        let model = &hierarchy.model;
        let mut by_entry: HashMap<Key, Vec<DocId>> = HashMap::default();
        for (node, derived) in model.derived_nodes().zip(&model.derivation().nodes) {
            if let Some(entry) = model[derived.origin.file].key_at(derived.origin.span) {
                by_entry.entry(entry).or_default().push(node);
            }
        }
        DescribedNodes { hierarchy, by_entry }
    }

    /// The nodes of the entry in which `key` lies, of the masters that have `doc`.
    pub fn of(&self, doc: DocId, key: &Key) -> Vec<DocId> {
        let hierarchy = self.hierarchy;
        let mut nodes = Vec::new();
        for &node in key.prefixes().filter_map(|entry| self.by_entry.get(entry)).flatten() {
            let master = hierarchy.master_view(node);
            if master.is_some_and(|master| hierarchy.view_ids(doc).binary_search(&master).is_ok()) {
                nodes.push(node);
            }
        }
        nodes
    }
}
