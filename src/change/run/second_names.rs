//! A move gives its new name to each Deckhand document that copies the block around the key. The
//! edits that take it out again have a proof of their own, so the move stands even if they fail.

use std::collections::BTreeSet;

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
use crate::change::{GainedKeys, Warning};
use crate::resolve::{Hierarchy, View};
use crate::rules::{Action, Step};

/// Warns of each name that stays. `later` are the steps that the run has yet to make.
pub fn delete(state: &mut RunState<'_>, finished: FinishedMove<'_>, later: &[&Step]) {
    let hierarchy = state.hierarchy();
    let unwanted = select(hierarchy, finished.gains, |view, key| {
        !later.iter().any(|step| moves_to(hierarchy, step, view, key))
    });
    let obstacles = plan_and_apply(state, FinishedMove { gains: &unwanted, ..finished });
    let warnings = warn_of_kept_names(state.hierarchy(), finished, &unwanted, &obstacles);
    state.record_warnings(warnings);
}

/// `unwanted` are the gains that were to go, and `obstacles` say why some have not.
fn warn_of_kept_names(
    hierarchy: &Hierarchy,
    finished: FinishedMove<'_>,
    unwanted: &GainedKeys,
    obstacles: &HashMap<DocId, String>,
) -> Vec<Warning> {
    let kept = select(hierarchy, finished.gains, |view, key| {
        view.is_node() && hierarchy.value(view, key).is_some()
    });
    let by_copier = plan::gains_by_copier(hierarchy, finished.second_names, &kept);
    let mut warnings = Vec::new();
    for name in finished.second_names {
        let mut nodes = Vec::new();
        let mut is_wanted = false;
        for gain in by_copier.get(&name.doc).into_iter().flatten() {
            if name.key.starts_with(gain.key) {
                nodes.push(gain.node.name);
                is_wanted |=
                    unwanted.get(&gain.node.name).is_none_or(|own| !own.contains(gain.key));
            }
        }
        let outcome = if is_loose(hierarchy, name.doc) {
            "not done: the document is in no site"
        } else if nodes.is_empty() {
            continue;
        } else if let Some(obstacle) = obstacles.get(&name.doc) {
            obstacle
        } else if is_wanted {
            "not done: a later step moves a key there"
        } else {
            "declined, or undone by another substitution"
        };
        let message = format!(
            "{}, or only the new key with --accept-changes. The deletion of the new key is {outcome}",
            name.warning
        );
        warnings.push(Warning { message, nodes });
    }
    warnings.extend(warn_of_further_copies(&kept, &warnings));
    warnings
}

/// Returns why documents keep their second names. Nothing is left to a person, so those are no skips.
fn plan_and_apply(state: &mut RunState<'_>, finished: FinishedMove<'_>) -> HashMap<DocId, String> {
    let DeletionPlan { plan, mut obstacles, made_for } =
        plan::plan_deletions(state.hierarchy(), finished, state.paths());
    for obstacle in obstacles.values_mut() {
        obstacle.insert_str(0, "not done: ");
    }
    let first_skip = state.skips_mut().len();
    let intent = Intent::DeleteSecondNames {
        rule: finished.rule,
        step: finished.step,
        gains: finished.gains,
    };
    state.apply_plan(finished.rule, None, intent, plan, &SkippedKeys::default());

    for ReportedSkip { skip, .. } in state.skips_mut().split_off(first_skip) {
        let file = state.start().model.file_of(skip.place.doc);
        for &copier in made_for.get(&file).into_iter().flatten() {
            obstacles.entry(copier).or_insert_with(|| skip.message.clone());
        }
    }
    obstacles
}

/// The gains that pass a test.
fn select(
    hierarchy: &Hierarchy,
    gains: &GainedKeys,
    passes: impl Fn(&View, &Key) -> bool,
) -> GainedKeys {
    let mut selected = GainedKeys::default();
    for view in hierarchy.views() {
        for key in gains.get(&view.name).into_iter().flatten() {
            if passes(view, key) {
                selected.entry(view.name).or_default().push(key.clone());
            }
        }
    }
    selected
}

/// Such a step wants the new name in the copy.
fn moves_to(hierarchy: &Hierarchy, step: &Step, view: &View, key: &Key) -> bool {
    let Action::Move(action) = &step.action else { return false };
    action.to.widen(&action.from).may_overlap(key)
        && !hierarchy.matched_values(view, &action.from).is_empty()
}

fn warn_of_further_copies(kept: &GainedKeys, given: &[Warning]) -> Option<Warning> {
    let mut nodes: BTreeSet<Name> = kept.keys().copied().collect();
    for named in given.iter().flat_map(|warning| &warning.nodes) {
        nodes.remove(named);
    }
    if nodes.is_empty() {
        return None;
    }
    let message = "Some documents copy a block that has both names, and so get the new key too";
    Some(Warning { message: message.to_owned(), nodes: Vec::from_iter(nodes) })
}
