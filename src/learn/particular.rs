//! Points out what a step would copy to other clusters, although it looks like the example's own.

use std::collections::BTreeSet;
use std::net::IpAddr;
use std::sync::LazyLock;

use regex::Regex;

use super::counterparts::PLACEHOLDER;
use super::details::{DetailKind, DocPart, fingerprint};
use super::lesson::Lesson;
use super::search::TakenStep;
use super::words;
use crate::base::data::Value;
use crate::base::key::Key;

/// A hardware address, or a UUID.
static IDENTIFIER: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"(?i)\b([0-9a-f]{2}(:[0-9a-f]{2}){5}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})\b")
        .ok()
});

/// What a reviewer should know about a step. None of it quotes a value.
pub fn cautions(lesson: &Lesson<'_>, step: &TakenStep) -> Vec<String> {
    let mut cautions = Vec::new();
    if step.is_narrowed {
        let limit = if step.draft.field("when").is_some()
            && step.draft.except.is_empty()
            && step.draft.paths.iter().all(|glob| glob.contains(PLACEHOLDER))
        {
            "`when` is a guess at why"
        } else {
            "this step is limited to fit"
        };
        cautions.push(format!(
            "the example does not make this edit in all of its own files, and {limit}"
        ));
    }
    if matches!(step.draft.field("from"), Some(Value::Map(_))) && step.draft.verb == "set" {
        cautions.push(
            "this step sets a whole map, and only where that is just as in the example".to_owned(),
        );
    }
    let Some(detail) = step.details.iter().find(|own| own.part == DocPart::Data) else {
        return cautions;
    };
    if step.draft.field("item").is_some_and(|item| lesson.is_secret(&detail.key, item)) {
        cautions.push("`item` holds a secret".to_owned());
    }
    let Some(value) = step.draft.field("value").or(step.draft.field("with")) else {
        return cautions;
    };

    let mut texts = Vec::new();
    value.clone().each_scalar(&mut Key::default(), &mut |_, scalar| {
        texts.extend(scalar.as_str().map(str::to_owned))
    });
    let cluster = lesson.counterparts(detail.doc).cluster.as_ref();
    let is_secret = step
        .details
        .iter()
        .any(|own| own.new.as_ref().is_some_and(|new| lesson.is_secret(&own.key, &new.to_value())));
    let what = if is_secret {
        "holds a secret, which now stands in the rule"
    } else if texts.iter().any(|text| has_address(text)) {
        "holds an address"
    } else if texts.iter().any(|text| IDENTIFIER.as_ref().is_some_and(|regex| regex.is_match(text)))
    {
        "holds a hardware address or a UUID"
    } else if cluster.is_some_and(|cluster| {
        texts
            .iter()
            .any(|text| words::has(&text.replace('_', "-"), &cluster.name.replace('_', "-")))
    }) {
        "holds the name of the example's cluster"
    } else if replaces_own_values(lesson, step, value) {
        "takes the place of one that is different in each cluster"
    } else {
        return cautions;
    };
    cautions
        .push(format!("the new value {what}; check that it is right for every file of this step"));
    cautions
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
    if step.draft.verb != "set"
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
