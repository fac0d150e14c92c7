//! What PyYAML makes of the tag `!`, and of the two tags that only a key may have.

use super::Style;
use super::libyaml::{Event, Token};

/// What `!!` stands for.
pub const STANDARD: &str = "tag:yaml.org,2002:";
pub const NON_SPECIFIC: &str = "!";
/// The name of every merge key in the tree, however it is written.
pub const MERGE_KEY: &str = "<<";

#[derive(Clone, Copy)]
pub enum SpecialKey {
    /// `<<`, or any text after `!!merge`.
    Merge,
    /// `=`, or any text after `!!value`. It is read as a string.
    Value,
}

impl SpecialKey {
    pub fn of(key: &Event<'_>) -> Option<SpecialKey> {
        let Token::Scalar(text, _) = &key.token else { return None };
        if is_typed_by_text(&key.token, key.tag()) {
            return SpecialKey::of_text(text);
        }
        match key.tag()?.strip_prefix(STANDARD)? {
            "merge" => Some(SpecialKey::Merge),
            "value" => Some(SpecialKey::Value),
            _ => None,
        }
    }

    /// For a key that its text gives a type.
    pub fn of_text(text: &str) -> Option<SpecialKey> {
        match text {
            MERGE_KEY => Some(SpecialKey::Merge),
            "=" => Some(SpecialKey::Value),
            _ => None,
        }
    }
}

/// Whether the text of a scalar decides its type. After `!`, PyYAML lets it do so even in quotes.
pub fn is_typed_by_text(token: &Token<'_>, tag: Option<&str>) -> bool {
    match (token, tag) {
        (Token::Scalar(_, style), None) => *style == Style::Plain,
        // With nothing after it, the tag stands for an empty string.
        (Token::Scalar(text, Style::Plain), Some(_)) if text.is_empty() => false,
        (Token::Scalar(..), Some(tag)) => tag == NON_SPECIFIC,
        _ => false,
    }
}
