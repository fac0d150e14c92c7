//! Finds secrets by value, in each of the ways in which a report may spell them.

use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use foldhash::HashSet;
use rayon::prelude::*;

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

/// Secrets, and single spellings with a reach of their own.
#[derive(Default)]
pub struct SpellingList {
    secrets: HashSet<String>,
    spellings: Vec<Spelling>,
    /// Texts that are not searched for, even if a secret key holds them.
    pub placeholders: HashSet<&'static str>,
}

impl SpellingList {
    pub fn add_secret(&mut self, secret: &str) {
        self.secrets.insert(secret.trim().to_owned());
    }

    pub fn add(&mut self, spelling: &str, reach: Reach) {
        self.spellings.push(Spelling { text: spelling.to_owned(), reach });
    }

    /// In order, each once with its widest reach. A site has a thousand certificates to spell.
    fn into_spellings(self) -> Vec<Spelling> {
        let mut all = self.spellings;
        all.par_extend(self.secrets.par_iter().flat_map_iter(|secret| spellings_of(secret)));
        all.retain(|own| !own.text.is_empty() && !self.placeholders.contains(own.text.as_str()));
        all.par_sort_unstable_by(|a, b| a.text.cmp(&b.text).then(b.reach.cmp(&a.reach)));
        all.dedup_by(|later, first| later.text == first.text);
        all
    }
}

fn spellings_of(secret: &str) -> Vec<Spelling> {
    let reach = Reach::of(secret);
    let mut spellings = vec![Spelling { text: secret.to_owned(), reach }];
    if !secret.contains(needs_escape) {
        return spellings;
    }
    spellings.extend(escaped_spellings(secret).into_iter().map(|text| Spelling { text, reach }));

    // A line may be shown alone, and an escape may be escaped again.
    let mut parts: Vec<&str> = secret.lines().collect();
    for line in secret.lines().filter(|line| line.contains(needs_escape)) {
        parts.extend(line.split(needs_escape));
    }
    for part in parts.into_iter().map(str::trim) {
        let reach = Reach::of(part);
        if reach != Reach::Held && !part.starts_with(PEM_BOUNDARY) {
            spellings.push(Spelling { text: part.to_owned(), reach });
        }
    }
    spellings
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
        for spelling in list.into_spellings() {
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
