//! What the edits of a step must be like for it to join a batch, whatever else it depends on.

use super::BatchStep;
use crate::change::Change;
use crate::change::run::screen::SkippedKeys;
use crate::model::Model;

/// Whether it leaves nothing to a person, and has only plain changes.
pub fn is_plain_step(model: &Model, skipped_keys: &SkippedKeys, member: &BatchStep<'_>) -> bool {
    member.prepared.plan.skips.is_empty()
        && member.changes().all(|change| is_plain_change(model, skipped_keys, change))
}

/// Whether it is in a class or a node, and clear of the keys that the first step's rule has skipped.
/// A batch may span rules, and the others have not skipped those.
pub fn is_plain_change(model: &Model, skipped_keys: &SkippedKeys, change: &Change) -> bool {
    !model[change.place.doc].is_standalone()
        && !skipped_keys.overlap(model.file_of(change.place.doc), &change.key)
}
