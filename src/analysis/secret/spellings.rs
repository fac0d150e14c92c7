//! Finds secrets by value, in each of the ways in which a report may spell them.

use std::collections::BTreeMap;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use crate::base::data::Value;
use crate::syntax::yaml::{Style, emit};

/// A shorter text is found in other texts by chance.
const SHORTEST_DISTINCTIVE: usize = 6;
/// A longer run of letters is hardly a word of a language.
const LONGEST_WORD: usize = 14;
/// The search knows only so many bytes of each spelling, which keeps it small for long keys.
const HEAD_BYTES: usize = 32;
/// Certificates start and end with the same lines as keys do.
const PEM_BOUNDARY: &str = "-----";

/// Where a text counts as the secret that it spells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// Only where a key is known to hold or to read a secret.
    Held,
    /// Also where a message has just this in backticks.
    Quoted,
    /// Also where it stands as a word of its own.
    Word,
    Anywhere,
}

impl Reach {
    pub fn of(text: &str) -> Reach {
        let letters = text.chars().count();
        if letters < SHORTEST_DISTINCTIVE || !text.contains(char::is_alphanumeric) {
            return Reach::Held;
        }
        let is_in_prose = |letter: char| letter.is_lowercase() || letter == ' ';
        let is_prose =
            text.starts_with(char::is_alphabetic) && text.chars().skip(1).all(is_in_prose);
        if is_prose && (letters <= LONGEST_WORD || text.contains(' ')) {
            return Reach::Word;
        }
        Reach::Anywhere
    }
}

/// The spellings of some secrets, each with its reach.
#[derive(Default)]
pub struct SpellingList(BTreeMap<String, Reach>);

impl SpellingList {
    pub fn add_secret(&mut self, secret: &str) {
        let secret = secret.trim();
        self.add(secret, Reach::of(secret));
        if !secret.contains(needs_escape) {
            return;
        }
        for spelling in escaped_spellings(secret) {
            self.add(&spelling, Reach::of(secret));
        }
        // A line may be shown alone, and an escape may be escaped again.
        for part in secret.lines().chain(secret.split(needs_escape)).map(str::trim) {
            if Reach::of(part) != Reach::Held && !part.starts_with(PEM_BOUNDARY) {
                self.add(part, Reach::of(part));
            }
        }
    }

    pub fn add(&mut self, spelling: &str, reach: Reach) {
        if let Some(known) = self.0.get_mut(spelling) {
            *known = reach.max(*known);
        } else if !spelling.is_empty() {
            self.0.insert(spelling.to_owned(), reach);
        }
    }
}

fn needs_escape(letter: char) -> bool {
    letter.is_control() || matches!(letter, '"' | '\'' | '\\')
}

/// As it stands between the quotes of YAML, JSON and Python.
fn escaped_spellings(text: &str) -> Vec<String> {
    let python_list = Value::List(vec![Value::text(text)]).python();
    let quoted = [
        emit::quote(text, Style::Single),
        emit::quote(text, Style::Double),
        python_list[1..python_list.len() - 1].to_owned(),
    ];
    quoted.iter().map(|quoted| quoted[1..quoted.len() - 1].to_owned()).collect()
}

pub struct Spelling {
    pub text: String,
    pub reach: Reach,
}

pub struct SpellingMatch<'s> {
    pub spelling: &'s Spelling,
    pub range: Range<usize>,
}

pub struct SpellingSearch {
    heads: AhoCorasick,
    /// For each head, the spellings that start with it.
    by_head: Vec<Vec<Spelling>>,
}

impl SpellingSearch {
    pub fn new(list: SpellingList) -> SpellingSearch {
        let mut by_head: Vec<Vec<Spelling>> = Vec::new();
        for (text, reach) in list.0 {
            let spelling = Spelling { text, reach };
            match by_head.last_mut() {
                Some(group) if head(&group[0]) == head(&spelling) => group.push(spelling),
                _ => by_head.push(vec![spelling]),
            }
        }
        // This kind is the quickest to build, and a report has little text to search.
        let heads = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .build(by_head.iter().map(|group| head(&group[0])))
            .expect("the limit on the size of a model is below that of a search");
        SpellingSearch { heads, by_head }
    }

    /// The matches may overlap.
    pub fn find(&self, text: &str) -> Vec<SpellingMatch<'_>> {
        let mut matches = Vec::new();
        let mut last_long_match = 0..0;
        for found in self.heads.find_overlapping_iter(text) {
            let start = found.start();
            for spelling in &self.by_head[found.pattern()] {
                let range = start..start + spelling.text.len();
                // A long secret that repeats itself would be compared again from each of its bytes.
                let is_long = spelling.text.len() > HEAD_BYTES;
                let is_covered =
                    last_long_match.start < start && found.end() <= last_long_match.end;
                if (is_long && is_covered) || text.get(range.clone()) != Some(&spelling.text) {
                    continue;
                }
                if is_long {
                    last_long_match = range.clone();
                }
                matches.push(SpellingMatch { spelling, range });
            }
        }
        matches
    }

    /// The length of the longest spelling.
    pub fn longest(&self) -> usize {
        self.by_head.iter().flatten().map(|spelling| spelling.text.len()).max().unwrap_or(0)
    }
}

fn head(spelling: &Spelling) -> &[u8] {
    &spelling.text.as_bytes()[..spelling.text.len().min(HEAD_BYTES)]
}
