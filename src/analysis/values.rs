//! `get`: the values that nodes have for a key, with equal ones grouped.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::question::KeyQuestion;
use super::section::{NameList, Section};
use crate::base::data::{Name, Scalar, Value};
use crate::base::fault::Fault;
use crate::base::key::{Key, Pattern, Segment};
use crate::resolve::{Hierarchy, MatchedValue, View};
use crate::syntax::yaml::emit::fingerprint;

/// Values are grouped after this many nodes, before they pile up.
const NODES_PER_BATCH: usize = 64;

#[derive(Default)]
pub struct NodeValues {
    /// By key, and then the commonest first.
    pub groups: Vec<ValueGroup>,
    /// The nodes that have no such key.
    pub unset: Vec<Name>,
    /// The nodes that reclass fails on, which get no value at all.
    pub failing: Vec<Name>,
    /// The nodes in which an open reference is in a value, or may hold the key.
    pub open: Vec<Name>,
}

pub struct ValueGroup {
    pub key: Key,
    pub value: Value,
    pub nodes: Vec<Name>,
}

/// What one sound node has.
struct NodeAnswer {
    /// Each with a text that equal values share.
    matches: Vec<(MatchedValue, String)>,
    is_open: bool,
}

pub fn of_nodes(hierarchy: &Hierarchy, nodes: &[&View], question: &KeyQuestion) -> NodeValues {
    let mut values = NodeValues::default();
    let mut sound = Vec::new();
    for (&node, faults) in nodes.iter().zip(hierarchy.faults(nodes)) {
        if faults.certain.is_empty() {
            sound.push((node, faults.open));
        } else {
            values.failing.push(node.name);
        }
    }

    let mut groups: BTreeMap<(Key, String), ValueGroup> = BTreeMap::new();
    for batch in sound.chunks(NODES_PER_BATCH) {
        let answers: Vec<NodeAnswer> =
            batch.par_iter().map(|(node, open)| answer(hierarchy, node, open, question)).collect();
        for ((node, _), answer) in batch.iter().zip(answers) {
            if answer.is_open {
                values.open.push(node.name);
            } else if answer.matches.is_empty() {
                values.unset.push(node.name);
            }
            for (MatchedValue { key, value }, text) in answer.matches {
                let group = groups.entry((key.clone(), text));
                group.or_insert(ValueGroup { key, value, nodes: Vec::new() }).nodes.push(node.name);
            }
        }
    }

    values.groups = groups.into_values().collect();
    values.groups.sort_by(|one, other| {
        one.key.cmp(&other.key).then(other.nodes.len().cmp(&one.nodes.len()))
    });
    values
}

fn answer(
    hierarchy: &Hierarchy,
    node: &View,
    open: &[Fault],
    question: &KeyQuestion,
) -> NodeAnswer {
    let mut is_open = false;
    let found = if let Section::Names(list) = question.section {
        listed_names(hierarchy, node, list, question)
    } else {
        let found = parameters(hierarchy, node, &question.pattern);
        is_open = found.iter().any(|matched| matched.value.holds_open())
            || open.iter().any(|fault| question.pattern.may_overlap(&fault.key))
            || (found.is_empty() && !open.is_empty() && has_open_parent(hierarchy, node, question));
        found
    };

    let mut matches = Vec::new();
    for matched in found {
        let text = fingerprint(&matched.value);
        matches.push((matched, text));
    }
    NodeAnswer { matches, is_open }
}

/// As in `render`, `_reclass_` is left out, unless it is asked for by name.
pub(super) fn parameters(
    hierarchy: &Hierarchy,
    view: &View,
    pattern: &Pattern,
) -> Vec<MatchedValue> {
    let mut found = hierarchy.matched_values(view, pattern);
    found.retain(|matched| is_wanted(pattern, &matched.key));
    found
}

/// For a key that the pattern matches in all the parameters of a view.
pub(super) fn is_wanted(pattern: &Pattern, key: &[Segment]) -> bool {
    let Some(top) = key.first() else { return false };
    *top != Segment::name("_reclass_") || !pattern.fixed_start().is_empty()
}

fn listed_names(
    hierarchy: &Hierarchy,
    node: &View,
    list: NameList,
    question: &KeyQuestion,
) -> Vec<MatchedValue> {
    let names = list.of_view(&hierarchy.model, node);
    if !question.picks_names() {
        return vec![MatchedValue { key: list.key(), value: Value::names(&names) }];
    }
    let mut found = Vec::new();
    for name in names.into_iter().filter(|name| question.admits(*name)) {
        found.push(MatchedValue { key: list.key().child(name), value: Value::text(name.as_str()) });
    }
    found
}

/// Whether the way to the key ends at a value that is open, if only as the copy of one.
fn has_open_parent(hierarchy: &Hierarchy, node: &View, question: &KeyQuestion) -> bool {
    let mut resolver = hierarchy.resolver(node);
    let start = question.pattern.fixed_start();
    let nearest = start.prefixes().rev().find_map(|parent| resolver.get(parent));
    matches!(nearest, Some(Value::Scalar(Scalar::Open(_))))
}
