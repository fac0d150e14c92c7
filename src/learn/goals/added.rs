//! New keys and overrides, with their position and their comment.

use std::collections::BTreeSet;

use super::{Goal, Situation};
use crate::base::data::{Name, Scalar, Value};
use crate::base::key::{Key, last_name};
use crate::base::span::DocId;
use crate::learn::details::{Detail, DetailKind, DocPart, entry_at, is_blank};
use crate::learn::draft::{StepDraft, StepVerb};
use crate::model::{Model, PARAM};
use crate::resolve::{Hierarchy, View, provenance};
use crate::syntax::reference::Prefix;
use crate::syntax::yaml::Node;

pub fn added_blocks(situation: &Situation<'_>) -> Vec<Goal> {
    let leaves = situation.of_kind(DocPart::Data, DetailKind::Added);
    let mut seen = BTreeSet::new();
    let mut goals = Vec::new();
    for leaf in leaves {
        let block = added_block(situation, leaf);
        if seen.insert((leaf.doc, block.clone())) {
            goals.extend(goal(situation, leaf.doc, &block));
        }
    }
    goals
}

/// For the blocks that no one step can write.
pub fn added_values(situation: &Situation<'_>) -> Vec<Goal> {
    let mut leaves: Vec<&Detail> = situation.of_kind(DocPart::Data, DetailKind::Added).collect();
    leaves.retain(|leaf| added_block(situation, leaf) != leaf.key);
    leaves.into_iter().filter_map(|leaf| goal(situation, leaf.doc, &leaf.key)).collect()
}

fn goal(situation: &Situation<'_>, doc: DocId, key: &Key) -> Option<Goal> {
    let node = situation.new_node(doc, key)?;
    let (claimed, value) = (situation.below(doc, key), situation.literal(doc, node));
    if situation.old_node(doc, key).is_some() {
        let set = StepDraft::of_key(StepVerb::Set, key).with("value", value);
        return Some(situation.goal(claimed, vec![set]));
    }

    let mut put = StepDraft::of_key(StepVerb::Put, key).with("value", value);
    put = with_position(situation, doc, key, put);
    put = with_comment(situation, doc, key, put);
    put = where_present(situation, doc, key.parent(), put);
    let is_override = view_has(situation.current, doc, key);
    let mut steps = Vec::new();
    if !is_override {
        steps.push(StepDraft { verb: StepVerb::Add, ..put.clone() });
    }
    steps.extend([put.clone(), put.with_flag("pin")]);
    let mut goal = situation.goal(claimed, steps);
    if is_override && !node.items().is_empty() && goal.optional.is_empty() {
        let append = |item: &Node| {
            let step = StepDraft::of_key(StepVerb::Append, key)
                .with("value", situation.literal(doc, item));
            situation.for_counterparts(doc, where_present(situation, doc, key.clone(), step))
        };
        goal.ways.insert(0, node.items().iter().map(append).collect());
    }
    Some(goal)
}

/// The key that one step writes for a new leaf. It is a whole block, unless some cluster has only
/// a part of that block, or its members have comments.
fn added_block(situation: &Situation<'_>, leaf: &Detail) -> Key {
    let (lesson, doc) = (situation.lesson, leaf.doc);
    for prefix in leaf.key.prefixes() {
        let key = Key(prefix.to_vec());
        let Some(entry) = entry_at(lesson.target, doc, &key) else { continue };
        let members = entry.value.entries();
        let has_part = |other| {
            view_has(lesson.start, other, &key)
                && !members
                    .iter()
                    .all(|member| view_has(lesson.start, other, &key.child(member.name)))
        };
        let is_block = match situation.old_node(doc, &key) {
            // A value has given way to a map.
            Some(old) => old.map().is_none() && !is_blank(old) && entry.value.map().is_some(),
            None if entry.prefix != Prefix::None => true,
            None => {
                members.len() > 1
                    && !lesson.target.file(doc).has_comment_in(entry)
                    && !view_has(situation.current, doc, &key)
                    && !lesson.other_docs(doc).any(has_part)
            }
        };
        if is_block {
            return key;
        }
    }
    leaf.key.clone()
}

fn view_has(hierarchy: &Hierarchy, doc: DocId, key: &Key) -> bool {
    hierarchy.own_view(doc).is_some_and(|view| has_key(&hierarchy.model, &hierarchy[view], key))
}

fn has_key(model: &Model, view: &View, key: &Key) -> bool {
    !provenance::direct(model, view, key).is_empty()
}

