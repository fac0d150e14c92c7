//! Whether a `replace` step without `in` can join a batch. That no value has matches of two steps
//! is left to the proof, which has to search for them anyway.

use super::BatchStep;
use super::plain_edits::PlainEdits;
use super::used_keys::UsedKeys;
use crate::change::run::screen::SkippedKeys;
use crate::change::run::state::RunState;
use crate::change::{Change, Operation};
use crate::model::Model;
use crate::readers::PILLAR_ARGUMENT;
use crate::syntax::yaml::Node;
use crate::syntax::yaml::search::has_tag;

/// The steps of a batch so far.
pub struct TextIndependence<'a> {
    state: &'a RunState<'a>,
    edits: PlainEdits<'a>,
    keys: UsedKeys,
}

impl<'a> TextIndependence<'a> {
    pub fn new(state: &'a RunState<'a>, skipped_keys: &'a SkippedKeys) -> TextIndependence<'a> {
        let edits = PlainEdits::new(state, skipped_keys);
        TextIndependence { state, edits, keys: UsedKeys::default() }
    }

    /// Adds the next step, or returns false and is of no further use.
    pub fn admit(&mut self, member: &BatchStep<'_>) -> bool {
        let model = &self.state.hierarchy().model;
        let as_read = |change: &Change| model.syntax().key_as_read(&change.key).up_to_list();
        let written = Vec::from_iter(member.changes().map(as_read));
        member.changes().all(|change| replaces_plain_text(model, change))
            && self.keys.admit_step(self.state, member.prepared.step, &written)
            && self.edits.admit(member)
    }
}

/// Whether the new string is one that reads nothing, and that has no other lines than the old one.
pub fn replaces_plain_text(model: &Model, change: &Change) -> bool {
    let old = model[change.place.doc].written(&change.key).and_then(Node::as_str);
    let is_plain = |text: &str| !model.syntax().is_template(text) && !may_be_code(text);
    change.operations.iter().all(|operation| match (operation, old) {
        (Operation::RewriteString { rewrite, .. }, Some(old)) => {
            let new = rewrite(old);
            is_plain(&new) && new.matches('\n').count() == old.matches('\n').count()
        }
        (Operation::Set { value, .. }, _) => is_plain(&value.value.python()),
        _ => false,
    })
}

pub fn may_be_code(text: &str) -> bool {
    has_tag(text) || text.contains(PILLAR_ARGUMENT)
}
