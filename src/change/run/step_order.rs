//! The order in which the steps of a rule are taken: as written, with one exception.
//!
//! A rule may rename the entries from which a Salt master makes a parameter, and then that
//! parameter. Between the two steps the nodes would be broken, so the first could not be proven.
//! The second takes the entries along anyway, so the first waits for it, and does what is left.

use crate::analysis::index::sites;
use crate::base::key::{Key, Pattern};
use crate::model::salt::storage::{self, ParamEntry};
use crate::resolve::Hierarchy;
use crate::rules::{Action, Move, Step};

/// Takes the step that is next out of those that are left.
pub fn take_next<'r>(hierarchy: &Hierarchy, steps: &mut Vec<&'r Step>) -> Option<&'r Step> {
    // A step that is waited for is outside the storage, so it never waits itself, and this ends.
    loop {
        let (first, later) = steps.split_first()?;
        let count = steps_to_wait_for(hierarchy, first, later);
        if count == 0 {
            return Some(steps.remove(0));
        }
        steps[..=count].rotate_left(1);
    }
}

/// How many of the `later` steps must be taken before `step`.
fn steps_to_wait_for(hierarchy: &Hierarchy, step: &Step, later: &[&Step]) -> usize {
    let Action::Move(action) = &step.action else { return 0 };
    if !is_in_storage(&action.from) {
        return 0;
    }
    let renamed = renamed_params(hierarchy, action);
    let mut count = 0;
    for (position, other) in later.iter().enumerate() {
        if let Action::Move(other) = &other.action
            && converts_alike(action, other)
            && renamed.iter().any(|param| moves(other, param))
        {
            count = position + 1;
        } else if may_need_result(action, other) {
            break;
        }
    }
    count
}

fn is_in_storage(pattern: &Pattern) -> bool {
    pattern.fixed_start().starts_with(&storage::root_key())
}

struct RenamedParam {
    from: Key,
    to: Key,
}

/// The parameters that get another name because a step moves their entries.
fn renamed_params(hierarchy: &Hierarchy, step: &Move) -> Vec<RenamedParam> {
    let mut renamed = Vec::new();
    for site in sites(hierarchy, &step.from) {
        if let Some(old) = ParamEntry::at(&site.hit.key)
            && let Some(to) = step.to.fill(&site.hit.captures, &site.hit.key)
            && let Some(new) = ParamEntry::at(&to)
            && old.key_for(&new.param()) == Some(to)
        {
            renamed.push(RenamedParam { from: old.param(), to: new.param() });
        }
    }
    renamed
}

fn moves(step: &Move, param: &RenamedParam) -> bool {
    let Some(captures) = step.from.captures(&param.from) else { return false };
    step.to.fill(&captures, &param.from).as_ref() == Some(&param.to)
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
    is_in_storage(pattern) && pattern.levels.last() == new_entries.levels.last()
}
