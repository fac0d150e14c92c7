//! Searches in the raw text of files, comments included. They need no parsing, so they reach the
//! files that no view has and those that do not parse.
//!
//! A mention proves nothing about the data. It may only hold a finding back, or tell which files
//! are worth parsing.

use aho_corasick::{AhoCorasick, packed};
use foldhash::{HashMap, HashMapExt, HashSet};
use smallvec::SmallVec;

use crate::base::data::Name;
use crate::base::key::{Key, Segment};
use crate::base::span::FileId;
use crate::model::{File, Model, outline};

const USUAL_NEW_WORDS_PER_FILE: usize = 4;

/// Whether the file has `name:`, as it does where it defines a key of that name.
pub fn may_define(file: &File, name: Segment) -> bool {
    file.text().contains(&format!("{name}:"))
}

/// Whether a template of a class or a node has `name:`.
pub fn template_may_define(model: &Model, name: Name) -> bool {
    let key = format!("{name}:");
    model.snapshot().templates.iter().any(|template| template.content.text.contains(&key))
}

/// Whether the text has a reference or a query that reads the key, or something below it.
pub fn has_reference_to(file: &File, key: &[Segment]) -> bool {
    let syntax = file.syntax();
    let path = syntax.join_path(key);
    // This rules most files out, and is far quicker than the scanner.
    if !file.text().contains(&path) {
        return false;
    }
    let names = syntax.split_path(&path);
    syntax.references(file.text()).iter().any(|reference| reference.path().starts_with(&names))
}

/// Those of the keys that some file has as the end or the middle of a path. What comes before is not
/// looked at, so a reference that has lost its opening mark counts too.
pub fn in_any_path<'k>(model: &Model, keys: &[&'k Key]) -> HashSet<&'k Key> {
    let syntax = model.syntax();
    let spellings = |key: &Key| {
        [&syntax.close, &syntax.delimiter].map(|end| syntax.join_path(key.iter()) + end)
    };
    let spelt = spelt_in_any_file(model, keys.iter().flat_map(|key| spellings(key)));
    keys.iter()
        .copied()
        .filter(|key| spellings(key).iter().any(|own| spelt.contains(own)))
        .collect()
}

/// What `read_by_references` has found.
pub struct ReadKeys<'k> {
    /// A reference reads each of them, or something below it.
    pub keys: HashSet<&'k Key>,
    /// A reference reads each of them whole.
    pub maps: HashSet<&'k Key>,
}

/// Asks for both at once, since the search reads every file.
pub fn read_by_references<'k>(model: &Model, keys: &'k [Key], maps: &'k [Key]) -> ReadKeys<'k> {
    let syntax = model.syntax();
    let whole = |key: &Key| syntax.reference_to(key.iter());
    let below =
        |key: &Key| format!("{}{}{}", syntax.open, syntax.join_path(key.iter()), syntax.delimiter);
    let spelt =
        spelt_in_any_file(model, keys.iter().chain(maps).map(whole).chain(keys.iter().map(below)));
    let is_read_whole = |key: &&Key| spelt.contains(&whole(key));
    ReadKeys {
        keys: keys.iter().filter(|key| is_read_whole(key) || spelt.contains(&below(key))).collect(),
        maps: maps.iter().filter(is_read_whole).collect(),
    }
}

/// A class that is generated from a template may be a reader too.
fn all_texts(model: &Model) -> Vec<&str> {
    let mut texts: Vec<&str> = model.iter().map(|(_, file)| file.text()).collect();
    texts.extend(model.snapshot().templates.iter().map(|template| template.content.text.as_str()));
    texts
}

/// Those of the patterns that some file has. It takes two passes over a text at most, however many
/// there are.
fn spelt_in_any_file(model: &Model, patterns: impl Iterator<Item = String>) -> HashSet<String> {
    let mut patterns: Vec<String> = patterns.collect();
    if patterns.is_empty() {
        return HashSet::default();
    }
    patterns.sort_unstable();
    patterns.dedup();
    // With more patterns than a search can hold, none is ruled out.
    let Ok(search) = AhoCorasick::new(&patterns) else { return patterns.into_iter().collect() };
    // `None` for many patterns. With few, it rules most texts out far more quickly.
    let sieve = packed::Searcher::new(&patterns);

    let mut texts = all_texts(model);
    if let Some(sieve) = sieve {
        texts.retain(|text| sieve.find(text).is_some());
    }
    let mut found = HashSet::default();
    for text in texts {
        found.extend(search.find_overlapping_iter(text).map(|hit| hit.pattern().as_usize()));
    }
    found.into_iter().map(|position| patterns[position].clone()).collect()
}

