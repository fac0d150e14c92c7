//! Finds the collected secrets in what a report is about to show: source text, values and messages.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};

use super::SecretCollector;
use super::carriers::Carriers;
use super::embedded::{self, LeftSide};
use super::judgement::{Judgement, judge, text_of};
use super::keys::{KeyContext, SecretKeys};
use super::names;
use super::spellings::{Reach, SpellingMatch, SpellingSearch};
use crate::base::data::{Name, Scalar, Value};
use crate::base::key::Key;
use crate::base::span::Span;
use crate::model::File;
use crate::syntax::reference::Syntax;

/// So much of a long line around the shown part is searched at least, for the names before values.
const MARGIN_BYTES: usize = 1000;

/// A text by its address, which the states of a model share where a file is the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct TextId(usize);

impl TextId {
    pub(super) fn of(text: &str) -> TextId {
        TextId(text.as_ptr().addr())
    }
}

/// Each search gives ranges that ascend and do not touch.
pub struct Secrets {
    syntax: Syntax,
    files: Vec<Arc<File>>,
    keys: SecretKeys,
    spellings: SpellingSearch,
    longest_spelling: usize,
    /// Where each text spells secrets out.
    written: HashMap<TextId, Vec<Range<usize>>>,
    holders: HashSet<Name>,
    // Each of these takes a pass over the model, and few reports need them.
    carriers: OnceLock<Carriers>,
    spellings_in_names: OnceLock<HashSet<String>>,
}

impl Secrets {
    pub(super) fn new(collector: SecretCollector) -> Secrets {
        let SecretCollector { syntax, files, keys, spellings, spans, holders, .. } = collector;
        let mut written = HashMap::default();
        for (text, spans) in spans {
            written.insert(text, merged(spans.into_iter().map(Span::range).collect()));
        }
        let spellings = SpellingSearch::new(spellings);
        Secrets {
            syntax,
            files,
            keys,
            longest_spelling: spellings.longest(),
            spellings,
            written,
            holders,
            carriers: OnceLock::new(),
            spellings_in_names: OnceLock::new(),
        }
    }

    /// The secrets that reach into the `shown` part of a line of a file's text, cut to that part.
    pub fn in_source(&self, text: &str, line: Span, shown: Span) -> Vec<Range<usize>> {
        let shown = shown.range();
        let written = self.written.get(&TextId::of(text)).map_or(&[][..], Vec::as_slice);
        let written = &written[written.partition_point(|range| range.end <= shown.start)..];
        let written = &written[..written.partition_point(|range| range.start < shown.end)];

        let searched = widened(text, &shown, self.longest_spelling + MARGIN_BYTES, line.range());
        let start = searched.start;
        let searched = &text[searched];
        let mut found = written.to_vec();
        for candidate in self.spellings.find(searched) {
            let range = start + candidate.range.start..start + candidate.range.end;
            let is_known =
                written.iter().any(|own| own.start <= range.start && range.end <= own.end);
            if !is_known && self.counts_in_text(searched, &candidate) {
                found.push(range);
            }
        }
        // A key that is commented out still has its value.
        if let Some(hash) = searched.find('#') {
            for range in self.embedded_in(&searched[hash..]) {
                found.push(start + hash + range.start..start + hash + range.end);
            }
        }

        let content_start = shown.end - text[shown.clone()].trim_start().len();
        for range in &mut found {
            *range = range.start.max(content_start)..range.end.min(shown.end);
        }
        merged(found)
    }

    /// Gives each scalar of a value of `key` that has secrets to `hide`, with its text and with the
    /// ranges of those.
    pub fn each_in_value(
        &self,
        key: &Key,
        value: &mut Value,
        hide: impl Fn(&str, &[Range<usize>]) -> Scalar,
    ) {
        self.keys.each_scalar(self.keys.context(key), value, &mut |context, scalar| {
            let Some(text) = text_of(scalar) else { return };
            let found = self.in_scalar(context, &text);
            if !found.is_empty() {
                *scalar = hide(&text, &found);
            }
        });
    }

    fn in_scalar(&self, context: KeyContext, text: &str) -> Vec<Range<usize>> {
        let whole = 0..text.len();
        if judge(context, text, &self.syntax) == Judgement::Secret {
            return vec![whole];
        }
        let mut found = self.embedded_in(text);
        for candidate in self.spellings.find(text) {
            let is_carried = || match context.name {
                Some(name) => self.carriers().has_slot(name, text, &candidate.range),
                None => candidate.range == whole,
            };
            let may_be_name =
                context.is_descriptive() && candidate.spelling.reach < Reach::Anywhere;
            if (!may_be_name && self.counts_in_text(text, &candidate)) || is_carried() {
                found.push(candidate.range);
            }
        }
        merged(found)
    }

    /// For text that a user wrote, such as the notice of a rule.
    pub fn in_prose(&self, text: &str) -> Vec<Range<usize>> {
        let mut found = self.spellings.find(text);
        found.retain(|candidate| self.counts_in_text(text, candidate));
        merged(found.into_iter().map(|candidate| candidate.range).collect())
    }

