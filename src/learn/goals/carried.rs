//! Values that the edit has carried from one key or file to another, where that is no move. Each
//! cluster must keep its own such value, and not get the example's.

use super::pairs::is_telling;
use super::{Goal, Situation};
use crate::learn::details::{Detail, DetailKind, DocPart};
use crate::learn::draft::{StepDraft, StepVerb};
use crate::learn::lesson::Lesson;

/// Among the details of an edit, the one that had the new value of `arrival`, if other clusters
/// have a different value there.
pub fn source_of<'d>(
    lesson: &Lesson<'_>,
    details: &'d [Detail],
    arrival: &Detail,
) -> Option<&'d Detail> {
    if arrival.part != DocPart::Data {
        return None;
    }
    let new = arrival.new.as_ref()?;
    let value = new.to_value();
    details.iter().find(|source| {
        matches!(source.kind, DetailKind::Removed | DetailKind::Changed)
            && (source.key == arrival.key || is_telling(new))
            && source.old.as_ref().is_some_and(|old| old.to_value() == value)
            && lesson.cluster_name(source.doc) == lesson.cluster_name(arrival.doc)
            && lesson
                .other_values(source.doc, &source.key)
                .iter()
                .any(|other| other.to_value() != value)
    })
}

pub fn carried_values(situation: &Situation<'_>) -> Vec<Goal> {
    let mut goals = Vec::new();
    for added in situation.of_kind(DocPart::Data, DetailKind::Added) {
        let Some(source) = source_of(situation.lesson, situation.details, added) else { continue };
        let step = if source.doc == added.doc {
            StepDraft::of_key(StepVerb::Copy, &source.key)
                .with_text("to", &added.key.as_pattern_text())
        } else if source.key == added.key {
            let class = situation.model()[added.doc].name;
            StepDraft::of_key(StepVerb::Hoist, &added.key).with_text("to", class.as_str())
        } else {
            continue;
        };
        let ways = vec![vec![situation.for_counterparts(source.doc, step)]];
        goals.push(Goal {
            ways,
            details: vec![added.clone()],
            must_be_exact: true,
            ..Goal::default()
        });
    }
    goals
}
