//! Writes the rule file.

use std::collections::{BTreeMap, BTreeSet};

use super::details::Detail;
use super::draft::{StepDraft, StepVerb};
use super::lesson::Lesson;
use super::sample::LearntTest;
use super::search::TakenStep;
use crate::base::data::{Name, Value};
use crate::base::wording;
use crate::syntax::yaml::emit::{Audience, Emitter, YAML, needs_escape};

const STEPS_IN_SUMMARY: usize = 3;
const FILES_IN_COMMENT: usize = 4;

const FILE: Emitter<'static> = Emitter { audience: Audience::File, ..YAML };

pub fn head(id: Name, steps: &[TakenStep]) -> String {
    let mut phrases: Vec<String> = steps.iter().map(|step| phrase(&step.draft)).collect();
    phrases.dedup();
    let mut summary = wording::some_of(&phrases, STEPS_IN_SUMMARY);
    if let Some(first) = summary.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    let fields = [("id", Value::text(id.as_str())), ("summary", Value::text(&summary))];
    format!("{}\nsteps:\n", FILE.block(&Value::map(fields), 0))
}

/// It quotes no value, since that may be long or secret.
fn phrase(step: &StepDraft) -> String {
    let subject = &step.subject;
    let other = step.text("to").or(step.text("with")).unwrap_or("");
    match step.verb {
        StepVerb::Move if step.field("wrap").is_some() => {
            format!("move {subject} to the list {other}")
        }
        StepVerb::Move | StepVerb::MoveClass => format!("move {subject} to {other}"),
        StepVerb::Replace => format!("replace text in {}", step.text("in").unwrap_or("values")),
        StepVerb::ReplaceInclude => format!("include {other} in place of {subject}"),
        StepVerb::AddInclude => format!("include {subject}"),
        StepVerb::RemoveInclude => format!("stop including {subject}"),
        StepVerb::Append => format!("add an item to {subject}"),
        StepVerb::Remove if step.field("item").is_some() => {
            format!("remove an item from {subject}")
        }
        StepVerb::Put => format!("override {subject}"),
        verb => format!("{} {subject}", verb.name()),
    }
}

pub fn step(lesson: &Lesson<'_>, step: &TakenStep, cautions: &[String]) -> String {
    let mut comments: Vec<String> =
        sources(lesson, &step.details).iter().map(|source| format!("From {source}")).collect();
    if comments.len() > FILES_IN_COMMENT {
        let more = comments.split_off(FILES_IN_COMMENT - 1).len();
        comments.push(format!("and {more} more files"));
    }
    comments.extend(cautions.iter().map(|caution| format!("Check: {caution}")));
    let mut text = String::new();
    for comment in comments {
        // A line break in a path would end the comment.
        text += &format!("# {}\n", comment.replace(needs_escape, "?"));
    }
    text + &step.draft.yaml()
}

/// For each file, `path:3,7-9`. Lines that are only in the old revision are named as such.
fn sources(lesson: &Lesson<'_>, details: &[Detail]) -> Vec<String> {
    let mut files: BTreeMap<_, Vec<&Detail>> = BTreeMap::new();
    for detail in details {
        files.entry(lesson.target.file_of(detail.doc)).or_default().push(detail);
    }
    let mut sources = Vec::new();
    for (file, details) in files {
        let lines = |is_new: bool| -> BTreeSet<usize> {
            details.iter().filter(|own| own.new.is_some() == is_new).map(|own| own.line).collect()
        };
        let (new, old) = (lines(true), lines(false));
        let path = lesson.target[file].path();
        sources.push(if new.is_empty() {
            format!("{path}:{}, before the edit", ranges(&old))
        } else {
            format!("{path}:{}", ranges(&new))
        });
    }
    sources
}

fn ranges(lines: &BTreeSet<usize>) -> String {
    let lines = Vec::from_iter(lines.iter().copied());
    let mut ranges = Vec::new();
    for run in lines.chunk_by(|line, next| line + 1 == *next) {
        ranges.push(match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        });
    }
    ranges.join(",")
}

pub fn test(test: &LearntTest) -> String {
    let before = test.before.iter().map(|file| (file.path.as_str(), Value::text(&file.text)));
    let after = test
        .after
        .iter()
        .map(|file| (file.path.as_str(), file.text.as_deref().map_or(Value::NULL, Value::text)));
    let fields = [
        ("name", Value::text("the example")),
        ("before", Value::map(before)),
        ("after", Value::map(after)),
    ];
    FILE.block(&Value::map([("tests", Value::List(vec![Value::map(fields)]))]), 0) + "\n"
}
