//! A new value, and how it is written in the style of a file.

use crate::base::data::Value;
use crate::change::edit::text::SourceText;
use crate::syntax::yaml::emit::{Emitter, Literal, ScalarSpelling};

/// A literal, or a part of one.
#[derive(Clone, Copy)]
pub struct SpelledValue<'a> {
    pub value: &'a Value,
    pub spellings: &'a [ScalarSpelling],
}

impl<'a> From<&'a Literal> for SpelledValue<'a> {
    fn from(literal: &'a Literal) -> SpelledValue<'a> {
        SpelledValue { value: &literal.value, spellings: &literal.spellings }
    }
}

impl<'a> SpelledValue<'a> {
    pub fn emitter(&self, text: &SourceText<'_>) -> Emitter<'a> {
        text.emitter(self.spellings)
    }

    /// `margin` is that of its key or itself, if that starts a line.
    pub fn in_flow(&self, text: &SourceText<'_>, margin: Option<&str>) -> String {
        match (margin, text.style().flow_indent_for(self.value)) {
            (Some(margin), Some(indent)) => self.emitter(text).spread(self.value, margin, indent),
            _ => self.emitter(text).flow(self.value),
        }
    }

    /// Whether some string in it is written after `|`.
    pub fn has_block_scalar(&self, text: &SourceText<'_>) -> bool {
        let values = self.value.entries().iter().map(|(_, value)| value);
        self.value.as_str().is_some_and(|string| self.emitter(text).writes_as_block(string))
            || values
                .chain(self.value.items())
                .any(|value| SpelledValue { value, ..*self }.has_block_scalar(text))
    }

    /// Whether it is a scalar that its source gives a tag.
    pub fn has_tag(&self, text: &SourceText<'_>) -> bool {
        self.value.scalar().is_some() && self.emitter(text).inline(self.value).starts_with('!')
    }

    pub fn has_members(&self) -> bool {
        !self.value.entries().is_empty() || !self.value.items().is_empty()
    }
}
