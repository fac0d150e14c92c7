//! Points out what a step would copy to other clusters, although it looks like the example's own.

use std::collections::BTreeSet;
use std::net::IpAddr;
use std::sync::LazyLock;

use regex::Regex;

use super::counterparts::PLACEHOLDER;
use super::details::{Detail, DetailKind, DocPart, fingerprint};
use super::draft::StepVerb;
use super::lesson::Lesson;
use super::search::TakenStep;
use super::{goals, words};
use crate::base::data::Value;
use crate::base::fixed_regex::regex;
use crate::base::key::Key;

/// A hardware address, or a UUID.
static IDENTIFIER: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?i)\b([0-9a-f]{2}(:[0-9a-f]{2}){5}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})\b")
});

/// What a reviewer should know about a step. None of it quotes a value.
pub fn cautions(lesson: &Lesson<'_>, step: &TakenStep, edit: &[Detail]) -> Vec<String> {
    let mut cautions = Vec::from_iter(doubts(step).into_iter().map(str::to_owned));
    let Some(detail) = step.details.iter().find(|detail| detail.part == DocPart::Data) else {
        return cautions;
    };
    let draft = &step.draft;
    let holds_secret = |value: &Value| {
        lesson.is_secret(&Key::parse(&draft.subject), value)
            || (value.scalar().is_some() && lesson.is_secret(&detail.key, value))
    };
    if ["value", "item"].iter().filter_map(|field| draft.field(field)).any(holds_secret) {
        cautions.push(
            "the step holds a secret; put a reference in its place before you commit the rule"
                .to_owned(),
        );
    }
    let Some(value) = draft.field("value").or(draft.field("with")) else { return cautions };

    let mut texts = Vec::new();
    value.clone().each_scalar(&mut Key::default(), &mut |_, scalar| {
        texts.extend(scalar.as_str().map(str::to_owned))
    });
    let mut traits = Vec::new();
    if texts.iter().any(|text| has_address(text)) {
        traits.push("holds an address");
    }
    if texts.iter().any(|text| IDENTIFIER.is_match(text)) {
        traits.push("holds a hardware address or a UUID");
    }
    if let Some(cluster) = &lesson.counterparts(detail.doc).cluster
        && texts.iter().any(|text| words::has(&loosely(text), &loosely(&cluster.name)))
    {
        traits.push("holds the name of the example's cluster");
    }
    if replaces_own_values(lesson, step, value) {
        traits.push("takes the place of one that is different in each cluster");
    }
    if step.details.iter().any(|arrival| goals::source_of(lesson, edit, arrival).is_some()) {
        traits.push("comes from a key in which other clusters have their own");
    }
    if !traits.is_empty() {
        cautions.push(format!(
            "the new value {}; check that it is right for every file of this step",
            traits.join(", and ")
        ));
    }
    cautions
}

/// Where the example leaves open what was meant.
fn doubts(step: &TakenStep) -> Vec<&'static str> {
    let draft = &step.draft;
    let mut doubts = Vec::new();
    let is_general =
        draft.except.is_empty() && draft.paths.iter().all(|glob| glob.contains(PLACEHOLDER));
    if step.is_narrowed && is_general {
        doubts
            .push("only some of the edited clusters have this edit, and `when` is a guess at why");
    } else if step.is_narrowed {
        doubts.push("the example has files that lack this edit, so `paths` or `except` limits the step; widen that if it is meant for all");
    }
    if draft.verb == StepVerb::Set && draft.field("from").is_some_and(|old| old.scalar().is_none())
    {
        doubts.push("the step replaces a whole list or map, and only where that equals the example's old one");
    }
    if let (StepVerb::Move, [old, new]) = (draft.verb, &step.details[..])
        && old.kind == DetailKind::Removed
        && goals::is_doubtful(old, new)
    {
        doubts.push("only its place and a common value suggest that this key is renamed; if the two are unrelated, write `remove` and `add`");
    }
    if draft.verb == StepVerb::Move
        && step.details.iter().all(|detail| detail.kind == DetailKind::Added)
    {
        doubts.push("the example only inherits the old key, and its value suggests the move; if the two keys are unrelated, write `add`");
    }
    doubts
}

fn loosely(name: &str) -> String {
    name.to_lowercase().replace('_', "-")
}

fn has_address(text: &str) -> bool {
    let is_address = |word: &str| {
        let address = word.trim_end_matches('.').parse::<IpAddr>();
        address.is_ok_and(|address| !address.is_loopback() && !address.is_unspecified())
    };
    let mut candidates =
        text.split(|letter: char| !letter.is_alphanumeric() && !".:".contains(letter));
    candidates.any(|word| is_address(word) || word.split(':').any(is_address))
}

fn replaces_own_values(lesson: &Lesson<'_>, step: &TakenStep, value: &Value) -> bool {
    let is_general = value.as_str().is_some_and(|text| text.contains(PLACEHOLDER));
    if step.draft.verb != StepVerb::Set
        || step.draft.field("from").is_some()
        || step.is_narrowed
        || is_general
    {
        return false;
    }
    step.details.iter().filter(|own| own.kind == DetailKind::Changed).any(|detail| {
        let mut values = lesson.other_values(detail.doc, &detail.key);
        values.extend(&detail.old);
        let distinct: BTreeSet<String> = values.iter().copied().map(fingerprint).collect();
        values.len() > 2 && distinct.len() == values.len()
    })
}
