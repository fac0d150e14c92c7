//! Keys that have another value.

use std::collections::BTreeSet;

use super::{Goal, Situation};
use crate::base::grouping;
use crate::base::key::Key;
use crate::base::span::{DocId, FileId};
use crate::learn::details::{Detail, DetailKind, DocPart, node_at};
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

/// For a `~` by itself, or a new list that repeats inherited items. Other clusters have their own
/// keys in such a map, so the step is only for those in which it is as in the example.
pub fn whole_maps(situation: &Situation<'_>) -> Vec<Goal> {
    let map_around = |detail: &Detail| {
        let mut key = detail.key.parent();
        while !key.is_empty() && situation.old_node(detail.doc, &key).is_none() {
            key.pop();
        }
        key
    };
    let mut left: Vec<&Detail> = situation.of_kind(DocPart::Data, DetailKind::Added).collect();
    left.extend(situation.of_kind(DocPart::Data, DetailKind::Prefix));
    let mut goals = Vec::new();
    for group in grouping::by_label(left, |detail| Some((detail.doc, map_around(detail)))) {
        let map = Detail { key: map_around(group[0]), ..group[0].clone() };
        let Some(new) = situation.new_node(map.doc, &map.key).filter(|_| !map.key.is_empty())
        else {
            continue;
        };
        let step = guarded(situation, &map, StepDraft::of_key("set", &map.key));
        let steps =
            Vec::from_iter(step.map(|step| step.with("value", situation.literal(map.doc, new))));
        let mut goal = situation.goal(group, steps);
        goal.details.append(&mut goal.hoped);
        goals.push(goal);
    }
    goals
}

fn set(situation: &Situation<'_>, details: Vec<&Detail>) -> Option<Goal> {
    let Detail { doc, key, .. } = details[0];
    let value = situation.literal(*doc, situation.new_node(*doc, key)?);
    let step = StepDraft::of_key("set", key);
    let mut steps = vec![step.clone().with("value", value.clone())];
    steps.extend(guarded(situation, details[0], step).map(|step| step.with("value", value)));
    let others = other_places(situation, *doc, key);
    let mut goal = situation.goal(details, steps);
    if !others.is_empty() {
        let mut wider = goal.ways[0].clone();
        wider[0].paths.extend(others);
        goal.ways.insert(0, wider);
    }
    Some(goal)
}

/// Globs for the files beside a counterpart that set the key in its place. A name counts only if no
/// cluster sets the key in both files, since there the other one is an override.
fn other_places(situation: &Situation<'_>, doc: DocId, key: &Key) -> BTreeSet<String> {
    let (model, counterparts) = (&situation.lesson.start.model, situation.lesson.counterparts(doc));
    let Some(cluster) = &counterparts.cluster else { return BTreeSet::new() };
    let sets = |file: FileId| node_at(model, DocId::first(file), key).is_some();
    let own = model[model.file_of(doc)].path();
    let (mut found, mut overrides) = (BTreeSet::new(), BTreeSet::new());
    for &other in counterparts
        .files
        .iter()
        .filter(|_| own.parent().is_some_and(|folder| folder != cluster.family()))
    {
        let beside = model
            .ids(|file| file.is_writable() && file.path().parent() == model[other].path().parent());
        for file in beside.into_iter().filter(|&file| file != other && sets(file)) {
            let path = own.with_file_name(model[file].path().file_name().unwrap_or(""));
            let names = if sets(other) { &mut overrides } else { &mut found };
            names.insert(counterparts.glob(path.as_str()));
        }
    }
    &found - &overrides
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
