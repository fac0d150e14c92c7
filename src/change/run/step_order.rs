//! The order in which the steps of a rule are taken: as written, with one exception.
//!
//! A rule may rename the entries from which a Salt master makes a parameter, and then that
//! parameter. Between the two steps the nodes would be broken, so the first could not be proven.
//! The second takes the entries along anyway, so the first waits for it, and does what is left.

use crate::analysis::index::sites;
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::model::Model;
use crate::model::salt::storage::{self, ParamEntry};
use crate::resolve::Hierarchy;
use crate::rules::{Action, Move, Step};

/// Brings the step that is next to the front of those that are left. Says whether any has moved.
pub fn bring_forward(hierarchy: &Hierarchy, steps: &mut [&Step]) -> bool {
    // After this many rounds, the steps could only be waiting for each other.
    for round in 0..steps.len() {
        match steps_to_wait_for(hierarchy, steps[0], &steps[1..]) {
            0 => return round > 0,
            count => steps[..=count].rotate_left(1),
        }
    }
    true
}

/// How many of the `later` steps must be taken before `step`.
fn steps_to_wait_for(hierarchy: &Hierarchy, step: &Step, later: &[&Step]) -> usize {
    let Action::Move(action) = &step.action else { return 0 };
    if later.is_empty() || !action.from.fixed_start().overlaps(&storage::root_key()) {
        return 0;
    }
    let Some(renamed) = renamed_params(hierarchy, action) else { return 0 };
    let mut count = 0;
    for (position, other) in later.iter().enumerate() {
        if renamed.iter().any(|param| takes_along(&hierarchy.model, other, action, param)) {
            count = position + 1;
        } else if may_need_result(action, other) {
            break;
        }
    }
    count
}

/// A parameter that gets another name because a step moves its entry.
struct RenamedParam {
    from: Key,
    to: Key,
    /// The document with the entry.
    doc: DocId,
}

/// `None` if the step does anything else too.
fn renamed_params(hierarchy: &Hierarchy, step: &Move) -> Option<Vec<RenamedParam>> {
    let mut renamed = Vec::new();
    for site in sites(hierarchy, &step.from) {
        let old = ParamEntry::at(&site.hit.key)?;
        let new = ParamEntry::at(&step.to.fill(&site.hit.captures, &site.hit.key)?)?;
        if old.key_for(&new.param())? != new.key {
            return None;
        }
        renamed.push(RenamedParam { from: old.param(), to: new.param(), doc: site.doc });
    }
    Some(renamed)
}

/// Whether a later step does to an entry what `of_entries` would.
fn takes_along(model: &Model, later: &Step, of_entries: &Move, param: &RenamedParam) -> bool {
    let Action::Move(action) = &later.action else { return false };
    action.new_key(&param.from).as_ref() == Some(&param.to)
        && converts_alike(of_entries, action)
        && (later.may_edit(model, param.doc) || !model[param.doc].is_writable())
}

fn converts_alike(one: &Move, other: &Move) -> bool {
    let mut pairs = one.map.iter().zip(&other.map);
    one.wrap == other.wrap
        && one.spread == other.spread
        && one.map.len() == other.map.len()
        && pairs.all(|(a, b)| a.old == b.old && a.new.value == b.new.value)
}

/// Whether a later step may be about the entries under their new name.
fn may_need_result(step: &Move, later: &Step) -> bool {
    let Some(pattern) = later.action.matched_key() else { return false };
    let new_entries = step.to.widen(&step.from);
    pattern.fixed_start().starts_with(&storage::root_key())
        && pattern.levels.last() == new_entries.levels.last()
}
