//! The values of a text that does not parse, told by its lines and their indentation.
//!
//! Such a text is wrong somewhere, and often in a secret that lacks its quotes. So a line that has
//! no key of its own counts as a part of the value above it, however it is indented.

use std::ops::Range;

use foldhash::HashMap;

use super::embedded::{self, ValueEnding};
use super::keys::{KeyContext, LABEL_KEYS, LABELLED_KEY, SecretKeys};
use super::names;
use crate::base::key::Segment;
use crate::base::span::BOM;
use crate::model::deckhand;

/// Which keys of an item say what its other keys hold.
pub struct Labelling {
    labels: &'static [&'static str],
    values: &'static [&'static str],
    /// These may hold a secret with no label at all.
    unlabelled: &'static [&'static str],
}

pub const IN_MODEL: Labelling =
    Labelling { labels: &LABEL_KEYS, values: &[LABELLED_KEY], unlabelled: &[] };

/// A step names its key beside its values. Only a model could tell what a `replace` is about.
pub const IN_RULE: Labelling = Labelling {
    labels: &["name", "key", "set", "add", "forbid", "require", "allow"],
    values: &["value", "values", "from"],
    unlabelled: &["replace", "with"],
};

/// A value, or one line of it.
#[derive(Clone)]
pub struct LooseValue {
    pub context: KeyContext,
    /// Without its quotes.
    pub range: Range<usize>,
    /// Tells apart the list items, in which a label and its value meet.
    item: usize,
}

/// A key that later lines may belong to.
#[derive(Clone, Copy)]
struct OpenKey {
    column: usize,
    context: KeyContext,
    item: usize,
    content: OpenContent,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum OpenContent {
    Members,
    Scalar,
    /// After `|` or `>`.
    Block,
}

struct LineReader<'a> {
    text: &'a str,
    keys: &'a SecretKeys,
    has_secret_documents: bool,
    open: Vec<OpenKey>,
    item: usize,
    values: Vec<LooseValue>,
}

pub fn values(text: &str, keys: &SecretKeys, labelling: &Labelling) -> Vec<LooseValue> {
    let has_secret_documents = deckhand::may_hold_secret(text);
    let mut reader = LineReader {
        text,
        keys,
        has_secret_documents,
        open: Vec::new(),
        item: 0,
        values: Vec::new(),
    };
    let mut start = 0;
    for line in text.split_inclusive(['\n', '\r']) {
        let end = start + line.trim_end().len();
        reader.read_line(line.trim_start_matches(BOM).trim_end(), end);
        start += line.len();
    }
    apply_labels(text, &mut reader.values, labelling);
    reader.values
}

