//! Keys that have another value.

use super::{Goal, Situation};
use crate::base::grouping;
use crate::learn::details::{Detail, DetailKind, DocPart};
use crate::learn::draft::StepDraft;

pub fn changed_values(situation: &Situation<'_>) -> Vec<Goal> {
    let changed = situation.of_kind(DocPart::Data, DetailKind::Changed);
    changed.filter_map(|detail| set(situation, vec![detail])).collect()
}

/// For what no step for single items can do, such as to list one twice.
pub fn whole_lists(situation: &Situation<'_>) -> Vec<Goal> {
    let items = situation.details.iter().filter(|own| own.part == DocPart::Data && own.is_item());
    let lists = grouping::by_label(items, |detail| Some((detail.doc, detail.key.clone())));
    lists.into_iter().filter_map(|details| set(situation, details)).collect()
}

fn set(situation: &Situation<'_>, details: Vec<&Detail>) -> Option<Goal> {
    let Detail { doc, key, .. } = details[0];
    let value = situation.literal(*doc, situation.new_node(*doc, key)?);
    let step = StepDraft::of_key("set", key);
    let mut steps = vec![step.clone().with("value", value.clone())];
    steps.extend(guarded(situation, details[0], step).map(|step| step.with("value", value)));
    Some(situation.goal(details, steps))
}

/// The step for only those files that have the old value. No rule gets an old secret that way.
pub(super) fn guarded(
    situation: &Situation<'_>,
    detail: &Detail,
    step: StepDraft,
) -> Option<StepDraft> {
    let old = situation.old_node(detail.doc, &detail.key)?.to_value();
    (!situation.lesson.is_secret(&detail.key, &old)).then(|| step.with("from", old))
}
