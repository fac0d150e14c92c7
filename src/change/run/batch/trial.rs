//! Edits the files for all steps of a batch, and proves the result.
//!
//! One proof is for the steps of one stage. With several stages, the way to the result leads through a
//! model for each: that with the steps of the first stage, that with those of the first two, and so on.

use std::collections::BTreeMap;

use super::attribution::{StepWarning, StepsByKey};
use super::own_reports::needs_own_report;
use super::values::Stage;
use super::{BatchStep, list_order, texts};
use crate::base::data::Name;
use crate::base::span::FileId;
use crate::change::edit::{OffsetMap, Turns};
use crate::change::prove::{self, Account, Failure, JointAttempt, Proof, StepAccount};
use crate::change::run::apply;
use crate::change::run::state::RunState;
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

/// The steps for values, by their stages.
struct StagedSteps<'a> {
    start: &'a Hierarchy,
    steps: &'a [BatchStep<'a>],
    /// In the order in which they are proven.
    stages: Vec<Stage>,
    turns: Turns,
}

/// The model with the steps of some stages, before their proof.
struct StagedEdit {
    after: Hierarchy,
    offsets: BTreeMap<FileId, OffsetMap>,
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
pub fn of_values(state: &RunState<'_>, steps: &mut [BatchStep<'_>]) -> Option<ProvenEdit> {
    for _ in 0..MOST_ATTEMPTS {
        let by_key = StepsByKey::of(steps);
        match try_values(state, steps, &by_key) {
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
    let before = state.hierarchy();
    let changes = list_order::changes_at_once(&before.model, steps);
    let edited = apply::apply(&before.model, &changes).ok()?;
    let after = before.after(edited.model);
    if !has_same_nodes(before, &after) {
        return None;
    }
    let editing = steps.iter().filter(|member| member.prepared.step.action.edits());
    let proof = prove::prove_by_accounts(before, &after, accounts(before, editing), &[]).ok()?;
    let edit = ProvenEdit { after, offsets: edited.offsets, proofs: vec![proof] };
    (!needs_own_report(state, steps, &edit)).then_some(edit)
}

/// A step with no changes gets one too, since it may match what another has written.
fn accounts<'a>(
    start: &Hierarchy,
    steps: impl Iterator<Item = &'a BatchStep<'a>>,
) -> Vec<StepAccount<'a>> {
    let account_of = |member: &'a BatchStep<'a>| StepAccount {
        intent: member.prepared.intent(),
        account: member.account(&start.model),
    };
    steps.map(account_of).collect()
}

