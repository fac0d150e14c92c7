//! Warns of rules that do not settle: a second run of them would change the model again.

use std::collections::BTreeSet;

use super::{AppliedChange, Options, Purpose};
use crate::base::wording;
use crate::change::Warning;
use crate::resolve::Hierarchy;
use crate::rules::Rule;

const CHANGES_NAMED: usize = 3;

/// `end` is the model with all changes of the first run.
pub fn warning(end: &Hierarchy, rules: &[&Rule], first: Options<'_>) -> Option<Warning> {
    let second = super::run(end, rules, Options { ask: None, purpose: Purpose::Changes, ..first });
    if second.applied.is_empty() {
        return None;
    }

    let mut changes = Vec::new();
    let mut ids = BTreeSet::new();
    let mut all_nodes = BTreeSet::new();
    for AppliedChange { rule, change, nodes } in second.applied {
        let path = end.model.shown_doc(change.place.doc);
        changes.push(format!("{path} ({})", change.summary));
        ids.insert(format!("`{rule}`"));
        all_nodes.extend(nodes);
    }
    let message = format!(
        "A second run would change the model again: {}. Unless that is meant, run {} only once.",
        wording::some_of(&changes, CHANGES_NAMED),
        Vec::from_iter(ids).join(" and ")
    );
    Some(Warning { message, nodes: all_nodes.into_iter().collect() })
}
