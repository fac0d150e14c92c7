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
use crate::resolve::{MatchedValue, View};

const NODES_SHOWN: usize = 3;

/// A value that a node has.
struct HeldValue<'a> {
    node: &'a View,
    /// What the node has for `within`, as text.
    group: Option<String>,
    matched: MatchedValue,
}

pub fn check(check: PolicyCheck<'_>, within: Option<&Key>, violations: &mut Violations) {
    let mut nodes = judged::views(check);
    nodes.retain(|view| view.is_node());
    let claims: Vec<HeldValue<'_>> =
        nodes.par_iter().flat_map_iter(|node| claims_of(check, within, node)).collect();
    let label = |claim: &&HeldValue<'_>| Some((claim.group.clone(), claim.matched.value.python()));
    let mut clashes = grouping::by_label(&claims, label);
    for clash in &mut clashes {
        clash.dedup_by_key(|claim| machine_of(check, claim.node));
    }
    clashes.retain(|clash| clash.len() > 1);

    let origins = origins_of(check, &clashes);
    for clash in clashes {
        report(check, &clash, &origins, violations);
    }
}

/// The targets that Commodore makes of one cluster are not each other's rivals.
fn machine_of(check: PolicyCheck<'_>, node: &View) -> DocId {
    match check.hierarchy.model.derived_node(node.root) {
        Some(derived) if derived.target.is_some() => DocId::first(derived.master),
        _ => node.root,
    }
}

fn claims_of<'a>(
    check: PolicyCheck<'_>,
    within: Option<&Key>,
    node: &'a View,
) -> Vec<HeldValue<'a>> {
    let PolicyCheck { hierarchy, step, policy } = check;
    let group = within.and_then(|key| hierarchy.value(node, key));
    let mut claims = Vec::new();
    if group.as_ref().is_some_and(Value::holds_open) {
        return claims;
    }
    let group = group.map(|value| value.python());
    for MatchedValue { key, value } in hierarchy.matched_values(node, &policy.key) {
        if !step.when.hold_in(hierarchy, node, &policy.key.captures(&key).unwrap_or_default()) {
            continue;
        }
        let mut claim = |key, value: Value| {
            if value != Value::NULL && is_known(&value) && !value.holds_open() {
                claims.push(HeldValue {
                    node,
                    group: group.clone(),
                    matched: MatchedValue { key, value },
                });
            }
        };
        match value {
            Value::List(items) => {
                for (index, item) in items.into_iter().enumerate() {
                    claim(key.join(&[Segment::Index(index)]), item);
                }
            }
            whole => claim(key, whole),
        }
    }
    claims
}

type OriginsByClaim = HashMap<(DocId, Key), EditableOrigin>;

/// Each node is traced once, however many of its values clash.
fn origins_of(check: PolicyCheck<'_>, clashes: &[Vec<&HeldValue<'_>>]) -> OriginsByClaim {
    let by_node =
        grouping::by_label(clashes.iter().flatten().copied(), |claim| Some(claim.node.root));
    let of_node = |claims: &Vec<&HeldValue<'_>>| {
        let mut origins = OriginFinder::new(check.hierarchy, claims[0].node);
        let mut found = Vec::new();
        for HeldValue { node, matched, .. } in claims {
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
    origins: &OriginsByClaim,
    violations: &mut Violations,
) {
    let model = &check.hierarchy.model;
    let origin_of = |claim: &HeldValue<'_>| &origins[&(claim.node.root, claim.matched.key.clone())];
    let mut by_place: BTreeMap<DocSpan, Vec<&HeldValue<'_>>> = BTreeMap::new();
    for claim in clash {
        by_place.entry(origin_of(claim).place).or_default().push(claim);
    }
    let names: Vec<Name> = clash.iter().map(|claim| claim.node.name).collect();
    let names = wording::some_of(
        &names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>(),
        NODES_SHOWN,
    );
    let first = origin_of(clash[0]).place;
    for (place, claims) in by_place {
        if place == first && claims.len() == 1 {
            continue;
        }
        let MatchedValue { key, value } = &claims[0].matched;
        let message = format!(
            "`{key}` is {} in more than one node: {names}",
            quotation::code(key, Some(value))
        );
        let rival = Some(clash[0]).filter(|_| place != first);
        for claim in rival.into_iter().chain(claims.iter().copied()) {
            let violation = Violation::at_origin(
                model,
                origin_of(claims[0]),
                Objection::Stated(message.clone()),
            );
            violations.add(
                claim.node,
                Violation { twin: rival.map(|_| model.place(first)), ..violation },
            );
        }
    }
}
