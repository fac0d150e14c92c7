//! `replace`: changes text inside strings and template tags, and whole numbers.

mod cautions;
mod hazards;
mod includes;
mod matcher;
mod tags;

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashSet;

use crate::analysis::index::TextHolder;
use crate::analysis::quotation;
use crate::base::data::{Scalar, Value};
use crate::base::key::{Captures, Key};
use crate::base::span::{DocId, DocSpan, FileId, Span};
use crate::change::plan::{DocKey, Planner, read_only};
use crate::change::{Change, Operation, Origin};
use crate::model::File;
use crate::rules::Replace;
use crate::syntax::document::DocumentFormat;
use crate::syntax::json;
use crate::syntax::yaml::emit::{self, ScalarContext, json_string};
use crate::syntax::yaml::{Kind, Node, Style, typing};
use cautions::Cautions;
use matcher::{ReplaceDoubt, TextMatch, TextMatcher};

pub fn plan(planner: &mut Planner<'_>, step: &Replace) {
    let mut replacer = ValueReplacer {
        step,
        files: BTreeMap::new(),
        seen: HashSet::default(),
        read_only: Vec::new(),
        cautions: Cautions::default(),
    };
    if let Some(within) = &step.within {
        for site in planner.sites(within) {
            let place = SearchedValue { doc: site.doc, key: &site.hit.key, node: site.hit.node };
            replacer.replace_below(planner, place, &site.hit.captures);
        }
    } else {
        replacer.replace_everywhere(planner);
        tags::replace_in_all(planner, step, &mut replacer.cautions);
    }
    if step.includes {
        includes::replace_in_all(planner, step);
    }
    replacer.cautions.warn(planner, step);
    let text = quotation::text(&Key::default(), &step.text);
    read_only::warn(planner, &replacer.read_only, &format!("`{text}` stays"));
}

#[derive(Clone, Copy)]
struct SearchedValue<'a> {
    doc: DocId,
    key: &'a Key,
    node: &'a Node,
}

impl SearchedValue<'_> {
    fn place(self) -> DocSpan {
        DocSpan { doc: self.doc, span: self.node.span }
    }
}

struct FileMatches {
    matcher: Arc<TextMatcher>,
    /// Those in the text of a template. Other files have none.
    in_source: Vec<TextMatch>,
}

struct ValueReplacer<'a> {
    step: &'a Replace,
    files: BTreeMap<FileId, FileMatches>,
    /// With `**`, one match of `in` may lie inside another.
    seen: HashSet<DocKey>,
    read_only: Vec<DocSpan>,
    cautions: Cautions,
}