/// Which files have which words, among the words that may end a key or a name in a reference.
pub(super) struct Words<'m> {
    uses: HashMap<&'m [u8], WordUses>,
    all_files: Vec<FileId>,
}

#[derive(Default)]
struct WordUses {
    /// In ascending order.
    files: SmallVec<[FileId; 4]>,
    /// How often all of them together have the word.
    count: usize,
}

impl WordUses {
    fn add(&mut self, file: FileId) {
        self.count += 1;
        if self.files.last() != Some(&file) {
            self.files.push(file);
        }
    }
}

impl<'m> Words<'m> {
    /// `ids` are in ascending order.
    pub fn of(model: &'m Model, ids: &[FileId]) -> Words<'m> {
        let syntax = model.syntax();
        let [delimiter, close] =
            [&syntax.delimiter, &syntax.close].map(|mark| mark.bytes().next().unwrap_or(b':'));

        let mut uses: HashMap<&[u8], WordUses> =
            HashMap::with_capacity(USUAL_NEW_WORDS_PER_FILE * ids.len());
        for &id in ids {
            let text = model[id].text().as_bytes();
            let mut start = 0;
            for end in memchr::memchr3_iter(b':', delimiter, close, text).chain([text.len()]) {
                uses.entry(last_word(&text[start..end])).or_default().add(id);
                start = end + 1;
            }
            // In `{a, b}`, a key has no colon.
            for end in memchr::memchr_iter(b',', text) {
                uses.entry(last_word(&text[..end])).or_default().add(id);
            }
        }
        Words { uses, all_files: ids.to_vec() }
    }

    /// The words that the files have at least so often, in no order.
    pub fn used_at_least(&self, times: usize) -> impl Iterator<Item = &'m str> {
        let usual = self.uses.iter().filter(move |(_, uses)| uses.count >= times);
        usual.filter_map(|(word, _)| str::from_utf8(word).ok())
    }

    /// How often the files have the name as a word.
    pub fn count(&self, name: Name) -> usize {
        let uses = self.uses.get(name.as_str().as_bytes()).filter(|_| !name.is_typed());
        uses.map_or(0, |uses| uses.count)
    }

    /// The files that may have all of these names as words. With no names, that is every file.
    pub fn files_with(&self, names: &[Name]) -> Vec<FileId> {
        let mut lists = Vec::new();
        for name in names {
            let Some(uses) = self.uses.get(last_word(name.as_str().as_bytes())) else {
                return Vec::new();
            };
            lists.push(&uses.files);
        }
        let Some(&shortest) = lists.iter().min_by_key(|files| files.len()) else {
            return self.all_files.clone();
        };
        let mut found = shortest.to_vec();
        found.retain(|id| lists.iter().all(|files| files.binary_search(id).is_ok()));
        found
    }
}

/// Those of the files that may have one of the names directly under `parameters`.
pub(super) fn with_top_level_key(model: &Model, files: &[FileId], names: &[Name]) -> Vec<FileId> {
    let words: HashSet<&[u8]> =
        names.iter().map(|name| last_word(name.as_str().as_bytes())).collect();
    let has_word =
        |line: &&str| line.split(':').any(|part| words.contains(last_word(part.as_bytes())));
    let may_have_one = |&id: &FileId| match outline::top_level_lines(model[id].text()) {
        Some(lines) => lines.iter().any(has_word),
        None => true,
    };
    files.iter().copied().filter(may_have_one).collect()
}

/// False for a name that a file may spell in another way: `on` is the key `True`, and `0x10` is `16`.
pub(super) fn has_one_spelling(name: Name) -> bool {
    let text = name.as_str();
    let is_date = matches!(text.as_bytes(), [b'0'..=b'9', _, _, _, b'-', ..]);
    let is_constant = matches!(text, "True" | "False" | "None");
    !(name.is_typed() || is_date || is_constant || text.parse::<f64>().is_ok())
}

/// Whether the name is plain enough to be found whole in the text.
pub fn is_one_word(name: Name) -> bool {
    let bytes = name.as_str().as_bytes();
    !bytes.is_empty() && last_word(bytes).len() == bytes.len()
}

/// The word at the end of a text, before any quote that closes a key.
fn last_word(bytes: &[u8]) -> &[u8] {
    let mut end = bytes.len();
    while end > 0 && matches!(bytes[end - 1], b' ' | b'\t' | b'"' | b'\'') {
        end -= 1;
    }
    let mut start = end;
    while start > 0
        && matches!(bytes[start - 1], b'a'..=b'z' | b'_' | b'0'..=b'9' | b'A'..=b'Z' | b'-' | b'.')
    {
        start -= 1;
    }
    &bytes[start..end]
}
