//! Tells each step of a batch what its own proof would have told it.

use foldhash::{HashMap, HashSet};

use super::BatchStep;
use crate::base::key::Key;
use crate::change::Warning;
use crate::change::prove::{Failure, Proof};
use crate::change::run::absent_reader_warning::LostParams;
use crate::change::run::fallback_warning::{self, ViewFallback};
use crate::model::Model;
use crate::resolve::{Hierarchy, ViewId};

/// Positions among the steps of a batch, by the keys of those for keys that have changes.
pub struct StepsByKey(HashMap<Key, usize>);

pub struct StepWarning {
    pub position: usize,
    pub warning: Warning,
}

impl StepsByKey {
    pub fn of(steps: &[BatchStep<'_>]) -> StepsByKey {
        let mut by_key = HashMap::default();
        for (position, member) in
            steps.iter().enumerate().filter(|(_, own)| own.is_for_keys() && own.has_changes())
        {
            by_key.extend(member.prepared.step.footprint().map(|own| (own.key, position)));
        }
        StepsByKey(by_key)
    }

    fn step_of(&self, key: &Key) -> Option<usize> {
        key.prefixes().find_map(|start| self.0.get(start).copied())
    }

    /// The failures that steps would surely have had alone. `None` if there are none, or unless all
    /// are faults at the keys of single steps: any other may be blamed on a step that is not its cause.
    pub fn failures(
        &self,
        steps: &[BatchStep<'_>],
        hierarchy: &Hierarchy,
        all: Vec<Failure>,
    ) -> Option<HashMap<usize, Vec<Failure>>> {
        let failing_views = faulty_views(&all);
        let mut by_step = self.first_in_each_view(all)?;
        for (&position, failures) in &mut by_step {
            keep_sure(failures, &steps[position], hierarchy, &failing_views);
        }
        by_step.retain(|_, failures| !failures.is_empty());
        (!by_step.is_empty()).then_some(by_step)
    }

    /// By the positions of the steps. A later fault of a view may go with the key that is blamed
    /// for the first.
    fn first_in_each_view(&self, mut all: Vec<Failure>) -> Option<HashMap<usize, Vec<Failure>>> {
        all.sort_by_key(|failure| failure.faulty_view);
        let mut by_step: HashMap<usize, Vec<Failure>> = HashMap::default();
        for failure in all {
            let (Some(key), Some(view)) = (&failure.key, failure.faulty_view) else { return None };
            let of_step = by_step.entry(self.step_of(key)?).or_default();
            if of_step.last().is_none_or(|last| last.faulty_view != Some(view)) {
                of_step.push(failure);
            }
        }
        Some(by_step)
    }

    /// The warnings that a proof gives rise to. `None` if one is of no step.
    pub fn warnings(
        &self,
        steps: &[BatchStep<'_>],
        before: &Hierarchy,
        after: &Model,
        proof: &Proof,
    ) -> Option<Vec<StepWarning>> {
        let mut warnings = Vec::new();
        let lost = LostParams::in_proof(before, proof);
        for &position in self.0.values() {
            let changes = &steps[position].prepared.plan.changes;
            warnings.extend(lost.warning(changes).map(|warning| StepWarning { position, warning }));
        }

        let mut fallbacks: HashMap<usize, Vec<ViewFallback<'_>>> = HashMap::default();
        for found in fallback_warning::in_proof(before, proof) {
            fallbacks.entry(self.step_of(&found.fallback.key)?).or_default().push(found);
        }
        for (position, own) in fallbacks {
            warnings.extend(
                fallback_warning::of(after, &own).map(|warning| StepWarning { position, warning }),
            );
        }
        Some(warnings)
    }
}

fn faulty_views(failures: &[Failure]) -> HashSet<ViewId> {
    failures.iter().filter_map(|failure| failure.faulty_view).collect()
}

/// A view that fails for another step may hide what is wrong with this one.
fn keep_sure(
    failures: &mut Vec<Failure>,
    step: &BatchStep<'_>,
    hierarchy: &Hierarchy,
    failing_views: &HashSet<ViewId>,
) {
    let blaming_views = faulty_views(failures);
    let views = hierarchy.touched_by(step.changes().map(|change| change.place.doc));
    let is_unsure = |view: &ViewId| failing_views.contains(view) && !blaming_views.contains(view);
    let Some(unsure) = views.into_iter().find(is_unsure) else { return };
    // Of several changes, the first that has a failure gives the reason, in whichever view.
    let is_one_change = step.changes().count() == 1;
    failures.retain(|failure| is_one_change && failure.faulty_view < Some(unsure));
}
