//! Edits the files for all steps of a batch, and proves the result.
//!
//! One proof is for steps of one kind. With several kinds, the way to the result leads through a
//! model for each: that with the steps of the first kind, that with those of the first two, and so on.

use std::collections::BTreeMap;

use super::has_changes;
use crate::base::data::Name;
use crate::base::span::FileId;
use crate::change::edit::{OffsetMap, Turns};
use crate::change::lookups::Lookups;
use crate::change::prove::{self, Claim, JointAttempt, Proof};
use crate::change::run::match_notices::StepMatches;
use crate::change::run::prepared::PreparedStep;
use crate::change::run::state::RunState;
use crate::change::run::{Purpose, absent_reader_warning, apply, override_notice};
use crate::change::{Change, plan};
use crate::files::FileChange;
use crate::resolve::{Hierarchy, View};
use crate::rules::{Step, StepKind};
use crate::syntax::yaml::Node;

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
    steps: Vec<(Name, &'a Step)>,
    changes: Vec<(StepKind, &'a Change)>,
    /// In the order in which they first come.
    kinds: Vec<StepKind>,
    turns: Turns,
}

/// `None` if the steps must be taken in smaller batches.
pub fn edit_and_prove(state: &RunState<'_>, steps: &[&PreparedStep<'_>]) -> Option<ProvenEdit> {
    let start = state.hierarchy();
    let busy = BusySteps::of(start, steps)?;
    let mut edit: Option<ProvenEdit> = None;
    for count in 1..=busy.kinds.len() {
        let before = edit.as_ref().map_or(start, |edit| &edit.after);
        let mut next = busy.edit_and_prove(start, before, &busy.kinds[..count])?;
        if let Some(earlier) = edit {
            next.proofs.splice(0..0, earlier.proofs);
        }
        edit = Some(next);
    }
    edit.filter(|edit| !needs_own_report(state, steps, edit))
}

impl<'a> BusySteps<'a> {
    fn of(hierarchy: &Hierarchy, steps: &[&'a PreparedStep<'a>]) -> Option<BusySteps<'a>> {
        let mut busy = BusySteps::default();
        for &prepared in steps {
            let Some(first) = prepared.plan.changes.first() else { continue };
            let footprint = prepared.step.footprint()?;
            let base = &hierarchy.model[first.place.doc].base;
            busy.steps.push((prepared.rule.id, prepared.step));
            busy.changes
                .extend(prepared.plan.changes.iter().map(|change| (footprint.kind, change)));
            busy.turns.add_step(footprint.written().map(|key| base.join(key)));
            if !busy.kinds.contains(&footprint.kind) {
                busy.kinds.push(footprint.kind);
            }
        }
        Some(busy)
    }

    fn changes_of(&self, kinds: &[StepKind]) -> impl Iterator<Item = &'a Change> {
        self.changes.iter().filter(|(kind, _)| kinds.contains(kind)).map(|(_, change)| *change)
    }

    /// `before` is `start` with the steps of all these kinds but the last.
    fn edit_and_prove(
        &self,
        start: &Hierarchy,
        before: &Hierarchy,
        kinds: &[StepKind],
    ) -> Option<ProvenEdit> {
        let kind = *kinds.last()?;
        let edited = apply::in_turns(&start.model, self.changes_of(kinds), &self.turns)?;
        let texts =
            edited.texts.into_iter().filter(|(file, text)| before.model[*file].text() != text);
        let file_changes = texts.map(|(file, text)| FileChange::Edit { file, text }).collect();
        let after = before.after(before.model.apply(file_changes));
        if !has_same_views(before, &after) {
            return None;
        }

        let claim = |change: &Change| Claim { doc: change.place.doc, key: change.key.clone() };
        let claims = self.changes_of(&[kind]).map(claim).collect();
        let attempt = JointAttempt { before, after: &after, steps: &self.steps, kind, claims };
        let proof = prove::prove_together(attempt).ok()?;
        Some(ProvenEdit { after, offsets: edited.offsets, proofs: vec![proof] })
    }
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
fn needs_own_report(state: &RunState<'_>, steps: &[&PreparedStep<'_>], edit: &ProvenEdit) -> bool {
    let (before, after) = (state.hierarchy(), &edit.after);
    let changes = || steps.iter().flat_map(|prepared| &prepared.plan.changes);
    let has_warning = |proof: &Proof| {
        proof.views.iter().any(|view| !view.fallbacks.is_empty() || !view.opened.is_empty())
            || absent_reader_warning::of(before, changes(), proof).is_some()
    };
    let edited: Vec<FileId> = edit.offsets.keys().copied().collect();
    let has_notice = || override_notice::of(&before.model, &after.model, &edited).is_some();

    // What is the same before and after the batch is the same within it.
    let lookups = Lookups::default();
    let has_other_matches = |prepared: &&PreparedStep<'_>| {
        let PreparedStep { rule, step, plan, matches, .. } = prepared;
        !has_changes(prepared)
            && *matches != StepMatches::find(after, &lookups, state.purpose(), rule, step, plan)
    };
    let has_leftovers = |prepared: &&PreparedStep<'_>| {
        [before, after].iter().any(|own| !plan::leftovers(own, prepared.step).is_empty())
    };
    edit.proofs.iter().any(has_warning)
        || (state.purpose() == Purpose::Migration && has_notice())
        || steps.iter().any(has_leftovers)
        || steps.iter().any(has_other_matches)
}
