//! Makes one goal of several: of the same step in several files, and of steps whose keys differ in
//! one level.

use super::draft::StepDraft;
use super::goals::{Goal, Way};
use super::words;
use crate::base::data::{Scalar, Value};
use crate::base::grouping;

/// The merged goals, the widest first, and each before the first of the goals that it stands for.
pub fn with_merged(goals: Vec<Goal>) -> Vec<Goal> {
    let first_body = |goal: &Goal| goal.ways.first().map(bodies);
    let groups = grouping::by_label(goals, first_body);
    let across_files: Vec<Goal> = groups.iter().map(|group| across_files(group)).collect();
    let mut patterns = patterns(&across_files);

    let mut all = Vec::new();
    for (position, (merged, group)) in across_files.into_iter().zip(groups).enumerate() {
        all.extend(patterns.extract_if(.., |own| own.first == position).map(|own| own.goal));
        if group.len() > 1 {
            all.push(merged);
        }
        all.extend(group);
    }
    all
}

fn bodies(way: &Way) -> String {
    way.iter().map(StepDraft::body).collect()
}

/// A goal with the details of all, and no way yet.
fn union<'a>(goals: impl IntoIterator<Item = &'a Goal>) -> Goal {
    let mut all = Goal { is_guess: true, ..Goal::default() };
    for goal in goals {
        all.details.extend_from_slice(&goal.details);
        all.hoped.extend_from_slice(&goal.hoped);
        all.arrivals.extend_from_slice(&goal.arrivals);
    }
    all
}

fn add_paths(step: &mut StepDraft, other: &StepDraft) {
    step.paths.extend_from_slice(&other.paths);
    step.paths.sort();
    step.paths.dedup();
}

/// It has the ways that all of the goals have.
fn across_files(group: &[Goal]) -> Goal {
    if let [only] = group {
        return only.clone();
    }
    let mut merged = union(group);
    for way in &group[0].ways {
        let body = bodies(way);
        let twins: Option<Vec<&Way>> =
            group.iter().map(|goal| goal.ways.iter().find(|own| bodies(own) == body)).collect();
        let Some(twins) = twins else { continue };
        let mut way = way.clone();
        for twin in twins {
            way.iter_mut().zip(twin).for_each(|(step, other)| add_paths(step, other));
        }
        merged.ways.push(way);
    }
    merged
}

struct PatternGoal {
    goal: Goal,
    /// The position of the first goal that it stands for.
    first: usize,
}

/// A step with one level of its key taken out.
struct Blanked {
    /// The position of its goal.
    goal: usize,
    name: String,
    /// It has `*` for the name in its key, and `$1` in its fields.
    step: StepDraft,
}

/// What stands for the name in a blanked step's value.
#[derive(Clone, Copy, PartialEq)]
enum ValueFill {
    Nothing,
    Name,
}

fn patterns(goals: &[Goal]) -> Vec<PatternGoal> {
    let mut blanked = Vec::new();
    for (position, goal) in goals.iter().enumerate() {
        let Some([step]) = goal.ways.first().map(Vec::as_slice) else { continue };
        for level in 0..step.subject.split(':').count() {
            for fill in [ValueFill::Nothing, ValueFill::Name] {
                blanked.extend(blank(position, step, level, fill));
            }
        }
    }
    // Each file has its own part of a pattern, as control.yml has `app:master`.
    let mut groups = grouping::by_label(blanked, |own| Some(own.step.body()));
    groups.retain(|group| group.iter().any(|own| own.name != group[0].name));
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));

    let mut patterns = Vec::new();
    for group in groups {
        let mut goal = union(group.iter().map(|own| &goals[own.goal]));
        let mut step = group[0].step.clone();
        for other in &group {
            add_paths(&mut step, &other.step);
        }
        for level in levels_for(&group) {
            let step = StepDraft { subject: step.subject.replacen('*', &level, 1), ..step.clone() };
            goal.ways.push(vec![step]);
        }
        patterns.push(PatternGoal { goal, first: group[0].goal });
    }
    patterns
}

fn blank(goal: usize, step: &StepDraft, level: usize, fill: ValueFill) -> Option<Blanked> {
    let mut levels: Vec<&str> = step.subject.split(':').collect();
    let name = std::mem::replace(&mut levels[level], "*");
    let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || "_-./".contains(letter));
    let can_match = match step.verb {
        "move" | "set" | "remove" | "append" => true,
        // A wildcard at the end finds only the keys that are there.
        "add" | "put" => level + 1 < levels.len(),
        _ => false,
    };
    if !is_plain || !can_match || step.subject.contains(['"', '*']) {
        return None;
    }

    let mut blanked = StepDraft { subject: levels.join(":"), ..step.clone() };
    for field in &mut blanked.fields {
        if field.name == "to" || (field.name == "value" && fill == ValueFill::Name) {
            field.value = field.value.with_texts(&|text| with_number(field.name, text, name));
        }
    }
    if fill == ValueFill::Name {
        if blanked.field("value") == step.field("value") {
            return None;
        }
        blanked = blanked.with("fill", Value::Scalar(Scalar::Bool(true)));
    }
    Some(Blanked { goal, name: name.to_owned(), step: blanked })
}

fn with_number(field: &str, text: &str, name: &str) -> String {
    let is_level = |start: usize| {
        let (before, after) = (&text[..start], &text[start + name.len()..]);
        (before.is_empty() || before.ends_with(':')) && (after.is_empty() || after.starts_with(':'))
    };
    // In a key, a whole level is the likelier place of the name.
    let wants_level = field == "to" && words::find(text, name).any(is_level);
    words::replace(text, name, "$1", |start| !wants_level || is_level(start))
}

/// The ways to write the level, the most general first. At either end of a key, a `*` would be
/// about keys that have nothing in common with those of the example.
fn levels_for(group: &[Blanked]) -> Vec<String> {
    let mut names: Vec<&str> = Vec::new();
    for own in group {
        if !names.contains(&own.name.as_str()) {
            names.push(&own.name);
        }
    }
    let step = &group[0].step;
    let mut levels = Vec::new();
    if step.subject.contains(":*:") {
        levels.push("*".to_owned());
    }
    levels.push(format!("{{{}}}", names.join(",")));
    levels
}
