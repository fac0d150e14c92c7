//! What the plan of a `replace` without `in` depends on: the values that hold its text. That no value
//! has matches of two such steps is left to the proof, which has to search for them anyway.

use super::BatchStep;
use crate::analysis::index::{TextHolder, TextIndex};
use crate::base::key::Key;
use crate::change::{Change, Operation};
use crate::model::Model;
use crate::readers::PILLAR_ARGUMENT;
use crate::resolve::Hierarchy;
use crate::syntax::yaml::Node;
use crate::syntax::yaml::search::has_tag;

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

/// Whether no value that holds one of the texts has come, gone or changed.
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
