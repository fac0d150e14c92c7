//! All that is found out about a step before any file is edited.

use foldhash::HashSet;

use super::match_notices::StepMatches;
use super::queue::StepQueue;
use super::readers::{self, KeyVerdict};
use super::rule_loop::EarlierAttempts;
use super::slip_warning;
use super::state::RunState;
use crate::base::span::DocId;
use crate::change::prove::Intent;
use crate::change::{Blocking, Certainty, Plan, plan};
use crate::rules::{Rule, Step};

pub struct PreparedStep<'r> {
    pub rule: &'r Rule,
    pub step: &'r Step,
    pub plan: Plan,
    pub matches: Option<StepMatches>,
    pub verdicts: Vec<KeyVerdict>,
}

impl<'r> PreparedStep<'r> {
    pub fn intent(&self) -> Intent<'r> {
        Intent::Step { rule: self.rule.id, step: self.step }
    }
}

/// Prepares any step of a run for the model as it is now.
#[derive(Clone, Copy)]
pub struct Preparer<'a, 'r> {
    pub state: &'a RunState<'a>,
    pub queue: &'a StepQueue<'r>,
    /// For each rule.
    pub earlier: &'a [EarlierAttempts],
}

impl<'r> Preparer<'_, 'r> {
    pub fn prepare(self, position: usize) -> PreparedStep<'r> {
        let Preparer { state, queue, earlier } = self;
        let (hierarchy, lookups) = (state.hierarchy(), state.lookups());
        let number = queue.rule_number(position);
        let (rule, step) = (queue.rule(number), queue.steps()[position]);

        let to_come = &queue.steps()[position..];
        lookups.note_old_text(hierarchy, to_come);
        let mut plan = plan::plan(hierarchy, lookups, rule.id, step, state.paths());
        slip_warning::add_to(&mut plan, state, step);
        if plan.is_idle() {
            lookups.note_new_text(hierarchy, to_come);
        }
        let matches = StepMatches::find(hierarchy, lookups, state.purpose(), rule, step, &plan);
        block_for_skipped_documents(&mut plan);
        earlier[number].held.block_in(&mut plan, hierarchy);
        let mut verdicts = Vec::new();
        if let Some(formulas) = state.formulas() {
            let later = queue.later(position);
            verdicts = readers::heed(hierarchy, lookups, formulas, step, later, &mut plan);
        }
        PreparedStep { rule, step, plan, matches, verdicts }
    }
}

/// If a document as a whole is left to a person, so is all that is tied to it, such as the other
/// files of a folder that moves.
fn block_for_skipped_documents(plan: &mut Plan) {
    let members = plan.ties.iter().flat_map(|tie| &tie.members);
    let tied: HashSet<DocId> =
        members.filter(|own| own.key.is_empty()).map(|own| own.doc).collect();
    for skip in &mut plan.skips {
        if skip.certainty == Certainty::Certain
            && skip.key.is_empty()
            && tied.contains(&skip.place.doc)
        {
            skip.blocking = Blocking::RelatedChanges;
        }
    }
}
