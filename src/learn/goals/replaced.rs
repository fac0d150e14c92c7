//! Text that is replaced inside values.
//!
//! A new value counts as that if several keys share the change, if it is one item of a list, if it
//! also holds a secret, or if other clusters have the same text inside a value that is otherwise
//! their own.

use std::collections::BTreeSet;

use similar::{DiffOp, DiffTag};

use super::items::{self, ItemPair};
use super::{Goal, Situation};
use crate::base::data::Value;
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::base::{grouping, slices};
use crate::learn::details::{Detail, DetailKind, DocPart};
use crate::learn::draft::{StepDraft, StepVerb};
use crate::learn::words;

/// Takes the place of a secret in a string, so that no step gets that.
const SECRET: &str = "\0";

/// One string with the words that have changed in it.
#[derive(Clone)]
struct Fragment<'a> {
    /// For the value of a key, these two are the same.
    removed: &'a Detail,
    added: &'a Detail,
    /// The pieces of the string before the change, and after it.
    head: Vec<String>,
    tail: Vec<String>,
    old: String,
    new: String,
}

impl<'a> Fragment<'a> {
    fn of(
        situation: &Situation<'_>,
        removed: &'a Detail,
        added: &'a Detail,
    ) -> Option<Fragment<'a>> {
        let masked = |text: &str| (situation.lesson.mask)(&added.key, &Value::text(text), SECRET);
        let (old, new) = (masked(removed.old_text()?), masked(added.new_text()?));
        let [before, after] = [old.as_str()?, new.as_str()?].map(|text| -> Vec<String> {
            words::pieces(text).into_iter().map(str::to_owned).collect()
        });
        let operations = slices::differences(&before, &after);
        let mut hunks = operations.iter().filter(|operation| operation.tag() != DiffTag::Equal);
        let first = hunks.next()?;
        let (mut old_ones, mut new_ones) = (first.old_range(), first.new_range());
        let repeats_first = |hunk: &DiffOp| {
            before[hunk.old_range()] == before[first.old_range()]
                && after[hunk.new_range()] == after[first.new_range()]
        };
        if !hunks.clone().all(repeats_first)
            && let Some(last) = hunks.next_back()
        {
            (old_ones.end, new_ones.end) = (last.old_range().end, last.new_range().end);
        }
        Some(Fragment {
            removed,
            added,
            head: before[..old_ones.start].to_vec(),
            tail: before[old_ones.end..].to_vec(),
            old: before[old_ones].concat(),
            new: after[new_ones].concat(),
        })
    }

    fn key(&self) -> &Key {
        &self.removed.key
    }

    fn whole(&self) -> String {
        self.head.concat() + &self.old + &self.tail.concat()
    }
}

/// The old and the new text of a step.
struct TextChange {
    old: String,
    new: String,
}

