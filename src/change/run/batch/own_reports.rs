//! Whether a step would get a warning or a notice that needs the model just before or after it.

use super::{BatchStep, ProvenEdit};
use crate::analysis::index::{TextHolder, TextIndex, holds_text};
use crate::base::span::FileId;
use crate::change::lookups::Lookups;
use crate::change::plan;
use crate::change::prove::Proof;
use crate::change::run::match_notices::StepMatches;
use crate::change::run::prepared::PreparedStep;
use crate::change::run::state::RunState;
use crate::change::run::{Purpose, override_notice};
use crate::resolve::Hierarchy;
use crate::rules::Step;

/// In a larger batch, a "did you mean" may name what was there before the batch. Among numbered
/// names, nearly each step would change the guess of another.
const MOST_STEPS_WITH_FRESH_GUESSES: usize = 50;

pub fn needs_own_report(state: &RunState<'_>, steps: &[BatchStep<'_>], edit: &ProvenEdit) -> bool {
    let (before, after) = (state.hierarchy(), &edit.after);
    let opens_references = |proof: &Proof| proof.views.iter().any(|view| !view.opened.is_empty());
    let edited: Vec<FileId> = edit.offsets.keys().copied().collect();
    let has_notice = || override_notice::of(&before.model, &after.model, &edited).is_some();
    let has_leftovers = |member: &BatchStep<'_>| {
        [before, after].iter().any(|own| !plan::leftovers(own, member.prepared.step).is_empty())
    };
    edit.proofs.iter().any(opens_references)
        || (state.purpose() == Purpose::Migration && has_notice())
        || steps.iter().any(has_leftovers)
        || has_other_matches(state, steps, after)
}

/// For the steps with no changes. What is the same before and after the batch is taken to be the
/// same within it.
fn has_other_matches(state: &RunState<'_>, steps: &[BatchStep<'_>], after: &Hierarchy) -> bool {
    let mut idle: Vec<&PreparedStep<'_>> = steps.iter().map(|member| &member.prepared).collect();
    idle.retain(|own| own.plan.changes.is_empty() && own.matches.is_some());
    if steps.len() > MOST_STEPS_WITH_FRESH_GUESSES {
        idle.retain(|own| !own.matches.as_ref().is_some_and(StepMatches::has_only_guesses));
    }
    let idle_steps = Vec::from_iter(idle.iter().map(|own| own.step));
    let lookups = Lookups::default();
    for (position, PreparedStep { rule, step, plan, matches, .. }) in idle.iter().enumerate() {
        lookups.note_old_text(after, &idle_steps[position..]);
        lookups.note_new_text(after, &idle_steps[position..]);
        if *matches != StepMatches::find(after, &lookups, state.purpose(), rule, step, plan) {
            return true;
        }
    }
    !keeps_results(state.hierarchy(), after, &idle_steps)
}

/// An idle `replace` gets no notice while some value has its result. So one value must keep it
/// throughout: it is not enough that one has it before the batch, and another after it.
fn keeps_results(before: &Hierarchy, after: &Hierarchy, idle: &[&Step]) -> bool {
    let results = Vec::from_iter(idle.iter().filter_map(|step| step.new_text()));
    if results.is_empty() {
        return true;
    }
    let Some(index) = TextIndex::of_first_holders(before, results.clone()) else { return false };
    results.iter().all(|text| {
        let keeps_it = |holder: &TextHolder| {
            after.model[holder.doc]
                .written(&holder.key)
                .is_some_and(|value| holds_text(value, text))
        };
        index.holders_of(text).unwrap_or_default().iter().all(keeps_it)
    })
}
