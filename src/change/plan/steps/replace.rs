//! `replace`: changes text inside strings and template tags, and whole numbers.

use std::sync::Arc;

use foldhash::HashSet;

use crate::analysis::quotation;
use crate::base::data::{Scalar, Value};
use crate::base::key::{Captures, Key};
use crate::base::span::{DocId, DocSpan, Span};
use crate::change::plan::{DocKey, Planner, read_only};
use crate::change::{Change, Operation, Origin, Rewrite};
use crate::rules::Replace;
use crate::syntax::template::tags;
use crate::syntax::yaml::{Kind, Node, typing};

pub fn plan(planner: &mut Planner<'_>, step: &Replace) {
    let mut replacer = ValueReplacer { step, seen: HashSet::default(), read_only: Vec::new() };
    if let Some(within) = &step.within {
        for site in planner.sites(within) {
            let found = find_matches(planner, step, site.doc, &site.hit.key, site.hit.node);
            replacer.replace_all(planner, found, &site.hit.captures);
        }
    } else {
        for (doc, document) in planner.hierarchy().documents() {
            let Some(data) = &document.data else { continue };
            let found = find_matches(planner, step, doc, &Key::default(), data);
            replacer.replace_all(planner, found, &Captures::default());
        }
        replace_in_tags(planner, step);
    }
    let text = quotation::text(&Key::default(), &step.text);
    read_only::warn(planner, &replacer.read_only, &format!("`{text}` stays"));
}

/// The values at or below one key that the step would change.
#[derive(Default)]
struct ReplaceMatches {
    numbers: Vec<NewValue<Value>>,
    strings: Vec<NewValue<String>>,
}

struct NewValue<T> {
    place: DocSpan,
    key: Key,
    new: T,
}

fn find_matches(
    planner: &Planner<'_>,
    step: &Replace,
    doc: DocId,
    key: &Key,
    tree: &Node,
) -> ReplaceMatches {
    let replace_in = replacer_for(planner, doc);
    let mut found = ReplaceMatches::default();
    tree.walk(&mut key.to_vec(), &mut |key, node| {
        let place = DocSpan { doc, span: node.span };
        if let Kind::Scalar(old) = &node.kind
            && let Some(new) = replace_number(step, old)
        {
            found.numbers.push(NewValue { place, key: Key(key.to_vec()), new });
        }
        if let Some(old) = node.as_str().filter(|old| old.contains(&step.text)) {
            let new = replace_in(step, old);
            if new != old {
                found.strings.push(NewValue { place, key: Key(key.to_vec()), new });
            }
        }
    });
    found
}

struct ValueReplacer<'a> {
    step: &'a Replace,
    /// With `**`, one match of `in` may lie inside another.
    seen: HashSet<DocKey>,
    read_only: Vec<DocSpan>,
}

impl ValueReplacer<'_> {
    fn replace_all(
        &mut self,
        planner: &mut Planner<'_>,
        found: ReplaceMatches,
        captures: &Captures,
    ) {
        for NewValue { place, key, new } in found.numbers {
            if self.seen.insert(DocKey::new(place.doc, &key))
                && planner.applies_at(place, &key, captures)
            {
                let target = planner.address(place.doc, &key);
                let operation = Operation::Set { target, value: new.into() };
                planner.rewrite(place, &key, self.summary(&key), operation);
            }
        }

        for string in found.strings {
            if !self.seen.insert(DocKey::new(string.place.doc, &string.key)) {
                continue;
            }
            let document = &planner.model()[string.place.doc];
            if !document.is_writable() && !document.is_derived() {
                self.read_only.push(string.place);
            } else if planner.applies_at(string.place, &string.key, captures) {
                self.replace_string(planner, &string);
            }
        }
    }

    fn replace_string(&self, planner: &mut Planner<'_>, string: &NewValue<String>) {
        let NewValue { place, key, new } = string;
        let replace_in = replacer_for(planner, place.doc);
        if replace_in(self.step, new) != *new {
            let text = quotation::text(key, &self.step.text);
            let message = format!("after the replacement `{key}` would hold `{text}` again");
            planner.block(*place, key, message);
            return;
        }

        let rewrite = as_rewrite(self.step, replace_in);
        let operation = if planner.model()[place.doc].is_template() {
            Operation::RewriteSource { span: place.span, rewrite }
        } else {
            Operation::RewriteString { target: planner.address(place.doc, key), rewrite }
        };
        planner.rewrite(*place, key, self.summary(key), operation);
    }

    fn summary(&self, key: &Key) -> String {
        format!("in `{key}`, {}", describe(self.step, key))
    }
}