    /// For reclint's own words, around names and texts in backticks.
    pub fn in_message(&self, message: &str) -> Vec<Range<usize>> {
        let backticks: Vec<usize> = message.match_indices('`').map(|(at, _)| at).collect();
        let mut found = Vec::new();
        for candidate in self.spellings.find(message) {
            let Range { start, end } = candidate.range;
            let is_in_code = backticks.partition_point(|at| *at < start) % 2 == 1;
            let is_quoted =
                message[..start].ends_with(['`', '"']) && message[end..].starts_with(['`', '"']);
            let counts = match candidate.spelling.reach {
                Reach::Held => false,
                Reach::Quoted => is_quoted,
                Reach::Word => {
                    (is_in_code || is_quoted) && self.counts_in_text(message, &candidate)
                }
                Reach::Anywhere => !self.is_in_a_name(&candidate),
            };
            if counts {
                found.push(candidate.range);
            }
        }
        merged(found)
    }

    /// Whether a match is the secret, where nothing is known of the key.
    fn counts_in_text(&self, text: &str, candidate: &SpellingMatch<'_>) -> bool {
        let stands_alone = || stands_alone(text, &candidate.range, &self.syntax);
        match candidate.spelling.reach {
            Reach::Held | Reach::Quoted => false,
            Reach::Word => stands_alone() && !self.is_in_a_name(candidate),
            Reach::Anywhere => {
                let has_digit = candidate.spelling.text.contains(char::is_numeric);
                (has_digit && stands_alone()) || !self.is_in_a_name(candidate)
            }
        }
    }

    fn embedded_in(&self, text: &str) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        for inner in embedded::secret_assignments(text) {
            if judge(inner.context(), &text[inner.value.clone()], &self.syntax) == Judgement::Secret
            {
                found.push(inner.value);
            }
        }
        found
    }

    fn carriers(&self) -> &Carriers {
        self.carriers.get_or_init(|| Carriers::new(&self.files, &self.holders))
    }

    /// Whether the model has the text in a key or in a path, which reports must be able to show.
    fn is_in_a_name(&self, candidate: &SpellingMatch<'_>) -> bool {
        let spellings = self.spellings_in_names.get_or_init(|| {
            let names = all_names(&self.files);
            let found = self.spellings.find(&names).into_iter();
            let found = found.filter(|candidate| candidate.spelling.reach >= Reach::Word);
            found.map(|candidate| candidate.spelling.text.clone()).collect()
        });
        spellings.contains(&candidate.spelling.text)
    }
}

/// The paths of the files and the names of their keys, each on a line.
fn all_names(files: &[Arc<File>]) -> String {
    let mut seen = HashSet::default();
    let mut names = String::new();
    for file in files {
        names.extend([file.path().as_str(), "\n", file.name.as_str(), "\n"]);
        for root in file.roots() {
            root.each_written(&mut |node| {
                for entry in node.written().iter().filter(|entry| seen.insert(entry.name)) {
                    names.extend([entry.name.as_str(), "\n"]);
                }
            });
        }
    }
    names
}

/// Whether a word is no part of a longer name, a path or a reference, is no key, and is not the
/// value of a descriptive key such as `user`.
fn stands_alone(text: &str, word: &Range<usize>, syntax: &Syntax) -> bool {
    let before = &text[..word.start];
    let after = &text[word.end..];
    let joins = |letter: char| letter.is_alphanumeric() || "_-/".contains(letter);
    let is_joined = before.strip_suffix('.').unwrap_or(before).ends_with(joins)
        || after.strip_prefix('.').unwrap_or(after).starts_with(joins);
    let is_key = after == ":" || after.starts_with(": ");
    if is_joined || is_key {
        return false;
    }
    let ends_reference = after.starts_with(&syntax.close)
        && (before.ends_with(&syntax.open) || before.ends_with(&syntax.delimiter));
    let key = before.trim_end_matches([' ', '"', '\'']).strip_suffix([':', '=']);
    let key = key.and_then(LeftSide::at_end_of);
    !ends_reference && !key.is_some_and(|key| names::is_descriptive(key.name))
}

/// The range with so many more bytes on each side, as far as `bounds` and characters allow.
fn widened(text: &str, range: &Range<usize>, bytes: usize, bounds: Range<usize>) -> Range<usize> {
    let mut start = range.start.saturating_sub(bytes).max(bounds.start);
    let mut end = (range.end + bytes).min(bounds.end);
    while !text.is_char_boundary(start) {
        start += 1;
    }
    while !text.is_char_boundary(end) {
        end -= 1;
    }
    start..end
}

fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.retain(|range| !range.is_empty());
    ranges.sort_unstable_by_key(|range| range.start);
    let mut merged: Vec<Range<usize>> = Vec::new();
    for range in ranges {
        match merged.last_mut() {
            Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
            _ => merged.push(range),
        }
    }
    merged
}
