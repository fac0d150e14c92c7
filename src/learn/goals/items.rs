//! Items that have come into a list, left it or changed their place, and applications.

use super::{Goal, Situation, Way};
use crate::analysis::section::APPLICATIONS;
use crate::base::data::Value;
use crate::base::grouping;
use crate::base::key::{Key, Segment};
use crate::learn::details::{Detail, DetailKind, DocPart, fingerprint, name_of, node_at};
use crate::learn::draft::{StepDraft, StepVerb};
use crate::syntax::yaml::{Entry, Node};

/// An item, and the one that has taken its place.
pub(super) struct ItemPair<'a> {
    pub removed: &'a Detail,
    pub added: &'a Detail,
}

/// Items that stand at one place of a list, before the edit and after it.
pub(super) struct ItemRun<'a> {
    pub removed: Vec<&'a Detail>,
    pub added: Vec<&'a Detail>,
}

pub(super) fn runs<'a>(items: impl Iterator<Item = &'a Detail>) -> Vec<ItemRun<'a>> {
    let mut runs = Vec::new();
    for hunk in grouping::by_label(items, |item| Some((item.doc, item.key.clone(), item.hunk))) {
        let (added, removed) = hunk.iter().partition(|item| item.new.is_some());
        runs.push(ItemRun { removed, added });
    }
    runs
}

/// From each run that is as long as before.
pub(super) fn pairs<'a>(situation: &'a Situation<'_>) -> Vec<ItemPair<'a>> {
    let items =
        situation.details.iter().filter(|detail| detail.part == DocPart::Data && detail.is_item());
    let mut pairs = Vec::new();
    for run in runs(items) {
        if run.added.len() == run.removed.len() {
            for (removed, added) in run.removed.into_iter().zip(run.added) {
                pairs.push(ItemPair { removed, added });
            }
        }
    }
    pairs
}

/// The new item comes only where the old one is.
pub fn replaced_items(situation: &Situation<'_>) -> Vec<Goal> {
    let mut goals = Vec::new();
    for ItemPair { removed, added } in pairs(situation) {
        let Some(old) = removed.old.as_ref().map(Node::to_value) else { continue };
        let mut ways = Vec::from_iter(edited_fields(situation, removed, added));
        if !situation.lesson.is_secret(&removed.key, &old)
            && let (Some(append), Some(remove)) = (append(situation, added), remove(removed))
        {
            let has_old = Value::map([(removed.key.as_pattern_text().as_str(), old)]);
            ways.push(vec![append.with("when", has_old), remove]);
        }
        let mut goal =
            Goal { must_be_exact: true, ..situation.goal(vec![removed, added], Vec::new()) };
        for way in ways {
            goal.ways.push(situation.way(added.doc, way));
        }
        goals.push(goal);
    }
    goals
}

/// Steps for the fields of an item that has no `name`. The first field that stays selects it.
fn edited_fields(situation: &Situation<'_>, removed: &Detail, added: &Detail) -> Option<Way> {
    let (old, new) = (removed.old.as_ref()?, added.new.as_ref()?);
    let stays = |entry: &Entry, other: &Node| {
        other
            .field(entry.key.as_str())
            .is_some_and(|same| same.value.to_value() == entry.value.to_value())
    };
    let can_select = |entry: &&Entry| {
        let is_secret =
            situation.lesson.is_secret(&removed.key.child(entry.name), &entry.value.to_value());
        entry.value.as_str().is_some() && stays(entry, new) && !is_secret
    };
    let level = match old.entries().iter().find(can_select) {
        Some(selector) => format!("[{}={}]", selector.name, selector.value.as_str()?),
        // To write the whole item would give its secret to every cluster.
        None if old.entries().iter().any(|entry| stays(entry, new))
            && situation.lesson.is_secret(&removed.key, &old.to_value()) =>
        {
            removed.position.to_string()
        }
        None => return None,
    };
    let item = format!("{}:{level}", removed.key.as_pattern_text());
    let step = |verb, entry: &Entry| {
        StepDraft::new(verb, &format!("{item}:{}", Key::of(&[entry.name]).as_pattern_text()))
    };

    let mut steps = Vec::new();
    for entry in new.entries().iter().filter(|entry| !stays(entry, old)) {
        let verb =
            if old.field(entry.key.as_str()).is_some() { StepVerb::Set } else { StepVerb::Add };
        let step = step(verb, entry).with("value", situation.literal(added.doc, &entry.value));
        steps.push(if verb == StepVerb::Add { step.with_text("at", "last") } else { step });
    }
    for entry in old.entries().iter().filter(|entry| new.field(entry.key.as_str()).is_none()) {
        steps.push(step(StepVerb::Remove, entry));
    }
    Some(steps)
}

