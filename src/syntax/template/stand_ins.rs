//! The words that stand for tags in a rendered branch, and the way back from them.
//!
//! They have only letters and digits, so they fit wherever YAML allows text, also in an anchor.

use std::hash::{DefaultHasher, Hasher};

use foldhash::HashMap;

use super::tags::Tag;

const END: char = 'z';

pub struct StandIns<'a> {
    text: &'a str,
    tags: &'a [Tag],
    /// Starts each of them. It holds a hash of the text, so the text does not hold it.
    marker: String,
    /// For each tag, the first with the same text. Equal tags must give equal keys and anchors.
    first_equal: Vec<usize>,
}

impl<'a> StandIns<'a> {
    pub fn new(text: &'a str, tags: &'a [Tag]) -> StandIns<'a> {
        let mut hasher = DefaultHasher::new();
        hasher.write(text.as_bytes());
        let marker = format!("q{:010x}q", hasher.finish() >> 24);

        let mut positions: HashMap<&str, usize> = HashMap::default();
        let mut first_equal = Vec::with_capacity(tags.len());
        for (position, tag) in tags.iter().enumerate() {
            first_equal.push(*positions.entry(tag.span.of(text)).or_insert(position));
        }
        StandIns { text, tags, marker, first_equal }
    }

    pub fn marker(&self) -> &str {
        &self.marker
    }

    pub fn of(&self, position: usize) -> String {
        format!("{}{}{END}", self.marker, self.first_equal[position])
    }

    /// Puts the tags back into a part of a rendered text.
    pub fn restore(&self, rendered: &str) -> String {
        let mut parts = rendered.split(&self.marker);
        let mut restored = parts.next().unwrap_or("").to_owned();
        for part in parts {
            let (number, rest) = part.split_once(END).unwrap_or(("", part));
            let tag = number.parse().ok().and_then(|position: usize| self.tags.get(position));
            restored += tag.map_or("", |tag| tag.span.of(self.text));
            restored += rest;
        }
        restored
    }
}
