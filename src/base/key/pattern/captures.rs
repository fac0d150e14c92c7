//! What the wildcards of a pattern matched, and the `$n` that stand for it.

use crate::base::key::{Key, Segment};

/// What each wildcard of a pattern matched.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Captures(pub Vec<Key>);

impl Captures {
    /// What `$number` stands for. They count from 1.
    pub fn get(&self, number: usize) -> Option<&Key> {
        self.0.get(number.checked_sub(1)?)
    }

    /// The text with each `$n` filled in. One that stands for nothing stays as it is.
    pub fn expand(&self, text: &str) -> String {
        self.expand_to_key(text).unquoted()
    }

    /// The same as a key. Only a `$n` that stands for several levels divides it.
    pub(super) fn expand_to_key(&self, text: &str) -> Key {
        let mut expanded = Key::default();
        let mut parts = text.split('$');
        let mut name = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            if let Some(written) = CaptureNumber::after_dollar(part)
                && let Some(key) = self.get(written.number)
            {
                for (position, segment) in key.iter().enumerate() {
                    if position > 0 {
                        expanded.push(Segment::name(&std::mem::take(&mut name)));
                    }
                    name.push_str(&segment.to_string());
                }
                name.push_str(written.rest);
            } else {
                name.push('$');
                name.push_str(part);
            }
        }
        expanded.push(Segment::name(&name));
        expanded
    }
}

/// The number of each `$n` in a text.
pub fn capture_numbers(text: &str) -> impl Iterator<Item = usize> {
    CaptureNumber::all_in(text).map(|written| written.number)
}

/// A `$` and one digit.
pub(super) struct CaptureNumber<'a> {
    pub number: usize,
    /// The text after the digit.
    rest: &'a str,
}

impl<'a> CaptureNumber<'a> {
    pub fn after_dollar(text: &'a str) -> Option<CaptureNumber<'a>> {
        let mut letters = text.chars();
        let number = letters.next()?.to_digit(10)? as usize;
        Some(CaptureNumber { number, rest: letters.as_str() })
    }

    pub fn all_in(text: &'a str) -> impl Iterator<Item = CaptureNumber<'a>> {
        text.split('$').skip(1).filter_map(CaptureNumber::after_dollar)
    }
}
