//! Edits the files for all steps of a batch, and proves the result.
//!
//! One proof is for steps of one kind. With several kinds of steps for keys, the way to the result leads through a
//! model for each: that with the steps of the first kind, that with those of the first two, and so on.

use std::collections::BTreeMap;

use super::attribution::{StepWarning, StepsByKey};
use super::{BatchStep, list_order};
use crate::base::data::Name;
use crate::base::span::FileId;
use crate::change::edit::{OffsetMap, Turns};
use crate::change::lookups::Lookups;
use crate::change::plan;
use crate::change::prove::{self, Account, Failure, JointAttempt, Proof, StepAccount};
use crate::change::run::match_notices::StepMatches;
use crate::change::run::prepared::PreparedStep;
use crate::change::run::state::RunState;
use crate::change::run::{Purpose, apply, narrow, override_notice};
use crate::files::FileChange;
use crate::resolve::{Hierarchy, View};
use crate::rules::{Step, StepKind};
use crate::syntax::yaml::Node;

/// Each attempt finds the faults of one kind of step, and those that others have hidden.
const MOST_ATTEMPTS: usize = 8;

pub struct ProvenEdit {
    pub after: Hierarchy,
    /// For each file that has a change.
    pub offsets: BTreeMap<FileId, OffsetMap>,
    /// They lead from the model before the batch to `after`. All have the same views.
    pub proofs: Vec<Proof>,
}

/// The steps that have changes.
#[derive(Default)]
struct BusySteps<'a> {
    steps: Vec<(StepKind, &'a BatchStep<'a>)>,
    /// In the order in which they first come.
    kinds: Vec<StepKind>,
    turns: Turns,
}

struct PassedTrial {
    edit: ProvenEdit,
    warnings: Vec<StepWarning>,
}

enum TrialError {
    Refused(Vec<Failure>),
    /// The editor refuses, the views change, or a step needs a report of its own.
    NeedsSmallerBatch,
}

/// Drops the changes that are to blame for a fault, until the rest is proven. `None` if the steps
/// must be taken in smaller batches.
pub fn of_keys(state: &RunState<'_>, steps: &mut [BatchStep<'_>]) -> Option<ProvenEdit> {
    for _ in 0..MOST_ATTEMPTS {
        let by_key = StepsByKey::of(steps);
        match try_keys(state, steps, &by_key) {
            Ok(PassedTrial { edit, warnings }) => {
                for StepWarning { position, warning } in warnings {
                    steps[position].prepared.plan.warnings.push(warning);
                }
                return Some(edit);
            }
            Err(TrialError::NeedsSmallerBatch) => return None,
            Err(TrialError::Refused(all)) => {
                for (position, failures) in by_key.failures(steps, state.hierarchy(), all)? {
                    steps[position].drop_blamed(state, failures);
                }
            }
        }
    }
    None
}

/// `None` if the steps must be taken in smaller batches.
pub fn of_classes(state: &RunState<'_>, steps: &[BatchStep<'_>]) -> Option<ProvenEdit> {
    by_accounts(state, steps, has_same_nodes)
}

/// For the subjects that leave each view its layers: texts, items and applications. `None` if the
/// steps must be taken in smaller batches.
pub fn with_same_views(state: &RunState<'_>, steps: &[BatchStep<'_>]) -> Option<ProvenEdit> {
    by_accounts(state, steps, has_same_views)
}

