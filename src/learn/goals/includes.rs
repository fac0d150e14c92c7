//! Changes to `classes`, and to the lists of classes that a Salt master gives to its nodes.

use std::cmp::Reverse;

use super::classes::NameChange;
use super::items::{self, other_half};
use super::{Goal, Situation};
use crate::base::span::DocId;
use crate::base::{grouping, slices};
use crate::learn::counterparts::PLACEHOLDER;
use crate::learn::details::{Detail, DocPart, node_at};
use crate::learn::draft::{StepDraft, StepVerb};
use crate::learn::words;
use crate::model::Model;
use crate::model::salt::storage::CLASS_LISTS;

/// An include, and the one that has taken its place.
struct IncludePair<'a> {
    removed: &'a Detail,
    added: &'a Detail,
    old: &'a str,
    new: &'a str,
}

fn is_include(detail: &Detail) -> bool {
    let is_stored = || CLASS_LISTS.iter().any(|lists| lists.captures(&detail.key).is_some());
    detail.is_item() && (detail.part == DocPart::Includes || is_stored())
}

/// The list that a detail is about, in any document.
fn names<'m>(model: &'m Model, doc: DocId, detail: &Detail) -> Vec<&'m str> {
    if detail.part == DocPart::Includes {
        return model[doc].includes.iter().map(|include| include.name.as_str()).collect();
    }
    let items = node_at(model, doc, &detail.key).map_or(&[][..], |list| list.items());
    items.iter().map(|item| item.as_str().unwrap_or("")).collect()
}

/// Several includes below one name that are now below another.
pub fn renamed_families(situation: &Situation<'_>) -> Vec<Goal> {
    let folders = |pair: &IncludePair<'_>| NameChange::of_folders(pair.old, pair.new);
    let mut goals = Vec::new();
    for group in grouping::by_label(pairs(situation), |pair| Some((pair.added.doc, folders(pair))))
    {
        let NameChange { old, new } = folders(&group[0]);
        if group.iter().any(|pair| pair.old != group[0].old) {
            let step = StepDraft::new(StepVerb::ReplaceInclude, &format!("{old}.*"))
                .with_text("with", &format!("{new}.*"));
            let claimed = group.iter().flat_map(|pair| [pair.removed, pair.added]).collect();
            goals.push(Goal { must_be_exact: true, ..situation.goal(claimed, vec![step]) });
        }
    }
    goals
}

pub fn replaced_includes(situation: &Situation<'_>) -> Vec<Goal> {
    let mut goals = Vec::new();
    for IncludePair { removed, added, old, new } in pairs(situation) {
        let step = StepDraft::new(StepVerb::ReplaceInclude, old).with_text("with", new);
        goals.push(situation.goal(vec![removed, added], vec![step]));
    }
    goals
}

/// Within a run of changed includes, each old one is paired with the most similar new one.
fn pairs<'a>(situation: &'a Situation<'_>) -> Vec<IncludePair<'a>> {
    let changed = situation
        .details
        .iter()
        .filter(|detail| is_include(detail) && other_half(situation, detail).is_none());
    let mut pairs = Vec::new();
    for run in items::runs(changed) {
        let (fewer, mut more) = if run.removed.len() <= run.added.len() {
            (&run.removed, &run.added[..])
        } else {
            (&run.added, &run.removed[..])
        };
        for (position, &one) in fewer.iter().enumerate() {
            // The later ones need a partner too, and the order stays.
            let choices = more.len() - (fewer.len() - position - 1);
            let best = (0..choices)
                .min_by_key(|&other| Reverse(shared_parts(one, more[other])))
                .unwrap_or(0);
            let (removed, added) =
                if one.new.is_some() { (more[best], one) } else { (one, more[best]) };
            more = &more[best + 1..];
            if let (Some(old), Some(new)) = (removed.old_text(), added.new_text()) {
                pairs.push(IncludePair { removed, added, old, new });
            }
        }
    }
    pairs
}

