//! `require`: views must have the key. With a wildcard, each entry that it matches must.

use foldhash::HashMap;
use rayon::prelude::*;

use super::objection::Objection;
use super::violations::{Violation, Violations};
use super::{PolicyCheck, judged};
use crate::analysis::origin::{OriginFinder, Setter};
use crate::base::data::{Name, Value};
use crate::base::key::{Captures, Key, Level, Pattern};
use crate::base::span::{DocSpan, Place};
use crate::resolve::{Hierarchy, View};

/// A key that a view should have and does not.
struct LackedKey {
    /// With its wildcards filled in, if a parent fills them.
    key: String,
    captures: Captures,
    /// The map that a wildcard has matched.
    parent: Option<Key>,
}

/// Such a key, with the entry to which it should be added.
struct PlacedLack {
    key: String,
    entry: Option<DocSpan>,
}

pub fn check(check: PolicyCheck<'_>, violations: &mut Violations) {
    let hierarchy = check.hierarchy;
    let views = judged::views(check);
    let found: Vec<Vec<PlacedLack>> = views.par_iter().map(|view| lacks_of(check, view)).collect();
    // The position of a list's item differs from node to node, so the first key names an entry.
    let mut names: HashMap<Place, String> = HashMap::default();
    for (view, lacks) in views.into_iter().zip(found) {
        for PlacedLack { key, entry } in lacks {
            let place =
                hierarchy.model.place(entry.unwrap_or(view.start_to_edit(&hierarchy.model)));
            let name =
                if entry.is_some() { names.entry(place).or_insert(key).clone() } else { key };
            violations.add(view, Violation::at(place, Objection::Missing(name)));
        }
    }
}

fn lacks_of(check: PolicyCheck<'_>, view: &View) -> Vec<PlacedLack> {
    let hierarchy = check.hierarchy;
    let mut origins = None;
    let mut lacks = Vec::new();
    for lacked in lacked_keys(hierarchy, view, &check.policy.key) {
        if !check.step.when.hold_in(hierarchy, view, &lacked.captures) {
            continue;
        }
        let entry = lacked.parent.map(|parent| {
            origins
                .get_or_insert_with(|| OriginFinder::new(hierarchy, view))
                .editable(&parent, Setter::First)
                .place
        });
        let is_excepted = |entry: &DocSpan| {
            check.step.except.matches(hierarchy.model.file(entry.doc).path().as_str())
        };
        lacks
            .push(PlacedLack { key: lacked.key, entry: entry.filter(|entry| !is_excepted(entry)) });
    }
    lacks
}

fn lacked_keys(hierarchy: &Hierarchy, view: &View, pattern: &Pattern) -> Vec<LackedKey> {
    if let Some(&Level::Name(name)) = pattern.levels.last()
        && pattern.wildcards() > 0
    {
        return lacked_in_parents(hierarchy, view, &pattern.parent(), name);
    }
    if hierarchy.matched_values(view, pattern).is_empty() {
        return vec![LackedKey {
            key: pattern.to_string(),
            captures: Captures::default(),
            parent: None,
        }];
    }
    Vec::new()
}

/// With wildcards, each map that matches the parent must have the name.
fn lacked_in_parents(
    hierarchy: &Hierarchy,
    view: &View,
    parents: &Pattern,
    name: Name,
) -> Vec<LackedKey> {
    let mut lacked = Vec::new();
    for parent in hierarchy.matched_values(view, parents) {
        if matches!(parent.value, Value::Map(_)) && parent.value.field(name.as_str()).is_none() {
            lacked.push(LackedKey {
                key: parent.key.child(name).to_string(),
                captures: parents.captures(&parent.key).unwrap_or_default(),
                parent: Some(parent.key),
            });
        }
    }
    lacked
}
