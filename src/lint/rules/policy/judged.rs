//! The views whose resolved values a policy judges: nodes and documents. Where `paths` admits no
//! node, the outermost classes that it admits stand in for those.

use super::PolicyCheck;
use crate::base::span::DocId;
use crate::resolve::View;

/// What is judged besides standalone documents.
#[derive(Clone, Copy, PartialEq, Eq)]
enum JudgedViews {
    Nodes,
    OutermostClasses,
}

pub fn views(check: PolicyCheck<'_>) -> Vec<&View> {
    let model = &check.hierarchy.model;
    let judged = judged_views(check);
    // A file that does not parse may be the one that has the key.
    let is_sound = |view: &View| !view.docs().any(|doc| model[doc].broken);
    check
        .hierarchy
        .views()
        .iter()
        .filter(|view| is_judged(check, judged, view) && is_sound(view))
        .collect()
}

fn covers(check: PolicyCheck<'_>, doc: DocId) -> bool {
    let model = &check.hierarchy.model;
    check.step.covers(model.file(doc).path().as_str())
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
    if view.member.is_some() {
        return view.is_node();
    }
    if view.is_standalone() {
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