/// Limits a step to the clusters that have as much of `parent` as the example has. A key for the
/// interface `eth2` is not meant for a cluster that has no such interface.
pub(super) fn where_present(
    situation: &Situation<'_>,
    doc: DocId,
    mut parent: Key,
    step: StepDraft,
) -> StepDraft {
    let lesson = situation.lesson;
    let start = lesson.start;
    let is_there = |key: &Key| view_has(start, doc, key) && view_has(situation.current, doc, key);
    while !parent.is_empty() && !is_there(&parent) {
        parent.pop();
    }
    let lacks_it =
        |other| !start.containing(other).any(|view| has_key(&start.model, view, &parent));
    if parent.is_empty() || parent == Key::parse(PARAM) || !lesson.other_docs(doc).any(lacks_it) {
        return step;
    }
    let exists = Value::map([("exists", Value::Scalar(Scalar::Bool(true)))]);
    step.with("when", Value::map([(parent.as_pattern_text().as_str(), exists)]))
}

/// The key itself, and then each new parent that it is the first entry of.
fn key_and_new_parents(situation: &Situation<'_>, doc: DocId, key: &Key) -> Vec<Key> {
    let mut keys = vec![key.clone()];
    for length in (1..key.len()).rev() {
        let parent = Key(key[..length].to_vec());
        let first = situation.new_node(doc, &parent).and_then(|node| node.entries().first());
        if situation.old_node(doc, &parent).is_some()
            || first.map(|entry| entry.name) != key[length].as_name()
        {
            break;
        }
        keys.push(parent);
    }
    keys
}

fn with_position(situation: &Situation<'_>, doc: DocId, key: &Key, step: StepDraft) -> StepDraft {
    let outermost = key_and_new_parents(situation, doc, key).pop().unwrap_or_default();
    let parent = outermost.parent();
    let entries = situation.new_node(doc, &parent).map_or(&[][..], Node::entries);
    let position =
        entries.iter().position(|entry| Some(entry.name) == last_name(&outermost)).unwrap_or(0);
    let spelled = |name: Name| Key::of(&[name]).as_pattern_text();
    if let Some(previous) = entries[..position].last() {
        return step.with_text("after", &spelled(previous.name));
    }
    let next =
        entries.iter().find(|entry| situation.old_node(doc, &parent.child(entry.name)).is_some());
    match next {
        Some(next) if outermost != *key => step.with_text("before", &spelled(next.name)),
        Some(_) => step.with_text("at", "first"),
        None => step,
    }
}

/// The new lines of comment above the key or its new parents, and one at the end of its line.
fn with_comment(situation: &Situation<'_>, doc: DocId, key: &Key, step: StepDraft) -> StepDraft {
    let target = situation.lesson.target;
    let (file, old_text) = (target.file(doc), situation.lesson.start.model.text(doc));
    let mut lines = Vec::new();
    for own in key_and_new_parents(situation, doc, key).iter().rev() {
        let Some(entry) = entry_at(target, doc, own) else { continue };
        let line = file.line_at(entry.key_span.range().start).range();
        if !file.text()[line.start..entry.key_span.range().start].trim().is_empty() {
            continue;
        }
        let earlier = file.text()[..line.start].lines().rev().map(str::trim);
        let is_new = |comment: &str| {
            old_text.matches(comment).count() < file.text().matches(comment).count()
        };
        let above: Vec<&str> = earlier.take_while(|own| own.starts_with('#')).collect();
        if above.iter().any(|comment| is_new(comment)) {
            lines.extend(above.into_iter().rev().skip_while(|comment| !is_new(comment)));
        }

        let value_end = entry.value.span.range().end;
        let end = if value_end <= line.end { value_end } else { entry.key_span.range().end };
        let rest = file.text().get(end..line.end).unwrap_or("").trim_start_matches(':').trim();
        if rest.starts_with('#') {
            lines.push(rest);
        }
    }
    let has_secret = |line: &&str| situation.lesson.is_secret(&Key::default(), &Value::text(line));
    if lines.is_empty() || lines.iter().any(has_secret) {
        return step;
    }
    let bare: Vec<&str> = lines.into_iter().map(without_mark).collect();
    step.with_text("comment", &bare.join("\n"))
}

/// A step writes `# ` before each line that does not start with `#`.
fn without_mark(line: &str) -> &str {
    line.strip_prefix("# ").filter(|text| !text.starts_with(['#', ' '])).unwrap_or(line)
}
