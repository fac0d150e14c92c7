//! Makes one goal of several: of the same step in several files, and of steps whose keys differ in
//! one level.

use std::cmp::Reverse;
use std::ops::Range;

use super::draft::{StepDraft, StepVerb};
use super::goals::{Goal, Way};
use super::words;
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
    let mut all = Goal { must_be_exact: true, ..Goal::default() };
    for goal in goals {
        all.details.extend_from_slice(&goal.details);
        all.optional.extend_from_slice(&goal.optional);
        all.is_by_name |= goal.is_by_name;
        all.arrivals.extend_from_slice(&goal.arrivals);
    }
    all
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
            for (step, other) in way.iter_mut().zip(twin) {
                step.add_paths_of(other);
            }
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

/// A step with one level of its key taken out, or a part of one.
struct Blanked {
    /// The position of its goal.
    goal: usize,
    name: String,
    /// It has `*` for the name in its key, and `$1` in its fields.
    step: StepDraft,
}

fn patterns(goals: &[Goal]) -> Vec<PatternGoal> {
    let mut blanked = Vec::new();
    for (position, goal) in goals.iter().enumerate() {
        let Some([step]) = goal.ways.first().map(Vec::as_slice) else { continue };
        for part in variable_parts(step) {
            blanked.extend(blank(position, step, part));
        }
    }
    // Each file has its own part of a pattern, as control.yml has `app:master`.
    let mut groups = grouping::by_label(blanked, |own| Some(own.step.body()));
    groups.retain(|group| group.iter().any(|own| own.name != group[0].name));
    groups.sort_by_key(|group| (Reverse(group.len()), group[0].name.len()));

    let mut patterns = Vec::new();
    for group in groups {
        let mut goal = union(group.iter().map(|own| &goals[own.goal]));
        let mut step = group[0].step.clone();
        for other in &group {
            step.add_paths_of(&other.step);
        }
        for level in levels_for(&group, &goal) {
            let step = StepDraft { subject: step.subject.replacen('*', &level, 1), ..step.clone() };
            goal.ways.push(vec![step.clone()]);
            if !step.accepts_effects {
                goal.ways.push(vec![step.accepting()]);
            }
        }
        patterns.push(PatternGoal { goal, first: group[0].goal });
    }
    patterns
}

/// The parts of a step's key that a wildcard could stand for: each level, and for a move also the
/// first or the last words of one.
fn variable_parts(step: &StepDraft) -> Vec<Range<usize>> {
    let key = &step.subject;
    let mut parts = Vec::new();
    if key.contains(['"', '*']) {
        return parts;
    }
    let mut start = 0;
    for level in key.split(':') {
        let end = start + level.len();
        let can_match = match step.verb {
            StepVerb::Move | StepVerb::Set | StepVerb::Remove | StepVerb::Append => true,
            // A wildcard at the end finds only the keys that are there.
            StepVerb::Add | StepVerb::Put => end < key.len(),
            _ => false,
        };
        if can_match
            && level.chars().all(|letter| letter.is_alphanumeric() || "_-./[=]".contains(letter))
        {
            parts.push(start..end);
            let is_renamed =
                step.text("to").is_some_and(|to| to.split(':').all(|new| new != level));
            if is_renamed {
                for (divider, _) in level.match_indices(['_', '-']) {
                    parts.extend([start..start + divider, start + divider + 1..end]);
                }
            }
        }
        start = end + 1;
    }
    parts.retain(|part| !part.is_empty());
    parts
}

/// The step as it is, and also with `fill` if its value has the name.
fn blank(goal: usize, step: &StepDraft, part: Range<usize>) -> Vec<Blanked> {
    let name = step.subject[part.clone()].to_owned();
    let mut plain = step.clone();
    plain.subject.replace_range(part, "*");
    // A key with a wildcard goes only where its parent is.
    plain.fields.retain(|field| field.name != "when");
    let numbered = |step: &StepDraft, wanted: &str| {
        let mut step = step.clone();
        for field in step.fields.iter_mut().filter(|field| field.name == wanted) {
            field.value = field.value.with_texts(&|text| with_number(wanted, text, &name));
        }
        step
    };
    let mut steps = vec![numbered(&plain, "to")];
    let filled = numbered(&plain, "value");
    if filled.field("value") != plain.field("value") {
        steps.push(filled.with_flag("fill"));
    }
    steps.into_iter().map(|step| Blanked { goal, name: name.clone(), step }).collect()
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

/// The ways to write the wildcard, the most general first. As the first or the last level of a key,
/// a `*` would be about keys that have nothing in common with those of the example.
fn levels_for(group: &[Blanked], goal: &Goal) -> Vec<String> {
    let mut names: Vec<&str> = Vec::new();
    for own in group {
        if !names.contains(&own.name.as_str()) {
            names.push(&own.name);
        }
    }
    let step = &group[0].step;
    let mut levels = Vec::new();
    let (first, last) = (step.subject.split(':').next(), step.subject.rsplit(':').next());
    if first != Some("*") && last != Some("*") && !goal.is_by_name {
        levels.push("*".to_owned());
    }
    if !names.iter().any(|name| name.starts_with('[')) {
        levels.push(format!("{{{}}}", names.join(",")));
    }
    levels
}
