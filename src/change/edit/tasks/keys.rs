//! Spells keys. One that the file has keeps its text, and so its type. One that gets another name
//! or a prefix keeps its quotes, its anchor and its tag.

use crate::base::data::Name;
use crate::base::key::{Key, Segment};
use crate::change::Address;
use crate::change::edit::TextEdit;
use crate::change::edit::text::{SourceText, ValuePlace, flow, tokens};
use crate::syntax::reference::Prefix;
use crate::syntax::yaml::emit::{self, ScalarContext};
use crate::syntax::yaml::{Entry, Style, search};

#[derive(Clone)]
pub struct KeySpelling {
    pub in_block: String,
    /// `None` if it cannot stand inside brackets as it is written.
    pub in_flow: Option<String>,
}

impl KeySpelling {
    /// The levels of a key that the file does not have yet.
    pub fn of_new(text: &SourceText<'_>, key: &Key) -> Vec<KeySpelling> {
        key.iter().map(|segment| KeySpelling::new(text, *segment)).collect()
    }

    /// The levels of the key to which `entry` moves from `source`. A wildcard carries names from
    /// the old key to the new one, so each level is spelled like one of that name that is there.
    pub fn of_destination(
        text: &SourceText<'_>,
        source: &ValuePlace<'_>,
        entry: &Entry,
        destination: &Address,
    ) -> Vec<KeySpelling> {
        let mut levels = Vec::new();
        for (level, &segment) in destination.key.iter().enumerate() {
            let there = text.entry(&destination.first_levels(level + 1));
            let on_the_way = source.holders.iter().rev().filter_map(|holder| holder.entry);
            let model = there
                .into_iter()
                .chain(on_the_way)
                .find(|other| segment == Segment::Name(other.name) && other.prefix == Prefix::None);

            let is_last = level + 1 == destination.key.len();
            let keeps_own = segment == Segment::Name(entry.name) || entry.prefix != Prefix::None;
            levels.push(match (segment, model) {
                (Segment::Name(name), _) if name.is_typed() => KeySpelling::new(text, segment),
                (_, Some(model)) if !is_last || !(keeps_own || has_properties(text, entry)) => {
                    KeySpelling::like(text, model)
                }
                _ if is_last => KeySpelling::renamed(text, entry, &with_prefix(entry, segment)),
                _ => KeySpelling::new(text, segment),
            });
        }
        levels
    }

    fn new(text: &SourceText<'_>, segment: Segment) -> KeySpelling {
        let name = segment.as_name().unwrap_or_else(|| Name::new(&segment.to_string()));
        if is_from_tag(text, name.as_str()) {
            return KeySpelling::written(name.to_string());
        }
        let emitter = text.emitter(&[]);
        let in_flow = Some(emitter.key(name, ScalarContext::Flow));
        KeySpelling { in_block: emitter.key(name, ScalarContext::Block), in_flow }
    }

    fn written(key: String) -> KeySpelling {
        KeySpelling { in_flow: flow::can_hold(&key).then(|| key.clone()), in_block: key }
    }

    /// For a second key of the same name, which must not have the anchor too.
    fn like(text: &SourceText<'_>, entry: &Entry) -> KeySpelling {
        let mut key = String::new();
        for property in tokens::properties_in(text, entry.key_span.range()) {
            if text.rest(property.start).starts_with('!') {
                key = format!("{} ", text.slice(property));
            }
        }
        KeySpelling::written(key + text.slice(content_start(text, entry)..key_end(entry)))
    }

    /// `name` has the prefix that the key is to have.
    fn renamed(text: &SourceText<'_>, entry: &Entry, name: &str) -> KeySpelling {
        if name == with_prefix(entry, Segment::Name(entry.name)) {
            return KeySpelling::written(text.of(entry.key_span).to_owned());
        }
        let content = content_start(text, entry);
        let spelling = match text.rest(content).chars().next() {
            Some('"') if is_from_tag(text, name) => KeySpelling::written(format!("\"{name}\"")),
            Some('"') => KeySpelling::written(emit::quote(name, Style::Double)),
            Some('\'') => KeySpelling::written(emit::quote(name, Style::Single)),
            // The emitter would quote a number, which makes a string of it.
            _ if entry.key.is_typed() && names_typed_key(text, name) => {
                KeySpelling::written(name.to_owned())
            }
            _ => KeySpelling::new(text, Segment::name(name)),
        };
        let mut properties = text.slice(tokens::key_start(entry)..content).to_owned();
        // An empty key has nothing between its tag or its anchor and the colon.
        if properties.ends_with(|letter: char| !letter.is_whitespace()) {
            properties.push(' ');
        }
        KeySpelling {
            in_block: format!("{properties}{}", spelling.in_block),
            in_flow: spelling.in_flow.map(|key| format!("{properties}{key}")),
        }
    }

    /// Replaces the key of an entry.
    pub fn replace(&self, entry: &Entry, context: ScalarContext) -> TextEdit {
        let in_flow = self.in_flow.as_ref().filter(|_| context == ScalarContext::Flow);
        TextEdit::replace(entry.key_span.range(), in_flow.unwrap_or(&self.in_block).as_str())
    }
}

fn key_end(entry: &Entry) -> usize {
    entry.key_span.range().end
}

fn has_properties(text: &SourceText<'_>, entry: &Entry) -> bool {
    content_start(text, entry) > tokens::key_start(entry)
}

/// Where a key goes on after its anchor and its tag.
fn content_start(text: &SourceText<'_>, entry: &Entry) -> usize {
    match tokens::properties_in(text, entry.key_span.range()).last() {
        Some(property) => tokens::skip_blank(text, property.end).min(key_end(entry)),
        None => tokens::key_start(entry),
    }
}

/// A step cannot name a template tag, so one in a new name has come from a key of the file.
fn is_from_tag(text: &SourceText<'_>, name: &str) -> bool {
    text.file().is_template() && search::has_tag(name)
}

/// Whether the name, with no quotes, is a key that is no string and that a step knows by this name.
fn names_typed_key(text: &SourceText<'_>, name: &str) -> bool {
    let Ok(Some(typed)) = text.file().typing().plain(name) else { return false };
    text.file().is_standalone() || typed.to_string() == name
}

fn with_prefix(entry: &Entry, name: Segment) -> String {
    let prefix = match entry.prefix {
        Prefix::None => "",
        _ => entry.key.as_str().strip_suffix(entry.name.as_str()).unwrap_or(""),
    };
    format!("{prefix}{name}")
}

/// A key that has a prefix already stays as it is.
pub fn mark_override(text: &SourceText<'_>, target: &Address) -> Vec<TextEdit> {
    let holder = ValuePlace::find(text, target).and_then(|place| place.holder());
    let Some(holder) = holder else { return Vec::new() };
    let Some(entry) = holder.entry.filter(|entry| entry.prefix == Prefix::None) else {
        return Vec::new();
    };
    let marked = format!("{}{}", text.file().syntax().override_prefix, entry.name);
    vec![rename(text, entry, &marked, holder.context())]
}

pub fn unmark_override(text: &SourceText<'_>, target: &Address) -> Vec<TextEdit> {
    let holder = ValuePlace::find(text, target).and_then(|place| place.holder());
    let Some(holder) = holder else { return Vec::new() };
    let Some(entry) = holder.entry else { return Vec::new() };
    vec![rename(text, entry, entry.name.as_str(), holder.context())]
}

pub fn rename(text: &SourceText<'_>, entry: &Entry, key: &str, context: ScalarContext) -> TextEdit {
    KeySpelling::renamed(text, entry, key).replace(entry, context)
}
