//! Searches in the raw text of files, comments included. They need no parsing, so they reach the
//! files that no view has and those that do not parse.
//!
//! A mention proves nothing about the data. It may only hold a finding back, or tell which files
//! are worth parsing.

use aho_corasick::AhoCorasick;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::base::data::Name;
use crate::base::key::{Key, Segment};
use crate::base::span::FileId;
use crate::model::{File, Model};

/// Whether the file spells out one of the names anywhere.
pub(super) fn has_any_name(file: &File, names: &[Name]) -> bool {
    names.iter().any(|name| file.text().contains(name.as_str()))
}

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

/// Whether any file of the model has the key as the end or the middle of a path. What comes before
/// is not looked at, so a reference that has lost its opening mark counts too.
pub fn is_in_any_path(model: &Model, key: &[Segment]) -> bool {
    let syntax = model.syntax();
    let path = syntax.join_path(key);
    let at_end = format!("{path}{}", syntax.close);
    let in_middle = format!("{path}{}", syntax.delimiter);

    all_texts(model).par_iter().any(|text| text.contains(&at_end) || text.contains(&in_middle))
}

/// Whether any file has a reference to just this key.
pub fn is_read_whole(model: &Model, key: &[Segment]) -> bool {
    let reference = model.syntax().reference_to(key);
    all_texts(model).par_iter().any(|text| text.contains(&reference))
}

/// A class that is generated from a template may be a reader too.
fn all_texts(model: &Model) -> Vec<&str> {
    let mut texts: Vec<&str> = model.iter().map(|(_, file)| file.text()).collect();
    texts.extend(model.snapshot().templates.iter().map(|template| template.content.text.as_str()));
    texts
}

/// Those of the keys that a reference in any file reads, or reads something below. It takes one
/// pass over the text, however many keys there are.
pub fn referred_to<'k>(model: &Model, keys: &[&'k Key]) -> HashSet<&'k Key> {
    let mut found = HashSet::default();
    if keys.is_empty() {
        return found;
    }
    let syntax = model.syntax();
    let ends = [&syntax.close, &syntax.delimiter];
    let mut patterns = Vec::new();
    for key in keys {
        let path = syntax.join_path(key.iter());
        patterns.extend(ends.map(|end| format!("{}{path}{end}", syntax.open)));
    }
    // With more patterns than a search can hold, none is ruled out.
    let Ok(search) = AhoCorasick::new(&patterns) else { return keys.iter().copied().collect() };

    for text in all_texts(model) {
        for hit in search.find_overlapping_iter(text) {
            found.insert(keys[hit.pattern().as_usize() / ends.len()]);
        }
    }
    found
}

/// Which files have which words, among the words that may end a key or a name in a reference.
pub(super) struct Words<'m> {
    /// The files of each word are in ascending order.
    files: HashMap<&'m str, Vec<FileId>>,
}

impl<'m> Words<'m> {
    /// `ids` are in ascending order.
    pub fn of(model: &'m Model, ids: &[FileId]) -> Words<'m> {
        let syntax = model.syntax();
        let mut marks = vec![':'];
        marks.extend(syntax.delimiter.chars().next());
        marks.extend(syntax.close.chars().next());
        marks.dedup();

        let mut files: HashMap<&str, Vec<FileId>> = HashMap::default();
        for &id in ids {
            for &mark in &marks {
                for text in model[id].text().split(mark) {
                    let having = files.entry(last_word(text)).or_default();
                    if having.last() != Some(&id) {
                        having.push(id);
                    }
                }
            }
        }
        Words { files }
    }

    /// Each word with its files, in no order.
    pub fn iter(&self) -> impl Iterator<Item = (&'m str, &[FileId])> {
        self.files.iter().map(|(word, files)| (*word, files.as_slice()))
    }

    /// The files that may have all of these names.
    pub fn files_with(&self, names: &[Name]) -> Vec<FileId> {
        let mut lists = Vec::new();
        // The name of a key such as `0x10` or `on` is not what the text has.
        for name in names.iter().filter(|name| !name.is_typed()) {
            let Some(files) = self.files.get(last_word(name.as_str())) else { return Vec::new() };
            lists.push(files);
        }
        let Some(&shortest) = lists.iter().min_by_key(|files| files.len()) else {
            return Vec::new();
        };
        let mut found = shortest.clone();
        found.retain(|id| lists.iter().all(|files| files.binary_search(id).is_ok()));
        found
    }
}

/// Whether the name is plain enough to be found whole in the text.
pub fn is_one_word(name: Name) -> bool {
    !name.as_str().is_empty() && last_word(name.as_str()) == name.as_str()
}

/// The word at the end of a text, before any quote that closes a key.
fn last_word(text: &str) -> &str {
    let bytes = text.as_bytes();
    let mut end = bytes.len();
    while end > 0 && matches!(bytes[end - 1], b' ' | b'"' | b'\'') {
        end -= 1;
    }
    let mut start = end;
    while start > 0
        && matches!(bytes[start - 1], b'a'..=b'z' | b'_' | b'0'..=b'9' | b'A'..=b'Z' | b'-' | b'.')
    {
        start -= 1;
    }
    &text[start..end]
}