/// A variable must be renamed in every tag of a template or in none, so the tags share one change.
/// A tag inside a value is covered twice. The editor takes the value's change, which comes first.
fn replace_in_tags(planner: &mut Planner<'_>, step: &Replace) {
    let model = planner.model();
    let rewrite = as_rewrite(step, replace_in_template);
    for (doc, document) in planner.hierarchy().documents() {
        if !document.is_template() {
            continue;
        }
        let file = &model[model.file_of(doc)];
        let mut spans: Vec<Span> = file.parsed().tags.iter().map(|tag| tag.span).collect();
        spans.retain(|span| rewrite(span.of(file.text())) != span.of(file.text()));

        let Some(&first) = spans.first() else { continue };
        let place = DocSpan { doc, span: first };
        if !planner.applies_at(place, &Key::default(), &Captures::default()) {
            continue;
        }
        let operation = |span| Operation::RewriteSource { span, rewrite: rewrite.clone() };
        planner.record(Change {
            place,
            key: Key::default(),
            origin: Origin::Rewritten,
            summary: format!("in template tags, {}", describe(step, &Key::default())),
            operations: spans.into_iter().map(operation).collect(),
        });
    }
}

fn describe(step: &Replace, key: &Key) -> String {
    let old = quotation::text(key, &step.text);
    let new = quotation::text(key, &step.with);
    format!("`{old}` is replaced by `{new}`")
}

/// A number is replaced only whole, so that `80` leaves `8080` alone.
fn replace_number(step: &Replace, old: &Scalar) -> Option<Value> {
    let is_number = matches!(old, Scalar::Int(_) | Scalar::Float(_));
    if !is_number || old.to_string() != step.text || step.text == step.with {
        return None;
    }
    match typing::plain(&step.with) {
        Ok(Some(new)) if new.to_string() == step.with => Some(Value::Scalar(new)),
        // As a number, `1.10` would lose a digit.
        _ => Some(Value::text(&step.with)),
    }
}

type TextReplacer = fn(&Replace, &str) -> String;

fn replacer_for(planner: &Planner<'_>, doc: DocId) -> TextReplacer {
    if planner.model()[doc].is_template() { replace_in_template } else { replace_in_text }
}

fn as_rewrite(step: &Replace, replace_in: TextReplacer) -> Rewrite {
    let step = step.clone();
    Arc::new(move |text| replace_in(&step, text))
}

fn replace_in_text(step: &Replace, text: &str) -> String {
    replace_unless(step, text, |_| false)
}

/// Inside tags only whole names are replaced, so that renaming `site` spares `site_name`.
fn replace_in_template(step: &Replace, text: &str) -> String {
    let mut replaced = String::new();
    let mut copied = 0;
    for tag in tags::scan(text) {
        let range = tag.span.range();
        replaced += &replace_in_text(step, &text[copied..range.start]);
        let tag = tag.span.of(text);
        replaced += &replace_unless(step, tag, |start| is_part_of_name(tag, start, &step.text));
        copied = range.end;
    }
    replaced + &replace_in_text(step, &text[copied..])
}

/// `is_spared` is asked about the start of each match.
fn replace_unless(step: &Replace, text: &str, is_spared: impl Fn(usize) -> bool) -> String {
    let mut replaced = String::new();
    let mut copied = 0;
    for (start, found) in text.match_indices(&step.text) {
        if is_part_of_new_text(step, text, start) || is_spared(start) {
            continue;
        }
        replaced += &text[copied..start];
        replaced += &step.with;
        copied = start + found.len();
    }
    replaced + &text[copied..]
}

/// With `a` going to `a.b`, a second run must leave `a.b` alone.
fn is_part_of_new_text(step: &Replace, text: &str, start: usize) -> bool {
    for (offset, _) in step.with.match_indices(&step.text) {
        let rest = start.checked_sub(offset).and_then(|new_start| text.get(new_start..));
        if rest.is_some_and(|rest| rest.starts_with(&step.with)) {
            return true;
        }
    }
    false
}

/// Whether `found`, at `start` of `text`, is only part of a longer name.
fn is_part_of_name(text: &str, start: usize, found: &str) -> bool {
    let is_name_char = |letter: char| letter.is_alphanumeric() || letter == '_';
    let before = &text[..start];
    let after = &text[start + found.len()..];
    (found.starts_with(char::is_alphanumeric) && before.ends_with(is_name_char))
        || (found.ends_with(char::is_alphanumeric) && after.starts_with(is_name_char))
}
