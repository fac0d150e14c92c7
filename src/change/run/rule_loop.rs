//! Takes the steps of one rule in order, so that a view gets all of them or none.
//!
//! If one step moves `a` to `b` and another has to leave an include as it is, a node would be
//! between the old and the new model. So the rule is tried again, with that node held back.

use foldhash::HashSet;

use super::batch::{Batches, NextStep};
use super::holds::HeldViews;
use super::match_notices::MatchNotices;
use super::prepared::{PreparedStep, Preparer};
use super::progress::RuleProgress;
use super::queue::StepQueue;
use super::readers::KeyVerdict;
use super::screen::SkippedKeys;
use super::state::RunState;
use super::{AppliedChange, ReportedSkip, second_names};
use crate::base::key::Key;
use crate::change::Certainty;
use crate::change::plan::FinishedMove;
use crate::rules::{Rule, Step};

/// What the earlier attempts at one rule have shown.
#[derive(Default)]
pub struct EarlierAttempts {
    pub held: HeldViews,
    /// From the first attempt. In a later one, a step may miss what a held one would have made.
    first: Option<RuleRemarks>,
}

#[derive(Default)]
struct RuleRemarks {
    unmatched: Vec<String>,
    /// The keys that the formulas in sight do not want changed, and why.
    unwanted: Vec<(Key, String)>,
}

/// Only such a rule can be half done.
pub fn has_several_edits(rule: &Rule) -> bool {
    rule.steps.iter().filter(|step| step.action.edits()).count() > 1
}

/// Returns false if it has left views half done. `earlier` then holds them back in the next attempt,
/// and the state is of no further use.
pub fn apply_rule<'r>(
    state: &mut RunState<'_>,
    queue: &mut StepQueue<'r>,
    batches: &mut Batches<'r>,
    number: usize,
    earlier: &mut [EarlierAttempts],
) -> bool {
    let rule = queue.rule(number);
    let start = &state.start().model;
    let mut attempt = RuleAttempt {
        progress: has_several_edits(rule).then(RuleProgress::default),
        skipped_keys: SkippedKeys::default(),
        notices: MatchNotices::new(rule, state.purpose()),
        unwanted: Vec::new(),
        has_changed: false,
    };
    for position in queue.positions_of(number) {
        queue.settle_next(state.hierarchy(), position);
        let next =
            batches.next(Preparer { state, queue, earlier }, position, &attempt.skipped_keys);
        attempt.apply_step(state, next, queue.later(position).all());
        if let Some(edit) = batches.take_finished() {
            state.take_over(edit);
        }
    }

    let earlier = &mut earlier[number];
    let RuleAttempt { progress, notices, unwanted, has_changed, .. } = attempt;
    let remarks = RuleRemarks { unmatched: notices.finish(), unwanted };
    if let Some(mut progress) = progress {
        progress.add_new_includers(state);
        if earlier.held.add_half_done(&progress, start) {
            earlier.first.get_or_insert(remarks);
            return false;
        }
        state.skips_mut().extend(earlier.held.report(rule.id, progress, start));
    }

    if has_changed && let Some(notice) = &rule.notice {
        state.record_notice(rule.id, notice);
    }
    for notice in &earlier.first.as_ref().unwrap_or(&remarks).unmatched {
        state.record_unmatched(rule.id, notice.clone());
    }
    for (key, reason) in earlier.first.iter().flat_map(|first| first.unwanted.clone()) {
        let against_formulas = Some(reason);
        let verdict = KeyVerdict { key, gaps: Vec::new(), warning: None, against_formulas };
        state.record_readers(rule.id, verdict, false);
    }
    true
}

struct RuleAttempt<'a> {
    /// `None` if the rule cannot be half done.
    progress: Option<RuleProgress>,
    skipped_keys: SkippedKeys,
    notices: MatchNotices<'a>,
    unwanted: Vec<(Key, String)>,
    has_changed: bool,
}

impl RuleAttempt<'_> {
    fn apply_step(&mut self, state: &mut RunState<'_>, next: NextStep<'_>, later: &[&Step]) {
        let intent = next.prepared.intent();
        let PreparedStep { rule, step, mut plan, matches, verdicts } = next.prepared;
        self.notices.add_step(step, matches);
        let noted = self.progress.as_ref().map(|progress| progress.note(state, step, &plan));

        let second_names = std::mem::take(&mut plan.second_names);

        let first_skip = state.skips_mut().len();
        let start = &state.start().model;
        let recorded = if let Some(kept) = next.proven {
            state.record_ahead(rule.id, plan, kept)
        } else {
            state.apply_plan(rule.id, rule.notice.as_deref(), intent, plan, &self.skipped_keys)
        };
        for ReportedSkip { skip, .. } in recorded.skipped {
            if skip.certainty == Certainty::Certain {
                self.skipped_keys.add(start.file_of(skip.place.doc), &skip.key);
            }
        }
        let mut made = HashSet::default();
        for AppliedChange { change, .. } in recorded.applied {
            made.insert((change.place, change.key.clone()));
        }
        self.has_changed |= !made.is_empty();
        let gains = recorded.gains;

        if let (Some(progress), Some(noted)) = (&mut self.progress, noted) {
            let skipped = state.skips_mut().split_off(first_skip);
            progress.add_step(state, noted, &made, skipped);
        }
        let changed_keys: HashSet<&Key> = made.iter().map(|(_, key)| key).collect();
        for verdict in verdicts {
            let reason = verdict.against_formulas.clone();
            self.unwanted.extend(reason.map(|reason| (verdict.key.clone(), reason)));
            let is_changed = changed_keys.contains(&verdict.key);
            state.record_readers(rule.id, verdict, is_changed);
        }
        if !made.is_empty() && !second_names.is_empty() {
            let finished =
                FinishedMove { rule: rule.id, step, second_names: &second_names, gains: &gains };
            second_names::delete(state, finished, later);
        }
    }
}
