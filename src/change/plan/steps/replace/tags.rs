//! `replace` with no `in` also reaches the tags of a template that are no part of a value.

use std::collections::BTreeSet;

use super::cautions::Cautions;
use super::matcher::{MatchKind, ReplaceDoubt, TextMatch, TextMatcher};
use super::{describe, write_over};
use crate::base::key::{Captures, Key};
use crate::base::span::{DocId, DocSpan};
use crate::change::plan::{Planner, templates};
use crate::change::{Change, Origin};
use crate::model::File;
use crate::rules::Replace;

pub fn replace_in_all(planner: &mut Planner<'_>, step: &Replace, cautions: &mut Cautions) {
    let hierarchy = planner.hierarchy();
    for (id, file) in hierarchy.model.iter() {
        if !hierarchy.is_used(id) || !file.is_template() || !step.occurs_in(file.text()) {
            continue;
        }
        let mut found = TextMatcher::new(step, file).matches(file.text());
        doubt_hidden_text(file, &mut found);
        found.retain(|found| found.kind != MatchKind::InText);
        for doc in hierarchy.model.documents(id) {
            replace_in_document(planner, step, doc, &found, cautions);
        }
    }
}

fn doubt_hidden_text(file: &File, found: &mut [TextMatch]) {
    let tags = &file.parsed().tags;
    let is_hidden = |found: &&TextMatch| {
        let before = tags.partition_point(|tag| tag.span.range().end <= found.start);
        found.kind == MatchKind::InText && tags[..before].last().is_some_and(|tag| tag.hides_text)
    };
    let mut hidden: BTreeSet<usize> = found.iter().filter(is_hidden).map(|one| one.start).collect();
    templates::remove_those_in_documents(file, &mut hidden);
    for found in found.iter_mut().filter(|found| hidden.contains(&found.start)) {
        found.kind = MatchKind::Doubtful(ReplaceDoubt::InHiddenText);
    }
}

/// A variable must be renamed in every tag of a template or in none, so the tags share one change.
/// A tag inside a value is covered by that value's change too.
fn replace_in_document(
    planner: &mut Planner<'_>,
    step: &Replace,
    doc: DocId,
    found: &[TextMatch],
    cautions: &mut Cautions,
) {
    let (key, captures) = (Key::default(), Captures::default());
    let mut first_place = None;
    let mut operations = Vec::new();
    for found in found {
        let place = DocSpan { doc, span: found.span() };
        cautions.note(planner, place, found.kind);
        if let Some(doubt) = found.doubt() {
            if planner.applies_at(place, &key, &captures) {
                planner.skip(place, &key, doubt.message(step, &key));
            }
        } else if found.is_replaced() {
            first_place.get_or_insert(place);
            operations.push(write_over(place.span, &found.new));
        }
    }

    let Some(place) = first_place.filter(|&place| planner.applies_at(place, &key, &captures))
    else {
        return;
    };
    let summary = format!("in template tags, {}", describe(step, &key));
    planner.record(Change { place, key, origin: Origin::Rewritten, summary, operations });
}
