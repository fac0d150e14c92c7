//! What the edits of a step must be like for it to join a batch, whatever else it depends on.

use super::BatchStep;
use crate::base::data::Value;
use crate::change::run::screen::SkippedKeys;
use crate::change::{Change, Operation};
use crate::model::Model;
use crate::readers::PILLAR_ARGUMENT;
use crate::syntax::yaml::Node;
use crate::syntax::yaml::search::has_tag;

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

pub fn has_line_break(value: &Value) -> bool {
    let mut members = value.entries().iter().map(|(_, member)| member).chain(value.items());
    value.as_str().is_some_and(|text| text.contains(['\n', '\r'])) || members.any(has_line_break)
}
