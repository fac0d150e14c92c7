//! Keys that have another value.

use std::collections::BTreeSet;

use super::{Goal, Situation};
use crate::base::grouping;
use crate::base::key::Key;
use crate::base::span::{DocId, FileId};
use crate::learn::details::{Detail, DetailKind, DocPart, node_at};
use crate::learn::draft::{StepDraft, StepVerb};

pub fn changed_values(situation: &Situation<'_>) -> Vec<Goal> {
    let mut goals = Vec::new();
    for detail in situation.of_kind(DocPart::Data, DetailKind::Changed) {
        let Some(new) = &detail.new else { continue };
        let value = situation.literal(detail.doc, new);
        let step = StepDraft::of_key(StepVerb::Set, &detail.key);
        let mut steps = vec![step.clone().with("value", value.clone())];
        if let Some(step) = guarded(situation, detail.doc, &detail.key, step) {
            steps.push(step.with("value", value));
        }
        let mut goal = situation.goal(vec![detail], steps);

        let others = other_places(situation, detail.doc, &detail.key);
        if !others.is_empty() {
            let mut wider = goal.ways[0].clone();
            wider[0].paths.extend(others);
            goal.ways.insert(0, wider);
        }
        goals.push(goal);
    }
    goals
}

/// For what no smaller step can do: to list an item twice, to repeat inherited items, or to write a
/// `~` by itself. Other clusters have their own members in such a list or map, so the step is only
/// for those in which it is as in the example.
pub fn whole_collections(situation: &Situation<'_>) -> Vec<Goal> {
    let around = |detail: &Detail| {
        let mut key = if detail.is_item() { detail.key.clone() } else { detail.key.parent() };
        while !key.is_empty() && situation.old_node(detail.doc, &key).is_none() {
            key.pop();
        }
        key
    };
    let is_left = |detail: &&Detail| {
        detail.part == DocPart::Data
            && !matches!(detail.kind, DetailKind::Changed | DetailKind::Removed)
    };
    let left = situation.details.iter().filter(is_left);
    let mut goals = Vec::new();
    for group in grouping::by_label(left, |detail| Some((detail.doc, around(detail)))) {
        let (doc, key) = (group[0].doc, around(group[0]));
        if !key.is_empty()
            && let Some(new) = situation.new_node(doc, &key)
            && let Some(step) =
                guarded(situation, doc, &key, StepDraft::of_key(StepVerb::Set, &key))
        {
            let mut goal =
                situation.goal(group, vec![step.with("value", situation.literal(doc, new))]);
            goal.details.append(&mut goal.optional);
            goals.push(goal);
        }
    }
    goals
}

/// Globs for the files beside a counterpart that set the key in its place. A name counts only if no
/// cluster sets the key in both files, since there the other one is an override.
fn other_places(situation: &Situation<'_>, doc: DocId, key: &Key) -> BTreeSet<String> {
    let (model, counterparts) = (&situation.lesson.start.model, situation.lesson.counterparts(doc));
    let Some(cluster) = &counterparts.cluster else { return BTreeSet::new() };
    let sets = |file: FileId| node_at(model, DocId::first(file), key).is_some();
    let own = model.file(doc).path();
    let (mut found, mut overrides) = (BTreeSet::new(), BTreeSet::new());
    // The files beside a cluster of one file are other clusters.
    if own.parent().is_none_or(|folder| folder == cluster.family()) {
        return found;
    }
    for &other in &counterparts.files {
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
    doc: DocId,
    key: &Key,
    step: StepDraft,
) -> Option<StepDraft> {
    let old = situation.old_node(doc, key)?.to_value();
    if situation.lesson.is_secret(key, &old) { None } else { Some(step.with("from", old)) }
}