pub fn changed_items(situation: &Situation<'_>) -> Vec<Goal> {
    let mut goals = Vec::new();
    for added in situation.of_kind(DocPart::Data, DetailKind::ItemAdded) {
        let Some(step) = append(situation, added) else { continue };
        let Some(removed) = other_half(situation, added) else {
            let step = super::added::where_present(situation, added.doc, added.key.clone(), step);
            goals.push(situation.goal(vec![added], vec![step]));
            continue;
        };
        let item = removed.old.as_ref().map_or(Value::NULL, Node::to_value);
        let start = &situation.lesson.start.model;
        let except = situation.counterparts_that(added.doc, |other| {
            !node_at(start, other, &added.key).is_some_and(|list| list.to_value().has_item(&item))
        });
        let mut way = situation.way(added.doc, remove(removed).into_iter().chain([step]));
        for step in &mut way {
            step.except = except.clone();
        }
        goals.push(Goal { ways: vec![way], ..situation.goal(vec![added, removed], Vec::new()) });
    }
    for removed in situation.of_kind(DocPart::Data, DetailKind::ItemRemoved) {
        if other_half(situation, removed).is_none() {
            let steps = remove_by_name(situation, removed).into_iter().chain(remove(removed));
            goals.push(situation.goal(vec![removed], steps.collect()));
        }
    }
    for detail in situation.details.iter().filter(|own| own.part == DocPart::Applications) {
        goals.push(situation.goal(vec![detail], Vec::from_iter(for_application(detail))));
    }
    goals
}

/// For an item that has only changed its place: its removal for its addition, and the reverse.
pub(super) fn other_half<'a>(situation: &'a Situation<'_>, detail: &Detail) -> Option<&'a Detail> {
    let kind = if detail.new.is_some() { DetailKind::ItemRemoved } else { DetailKind::ItemAdded };
    let item = |own: &Detail| own.old.as_ref().or(own.new.as_ref()).map(fingerprint);
    let mut others = situation.of_kind(detail.part, kind);
    others.find(|own| own.doc == detail.doc && own.key == detail.key && item(own) == item(detail))
}

fn append(situation: &Situation<'_>, added: &Detail) -> Option<StepDraft> {
    let Detail { doc, key, position, .. } = added;
    let step = StepDraft::of_key(StepVerb::Append, key)
        .with("value", situation.literal(*doc, added.new.as_ref()?));
    let items = situation.new_node(*doc, key)?.items();
    let old = situation.old_node(*doc, key)?.to_value();
    let was_there = |item: &&Node| old.has_item(&item.to_value());
    let Some(next) = items.get(position + 1..)?.iter().find(was_there) else { return Some(step) };
    let Some(previous) = items.get(..*position)?.last() else {
        return Some(step.with_text("at", "first"));
    };
    for (field, neighbour) in [("after", previous.to_value()), ("before", next.to_value())] {
        if !situation.lesson.is_secret(key, &neighbour) {
            return Some(step.with(field, neighbour));
        }
    }
    None
}

fn remove(removed: &Detail) -> Option<StepDraft> {
    Some(
        StepDraft::of_key(StepVerb::Remove, &removed.key)
            .with("item", removed.old.as_ref()?.to_value()),
    )
}

/// For an item that other clusters have with other fields, or that holds a secret.
fn remove_by_name(situation: &Situation<'_>, removed: &Detail) -> Option<StepDraft> {
    let (lesson, old) = (situation.lesson, removed.old.as_ref()?);
    let key = removed.key.join(&[Segment::Named(name_of(old)?)]);
    let differs = lesson
        .other_values(removed.doc, &key)
        .iter()
        .any(|other| other.to_value() != old.to_value());
    if differs || lesson.is_secret(&removed.key, &old.to_value()) {
        Some(StepDraft::of_key(StepVerb::Remove, &key))
    } else {
        None
    }
}

/// `~name` takes an inherited application out.
fn for_application(detail: &Detail) -> Option<StepDraft> {
    let written = detail.text()?;
    let (is_added, is_negated) = (detail.new.is_some(), written.starts_with('~'));
    let name = written.strip_prefix('~').unwrap_or(written);
    let gives_it = if is_added { !is_negated } else { is_negated };
    if gives_it {
        Some(StepDraft::new(StepVerb::Append, APPLICATIONS).with_text("value", name))
    } else {
        Some(StepDraft::new(StepVerb::Remove, APPLICATIONS).with_text("item", name))
    }
}
