//! A move gives its new name to each Deckhand document that copies the block around the key. The
//! edits that take it out again have a proof of their own, so the move stands even if they fail.

use foldhash::HashMap;

use super::ReportedSkip;
use super::screen::SkippedKeys;
use super::state::RunState;
use crate::analysis::index::is_loose;
use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::change::plan::{self, DeletionPlan, FinishedMove};
use crate::change::prove::Intent;
use crate::change::{GainedKeys, SecondName, Warning};
use crate::resolve::Hierarchy;
use crate::rules::{Action, Step};

/// Warns of each name that stays. `later` are the steps that the run has yet to make.
pub fn delete(state: &mut RunState<'_>, finished: FinishedMove<'_>, later: &[&Step]) {
    let is_wanted = |key: &Key| later.iter().any(|step| moves_to(step, key));
    let mut unwanted = finished.gains.clone();
    for keys in unwanted.values_mut() {
        keys.retain(|key| !is_wanted(key));
    }
    let obstacles = plan_and_apply(state, FinishedMove { gains: &unwanted, ..finished });

    for name in finished.second_names {
        let nodes = nodes_that_keep(state.hierarchy(), name, finished.gains);
        let reason = if is_loose(state.hierarchy(), name.doc) {
            "the document is in no site"
        } else if nodes.is_empty() {
            continue;
        } else if is_wanted(&name.key) {
            "a later step moves a key there"
        } else {
            obstacles.get(&name.doc).map_or("the edits for that were declined", String::as_str)
        };
        let message = format!(
            "{}; with --accept-changes it gets only the new key. No action deletes that one: {reason}",
            name.warning
        );
        state.record_warning(Warning { message, nodes });
    }
}

/// Returns why documents keep their second names. Nothing is left to a person, so those are no skips.
fn plan_and_apply(state: &mut RunState<'_>, finished: FinishedMove<'_>) -> HashMap<DocId, String> {
    let DeletionPlan { plan, mut obstacles, made_for } =
        plan::plan_deletions(state.hierarchy(), finished, state.paths());
    let first_skip = state.skips_mut().len();
    let intent = Intent::DeleteSecondNames { step: finished.step, gains: finished.gains };
    state.apply_plan(finished.rule, None, intent, plan, &SkippedKeys::default());

    for ReportedSkip { skip, .. } in state.skips_mut().split_off(first_skip) {
        let file = state.start().model.file_of(skip.place.doc);
        for &copier in made_for.get(&file).into_iter().flatten() {
            obstacles.entry(copier).or_insert_with(|| skip.message.clone());
        }
    }
    obstacles
}

/// Such a step wants the new name in the copy.
fn moves_to(step: &Step, key: &Key) -> bool {
    matches!(&step.action, Action::Move(action) if action.to.widen(&action.from).may_overlap(key))
}

fn nodes_that_keep(hierarchy: &Hierarchy, name: &SecondName, gains: &GainedKeys) -> Vec<Name> {
    let mut nodes = Vec::new();
    for view in hierarchy.containing(name.doc).filter(|view| view.is_node()) {
        let mut gained = gains.get(&view.name).into_iter().flatten();
        if gained.any(|key| name.key.starts_with(key)) && hierarchy.value(view, &name.key).is_some()
        {
            nodes.push(view.name);
        }
    }
    nodes
}
