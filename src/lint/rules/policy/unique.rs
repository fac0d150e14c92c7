//! `unique`: no two nodes may get one value. A list is judged by its items.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rayon::prelude::*;

use super::objection::{Objection, is_known};
use super::violations::{Violation, Violations};
use super::{PolicyCheck, judged};
use crate::analysis::origin::{EditableOrigin, OriginFinder, Setter};
use crate::analysis::quotation;
use crate::base::data::{Name, Value};
use crate::base::key::{Key, Segment};
use crate::base::span::{DocId, DocSpan};
use crate::base::{grouping, wording};
use crate::change::PathFilter;
use crate::model::commodore;
use crate::resolve::{MatchedValue, View};
use crate::syntax::yaml::emit::fingerprint;

const NODES_SHOWN: usize = 3;

/// A value that a node has.
struct HeldValue<'a> {
    node: &'a View,
    /// What the node has for `within`, as text.
    group: Option<String>,
    matched: MatchedValue,
}

pub fn check(
    check: PolicyCheck<'_>,
    within: Option<&Key>,
    paths: PathFilter<'_>,
    violations: &mut Violations,
) {
    let model = &check.hierarchy.model;
    let mut nodes = judged::views(check);
    nodes.retain(|view| view.is_node());
    let values: Vec<HeldValue<'_>> =
        nodes.par_iter().flat_map_iter(|node| values_of(check, within, node)).collect();
    let label = |held: &&HeldValue<'_>| Some((held.group.clone(), comparable(&held.matched.value)));
    let mut clashes = grouping::by_label(&values, label);
    for clash in &mut clashes {
        clash.dedup_by_key(|held| {
            commodore::cluster_of_target(model, held.node.root).unwrap_or(held.node.root)
        });
    }
    clashes.retain(|clash| clash.len() > 1);

    let origins = origins_of(check, &clashes);
    for mut clash in clashes {
        // Findings outside the paths that are checked are dropped, so a node there comes first.
        clash.sort_by_key(|held| paths.admits(model.file(origin_of(&origins, held).place.doc)));
        report(check, &clash, &origins, violations);
    }
}

/// As in the other policies, `80` is `'80'`. The order of a map's keys does not count.
fn comparable(value: &Value) -> String {
    match value.scalar() {
        Some(scalar) => scalar.to_string(),
        None => fingerprint(value),
    }
}

fn values_of<'a>(
    check: PolicyCheck<'_>,
    within: Option<&Key>,
    node: &'a View,
) -> Vec<HeldValue<'a>> {
    let PolicyCheck { hierarchy, step, policy } = check;
    let group = within.and_then(|key| hierarchy.value(node, key));
    let mut values = Vec::new();
    if group.as_ref().is_some_and(Value::holds_open) {
        return values;
    }
    let group = group.as_ref().map(comparable);
    for MatchedValue { key, value } in hierarchy.matched_values(node, &policy.key) {
        if !step.when.hold_in(hierarchy, node, &policy.key.captures(&key).unwrap_or_default()) {
            continue;
        }
        let mut hold = |key, value: Value| {
            if value != Value::NULL && is_known(&value) && !value.holds_open() {
                values.push(HeldValue {
                    node,
                    group: group.clone(),
                    matched: MatchedValue { key, value },
                });
            }
        };
        match value {
            Value::List(items) => {
                for (index, item) in items.into_iter().enumerate() {
                    hold(key.join(&[Segment::Index(index)]), item);
                }
            }
            whole => hold(key, whole),
        }
    }
    values
}

type OriginsByValue = HashMap<(DocId, Key), EditableOrigin>;

fn origin_of<'o>(origins: &'o OriginsByValue, held: &HeldValue<'_>) -> &'o EditableOrigin {
    &origins[&(held.node.root, held.matched.key.clone())]
}

/// Each node is traced once, however many of its values clash.
fn origins_of(check: PolicyCheck<'_>, clashes: &[Vec<&HeldValue<'_>>]) -> OriginsByValue {
    let by_node =
        grouping::by_label(clashes.iter().flatten().copied(), |held| Some(held.node.root));
    let of_node = |values: &Vec<&HeldValue<'_>>| {
        let mut origins = OriginFinder::new(check.hierarchy, values[0].node);
        let mut found = Vec::new();
        for HeldValue { node, matched, .. } in values {
            found.push((
                (node.root, matched.key.clone()),
                origins.editable(&matched.key, Setter::Last),
            ));
        }
        found
    };
    by_node.par_iter().flat_map_iter(of_node).collect::<Vec<_>>().into_iter().collect()
}

/// The first node keeps its value, so its line is reported only if another node has it too.
fn report(
    check: PolicyCheck<'_>,
    clash: &[&HeldValue<'_>],
    origins: &OriginsByValue,
    violations: &mut Violations,
) {
    let model = &check.hierarchy.model;
    let mut by_place: BTreeMap<DocSpan, Vec<&HeldValue<'_>>> = BTreeMap::new();
    for held in clash {
        by_place.entry(origin_of(origins, held).place).or_default().push(held);
    }
    let names: Vec<Name> = clash.iter().map(|held| held.node.name).collect();
    let names = wording::some_quoted(&names, NODES_SHOWN);
    let first = origin_of(origins, clash[0]).place;
    for (place, values) in by_place {
        if place == first && values.len() == 1 {
            continue;
        }
        let MatchedValue { key, value } = &values[0].matched;
        let message = format!(
            "`{key}` is {} in more than one node: {names}",
            quotation::code(key, Some(value))
        );
        let rival = Some(clash[0]).filter(|_| place != first);
        for held in rival.into_iter().chain(values.iter().copied()) {
            let violation = Violation::at_origin(
                model,
                origin_of(origins, values[0]),
                Objection::Stated(message.clone()),
            );
            violations
                .add(held.node, Violation { twin: rival.map(|_| model.place(first)), ..violation });
        }
    }
}