fn shared_parts(one: &Detail, other: &Detail) -> usize {
    let [one, other] = [one, other].map(|own| words::pieces(own.text().unwrap_or("")));
    slices::common_start(&one, &other) + slices::common_end(&one, &other)
}

pub fn added_includes(situation: &Situation<'_>) -> Vec<Goal> {
    let mut goals = Vec::new();
    for added in situation.details.iter().filter(|own| is_include(own)) {
        let Some(class) = added.new_text() else { continue };
        let mut goal = situation.goal(vec![added], placed(situation, added, class));
        if let Some(removed) = other_half(situation, added) {
            goal.details.push(removed.clone());
            // To reorder must not add the class anywhere, nor take it away.
            let removal = situation
                .for_counterparts(added.doc, StepDraft::new(StepVerb::RemoveInclude, class));
            for way in &mut goal.ways {
                let anchor = way[0].text("after").or(way[0].text("before"));
                way[0].except = situation.counterparts_that(added.doc, |other| {
                    let has_anchor =
                        anchor.is_none_or(|anchor| lists(situation, other, added, anchor));
                    has_anchor != lists(situation, other, added, &removal.subject)
                });
                way.insert(0, StepDraft { except: way[0].except.clone(), ..removal.clone() });
            }
        }
        goals.push(goal);
    }
    goals
}

/// Whether a counterpart's list has a class, whose name may have a wildcard for the cluster.
fn lists(situation: &Situation<'_>, other: DocId, detail: &Detail, class: &str) -> bool {
    let fits = |name: &&str| match class.split_once(PLACEHOLDER).or(class.split_once('*')) {
        Some((start, end)) => name.starts_with(start) && name.ends_with(end),
        None => *name == class,
    };
    names(&situation.lesson.start.model, other, detail).iter().any(fits)
}

/// A step for each way to say where the class goes. Those that fit the most counterparts are first.
fn placed(situation: &Situation<'_>, added: &Detail, class: &str) -> Vec<StepDraft> {
    let (lesson, doc) = (situation.lesson, added.doc);
    let list = names(lesson.target, doc, added);
    let (current, at_start) =
        (names(situation.model(), doc, added), names(&lesson.start.model, doc, added));
    let Some((earlier, [_, later @ ..])) = list.split_at_checked(added.position) else {
        return Vec::new();
    };
    let previous = earlier.last();
    let next = later.iter().find(|name| current.contains(name));

    let lacking = |anchor: &str| {
        // An anchor that is new itself has gone wherever this class is to go.
        if !at_start.contains(&anchor) {
            return 0;
        }
        let general = lesson.counterparts(doc).generalise(anchor);
        lesson.other_docs(doc).filter(|&other| !lists(situation, other, added, &general)).count()
    };
    let step = StepDraft::new(StepVerb::AddInclude, class);
    let mut steps = Vec::new();
    for (field, anchor) in [("after", previous), ("before", next)] {
        steps.extend(anchor.map(|anchor| (lacking(anchor), step.clone().with_text(field, anchor))));
    }
    for (end, anchor) in [("last", next), ("first", previous)] {
        if anchor.is_none() && added.part == DocPart::Includes {
            steps.push((0, step.clone().with_text("at", end)));
        }
    }
    steps.sort_by_key(|(lacking, _)| *lacking);
    steps.into_iter().map(|(_, step)| step).collect()
}

pub fn removed_includes(situation: &Situation<'_>) -> Vec<Goal> {
    let mut goals = Vec::new();
    for removed in situation.details.iter().filter(|own| is_include(own)) {
        if let Some(class) = removed.old_text()
            && other_half(situation, removed).is_none()
        {
            goals.push(
                situation.goal(vec![removed], vec![StepDraft::new(StepVerb::RemoveInclude, class)]),
            );
        }
    }
    goals
}
