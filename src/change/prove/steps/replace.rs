//! `replace`: each string and number under the key has the text replaced, and nothing else in its
//! file changes. With no key, the same goes for a template's tags, under the empty key as a claim.

use foldhash::HashMap;

use crate::base::data::{Name, Scalar, Value};
use crate::base::key::{Captures, Key};
use crate::base::span::{DocId, DocSpan, FileId, Span};
use crate::change::prove::contract::Contract;
use crate::change::prove::documents::DocumentPair;
use crate::change::prove::scope::StepScope;
use crate::change::prove::targets::{Targets, certain_sites};
use crate::change::prove::views::{Mismatch, ViewPair};
use crate::change::prove::{Failure, Fallback};
use crate::model::DocKind;
use crate::rules::Replace;
use crate::syntax::document::scan_tags;
use crate::syntax::yaml::search::has_tag;
use crate::syntax::yaml::{Node, typing};

pub struct ReplaceContract<'a> {
    scope: StepScope<'a>,
    step: &'a Replace,
    targets: Targets,
    /// For each template, the text in which the claims say that tags have changed.
    claimed_spans: HashMap<FileId, Vec<Span>>,
}

impl<'a> ReplaceContract<'a> {
    pub fn new(scope: StepScope<'a>, step: &'a Replace) -> ReplaceContract<'a> {
        let before = scope.attempt.before;
        let mut contract = ReplaceContract {
            scope,
            step,
            targets: Targets::default(),
            claimed_spans: HashMap::default(),
        };
        if let Some(within) = &step.within {
            for site in certain_sites(&contract.scope, within) {
                contract.find_values(site.doc, &site.hit.key, site.hit.node, &site.hit.captures);
            }
            return contract;
        }
        for (doc, document) in before.documents() {
            if let Some(data) = &document.data {
                contract.find_values(doc, &Key::default(), data, &Captures::default());
            }
            contract.find_tags(doc);
        }
        contract
    }

    fn find_values(&mut self, doc: DocId, key: &Key, node: &Node, captures: &Captures) {
        let kind = self.scope.attempt.before.model[doc].kind;
        node.walk(&mut key.0.clone(), &mut |key, node| {
            if !node.is_collection() && self.new_value(&node.to_value(), kind).is_some() {
                let key = Key(key.to_vec());
                self.note_claim(doc, &key, node.span);
                self.targets.add(&self.scope, DocSpan { doc, span: node.span }, key, captures);
            }
        });
    }

    fn find_tags(&mut self, doc: DocId) {
        let model = &self.scope.attempt.before.model;
        let Some(file) = doc.file().map(|file| &model[file]) else { return };
        let changes = |span: &Span| self.in_template(span.of(file.text())) != span.of(file.text());
        if let Some(span) = file.parsed().tags.iter().map(|tag| tag.span).find(changes) {
            let key = Key::default();
            self.note_claim(doc, &key, Span::new(0, file.text().len()));
            self.targets.add(&self.scope, DocSpan { doc, span }, key, &Captures::default());
        }
    }

    fn note_claim(&mut self, doc: DocId, key: &Key, span: Span) {
        let attempt = self.scope.attempt;
        if attempt.is_claimed(doc, key) {
            self.claimed_spans.entry(attempt.before.model.file_of(doc)).or_default().push(span);
        }
    }

    /// `None` if the step leaves a value as it is.
    fn new_value(&self, old: &Value, kind: DocKind) -> Option<Value> {
        let Replace { text, with, .. } = self.step;
        let new = match old.scalar()? {
            Scalar::Text(old) if kind == DocKind::Template => Value::text(&self.in_template(old)),
            Scalar::Text(old) => Value::text(&self.in_text(old, Matching::Anywhere)),
            // A number is replaced only whole, and gives a number only if that is spelled as asked.
            number @ (Scalar::Int(_) | Scalar::Float(_)) if number.to_string() == *text => {
                match typing::plain(with) {
                    Ok(Some(typed)) if typed.to_string() == *with => Value::Scalar(typed),
                    _ => Value::text(with),
                }
            }
            _ => return None,
        };
        (new != *old).then_some(new)
    }

    fn in_template(&self, text: &str) -> String {
        let mut new = String::new();
        let mut done = 0;
        for tag in scan_tags(text) {
            let range = tag.span.range();
            new += &self.in_text(&text[done..range.start], Matching::Anywhere);
            new += &self.in_text(tag.span.of(text), Matching::WholeNames);
            done = range.end;
        }
        new + &self.in_text(&text[done..], Matching::Anywhere)
    }

    fn in_text(&self, text: &str, matching: Matching) -> String {
        let Replace { text: old, with, .. } = self.step;
        let mut new = String::new();
        let mut done = 0;
        for (start, _) in text.match_indices(old) {
            let (before, after) = (&text[..start], &text[start + old.len()..]);
            let is_part = matching == Matching::WholeNames && is_part_of_a_name(before, old, after);
            if !is_part && !self.is_earlier_result(before, after) {
                new += &text[done..start];
                new += with;
                done = start + old.len();
            }
        }
        new + &text[done..]
    }

    /// With `a` going to `a.b`, the `a` of an `a.b` is the result of an earlier run, and stays.
    fn is_earlier_result(&self, before: &str, after: &str) -> bool {
        let Replace { text: old, with, .. } = self.step;
        with.match_indices(old).any(|(start, _)| {
            before.ends_with(&with[..start]) && after.starts_with(&with[start + old.len()..])
        })
    }

    /// A key of a template may hold a tag with the renamed variable.
    fn replace_in_keys(&self, data: &mut Value) {
        match data {
            Value::Scalar(_) => {}
            Value::List(items) => {
                for item in items {
                    self.replace_in_keys(item);
                }
            }
            Value::Map(entries) => {
                for (key, value) in entries {
                    if has_tag(key.as_str()) {
                        *key = Name::new(&self.in_template(key.as_str()));
                    }
                    self.replace_in_keys(value);
                }
            }
        }
    }

    /// Whether a reference that had a value in this view has been turned into one to `path`.
    fn redirects_to(&self, pair: &ViewPair<'_>, path: &Key) -> bool {
        let model = &pair.attempt.before.model;
        let mut redirects = false;
        let mut visit = |old: &[Name]| {
            let old = Key::of(old);
            redirects |= self.in_text(&old.to_string(), Matching::Anywhere) == path.to_string()
                && pair.expected.parameters.get(&old).is_some();
        };
        for data in pair.old_view.docs().filter_map(|doc| model[doc].data.as_ref()) {
            data.each_template(&mut |_, template| template.each_path(&mut visit));
        }
        redirects
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Matching {
    Anywhere,
    /// Inside a tag, so that renaming `site` spares `site_name`.
    WholeNames,
}

fn is_part_of_a_name(before: &str, found: &str, after: &str) -> bool {
    let in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    (before.ends_with(in_name) && found.starts_with(char::is_alphanumeric))
        || (found.ends_with(char::is_alphanumeric) && after.starts_with(in_name))
}

impl Contract for ReplaceContract<'_> {
    fn check_view(&self, pair: ViewPair<'_>) -> Result<Vec<Fallback>, Mismatch> {
        pair.require_no_new_fault_or(|path| self.redirects_to(&pair, path))?;
        Ok(Vec::new())
    }

    fn apply_to_document(&self, pair: &mut DocumentPair<'_>) -> Result<(), String> {
        for key in pair.keys.clone() {
            self.targets.require(pair.doc, key)?;
            if key.is_empty() {
                self.replace_in_keys(&mut pair.expected);
                continue;
            }
            let located = pair.locate(key);
            let old = pair.expected.get(&located);
            if let Some(new) = old.and_then(|old| self.new_value(old, pair.old.kind)) {
                pair.expected.put(&located, new);
            }
        }
        Ok(())
    }

    fn check_coverage(&self) -> Result<(), Failure> {
        self.targets.check(&self.scope)
    }

    fn new_tag(&self, file: FileId, tag: Span) -> Option<String> {
        let spans = self.claimed_spans.get(&file)?;
        let is_claimed = spans.iter().any(|span| span.range().contains(&tag.range().start));
        let text = self.scope.attempt.before.model[file].text();
        is_claimed.then(|| self.in_template(tag.of(text)))
    }
}
