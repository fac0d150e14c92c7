//! Items that have come into a list, left it or changed their place, and applications.

use super::{Goal, Situation};
use crate::learn::details::{Detail, DetailKind, DocPart, fingerprint};
use crate::learn::draft::{StepDraft, StepVerb};
use crate::syntax::yaml::Node;

const APPLICATIONS: &str = "@applications";

pub fn changed_items(situation: &Situation<'_>) -> Vec<Goal> {
    let mut goals = Vec::new();
    for added in situation.of_kind(DocPart::Data, DetailKind::ItemAdded) {
        let Some(step) = append(situation, added) else { continue };
        match same_item(situation, added, DetailKind::ItemRemoved) {
            None => goals.push(situation.goal(vec![added], vec![step])),
            Some(removed) => {
                let steps = remove(removed).into_iter().chain([step]);
                let way = steps.map(|step| situation.for_counterparts(added.doc, step)).collect();
                goals.push(Goal {
                    ways: vec![way],
                    ..situation.goal(vec![added, removed], Vec::new())
                });
            }
        }
    }
    for removed in situation.of_kind(DocPart::Data, DetailKind::ItemRemoved) {
        if same_item(situation, removed, DetailKind::ItemAdded).is_none() {
            goals.push(situation.goal(vec![removed], Vec::from_iter(remove(removed))));
        }
    }
    for detail in situation.details.iter().filter(|own| own.part == DocPart::Applications) {
        goals.push(situation.goal(vec![detail], Vec::from_iter(for_application(detail))));
    }
    goals
}

/// The other half of an item that has only changed its place.
pub(super) fn same_item<'a>(
    situation: &'a Situation<'_>,
    detail: &Detail,
    kind: DetailKind,
) -> Option<&'a Detail> {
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

/// `~name` takes an inherited application out.
fn for_application(detail: &Detail) -> Option<StepDraft> {
    let name = detail.new_text().or(detail.old_text())?;
    let bare = name.strip_prefix('~');
    if bare.is_some() == detail.new.is_some() {
        Some(StepDraft::new(StepVerb::Remove, APPLICATIONS).with_text("item", bare.unwrap_or(name)))
    } else {
        Some(
            StepDraft::new(StepVerb::Append, APPLICATIONS).with_text("value", bare.unwrap_or(name)),
        )
    }
}
