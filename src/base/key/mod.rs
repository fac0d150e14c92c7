//! Paths into data, such as `linux:system:name`, and patterns that match them.

mod pattern;
mod quoting;
mod sorted;

use std::borrow::Borrow;
use std::fmt;
use std::ops::{Deref, DerefMut};

pub use pattern::{Captures, Level, LevelMatch, Pattern, capture_numbers};

use crate::base::data::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Segment {
    Name(Name),
    Index(usize),
    /// The list item with this `name`. No path into a document has it: comparisons produce it, and
    /// `Change::fix` uses it for a key that nothing else can have.
    Named(Name),
}

impl Segment {
    pub fn name(text: &str) -> Segment {
        Segment::Name(Name::new(text))
    }

    pub fn as_name(self) -> Option<Name> {
        match self {
            Segment::Name(name) => Some(name),
            _ => None,
        }
    }
}

impl fmt::Display for Segment {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Segment::Name(name) => name.fmt(out),
            Segment::Index(index) => index.fmt(out),
            Segment::Named(name) => write!(out, "[name={name}]"),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key(pub Vec<Segment>);

impl Key {
    /// A key with no wildcards, split at the colons that are outside a level such as `["a:b"]`.
    pub fn parse(text: &str) -> Key {
        let mut key = Key::default();
        let mut rest = text;
        loop {
            let length = if let Some(quoted) = quoting::at_start(rest) {
                key.push(Segment::name(&quoted.name));
                quoted.length
            } else {
                let length = rest.find(':').unwrap_or(rest.len());
                key.push(Segment::name(&rest[..length]));
                length
            };
            let Some(later) = rest[length..].strip_prefix(':') else { return key };
            rest = later;
        }
    }

    /// The text of a pattern that matches just this key. It also quotes names such as `*`.
    pub fn as_pattern_text(&self) -> String {
        self.spell(|name| !pattern::is_plain_name(name))
    }

    /// The names as they are, with colons between them. That may not read back as this key.
    pub fn unquoted(&self) -> String {
        self.spell(|_| false)
    }

    fn spell(&self, needs_quotes: impl Fn(&str) -> bool) -> String {
        let mut levels = Vec::new();
        for segment in self.iter() {
            levels.push(match segment {
                Segment::Name(name) if needs_quotes(name.as_str()) => quoting::quote(name.as_str()),
                other => other.to_string(),
            });
        }
        levels.join(":")
    }

    pub fn of(names: &[Name]) -> Key {
        Key(names.iter().copied().map(Segment::Name).collect())
    }

    pub fn join(&self, rest: &[Segment]) -> Key {
        Key([self, rest].concat())
    }

    pub fn child(&self, name: Name) -> Key {
        self.join(&[Segment::Name(name)])
    }

    pub fn parent(&self) -> Key {
        Key(self[..self.len().saturating_sub(1)].to_vec())
    }

    /// Whether one of the two keys is the other or lies below it.
    pub fn overlaps(&self, other: &[Segment]) -> bool {
        self.iter().zip(other).all(|(own, other)| own == other)
    }

    /// List items never merge, so such a key belongs to one file alone.
    pub fn enters_list(&self) -> bool {
        self.iter().any(|segment| segment.as_name().is_none())
    }

    /// The key of the first list that this one enters.
    pub fn outermost_list(&self) -> Option<Key> {
        let length = self.iter().position(|segment| segment.as_name().is_none())?;
        Some(Key(self[..length].to_vec()))
    }

    /// That list, or the key itself if it is in none.
    pub fn up_to_list(&self) -> Key {
        self.outermost_list().unwrap_or_else(|| self.clone())
    }

    /// The key's parents and the key itself, the shortest first.
    pub fn prefixes(&self) -> impl DoubleEndedIterator<Item = &[Segment]> {
        (1..=self.len()).map(|length| &self[..length])
    }
}

/// The name of a key, or of the list whose item it is.
pub fn last_name(key: &[Segment]) -> Option<Name> {
    key.iter().rev().find_map(|segment| segment.as_name())
}

impl Borrow<[Segment]> for Key {
    fn borrow(&self) -> &[Segment] {
        &self.0
    }
}

impl Deref for Key {
    type Target = Vec<Segment>;

    fn deref(&self) -> &Vec<Segment> {
        &self.0
    }
}

impl DerefMut for Key {
    fn deref_mut(&mut self) -> &mut Vec<Segment> {
        &mut self.0
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.spell(quoting::would_divide))
    }
}