/// The change with the text around it that all fragments have, as far as `takes` its pieces.
fn widened(group: &[Fragment<'_>], takes: fn(&str) -> bool) -> TextChange {
    let first = &group[0];
    let before =
        group.iter().map(|own| slices::common_end(&own.head, &first.head)).min().unwrap_or(0);
    let after =
        group.iter().map(|own| slices::common_start(&own.tail, &first.tail)).min().unwrap_or(0);
    let before = first.head.iter().rev().take(before).take_while(|piece| takes(piece)).count();
    let after = first.tail.iter().take(after).take_while(|piece| takes(piece)).count();
    let (head, tail) =
        (first.head[first.head.len() - before..].concat(), first.tail[..after].concat());
    TextChange {
        old: format!("{head}{}{tail}", first.old),
        new: format!("{head}{}{tail}", first.new),
    }
}

fn is_shown(piece: &str) -> bool {
    piece != SECRET
}

/// Part of a host's name, of a version or of a variable.
fn is_in_name(piece: &str) -> bool {
    piece.starts_with(|letter: char| letter.is_alphanumeric() || "._-".contains(letter))
}

pub fn replaced_texts(situation: &Situation<'_>) -> Vec<Goal> {
    let all = fragments(situation);
    let mut goals = Vec::new();
    for group in grouping::by_label(all.clone(), |own| Some((own.old.clone(), own.new.clone()))) {
        let narrow = widened(&group, is_in_name);
        let has_several_keys = group.iter().any(|own| own.key() != group[0].key());
        if has_several_keys && group.iter().any(|own| own.whole() != narrow.old) {
            let mut changes = [narrow, widened(&group, is_shown)];
            // A second run would find the old text in the new one.
            if changes[0].new.contains(&changes[0].old) {
                changes.reverse();
            }
            let mut parent = group[0].key().clone();
            for own in &group {
                let shared = slices::common_start(&parent, own.key());
                parent.truncate(shared);
            }
            goals.push(goal(situation, &group, &changes, &[Key::default(), parent]));
        }
    }
    for fragment in all {
        let (key, is_item) = (fragment.key().clone(), fragment.removed.is_item());
        let group = [fragment];
        let narrow = widened(&group, is_in_name);
        let has_secret = group[0].whole().contains(SECRET);
        if has_secret || is_in_other_values(situation, &group[0], &narrow.old) {
            goals.push(goal(situation, &group, &[narrow], std::slice::from_ref(&key)));
        }
        if is_item || has_secret {
            goals.push(goal(situation, &group, &[widened(&group, is_shown)], &[key]));
        }
    }
    goals
}

fn fragments<'a>(situation: &'a Situation<'_>) -> Vec<Fragment<'a>> {
    let mut fragments = Vec::new();
    for detail in situation.of_kind(DocPart::Data, DetailKind::Changed) {
        fragments.extend(Fragment::of(situation, detail, detail));
    }
    for ItemPair { removed, added } in items::pairs(situation) {
        fragments.extend(Fragment::of(situation, removed, added));
    }
    fragments
}

/// Whether a counterpart has the text inside a different value, which a `set` would overwrite.
fn is_in_other_values(situation: &Situation<'_>, fragment: &Fragment<'_>, text: &str) -> bool {
    let whole = fragment.whole();
    let others = situation.lesson.other_values(fragment.removed.doc, fragment.key());
    let values = others.into_iter().flat_map(|node| node.items().iter().chain([node]));
    whole != text
        && values
            .filter_map(|node| node.as_str())
            .any(|other| other != whole && words::has(other, text))
}

/// The empty key among `scopes` stands for all keys.
fn goal(
    situation: &Situation<'_>,
    group: &[Fragment<'_>],
    changes: &[TextChange],
    scopes: &[Key],
) -> Goal {
    let mut goal = Goal { must_be_exact: true, ..Goal::default() };
    goal.details = group.iter().flat_map(|own| [own.removed.clone(), own.added.clone()]).collect();
    for change in changes {
        if change.old.is_empty() || change.old.contains(SECRET) || change.new.contains(SECRET) {
            continue;
        }
        for scope in scopes {
            if is_in_longer_number(situation, group, &change.old, scope) {
                continue;
            }
            let mut step = step_for(situation, group, change);
            if !scope.is_empty() {
                step = step.with_text("in", &scope.as_pattern_text());
            }
            let mut general = situation.for_counterparts(goal.details[0].doc, step.clone());
            for detail in &goal.details {
                general.add_paths_of(&situation.for_counterparts(detail.doc, step.clone()));
            }
            goal.ways.push(vec![general]);
        }
    }
    goal
}

/// The version `1.10` is not meant in the address `192.168.1.10` of another cluster.
fn is_in_longer_number(
    situation: &Situation<'_>,
    group: &[Fragment<'_>],
    part: &str,
    scope: &Key,
) -> bool {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let goes_on = |text: &str, start: usize| {
        let (before, after) = (&text[..start], &text[start + part.len()..]);
        let to_the_left = before.strip_suffix('.').is_some_and(|rest| rest.ends_with(is_digit));
        let to_the_right = after.strip_prefix('.').is_some_and(|rest| rest.starts_with(is_digit));
        (part.starts_with(is_digit) && to_the_left) || (part.ends_with(is_digit) && to_the_right)
    };
    let docs: BTreeSet<DocId> = group.iter().map(|fragment| fragment.removed.doc).collect();
    let mut is_found = false;
    for value in docs.into_iter().flat_map(|doc| situation.lesson.other_values(doc, scope)) {
        value.walk(&mut Vec::new(), &mut |_, node| {
            let text = node.as_str().unwrap_or("");
            is_found |= words::find(text, part).any(|start| goes_on(text, start));
        });
    }
    is_found
}

/// A regular expression is needed only where `10.0.0.1` is to leave `10.0.0.12` alone.
fn step_for(situation: &Situation<'_>, group: &[Fragment<'_>], change: &TextChange) -> StepDraft {
    let TextChange { old, new } = change;
    let lesson = situation.lesson;
    let is_inside_word = |doc| {
        let text = lesson.start.model.text(doc);
        text.matches(old.as_str()).count() > words::find(text, old).count()
    };
    let mut docs = group.iter().map(|own| own.removed.doc);
    if !docs.any(|doc| is_inside_word(doc) || lesson.other_docs(doc).any(is_inside_word)) {
        return StepDraft::new(StepVerb::Replace, old).with_text("with", new);
    }
    let edge = |is_word: bool| if is_word { r"\b" } else { "" };
    let (start, end) =
        (edge(old.starts_with(char::is_alphanumeric)), edge(old.ends_with(char::is_alphanumeric)));
    StepDraft::new(StepVerb::Replace, &format!("{start}{}{end}", regex::escape(old)))
        .with_text("with", &new.replace('$', "$$"))
        .with_flag("regex")
}
