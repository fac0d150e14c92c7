//! Edits and proves consecutive steps at once, where that gives what one by one would give.
//!
//! Each step alone has its files parsed, and its views resolved, anew. For many steps on one file
//! that takes quadratic time. So the steps of a batch are all planned for the same model.
//!
//! | Module | What it decides |
//! |---|---|
//! | `independence` | Whether a step would have the same plan after the earlier ones. |
//! | `layout` | Whether its edits would give the same bytes. |
//! | `trial` | Whether the whole is proven, and needs no word about any one step. |
//!
//! A batch that fails is halved, down to one step. That is taken as any other, and only then is
//! anything skipped or warned of.

mod independence;
mod layout;
#[cfg(test)]
mod tests;
mod tidiness;
mod trial;

use std::collections::VecDeque;

use independence::Independence;
pub use trial::ProvenEdit;

use super::prepared::{PreparedStep, Preparer};
use super::screen::SkippedKeys;

/// For fewer, the search for dependencies costs more than it saves.
const FEWEST_STEPS: usize = 4;

pub struct Batches<'r> {
    /// The steps of a proven batch that are not recorded yet.
    pending: VecDeque<PreparedStep<'r>>,
    edit: Option<ProvenEdit>,
    /// It shrinks with each failure, so that steps that always fail do not cost much more.
    most_steps: usize,
    /// How many steps to take alone after a batch fails at every size. It doubles each time.
    pause: usize,
    /// The position at which the last pause ends.
    resumes_at: usize,
}

pub struct NextStep<'r> {
    pub prepared: PreparedStep<'r>,
    /// Whether its changes were already proven with a batch.
    pub is_proven: bool,
}

impl Default for Batches<'_> {
    fn default() -> Self {
        let pending = VecDeque::new();
        Batches { pending, edit: None, most_steps: usize::MAX, pause: 1, resumes_at: 0 }
    }
}

impl<'r> Batches<'r> {
    /// It must be asked for each position in turn. `skipped_keys` are those of the step's rule.
    pub fn next(
        &mut self,
        preparer: Preparer<'_, 'r>,
        position: usize,
        skipped_keys: &SkippedKeys,
    ) -> NextStep<'r> {
        if let Some(prepared) = self.pending.pop_front() {
            #[cfg(test)]
            assert!(std::ptr::eq(prepared.step, preparer.queue.steps()[position]));
            return NextStep { prepared, is_proven: true };
        }
        let prepared = preparer.prepare(position);
        if preparer.state.may_batch() && position >= self.resumes_at && has_changes(&prepared) {
            let others = self.gather(preparer, position, &prepared, skipped_keys);
            self.prove_most(preparer, position, &prepared, others);
        }
        NextStep { prepared, is_proven: self.edit.is_some() }
    }

    /// The edit of a batch, once its last step has been handed out.
    pub fn take_finished(&mut self) -> Option<ProvenEdit> {
        self.edit.take_if(|_| self.pending.is_empty())
    }

    /// The steps after the first that can be made with it.
    fn gather(
        &self,
        preparer: Preparer<'_, 'r>,
        position: usize,
        first: &PreparedStep<'r>,
        skipped_keys: &SkippedKeys,
    ) -> Vec<PreparedStep<'r>> {
        let steps = &preparer.queue.steps()[position..];
        let mut others = Vec::new();
        let mut independence = Independence::new(preparer.state, skipped_keys);
        if !steps.get(..FEWEST_STEPS).is_some_and(independence::seem_apart)
            || !independence.admit(first)
        {
            return others;
        }
        for (offset, step) in steps.iter().enumerate().take(self.most_steps).skip(1) {
            if step.action.edits() && step.footprint().is_none() {
                break;
            }
            let next = preparer.prepare(position + offset);
            if !independence.admit(&next) {
                break;
            }
            others.push(next);
        }
        others
    }

    fn prove_most(
        &mut self,
        preparer: Preparer<'_, 'r>,
        position: usize,
        first: &PreparedStep<'r>,
        mut others: Vec<PreparedStep<'r>>,
    ) {
        let mut has_failed = false;
        while let Some(last) = others.iter().rposition(has_changes) {
            others.truncate(last + 1);
            let steps: Vec<&PreparedStep<'_>> = std::iter::once(first).chain(&others).collect();
            self.edit = trial::edit_and_prove(preparer.state, &steps);
            if self.edit.is_some() {
                self.pending = others.into();
                self.most_steps = self.most_steps.saturating_mul(2);
                self.pause = 1;
                return;
            }
            has_failed = true;
            self.most_steps = FEWEST_STEPS.max(others.len() / 2);
            others.truncate(others.len() / 2);
        }
        if has_failed {
            self.resumes_at = position.saturating_add(self.pause);
            self.pause = self.pause.saturating_mul(2);
        }
    }
}

fn has_changes(step: &PreparedStep<'_>) -> bool {
    !step.plan.changes.is_empty()
}
