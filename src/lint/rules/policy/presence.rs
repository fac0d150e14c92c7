//! `require`: nodes must have the key. Where `paths` admits no node, the outermost files that it
//! admits must.

use super::PolicyCheck;
use super::objection::Objection;
use super::violations::{Violation, Violations};
use crate::base::data::{Name, Value};
use crate::base::key::{Captures, Level, Pattern};
use crate::base::span::{DocId, DocSpan};
use crate::resolve::{Hierarchy, View};

/// A key that a view should have and does not.
struct LackedKey {
    /// With its wildcards filled in, if a parent fills them.
    key: String,
    captures: Captures,
}

/// What is judged besides standalone documents.
#[derive(Clone, Copy, PartialEq, Eq)]
enum JudgedViews {
    Nodes,
    OutermostClasses,
}

pub fn check(check: PolicyCheck<'_>, violations: &mut Violations) {
    let hierarchy = check.hierarchy;
    let model = &hierarchy.model;
    let judged = judged_views(check);
    for view in hierarchy.views() {
        // A file that does not parse may be the one that has the key.
        if !is_judged(check, judged, view) || view.docs().any(|doc| model[doc].broken) {
            continue;
        }
        for lacked in lacked_keys(hierarchy, view, &check.policy.key) {
            if !check.step.when.hold_in(hierarchy, view, &lacked.captures) {
                continue;
            }
            // A derived or generated node is fixed in its last writable class.
            let doc = view.docs().rfind(|&doc| model[doc].is_writable()).unwrap_or(view.root);
            let place = model.place(DocSpan::start_of(doc));
            let objection = Objection::Missing(lacked.key);
            violations.add(view, Violation { place, objection, inherited_from: None });
        }
    }
}

fn covers(check: PolicyCheck<'_>, doc: DocId) -> bool {
    let model = &check.hierarchy.model;
    check.step.covers(model[model.file_of(doc)].path().as_str())
}

fn judged_views(check: PolicyCheck<'_>) -> JudgedViews {
    // A derived node has the path of a class, so `paths` that admit it may mean only the class.
    let counts =
        |node: DocId| check.step.paths.is_empty() || !check.hierarchy.model[node].is_derived();
    if check.hierarchy.model.nodes().any(|node| covers(check, node) && counts(node)) {
        JudgedViews::Nodes
    } else {
        JudgedViews::OutermostClasses
    }
}

fn is_judged(check: PolicyCheck<'_>, judged: JudgedViews, view: &View) -> bool {
    if !covers(check, view.root) {
        return false;
    }
    if check.hierarchy.model[view.root].is_standalone() {
        return true;
    }
    match judged {
        JudgedViews::Nodes => view.is_node(),
        JudgedViews::OutermostClasses => !view.is_node() && is_outermost(check, view),
    }
}

/// Whether no other class that the step covers includes this one.
fn is_outermost(check: PolicyCheck<'_>, class: &View) -> bool {
    let mut includers = check.hierarchy.containing(class.root);
    !includers
        .any(|other| other.root != class.root && !other.is_node() && covers(check, other.root))
}

fn lacked_keys(hierarchy: &Hierarchy, view: &View, pattern: &Pattern) -> Vec<LackedKey> {
    if let Some(&Level::Name(name)) = pattern.levels.last()
        && pattern.wildcards() > 0
    {
        return lacked_in_parents(hierarchy, view, &pattern.parent(), name);
    }
    if hierarchy.matched_values(view, pattern).is_empty() {
        return vec![LackedKey { key: pattern.to_string(), captures: Captures::default() }];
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
            });
        }
    }
    lacked
}
