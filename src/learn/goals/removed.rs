//! Keys that are gone.

use super::{Goal, Situation, changed};
use crate::base::grouping;
use crate::base::key::Key;
use crate::learn::details::{Detail, DetailKind, DocPart};
use crate::learn::draft::{StepDraft, StepVerb};
use crate::syntax::yaml::Node;

pub fn removed_keys(situation: &Situation<'_>) -> Vec<Goal> {
    let leaves = situation.of_kind(DocPart::Data, DetailKind::Removed);
    let mut goals = Vec::new();
    for group in grouping::by_label(leaves, |leaf| Some((leaf.doc, removed_block(situation, leaf))))
    {
        let key = removed_block(situation, group[0]);
        let step = StepDraft::of_key(StepVerb::Remove, &key);
        let mut steps = vec![step.clone()];
        steps.extend(changed::guarded(situation, group[0].doc, &key, step));
        let is_by_name = situation.new_node(group[0].doc, &key.parent()).is_none();
        goals.push(Goal { is_by_name, ..situation.goal(group, steps) });
    }
    goals
}

/// The key that one step removes for a leaf. A block goes whole, unless it may be just the place
/// where the example has kept what it removes, and other clusters keep more.
fn removed_block(situation: &Situation<'_>, leaf: &Detail) -> Key {
    for prefix in leaf.key.prefixes() {
        let key = Key(prefix.to_vec());
        let Some(old) = situation.old_node(leaf.doc, &key) else { continue };
        if situation.new_node(leaf.doc, &key).is_some() || old.entries().len() < 2 {
            continue;
        }
        let has_more = |other: &&Node| {
            other.entries().iter().any(|entry| old.field(entry.key.as_str()).is_none())
        };
        let is_container =
            key.len() == 1 || old.entries().iter().all(|entry| entry.value.map().is_some());
        if !is_container || !situation.lesson.other_values(leaf.doc, &key).iter().any(has_more) {
            return key;
        }
    }
    leaf.key.clone()
}
