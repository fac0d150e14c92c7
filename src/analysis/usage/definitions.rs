//! The places that set a key.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::stored::DescribedNodes;
use super::{Usage, UsageKind, UsageManner, all_documents};
use crate::base::key::{Key, Level, Pattern};
use crate::base::span::{DocId, DocSpan};
use crate::model::salt::storage::{self, ParamEntry};
use crate::resolve::Hierarchy;
use crate::syntax::yaml::{Node, search};

struct DefinitionSearch<'a> {
    hierarchy: &'a Hierarchy,
    pattern: &'a Pattern,
    described: DescribedNodes<'a>,
    /// The parameters of derived nodes that were found in the entries of their masters.
    stored: HashSet<(DocId, Key)>,
    keys: &'a mut BTreeSet<Key>,
    usages: Vec<Usage>,
}

/// Adds the keys that it finds to `keys`.
pub(super) fn find(
    hierarchy: &Hierarchy,
    pattern: &Pattern,
    keys: &mut BTreeSet<Key>,
) -> Vec<Usage> {
    let mut search = DefinitionSearch {
        hierarchy,
        pattern,
        described: DescribedNodes::new(hierarchy),
        stored: HashSet::default(),
        keys,
        usages: Vec::new(),
    };
    for doc in all_documents(&hierarchy.model) {
        let Some(data) = &hierarchy.model[doc].data else { continue };
        search.add_written(doc);
        if !hierarchy.model[doc].base.is_empty() {
            search.add_copied_parents(doc, data);
            search.add_stored(doc, data);
        }
    }
    search.usages
}

impl DefinitionSearch<'_> {
    fn usage(&self, doc: DocId, hit: &search::Hit<'_>, key: &Key) -> Usage {
        let text = DocSpan { doc, span: hit.span(self.hierarchy.model.text(doc)) };
        Usage::new(self.hierarchy, UsageKind::Sets, text, key.as_pattern_text())
    }

    fn add_written(&mut self, doc: DocId) {
        let hits = self.hierarchy.model[doc].find(self.pattern);
        for hit in hits.into_iter().filter(|hit| !hit.key.is_empty()) {
            let mut usage = self.usage(doc, &hit, &hit.key);
            if hit.uncertain {
                usage.manner = UsageManner::Computed;
            }
            if !self.stored.contains(&(doc, hit.key.clone())) {
                self.usages.push(usage);
            }
            self.keys.insert(hit.key);
        }
    }

    /// `a: ${b}` sets `a:c`, if `b` has that. Below `**`, any reference at all would count.
    fn add_copied_parents(&mut self, doc: DocId, data: &Node) {
        let mut parent = self.pattern.parent();
        if let Some(deep) = parent.levels.iter().position(|level| *level == Level::Deep) {
            parent.levels.truncate(deep);
        }
        while !parent.levels.is_empty() {
            for hit in search::find_exact(data, &parent) {
                if hit.node.is_one_reference() && self.gives_match(doc, &hit.key) {
                    let usage = self.usage(doc, &hit, &hit.key);
                    self.usages.push(Usage { manner: UsageManner::Parent, ..usage });
                }
            }
            parent.levels.pop();
        }
    }

    /// Whether a node with this document may have a match below `parent`. Without nodes, one may.
    fn gives_match(&self, doc: DocId, parent: &Key) -> bool {
        let mut narrowed = self.pattern.clone();
        for (level, segment) in narrowed.levels.iter_mut().zip(parent.iter()) {
            // The position of an item is not the same in a file and in a node.
            let Some(name) = segment.as_name() else { break };
            *level = Level::Name(name);
        }
        let hierarchy = self.hierarchy;
        let mut nodes = hierarchy.containing(doc).filter(|view| view.is_node());
        !hierarchy.is_covered(doc)
            || nodes.any(|node| {
                !hierarchy.matched_values(node, &narrowed).is_empty()
                    || hierarchy.value(node, parent).is_some_and(|value| value.holds_open())
            })
    }

    fn add_stored(&mut self, doc: DocId, data: &Node) {
        let model = &self.hierarchy.model;
        for hit in storage::PARAMS.iter().flat_map(|entries| search::find_exact(data, entries)) {
            let Some(param) = ParamEntry::at(&hit.key).map(|entry| entry.param()) else { continue };
            if self.pattern.captures(&param).is_none() {
                continue;
            }
            let described = self.described.of(doc, &hit.key);
            let nodes = described.iter().map(|&node| model[node].name).collect();
            let usage = self.usage(doc, &hit, &param);
            self.usages.push(Usage { manner: UsageManner::Generated, nodes, ..usage });
            self.stored.extend(described.into_iter().map(|node| (node, param.clone())));
            self.keys.insert(param);
        }
    }
}