impl LineReader<'_> {
    /// `end` is the offset at which the line ends.
    fn read_line(&mut self, line: &str, end: usize) {
        let indented = line.trim_start();
        let mut content = indented;
        while let Some(item) = content.strip_prefix("- ") {
            content = item.trim_start();
        }
        let is_item = content.len() < indented.len();
        let column = line.len() - content.len();
        let last = self.open.last().copied();

        if let Some(block) = last.filter(|key| key.content == OpenContent::Block)
            && line.len() - indented.len() > block.column
            && block.context.is_secret()
        {
            return self.add(block, end - indented.len()..end);
        }
        if content.is_empty() || content.starts_with('#') {
            return;
        }
        let entry = split_entry(content);
        if let Some(above) = last.filter(|key| key.content != OpenContent::Members)
            && above.context.is_secret()
            && entry.is_none()
            && !is_item
            && content.contains(char::is_alphanumeric)
        {
            return self.add(above, end - content.len()..end);
        }

        while self.open.last().is_some_and(|key| key.column >= column) {
            self.open.pop();
        }
        self.item += usize::from(is_item);
        match entry.or_else(|| split_entry_without_colon(content)) {
            Some((name, value)) => self.read_entry(column, name, end - value.len()..end),
            None => self.read_value(self.parent(), end - content.len()..end),
        }
    }

    fn parent(&self) -> OpenKey {
        let content = OpenContent::Members;
        let root = OpenKey { column: 0, context: self.keys.root(), item: self.item, content };
        // A scalar has no members, so a key below it is indented by mistake.
        self.open.iter().rfind(|key| key.content == content).copied().unwrap_or(root)
    }

    fn read_entry(&mut self, column: usize, name: &str, value: Range<usize>) {
        let context = match name {
            "parameters" if self.open.is_empty() => self.keys.root(),
            deckhand::DATA if self.has_secret_documents => KeyContext::of_secret_document(),
            _ => self.keys.enter(self.parent().context, Segment::name(name)),
        };
        let written = &self.text[value.clone()];
        let content = match written {
            "" | "{" | "[" => OpenContent::Members,
            "|" | "|-" | "|+" | ">" | ">-" | ">+" => OpenContent::Block,
            _ if written.starts_with("# ") => OpenContent::Members,
            _ => OpenContent::Scalar,
        };
        let key = OpenKey { column, context, item: self.item, content };
        // An anchor or a tag may stand before the members, so those are taken for its lines.
        let may_have_members = written.starts_with(['&', '!']) && !written.contains(' ');
        self.open.push(if may_have_members {
            OpenKey { content: OpenContent::Members, ..key }
        } else {
            key
        });
        if content == OpenContent::Scalar {
            self.read_value(key, value);
        }
    }

    fn read_value(&mut self, key: OpenKey, range: Range<usize>) {
        let written = &self.text[range.clone()];
        let shifted = |inner: Range<usize>| range.start + inner.start..range.start + inner.end;
        if written.starts_with(['{', '[']) {
            let mut start = 0;
            for member in embedded::assignments(written, |name| !name.is_empty()) {
                self.item += usize::from(written[start..member.value.start].contains('{'));
                start = member.value.end;
                let context = self.keys.enter(key.context, Segment::name(member.name));
                self.add(OpenKey { context, item: self.item, ..key }, shifted(member.value));
            }
        }

        // Quotes are left out only where they are sound.
        let inner = embedded::value_in(written, ValueEnding::Line);
        let is_whole = written[inner.end..].trim_matches(['"', '\'', ',', ' ']).is_empty();
        self.add(key, if is_whole { shifted(inner) } else { range });
    }

    fn add(&mut self, key: OpenKey, range: Range<usize>) {
        let written = &self.text[range.clone()];
        let is_word_of_yaml = matches!(written, "true" | "false" | "True" | "False" | "null" | "~");
        if !is_word_of_yaml && !written.trim_matches(['{', '}', '[', ']', ',']).is_empty() {
            self.values.push(LooseValue { context: key.context, range, item: key.item });
        }
    }
}

/// The name and the value of `name: value`. The space may be missing.
fn split_entry(content: &str) -> Option<(&str, &str)> {
    let (key, value) = content.split_once(": ").or_else(|| content.split_once(':'))?;
    let name = key.trim_end().trim_matches(['"', '\'']).trim_start_matches(['~', '=']);
    let is_in_name = |letter: char| letter.is_alphanumeric() || "_-./@<".contains(letter);
    (!name.is_empty() && name.chars().all(is_in_name)).then_some((name, value.trim_start()))
}

/// `password hunter2` and `password = hunter2`
fn split_entry_without_colon(content: &str) -> Option<(&str, &str)> {
    let (name, value) = content.split_once([' ', '\t', '=', ';', ':'])?;
    let is_name = name.starts_with(char::is_alphabetic) && names::is_secret(name);
    is_name.then_some((name, value.trim_start_matches([' ', '\t', '='])))
}

fn apply_labels(text: &str, values: &mut [LooseValue], labelling: &Labelling) {
    let is_among = |value: &LooseValue, names: &[&str]| {
        value.context.name.is_some_and(|name| names.contains(&name.as_str()))
    };
    let mut labels = HashMap::default();
    for value in values.iter().filter(|value| is_among(value, labelling.labels)) {
        let label = &text[value.range.clone()];
        if names::is_secret(label) {
            labels.insert(value.item, label);
        }
    }
    for value in values {
        if is_among(value, labelling.unlabelled) {
            value.context = value.context.certain();
        } else if is_among(value, labelling.values)
            && let Some(label) = labels.get(&value.item)
        {
            value.context = value.context.labelled(label);
        }
    }
}
