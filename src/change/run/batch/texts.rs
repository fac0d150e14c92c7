//! What the plan of a `replace` without `in` depends on: the values that hold its text. That no value
//! has matches of two such steps is left to the proof, which has to search for them anyway.

use super::BatchStep;
use super::plain_edits::replaces_plain_text;
use crate::analysis::index::{TextHolder, TextIndex};
use crate::base::key::Key;
use crate::model::Model;
use crate::resolve::Hierarchy;

/// The keys that a step changes. `None` unless their values are plain texts before it and after it.
pub fn written_by(model: &Model, member: &BatchStep<'_>) -> Option<Vec<Key>> {
    let mut keys = Vec::new();
    for change in member.changes() {
        let old = model[change.place.doc].written(&change.key)?;
        if old.template().is_some() || !replaces_plain_text(model, change) {
            return None;
        }
        keys.push(model.syntax().key_as_read(&change.key).up_to_list());
    }
    Some(keys)
}

/// Whether each text is held by the same values: at the same keys of the same documents, and spelt alike.
pub fn have_same_holders(before: &Hierarchy, after: &Hierarchy, texts: &[&str]) -> bool {
    let [Some(old), Some(new)] = [before, after].map(|own| TextIndex::of(own, texts.to_vec()))
    else {
        return false;
    };
    let is_same = |(one, other): (&TextHolder, &TextHolder)| {
        one.doc == other.doc && one.key == other.key && one.node.spelling() == other.node.spelling()
    };
    texts.iter().all(|text| {
        let [old, new] = [&old, &new].map(|index| index.holders_of(text).unwrap_or_default());
        old.len() == new.len() && old.iter().zip(new).all(is_same)
    })
}
