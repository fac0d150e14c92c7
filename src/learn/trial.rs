//! Runs steps on the example, through the planner and the proof as `migrate` does, and judges
//! whether they bring it closer to the edit.

use std::collections::BTreeSet;

use super::details::{Detail, DetailKind, DocPart, identities};
use super::draft::StepDraft;
use super::goals::{Goal, Situation};
use crate::base::error::Result;
use crate::base::span::FileId;
use crate::change::Certainty;
use crate::change::run::{self, Options, Outcome};
use crate::model::{FileChange, Model};
use crate::resolve::Hierarchy;
use crate::rules::{self, Rule};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Exact,
    /// It gives the edited data, but for a `~`, or a move also reaches a file that was not edited.
    Tolerable,
    /// It reaches the goal, and also does something that the example does not.
    Spills,
    Fails,
}

pub struct Trial {
    pub verdict: Verdict,
    pub model: Model,
    /// What that still lacks.
    pub details: Vec<Detail>,
    /// The edited files that the steps have changed only as the edit does.
    pub right: BTreeSet<FileId>,
    /// The files of the example's clusters in which they have done something else.
    pub wrong: BTreeSet<FileId>,
    is_move: bool,
    /// Something has happened that only a move is allowed.
    has_side_effects: bool,
    /// Why a place in the example was left to a person.
    pub obstacle: Option<String>,
}

pub fn rule_of<'s>(steps: impl IntoIterator<Item = &'s StepDraft>) -> Result<Rule> {
    let steps: String = steps.into_iter().map(StepDraft::yaml).collect();
    Rule::from_text(&format!("id: trial\nsteps:\n{steps}"))
}

pub fn migrate(hierarchy: &Hierarchy, rule: &Rule, options: Options<'_>) -> Result<Outcome> {
    let fitted = rules::fit_to(&hierarchy.model, &[rule])?;
    Ok(run::run(hierarchy, &Vec::from_iter(&fitted), options))
}

pub fn model_after(model: &Model, outcome: &Outcome) -> Model {
    let mut changes = Vec::new();
    for file in outcome.verified.files() {
        changes.push(FileChange::Edit { file: file.id, text: file.after.text().to_owned() });
        if file.before.path() != file.after.path() {
            changes.push(FileChange::Move { file: file.id, to: file.after.path().to_owned() });
        }
    }
    model.apply(changes)
}

/// An error says why the steps make no sound rule, as when a name cannot be written in one.
pub fn try_way(
    situation: &Situation<'_>,
    goal: &Goal,
    way: &[StepDraft],
    options: Options<'_>,
) -> Result<Trial> {
    let current = situation.current;
    let rule = rule_of(way)?;
    // A step with `each` must make sense for every cluster.
    if rule.steps.iter().any(|step| step.each.is_some()) {
        rules::fit_to(&situation.lesson.start.model, &[&rule])?;
    }
    let outcome = migrate(current, &rule, options)?;
    let mut trial = Trial {
        verdict: Verdict::Fails,
        model: model_after(&current.model, &outcome),
        details: Vec::new(),
        right: BTreeSet::new(),
        wrong: BTreeSet::new(),
        is_move: way.iter().all(StepDraft::is_move),
        has_side_effects: false,
        obstacle: None,
    };
    trial.compare_files(situation, goal, &outcome);
    trial.note_skips(situation, &outcome);
    trial.verdict = trial.judge(goal);

    // `a_*` to `a_old_$1` would move its own result.
    if trial.is_move && trial.verdict != Verdict::Fails {
        let again = migrate(&current.after(trial.model.clone()), &rule, options)?;
        if !again.verified.files().is_empty() {
            trial.verdict = Verdict::Fails;
        }
    }
    Ok(trial)
}

impl Trial {
    fn compare_files(&mut self, situation: &Situation<'_>, goal: &Goal, outcome: &Outcome) {
        let Situation { lesson, details, .. } = situation;
        let changed: BTreeSet<FileId> =
            outcome.verified.files().iter().map(|file| file.id).collect();
        for &file in &changed {
            if !lesson.edited.contains_key(&file) && lesson.is_in_example(file) {
                self.note_side_effect(file);
            }
        }

        let known = identities(details);
        for &file in lesson.edited.keys() {
            if !changed.contains(&file) {
                self.details.extend(
                    details.iter().filter(|detail| detail.doc.file() == Some(file)).cloned(),
                );
                continue;
            }
            let left = lesson.details(&self.model, file);
            for detail in &left {
                if known.contains(detail.identity.as_str()) || has_arrived(goal, detail) {
                    continue;
                }
                self.note_side_effect(file);
                if !comes_with_move(situation, detail) {
                    self.wrong.insert(file);
                }
            }
            if !self.wrong.contains(&file) {
                self.right.insert(file);
            }
            self.details.extend(left);
        }
    }

    fn note_skips(&mut self, situation: &Situation<'_>, outcome: &Outcome) {
        for skip in outcome.skipped.iter().map(|reported| &reported.skip) {
            let file = situation.current.model.file_of(skip.place.doc);
            if skip.certainty == Certainty::Certain && situation.lesson.is_in_example(file) {
                self.obstacle.get_or_insert_with(|| skip.message.clone());
                self.note_side_effect(file);
            }
        }
    }

    fn note_side_effect(&mut self, file: FileId) {
        self.has_side_effects = true;
        if !self.is_move {
            self.wrong.insert(file);
        }
    }

    fn judge(&self, goal: &Goal) -> Verdict {
        let left = identities(&self.details);
        let lacks = |details: &[Detail]| {
            details.iter().any(|detail| left.contains(detail.identity.as_str()))
        };
        if lacks(&goal.details) {
            Verdict::Fails
        } else if !self.wrong.is_empty() {
            Verdict::Spills
        } else if self.has_side_effects || lacks(&goal.optional) {
            Verdict::Tolerable
        } else {
            Verdict::Exact
        }
    }
}

fn has_arrived(goal: &Goal, detail: &Detail) -> bool {
    goal.arrivals.iter().any(|arrival| detail.is_below(arrival.doc, &arrival.key))
}

/// A `~` that the moved value needs, or a reference that has followed in a value that was still to
/// change or to go anyway.
fn comes_with_move(situation: &Situation<'_>, detail: &Detail) -> bool {
    let is_same = |own: &Detail| {
        own.is(DocPart::Data, detail.kind) && own.doc == detail.doc && own.key == detail.key
    };
    let has_reference = detail.old.as_ref().is_some_and(|old| !old.inert);
    detail.kind == DetailKind::Prefix || (has_reference && situation.details.iter().any(is_same))
}
