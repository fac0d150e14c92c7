//! Decides what one step of a rule changes, and what it must leave to a person.
//!
//! Each step has a file in `steps`. It looks at the hierarchy, and tells a `Planner` of changes,
//! skips and warnings. Nothing here touches text, and nothing here is trusted: `prove` checks the
//! edited model by other means.

mod hosts;
mod ignores;
mod new_key;
mod planner;
mod read_only;
mod second_names;
mod section_item;
mod shared_documents;
mod steps;
mod substituted;
mod templates;
mod when;

use planner::Planner;
pub use second_names::{DeletionPlan, FinishedMove, gains_by_copier, plan_deletions};

use crate::base::data::Name;
use crate::change::lookups::Lookups;
use crate::change::{DocKey, PathFilter, Plan, Skip};
use crate::resolve::Hierarchy;
use crate::rules::{Action, Step};

/// A message names so many places, classes or keys, and counts the rest.
const MOST_NAMED: usize = 5;

/// `rule` is the id by which a comment can exempt a line. `paths` limit only the warnings, since
/// a change outside them may be one that others depend on.
pub fn plan(
    hierarchy: &Hierarchy,
    lookups: &Lookups,
    rule: Name,
    step: &Step,
    paths: PathFilter<'_>,
) -> Plan {
    let mut planner = Planner::new(hierarchy, lookups, rule, step, paths);
    match &step.action {
        Action::Move(action) | Action::Copy(action) => steps::move_key::plan(&mut planner, action),
        Action::Remove(action) => steps::remove::plan(&mut planner, action),
        Action::Set(action) => steps::set::plan(&mut planner, action),
        Action::Add(action) => steps::add::plan(&mut planner, action),
        Action::RemoveItem(action) => steps::remove_item::plan(&mut planner, action),
        Action::Put(action) => steps::put::plan(&mut planner, action),
        Action::Append(action) => steps::append::plan(&mut planner, action),
        Action::Application(action) => steps::application::plan(&mut planner, *action),
        Action::Hoist(action) => steps::hoist::plan(&mut planner, action),
        Action::Replace(action) => steps::replace::plan(&mut planner, action),
        Action::ReplaceInclude(action) => steps::replace_include::plan(&mut planner, action),
        Action::AddInclude(action) => steps::add_include::plan(&mut planner, action),
        Action::RemoveInclude(action) => steps::remove_include::plan(&mut planner, action),
        Action::MoveClass(action) => steps::move_class::plan(&mut planner, action),
        // A policy only reports.
        Action::Policy(_) => {}
    }
    substituted::leave_to_user(&mut planner, &step.action);
    shared_documents::leave_to_user(&mut planner, &step.action);
    planner.into_plan()
}

/// What a step has not reached, and what shows only in the hierarchy after its changes.
pub fn leftovers(after: &Hierarchy, step: &Step) -> Vec<Skip> {
    match &step.action {
        Action::Move(action) | Action::Copy(action) => {
            steps::move_key::leftovers(after, step, action)
        }
        _ => Vec::new(),
    }
}
