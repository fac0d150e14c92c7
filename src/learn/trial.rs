//! Runs steps on the example, through the planner and the proof as `migrate` does, and judges
//! whether they bring it closer to the edit.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::details::{Detail, DetailKind, DocPart};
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
    /// The files of the example that the steps change as the edit does, and otherwise.
    pub right: BTreeSet<FileId>,
    pub wrong: BTreeSet<FileId>,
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

/// `None` if the steps make no sound rule, as when a name cannot be written in one.
pub fn try_way(
    situation: &Situation<'_>,
    goal: &Goal,
    way: &[StepDraft],
    options: Options<'_>,
) -> Option<Trial> {
    let Situation { lesson, current, details } = situation;
    let rule = rule_of(way).ok()?;
    // A step with `each` must make sense for every cluster.
    rules::fit_to(&lesson.start.model, &[&rule]).ok()?;
    let outcome = migrate(current, &rule, options).ok()?;
    let model = model_after(&current.model, &outcome);
    let changed: BTreeSet<FileId> = outcome.verified.files().iter().map(|file| file.id).collect();
    let known: HashSet<&str> = details.iter().map(|detail| detail.identity.as_str()).collect();
    let is_move = way.iter().all(StepDraft::is_move);

    let mut trial = Trial {
        verdict: Verdict::Exact,
        model,
        details: Vec::new(),
        right: BTreeSet::new(),
        wrong: BTreeSet::new(),
        obstacle: None,
    };
    let mut is_exact = true;
    for &file in changed.iter().filter(|file| !lesson.edited.contains_key(file)) {
        if lesson.is_in_example(file) {
            is_exact = false;
            trial.wrong.extend((!is_move).then_some(file));
        }
    }
    for &file in lesson.edited.keys() {
        if !changed.contains(&file) {
            trial
                .details
                .extend(details.iter().filter(|own| own.doc.file() == Some(file)).cloned());
            continue;
        }
        let left = lesson.details(&trial.model, file);
        let mut fresh = left
            .iter()
            .filter(|own| !known.contains(own.identity.as_str()) && !has_arrived(goal, own));
        is_exact &= fresh.clone().next().is_none();
        if fresh.any(|own| !is_move || !comes_with_move(situation, own)) {
            trial.wrong.insert(file);
        } else {
            trial.right.insert(file);
        }
        trial.details.extend(left);
    }

    for skip in outcome.skipped.iter().map(|reported| &reported.skip) {
        let file = current.model.file_of(skip.place.doc);
        if skip.certainty == Certainty::Certain && lesson.is_in_example(file) {
            trial.obstacle.get_or_insert_with(|| skip.message.clone());
            is_exact = false;
            trial.wrong.extend((!is_move).then_some(file));
        }
    }
    trial.verdict = judge(goal, &trial, is_exact);
    // `a_*` to `a_old_$1` would move its own result.
    if is_move && trial.verdict != Verdict::Fails {
        let again = migrate(&current.after(trial.model.clone()), &rule, options).ok()?;
        if !again.verified.files().is_empty() {
            return None;
        }
    }
    Some(trial)
}

fn judge(goal: &Goal, trial: &Trial, is_exact: bool) -> Verdict {
    let left: HashSet<&str> = trial.details.iter().map(|detail| detail.identity.as_str()).collect();
    let lacks = |details: &[Detail]| details.iter().any(|own| left.contains(own.identity.as_str()));
    if lacks(&goal.details) {
        Verdict::Fails
    } else if !trial.wrong.is_empty() {
        Verdict::Spills
    } else if is_exact && !lacks(&goal.hoped) {
        Verdict::Exact
    } else {
        Verdict::Tolerable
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