fn try_values(
    state: &RunState<'_>,
    steps: &[BatchStep<'_>],
    by_key: &StepsByKey,
) -> Result<PassedTrial, TrialError> {
    let start = state.hierarchy();
    let staged = StagedSteps::of(start, steps);
    let mut warnings = Vec::new();
    let mut proofs = Vec::new();
    let mut edit: Option<StagedEdit> = None;
    for (number, &stage) in staged.stages.iter().enumerate() {
        let before = edit.as_ref().map_or(start, |edit| &edit.after);
        let next =
            staged.edit(before, &staged.stages[..=number]).ok_or(TrialError::NeedsSmallerBatch)?;
        let proof = staged.prove(before, &next.after, stage)?;
        let own = by_key.warnings(steps, before, &next.after.model, &proof);
        warnings.extend(own.ok_or(TrialError::NeedsSmallerBatch)?);
        proofs.push(proof);
        edit = Some(next);
    }
    // All steps may have been refused.
    let StagedEdit { after, offsets } = edit.unwrap_or_else(|| StagedEdit {
        after: start.after(start.model.clone()),
        offsets: BTreeMap::new(),
    });
    let edit = ProvenEdit { after, offsets, proofs };
    if needs_own_report(state, steps, &edit) {
        return Err(TrialError::NeedsSmallerBatch);
    }
    Ok(PassedTrial { edit, warnings })
}

impl<'a> StagedSteps<'a> {
    fn of(start: &'a Hierarchy, steps: &'a [BatchStep<'a>]) -> StagedSteps<'a> {
        let mut staged = StagedSteps { start, steps, stages: Vec::new(), turns: Turns::default() };
        for member in steps {
            let (Some(stage), Some(first)) = (member.stage, member.changes().next()) else {
                continue;
            };
            if let Some(footprint) =
                member.prepared.step.footprint().filter(|_| member.is_for_keys())
            {
                let base = &start.model[first.place.doc].base;
                staged.turns.add_step(footprint.written().map(|key| base.join(key)));
            }
            if stage != Stage::Texts && !staged.stages.contains(&stage) {
                staged.stages.push(stage);
            }
        }
        // Any other step may write a text that one of these looks for, even an idle one.
        if staged.in_stages(&[Stage::Texts]).next().is_some() {
            staged.stages.push(Stage::Texts);
        }
        staged
    }

    fn in_stages(&self, stages: &[Stage]) -> impl Iterator<Item = &'a BatchStep<'a>> {
        self.steps.iter().filter(|member| member.stage.is_some_and(|own| stages.contains(&own)))
    }

    /// `before` has the steps of all these stages but the last.
    fn edit(&self, before: &Hierarchy, stages: &[Stage]) -> Option<StagedEdit> {
        let model = &self.start.model;
        let (for_keys, others): (Vec<_>, Vec<_>) =
            self.in_stages(stages).partition(|member| member.is_for_keys());
        let others = list_order::changes_at_once(model, others);
        let changes = for_keys.into_iter().flat_map(BatchStep::changes).chain(&others);
        let edited = apply::in_turns(model, changes, &self.turns)?;
        let texts =
            edited.texts.into_iter().filter(|(file, text)| before.model[*file].text() != text);
        let file_changes = texts.map(|(file, text)| FileChange::Edit { file, text }).collect();
        let after = before.after(before.model.apply(file_changes));
        apply::keep_line_numbers(model, &after.model, &edited.offsets);
        has_same_views(before, &after).then_some(StagedEdit { after, offsets: edited.offsets })
    }

    fn prove(
        &self,
        before: &Hierarchy,
        after: &Hierarchy,
        stage: Stage,
    ) -> Result<Proof, TrialError> {
        if let Stage::Keys(kind) = stage {
            return self.prove_keys(before, after, kind).map_err(TrialError::Refused);
        }
        if stage == Stage::Texts && self.stages.len() > 1 {
            let texts = self
                .in_stages(&[Stage::Texts])
                .filter_map(|member| member.prepared.step.text_footprint());
            if !texts::have_same_holders(self.start, before, &Vec::from_iter(texts)) {
                return Err(TrialError::NeedsSmallerBatch);
            }
        }
        let accounts = self.accounts_where(|own| own == stage);
        let others = self.accounts_where(|other| other != stage);
        prove::prove_by_accounts(before, after, accounts, &others)
            .map_err(|_| TrialError::NeedsSmallerBatch)
    }

    fn prove_keys(
        &self,
        before: &Hierarchy,
        after: &Hierarchy,
        kind: StepKind,
    ) -> Result<Proof, Vec<Failure>> {
        let mut account = Account::default();
        let mut steps: Vec<(Name, &Step)> = Vec::new();
        for member in
            self.steps.iter().filter(|member| member.is_for_keys() && member.has_changes())
        {
            steps.push((member.prepared.rule.id, member.prepared.step));
            if member.stage == Some(Stage::Keys(kind)) {
                account.add(member.account(&self.start.model));
            }
        }
        let others = &self.accounts_where(|stage| !matches!(stage, Stage::Keys(_)));
        prove::prove_together(JointAttempt { before, after, steps: &steps, kind, account, others })
    }

    fn accounts_where(&self, is_wanted: impl Fn(Stage) -> bool) -> Vec<StepAccount<'a>> {
        accounts(
            self.start,
            self.steps.iter().filter(|member| member.stage.is_some_and(&is_wanted)),
        )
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