impl ValueReplacer<'_> {
    fn replace_everywhere(&mut self, planner: &mut Planner<'_>) {
        let (root, captures) = (Key::default(), Captures::default());
        if let Some(text) = self.step.required_text()
            && let Some(holders) = planner.lookups().old_texts.holders_of(text)
        {
            for TextHolder { doc, key, node } in holders {
                self.replace_below(planner, SearchedValue { doc: *doc, key, node }, &captures);
            }
            return;
        }
        for (doc, document) in planner.hierarchy().documents() {
            if let Some(node) = &document.data {
                self.replace_below(planner, SearchedValue { doc, key: &root, node }, &captures);
            }
        }
    }

    fn replace_below(
        &mut self,
        planner: &mut Planner<'_>,
        tree: SearchedValue<'_>,
        captures: &Captures,
    ) {
        let step = self.step;
        tree.node.walk(&mut tree.key.to_vec(), &mut |key, node| {
            let new_number = match &node.kind {
                Kind::Scalar(old) => replace_number(step, old),
                _ => None,
            };
            let string = node.as_str().filter(|old| step.occurs_in(old));
            if new_number.is_none() && string.is_none() {
                return;
            }
            let key = &Key(key.to_vec());
            if !self.seen.insert(DocKey::new(tree.doc, key)) {
                return;
            }
            let value = SearchedValue { doc: tree.doc, key, node };
            if let Some(old) = string {
                self.replace_string(planner, value, old, captures);
            } else if let Some(new) = new_number
                && planner.applies_at(value.place(), key, captures)
            {
                let target = planner.address(tree.doc, key);
                let operation = Operation::Set { target, value: new.into() };
                planner.rewrite(value.place(), key, summary(step, key), operation);
            }
        });
    }

    fn replace_string(
        &mut self,
        planner: &mut Planner<'_>,
        value: SearchedValue<'_>,
        old: &str,
        captures: &Captures,
    ) {
        let (step, model) = (self.step, planner.model());
        let (place, key) = (value.place(), value.key);
        let id = model.file_of(value.doc);
        let file = &model[id];
        let in_file = self.files.entry(id).or_insert_with(|| FileMatches::new(step, file));
        let found = in_file.matcher.matches(old);
        let new = in_file.matcher.replace(old);
        // With no `in`, the doubts in a template are listed with its tags.
        let is_listed_later = file.is_template()
            && step.within.is_none()
            && in_file.lists_doubts_of(step, value.node);
        let doubt = found.iter().find_map(TextMatch::doubt).filter(|_| !is_listed_later);
        for found in found.iter().filter(|_| !is_listed_later) {
            self.cautions.note(planner, place, found.kind);
        }
        if new == old && doubt.is_none() {
            return;
        }

        let document = &model[value.doc];
        if !document.is_writable() && !document.is_derived() {
            if planner.is_in_scope(place, captures) {
                self.read_only.push(place);
            }
            return;
        }
        if !planner.applies_at(place, key, captures) {
            return;
        }
        if let Some(doubt) = doubt {
            planner.skip(place, key, doubt.message(step, key));
        }
        if new == old {
            return;
        }
        if let Some(hazard) = hazards::find(planner.hierarchy(), value.doc, value.node, &new) {
            planner.block(place, key, hazard.message(step, key));
            return;
        }
        if in_file.matcher.replace(&new) != new {
            planner.block(place, key, unsettled_message(step, key));
            return;
        }

        let Some(operations) = in_file.edits(planner, step, value, &found, &new) else {
            planner.block(place, key, ReplaceDoubt::NotAsWritten.message(step, key));
            return;
        };
        let (key, summary) = (key.clone(), summary(step, key));
        planner.record(Change { place, key, origin: Origin::Rewritten, summary, operations });
    }
}

/// A second run would change the value again.
fn unsettled_message(step: &Replace, key: &Key) -> String {
    let text = quotation::text(key, &step.text);
    if step.regex.is_none() {
        return format!("after the replacement `{key}` would hold `{text}` again");
    }
    format!(
        "after the replacement `{key}` would match `{text}` again; narrow the expression, so that \
         a second run changes nothing"
    )
}

impl FileMatches {
    fn new(step: &Replace, file: &File) -> FileMatches {
        let matcher = TextMatcher::new(step, file);
        let in_source = if file.is_template() { matcher.matches(file.text()) } else { Vec::new() };
        FileMatches { matcher: Arc::new(matcher), in_source }
    }

    /// Whether the matches in the file's text show the doubts in one of its strings. With `^` or
    /// `$`, an expression may match only the string.
    fn lists_doubts_of(&self, step: &Replace, string: &Node) -> bool {
        let span = string.span.range();
        let first = self.in_source.partition_point(|found| found.end <= span.start);
        let mut inside = self.in_source[first..].iter().take_while(|found| found.start < span.end);
        step.regex.is_none() || inside.any(|found| found.doubt().is_some())
    }

    /// `None` if the matches cannot be found in the text of the file.
    fn edits(
        &self,
        planner: &Planner<'_>,
        step: &Replace,
        value: SearchedValue<'_>,
        found: &[TextMatch],
        new: &str,
    ) -> Option<Vec<Operation>> {
        let model = planner.model();
        let (file, string) = (model.file(value.doc), value.node);
        let old = string.as_str()?;
        if matches!(file.format(), Some(DocumentFormat::Json)) {
            return Some(edits_in_json(file, string, found));
        }
        if file.is_template() && !needs_new_spelling(file, string, new) {
            if step.regex.is_none() {
                return Some(self.edits_in_source(file, string));
            }
            let edits = edits_where_verbatim(file, string, found);
            if edits.is_some() || self.matcher.has_tags(old) {
                return edits;
            }
        }
        let target = planner.address(value.doc, value.key);
        Some(vec![Operation::RewriteString {
            target,
            rewrite: self.matcher.clone().rewrite_of(old),
        }])
    }

