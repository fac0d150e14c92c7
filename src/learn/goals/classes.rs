//! Classes that have moved.

use super::{Goal, Situation, with_class_wildcards};
use crate::base::{grouping, slices};
use crate::learn::counterparts::PLACEHOLDER;
use crate::learn::details::{Detail, DetailKind, DocPart};
use crate::learn::draft::{StepDraft, StepVerb};

/// The names of two classes, or of two folders of them.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct NameChange {
    pub old: String,
    pub new: String,
}

impl NameChange {
    /// Without the last parts that both names have.
    pub(super) fn of_folders(old: &str, new: &str) -> NameChange {
        let (old, new): (Vec<&str>, Vec<&str>) =
            (old.split('.').collect(), new.split('.').collect());
        let shared = slices::common_end(&old, &new).min(old.len().min(new.len()) - 1);
        NameChange {
            old: old[..old.len() - shared].join("."),
            new: new[..new.len() - shared].join("."),
        }
    }

    fn of_detail(detail: &Detail) -> Option<NameChange> {
        Some(NameChange::of_folders(detail.old_text()?, detail.new_text()?))
    }
}

pub fn moved_folders(situation: &Situation<'_>) -> Vec<Goal> {
    let moved = situation.of_kind(DocPart::Name, DetailKind::Changed);
    let mut goals = Vec::new();
    for group in grouping::by_label(moved, |detail| NameChange::of_detail(detail)) {
        let Some(NameChange { old, new }) = NameChange::of_detail(group[0]) else { continue };
        let is_init = situation.model().file(group[0].doc).path().file_stem() == Some("init");
        if group.len() > 1 || is_init || group[0].old_text() != Some(&old) {
            let step = StepDraft::new(StepVerb::MoveClass, &format!("{old}.*"))
                .with_text("to", &format!("{new}.*"));
            goals.push(Goal { must_be_exact: true, ..goal(situation, &group, step) });
        }
    }
    goals
}

pub fn moved_classes(situation: &Situation<'_>) -> Vec<Goal> {
    let mut goals = Vec::new();
    for detail in situation.of_kind(DocPart::Name, DetailKind::Changed) {
        if let (Some(old), Some(new)) = (detail.old_text(), detail.new_text()) {
            goals.push(goal(
                situation,
                &[detail],
                StepDraft::new(StepVerb::MoveClass, old).with_text("to", new),
            ));
        }
    }
    goals
}

/// A class that stays in its cluster moves in all clusters.
fn goal(situation: &Situation<'_>, details: &[&Detail], step: StepDraft) -> Goal {
    let counterparts = situation.lesson.counterparts(details[0].doc);
    let general = step.with_texts(&|name| counterparts.generalise(name));
    let stays = general.text("to").is_some_and(|new| new.contains(PLACEHOLDER));
    let general = with_class_wildcards(general);
    let mut steps = vec![step];
    if stays && !general.body().contains(PLACEHOLDER) {
        steps.insert(0, general);
    }
    let mut ways = Vec::new();
    for step in steps {
        ways.extend([vec![step.clone()], vec![step.accepting()]]);
    }
    Goal { details: details.iter().copied().cloned().collect(), ways, ..Goal::default() }
}