/// `is_alike` says whether the plans still hold for the model after the batch.
fn by_accounts(
    state: &RunState<'_>,
    steps: &[BatchStep<'_>],
    is_alike: fn(&Hierarchy, &Hierarchy) -> bool,
) -> Option<ProvenEdit> {
    let before = state.hierarchy();
    let mut accounts = Vec::new();
    // A step with no changes may still match what another has written.
    for member in steps.iter().filter(|member| member.prepared.step.action.edits()) {
        let (plan, kept) = (&member.prepared.plan, &member.kept.positions);
        let account = narrow::account(&before.model, plan, kept);
        accounts.push(StepAccount { intent: member.prepared.intent(), account });
    }
    let changes = list_order::changes_at_once(&before.model, steps);
    let edited = apply::apply(&before.model, &changes).ok()?;
    let after = before.after(edited.model);
    if !is_alike(before, &after) {
        return None;
    }
    let proof = prove::prove_by_accounts(before, &after, accounts).ok()?;
    let edit = ProvenEdit { after, offsets: edited.offsets, proofs: vec![proof] };
    (!needs_own_report(state, steps, &edit)).then_some(edit)
}

fn try_keys(
    state: &RunState<'_>,
    steps: &[BatchStep<'_>],
    by_key: &StepsByKey,
) -> Result<PassedTrial, TrialError> {
    let start = state.hierarchy();
    let busy = BusySteps::of(start, steps).ok_or(TrialError::NeedsSmallerBatch)?;
    let mut warnings = Vec::new();
    let mut edit: Option<ProvenEdit> = None;
    for count in 1..=busy.kinds.len() {
        let before = edit.as_ref().map_or(start, |edit| &edit.after);
        let mut next = busy.edit_and_prove(start, before, &busy.kinds[..count])?;
        for proof in &next.proofs {
            let own = by_key.warnings(steps, before, &next.after.model, proof);
            warnings.extend(own.ok_or(TrialError::NeedsSmallerBatch)?);
        }
        if let Some(earlier) = edit {
            next.proofs.splice(0..0, earlier.proofs);
        }
        edit = Some(next);
    }
    // All steps may have been refused.
    let edit = edit.unwrap_or_else(|| ProvenEdit {
        after: start.after(start.model.clone()),
        offsets: BTreeMap::new(),
        proofs: Vec::new(),
    });
    if needs_own_report(state, steps, &edit) {
        return Err(TrialError::NeedsSmallerBatch);
    }
    Ok(PassedTrial { edit, warnings })
}

impl<'a> BusySteps<'a> {
    fn of(hierarchy: &Hierarchy, steps: &'a [BatchStep<'a>]) -> Option<BusySteps<'a>> {
        let mut busy = BusySteps::default();
        for member in steps {
            let Some(first) = member.changes().next() else { continue };
            let footprint = member.prepared.step.footprint()?;
            let base = &hierarchy.model[first.place.doc].base;
            busy.steps.push((footprint.kind, member));
            busy.turns.add_step(footprint.written().map(|key| base.join(key)));
            if !busy.kinds.contains(&footprint.kind) {
                busy.kinds.push(footprint.kind);
            }
        }
        Some(busy)
    }

    fn of_kinds(&self, kinds: &[StepKind]) -> impl Iterator<Item = &'a BatchStep<'a>> {
        self.steps.iter().filter(|(kind, _)| kinds.contains(kind)).map(|(_, step)| *step)
    }

    /// `before` is `start` with the steps of all these kinds but the last.
    fn edit_and_prove(
        &self,
        start: &Hierarchy,
        before: &Hierarchy,
        kinds: &[StepKind],
    ) -> Result<ProvenEdit, TrialError> {
        let kind = *kinds.last().ok_or(TrialError::NeedsSmallerBatch)?;
        let changes = self.of_kinds(kinds).flat_map(BatchStep::changes);
        let edited = apply::in_turns(&start.model, changes, &self.turns)
            .ok_or(TrialError::NeedsSmallerBatch)?;
        let texts =
            edited.texts.into_iter().filter(|(file, text)| before.model[*file].text() != text);
        let file_changes = texts.map(|(file, text)| FileChange::Edit { file, text }).collect();
        let after = before.after(before.model.apply(file_changes));
        apply::keep_line_numbers(&start.model, &after.model, &edited.offsets);
        if !has_same_views(before, &after) {
            return Err(TrialError::NeedsSmallerBatch);
        }

        let mut account = Account::default();
        for BatchStep { prepared, kept, .. } in self.of_kinds(&[kind]) {
            account.add(narrow::account(&start.model, &prepared.plan, &kept.positions));
        }
        let prepared = self.steps.iter().map(|(_, member)| &member.prepared);
        let steps: Vec<(Name, &Step)> = prepared.map(|own| (own.rule.id, own.step)).collect();
        let attempt = JointAttempt { before, after: &after, steps: &steps, kind, account };
        let proof = prove::prove_together(attempt).map_err(TrialError::Refused)?;
        Ok(ProvenEdit { after, offsets: edited.offsets, proofs: vec![proof] })
    }
}

/// The nodes that each change reaches were found in the model before the batch. A derived node's
/// classes are values, which any step may have a say in.
fn has_same_nodes(before: &Hierarchy, after: &Hierarchy) -> bool {
    let given_classes = |hierarchy: &Hierarchy, node: &View| {
        let document = &hierarchy.model[node.root];
        let includes = document.includes.iter().filter(|_| document.is_derived());
        Vec::from_iter(includes.map(|include| hierarchy.model.class(include.name)))
    };
    before.nodes().count() == after.nodes().count()
        && before.nodes().zip(after.nodes()).all(|(old, new)| {
            old.name == new.name && given_classes(before, old) == given_classes(after, new)
        })
}

/// The plans were made for these layers, and for what the derived nodes are given.
fn has_same_views(before: &Hierarchy, after: &Hierarchy) -> bool {
    let given = |hierarchy: &Hierarchy, view: &View| {
        let document = &hierarchy.model[view.root];
        document.root.as_ref().filter(|_| document.is_derived()).map(Node::to_value)
    };
    before.views().len() == after.views().len()
        && before.views().iter().zip(after.views()).all(|(old, new)| {
            old.name == new.name
                && old.docs().eq(new.docs())
                && old.gaps == new.gaps
                && given(before, old) == given(after, new)
        })
}

/// Whether a step would get a warning or a notice, which needs the model just before or after it.
fn needs_own_report(state: &RunState<'_>, steps: &[BatchStep<'_>], edit: &ProvenEdit) -> bool {
    let (before, after) = (state.hierarchy(), &edit.after);
    let opens_references = |proof: &Proof| proof.views.iter().any(|view| !view.opened.is_empty());
    let edited: Vec<FileId> = edit.offsets.keys().copied().collect();
    let has_notice = || override_notice::of(&before.model, &after.model, &edited).is_some();

    // What is the same before and after the batch is the same within it.
    let lookups = Lookups::default();
    let has_other_matches = |member: &BatchStep<'_>| {
        let PreparedStep { rule, step, plan, matches, .. } = &member.prepared;
        plan.changes.is_empty()
            && *matches != StepMatches::find(after, &lookups, state.purpose(), rule, step, plan)
    };
    let has_leftovers = |member: &BatchStep<'_>| {
        [before, after].iter().any(|own| !plan::leftovers(own, member.prepared.step).is_empty())
    };
    edit.proofs.iter().any(opens_references)
        || (state.purpose() == Purpose::Migration && has_notice())
        || steps.iter().any(has_leftovers)
        || steps.iter().any(has_other_matches)
}