    /// All branches of a template ask for the same edits, of which the editor makes one each.
    fn edits_in_source(&self, file: &File, string: &Node) -> Vec<Operation> {
        // An alias changes with its anchor.
        if string.alias {
            return Vec::new();
        }
        let mut content = string.span.of(file.text());
        while content.starts_with(['&', '!']) {
            content = content.trim_start_matches(|letter| letter != ' ' && letter != '\n');
            content = content.trim_start();
        }
        let end = string.span.range().end;
        let first = self.in_source.partition_point(|found| found.start < end - content.len());
        let inside = self.in_source[first..].iter().take_while(|found| found.start < end);
        let replaced = inside.filter(|found| found.is_replaced());
        replaced.map(|found| write_over(found.span(), &found.new)).collect()
    }
}

/// An expression is matched against the string, and not against the text around it. So the string
/// must stand in the file as it is read.
fn edits_where_verbatim(file: &File, string: &Node, found: &[TextMatch]) -> Option<Vec<Operation>> {
    if string.alias {
        return Some(Vec::new());
    }
    let offset = string.span.range().start + string.span.of(file.text()).rfind(string.as_str()?)?;
    let mut edits = Vec::new();
    for found in found.iter().filter(|found| found.is_replaced()) {
        edits.push(write_over(Span::new(offset + found.start, offset + found.end), &found.new));
    }
    Some(edits)
}

/// Whether a string of a template has no tag, and may need other quotes or escapes.
fn needs_new_spelling(file: &File, string: &Node, new: &str) -> bool {
    let tags = &file.parsed().tags;
    let next = tags.get(tags.partition_point(|tag| tag.span.start < string.span.start));
    if next.is_some_and(|tag| tag.span.start < string.span.end) {
        return false;
    }
    let written = string.span.of(file.text());
    match string.style {
        Style::Plain => {
            written.contains('\n')
                || !emit::fits_plain(new, ScalarContext::Flow)
                || emit::is_typed_elsewhere(new)
        }
        Style::Block => false,
        _ => written.contains(['\\', '\n']) || new.contains(['\\', '\'', '"', '\n']),
    }
}

/// Only the matches are written anew, so every other escape stays as it is.
fn edits_in_json(file: &File, string: &Node, found: &[TextMatch]) -> Vec<Operation> {
    let decoded = string.as_str().unwrap_or("");
    let offsets = json::written_offsets(string.span.of(file.text()), decoded);
    let in_file = |offset: usize| string.span.range().start + offsets[offset];
    let mut edits = Vec::new();
    for found in found.iter().filter(|found| found.is_replaced()) {
        let quoted = json_string(&found.new);
        let span = Span::new(in_file(found.start), in_file(found.end));
        edits.push(write_over(span, &quoted[1..quoted.len() - 1]));
    }
    edits
}

fn write_over(span: Span, text: &str) -> Operation {
    let text = text.to_owned();
    Operation::RewriteSource { span, rewrite: Arc::new(move |_| text.clone()) }
}

fn summary(step: &Replace, key: &Key) -> String {
    format!("in `{key}`, {}", describe(step, key))
}

fn describe(step: &Replace, key: &Key) -> String {
    let old = quotation::text(key, &step.text);
    let new = quotation::text(key, &step.with);
    format!("`{old}` is replaced by `{new}`")
}

/// A number is replaced only whole, so that `80` leaves `8080` alone.
fn replace_number(step: &Replace, old: &Scalar) -> Option<Value> {
    if !matches!(old, Scalar::Int(_) | Scalar::Float(_)) {
        return None;
    }
    let old = old.to_string();
    let with = match &step.regex {
        Some(regex) => regex.fill(&regex.pattern.captures(&old).filter(|groups| groups[0] == old)?),
        None if old == step.text => step.with.clone(),
        None => return None,
    };
    if with == old {
        return None;
    }
    match typing::plain(&with) {
        Ok(Some(new)) if new.to_string() == with => Some(Value::Scalar(new)),
        // As a number, `1.10` would lose a digit.
        _ => Some(Value::text(&with)),
    }
}
