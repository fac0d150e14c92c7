//! What a step for classes, a text or an item must be like to join a batch, whatever else it depends on.

use foldhash::HashMap;

use super::BatchStep;
use super::layout::DocumentLayout;
use crate::base::span::DocId;
use crate::change::run::screen::SkippedKeys;
use crate::change::run::state::RunState;
use crate::change::{Change, Operation};
use crate::model::Model;

/// The edits of a batch so far.
pub struct PlainEdits<'a> {
    model: &'a Model,
    skipped_keys: &'a SkippedKeys,
    layouts: HashMap<DocId, DocumentLayout>,
}

impl<'a> PlainEdits<'a> {
    pub fn new(state: &'a RunState<'a>, skipped_keys: &'a SkippedKeys) -> PlainEdits<'a> {
        PlainEdits { model: &state.hierarchy().model, skipped_keys, layouts: HashMap::default() }
    }

    /// Adds the next step if it leaves nothing to a person, and edits only classes and nodes. Or
    /// else returns false, and is of no further use.
    pub fn admit(&mut self, member: &BatchStep<'_>) -> bool {
        let model = self.model;
        let is_plain = |change| is_plain_change(model, self.skipped_keys, change);
        if !member.prepared.plan.skips.is_empty() || !member.changes().all(is_plain) {
            return false;
        }
        for (doc, mut operations) in member.operations_by_document() {
            operations.retain(|own| !matches!(own, Operation::MoveFile { .. }));
            let layout = self.layouts.entry(doc).or_default();
            if !operations.is_empty() && layout.admit(model.file(doc), &operations).is_none() {
                return false;
            }
        }
        true
    }
}

/// Whether it is in a class or a node, and clear of the keys that the first step's rule has skipped.
/// A batch may span rules, and the others have not skipped those.
pub fn is_plain_change(model: &Model, skipped_keys: &SkippedKeys, change: &Change) -> bool {
    !model[change.place.doc].is_standalone()
        && !skipped_keys.overlap(model.file_of(change.place.doc), &change.key)
}
