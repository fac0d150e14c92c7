//! Edits and proves consecutive steps at once, where that gives what one by one would give.
//!
//! Each step alone has its files parsed, and its views resolved, anew. For many steps on one file
//! that takes quadratic time. So the steps of a batch are all planned for the same model.
//!
//! | Module | What it decides |
//! |---|---|
//! | `values`, `classes` | Whether a step of that subject would have the same plan after the earlier ones. |
//! | `keys`, `items`, `texts` | What the plan of each kind of step for values depends on. |
//! | `used_keys`, `delicate_keys`, `used_names`, `plain_edits` | The parts of that which both subjects have in common. |
//! | `layout` | Whether its edits would give the same bytes. |
//! | `list_gaps`, `list_order` | At which old item, and in which order, the editor must make the edits of one list. |
//! | `trial` | Whether the whole is proven. |
//! | `own_reports` | Whether a step needs a word that only its own turn could give. |
//! | `attribution` | Which step a fault or a warning belongs to. |
//!
//! A change to a key that would cause a fault is dropped, and the rest is proven again. A batch that fails
//! for any other reason is halved, down to one step, which is taken as any other.
//!
//! The one exception to "what one by one would give" is the guesses of a large batch; see `own_reports`.

mod attribution;
mod classes;
mod delicate_keys;
mod items;
mod keys;
mod layout;
mod list_gaps;
mod list_order;
mod own_reports;
mod plain_edits;
#[cfg(test)]
mod tests;
mod texts;
mod tidiness;
mod trial;
mod used_keys;
mod used_names;
mod values;

use std::collections::VecDeque;

use classes::ClassIndependence;
use foldhash::HashMap;
pub use trial::ProvenEdit;
use values::{Stage, ValueIndependence};

use super::narrow::{self, KeptChanges, PlannedStep};
use super::prepared::{PreparedStep, Preparer};
use super::screen::SkippedKeys;
use super::state::RunState;
use crate::base::span::DocId;
use crate::change::prove::{Account, Failure};
use crate::change::{Change, Operation};
use crate::model::Model;
use crate::rules::Step;

/// For fewer, the search for dependencies costs more than it saves.
const FEWEST_STEPS: usize = 4;

pub struct Batches<'r> {
    /// The steps of a proven batch that are not recorded yet.
    pending: VecDeque<BatchStep<'r>>,
    edit: Option<ProvenEdit>,
    /// It shrinks with each failure, so that steps that always fail do not cost much more.
    most_steps: usize,
    /// How many steps to take alone after a search that has not paid. It doubles each time.
    pause: usize,
    /// The position at which the last pause ends.
    resumes_at: usize,
}

pub struct NextStep<'r> {
    pub prepared: PreparedStep<'r>,
    /// What is made of its plan, if that was already proven with a batch.
    pub proven: Option<KeptChanges>,
}

struct BatchStep<'r> {
    prepared: PreparedStep<'r>,
    /// Its share of each attempt that has failed.
    refusals: Vec<Vec<Failure>>,
    kept: KeptChanges,
    /// `None` for a step for classes, and for one that never edits.
    stage: Option<Stage>,
}

/// What the steps of a batch are about.
#[derive(Clone, Copy)]
enum BatchSubject {
    /// Keys, the items of lists, applications and texts.
    Values,
    Classes,
}

impl BatchSubject {
    /// `None` if these steps are not worth a closer look.
    fn of(first_steps: &[&Step]) -> Option<BatchSubject> {
        if values::seem_apart(first_steps) {
            return Some(BatchSubject::Values);
        }
        classes::seem_apart(first_steps).then_some(BatchSubject::Classes)
    }

    fn is_that_of(self, step: &Step) -> bool {
        match self {
            BatchSubject::Values => values::is_for_values(step),
            BatchSubject::Classes => step.class_footprint().is_some(),
        }
    }
}

impl<'r> BatchStep<'r> {
    fn new(state: &RunState<'_>, prepared: PreparedStep<'r>) -> BatchStep<'r> {
        BatchStep {
            kept: narrowed(state, &prepared, &[]),
            refusals: Vec::new(),
            prepared,
            stage: None,
        }
    }

    fn drop_blamed(&mut self, state: &RunState<'_>, failures: Vec<Failure>) {
        self.refusals.push(failures);
        self.kept = narrowed(state, &self.prepared, &self.refusals);
    }

    /// Those that are made.
    fn changes(&self) -> impl Iterator<Item = &Change> {
        self.kept.positions.iter().map(|&position| &self.prepared.plan.changes[position])
    }

    fn operations_by_document(&self) -> HashMap<DocId, Vec<&Operation>> {
        let mut by_doc: HashMap<DocId, Vec<&Operation>> = HashMap::default();
        for change in self.changes() {
            by_doc.entry(change.place.doc).or_default().extend(&change.operations);
        }
        by_doc
    }

    fn account(&self, model: &Model) -> Account {
        narrow::account(model, &self.prepared.plan, &self.kept.positions)
    }

    fn is_for_keys(&self) -> bool {
        matches!(self.stage, Some(Stage::Keys(_)))
    }

    fn has_changes(&self) -> bool {
        !self.kept.positions.is_empty()
    }
}

impl Default for Batches<'_> {
    fn default() -> Self {
        let pending = VecDeque::new();
        Batches { pending, edit: None, most_steps: usize::MAX, pause: FEWEST_STEPS, resumes_at: 0 }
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
        let first_steps = preparer.queue.steps()[position..].get(..FEWEST_STEPS);
        if self.pending.is_empty()
            && preparer.state.may_batch()
            && position >= self.resumes_at
            && let Some(subject) = first_steps.and_then(BatchSubject::of)
        {
            let state = preparer.state;
            let mut steps = match subject {
                BatchSubject::Values => {
                    let mut independence = ValueIndependence::new(state, skipped_keys);
                    self.gather(preparer, position, subject, |step| {
                        step.stage = independence.admit(step);
                        step.stage.is_some()
                    })
                }
                BatchSubject::Classes => {
                    let mut independence = ClassIndependence::new(state, skipped_keys);
                    self.gather(preparer, position, subject, |step| independence.admit(step))
                }
            };
            self.prove_most(state, position, subject, &mut steps);
            self.pending = steps.into();
        }
        let Some(BatchStep { prepared, kept, .. }) = self.pending.pop_front() else {
            return NextStep { prepared: preparer.prepare(position), proven: None };
        };
        #[cfg(test)]
        assert!(std::ptr::eq(prepared.step, preparer.queue.steps()[position]));
        NextStep { prepared, proven: self.edit.is_some().then_some(kept) }
    }

    /// The edit of a batch, once its last step has been handed out.
    pub fn take_finished(&mut self) -> Option<ProvenEdit> {
        self.edit.take_if(|_| self.pending.is_empty())
    }

    /// The step at `position`, and those after it that can be made with it.
    fn gather(
        &self,
        preparer: Preparer<'_, 'r>,
        position: usize,
        subject: BatchSubject,
        mut admit: impl FnMut(&mut BatchStep<'r>) -> bool,
    ) -> Vec<BatchStep<'r>> {
        let member_at = |position| BatchStep::new(preparer.state, preparer.prepare(position));
        let mut steps = vec![member_at(position)];
        if !steps[0].has_changes() || !admit(&mut steps[0]) {
            return steps;
        }
        let later = preparer.queue.steps()[position..].iter().enumerate();
        for (offset, step) in later.take(self.most_steps).skip(1) {
            if step.action.edits() && !subject.is_that_of(step) {
                break;
            }
            let mut next = member_at(position + offset);
            if step.action.edits() && !admit(&mut next) {
                break;
            }
            steps.push(next);
        }
        steps
    }

    /// Leaves the steps of a proven batch, or else just the first.
    fn prove_most(
        &mut self,
        state: &RunState<'_>,
        position: usize,
        subject: BatchSubject,
        steps: &mut Vec<BatchStep<'r>>,
    ) {
        let needs_proof = |step: &BatchStep<'_>| step.has_changes() || !step.refusals.is_empty();
        if !steps[0].has_changes() {
            return;
        }
        while let Some(last) = steps.iter().rposition(needs_proof).filter(|&last| last > 0) {
            steps.truncate(last + 1);
            self.edit = match subject {
                BatchSubject::Values => trial::of_values(state, steps),
                BatchSubject::Classes => trial::of_classes(state, steps),
            };
            if self.edit.is_some() {
                break;
            }
            self.most_steps = FEWEST_STEPS.max(last / 2);
            steps.truncate(1 + last / 2);
        }
        if self.edit.is_none() {
            steps.truncate(1);
        }
        if steps.len() >= FEWEST_STEPS {
            self.most_steps = self.most_steps.saturating_mul(2);
            self.pause = FEWEST_STEPS;
        } else {
            self.resumes_at = position.saturating_add(self.pause);
            self.pause = self.pause.saturating_mul(2);
        }
    }
}

fn narrowed(
    state: &RunState<'_>,
    prepared: &PreparedStep<'_>,
    refusals: &[Vec<Failure>],
) -> KeptChanges {
    let (hierarchy, intent, plan) = (state.hierarchy(), prepared.intent(), &prepared.plan);
    narrow::without_proof(
        PlannedStep { hierarchy, intent, plan, notice: None },
        state.paths(),
        refusals,
    )
}
