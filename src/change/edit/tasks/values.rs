//! Replaces a value. Its key keeps its anchor and its comments.
//!
//! ```text
//! a: &x 1 # why      set a to {b: 2}      a: &x # why
//!                                           b: 2
//! ```

use std::ops::Range;

use super::open_up::open_up;
use super::spelled_value::SpelledValue;
use super::{Delay, Progress, keys, remove};
use crate::change::Address;
use crate::change::edit::text::{
    SourceText, ValuePlace, WrittenMember, comments, template, tokens,
};
use crate::change::edit::{Refusal, TextEdit};
use crate::syntax::reference::Prefix;
use crate::syntax::yaml::Style;
use crate::syntax::yaml::emit::DASH_WIDTH;

pub fn set(text: &SourceText<'_>, target: &Address, new: SpelledValue<'_>) -> Progress {
    OldValue::find(text, target)?.replace(new, Kept::Anchor)
}

pub fn restate(text: &SourceText<'_>, target: &Address, new: SpelledValue<'_>) -> Progress {
    let old = OldValue::find(text, target)?;
    let mut own = old.replace(new, Kept::InnerComments)?;
    if let Some(entry) = old.holder.entry.filter(|entry| entry.prefix != Prefix::None) {
        own.edits.push(keys::rename(text, entry, entry.name.as_str(), old.holder.context()));
    }
    Ok(own)
}

/// Gives a key that stands alone, as in `{a, b}` or `? a`, a colon.
pub fn require_colon(text: &SourceText<'_>, member: &WrittenMember<'_>) -> Result<(), Delay> {
    if member.entry.is_none() || member.after_mark(text).is_some() {
        return Ok(());
    }
    let edit = if member.is_in_flow() {
        TextEdit::insert(member.end, ": ")
    } else {
        let margin = " ".repeat(text.column(member.start));
        TextEdit::insert(text.line_stop(member.end), format!("{}{margin}:", text.line_end()))
    };
    Err(Delay::Prepare(edit.into()))
}

/// What outlives a value. Its anchor and the comments of its key always do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kept {
    /// A tag would impose the old type, so it goes.
    Anchor,
    Tag,
    InnerComments,
}

/// A value that is about to change, and what stands around it.
pub struct OldValue<'a> {
    text: &'a SourceText<'a>,
    pub place: ValuePlace<'a>,
    pub holder: WrittenMember<'a>,
}

impl<'a> OldValue<'a> {
    pub fn find(text: &'a SourceText<'a>, target: &Address) -> Result<OldValue<'a>, Refusal> {
        let missing = || Refusal::MissingKey(target.key.clone());
        let place = ValuePlace::find(text, target).ok_or_else(missing)?;
        Ok(OldValue { text, holder: place.holder().ok_or_else(missing)?, place })
    }

    pub fn replace(&self, new: SpelledValue<'_>, kept: Kept) -> Progress {
        let text = self.text;
        let holder = &self.holder;
        let content = tokens::content_start(text, holder.value).min(holder.end);
        template::check_extent_is_known(text, content, holder.value)?;
        remove::require_no_alias_into(text, content.max(holder.start + 1)..holder.end)?;
        require_colon(text, holder)?;

        let comments = match kept {
            Kept::InnerComments => comments::inside(text, holder),
            Kept::Anchor | Kept::Tag => comments::around_value(text, holder),
        };
        let start = holder.value.span.range().start;
        let covers_comment =
            comments.iter().any(|comment| (start..holder.end).contains(&comment.start));
        // The comment beside the last member of a collection may stand after the closing bracket.
        let leaves_comment =
            comments::beside(text, holder).is_some_and(|last| !comments.contains(&last));
        if !covers_comment && !leaves_comment && !self.needs_lines(new) {
            return Ok(self.replace_inline(new, kept).into());
        }
        if holder.is_in_flow() {
            return Err(open_up(text, &self.place));
        }
        Ok(self.replace_lines(new, kept, comments).into())
    }

    fn needs_lines(&self, new: SpelledValue<'_>) -> bool {
        let becomes_block = new.has_block_scalar(self.text) || !self.stays_inline(new);
        !self.holder.is_in_flow() && (tokens::is_block(self.holder.value) || becomes_block)
    }

    /// Whether the new value stands on the line of its key.
    fn stays_inline(&self, new: SpelledValue<'_>) -> bool {
        !new.has_members() || tokens::is_flow(self.holder.value)
    }

    /// The anchor and the tag that stay, each after a space.
    fn properties(&self, kept: Kept) -> String {
        let mut properties = String::new();
        for property in tokens::properties(self.text, self.holder.value) {
            let word = self.text.slice(property);
            if word.starts_with('&') || kept == Kept::Tag {
                properties.push(' ');
                properties.push_str(word);
            }
        }
        properties
    }

    /// A new value without block style. A string gets the quotes of the old one.
    fn spell_inline(&self, new: SpelledValue<'_>) -> String {
        let old = self.holder.value;
        let emitter = new.emitter(self.text);
        let has_old_style = matches!(old.style, Style::Plain | Style::Single | Style::Double);
        match new.value.as_str() {
            Some(string) if has_old_style && !old.alias && !new.has_tag(self.text) => {
                emitter.string(string, old.style, self.holder.context())
            }
            _ if self.holder.is_in_flow() => {
                new.in_flow(self.text, self.text.own_margin(self.holder.start))
            }
            _ => emitter.inline(new.value),
        }
    }

    fn replace_inline(&self, new: SpelledValue<'_>, kept: Kept) -> TextEdit {
        let holder = &self.holder;
        let value = format!("{} {}", self.properties(kept), self.spell_inline(new));
        let span = holder.value.span.range();
        if span.is_empty() {
            return TextEdit::insert(holder.end, value);
        }
        TextEdit::replace(span, &value[1..])
    }

    /// Replaces all from the colon or the dash to the end of the value's last line. Of `comments`,
    /// one on the first line stays there, and the others go above the key.
    fn replace_lines(
        &self,
        new: SpelledValue<'_>,
        kept: Kept,
        mut comments: Vec<Range<usize>>,
    ) -> Vec<TextEdit> {
        let text = self.text;
        let holder = &self.holder;
        let start = holder.after_mark(text).unwrap_or(holder.start);
        let first_stop = text.line_stop(start);
        comments.retain(|comment| comment.start >= start);
        let mut rest_of_first_line = "";
        if comments.first().is_some_and(|comment| comment.start < first_stop) {
            rest_of_first_line = comments::spaced(text, comments.remove(0));
        }
        if holder.end <= first_stop && !tokens::is_block(holder.value) {
            rest_of_first_line = text.rest_of_line(holder.end);
        }

        let properties = self.properties(kept);
        let value = self.spell_lines(new, properties.is_empty() && rest_of_first_line.is_empty());
        let (first_line, others) = value.split_at(value.find(['\r', '\n']).unwrap_or(value.len()));
        let line_end = text.line_end();
        let lines = format!("{properties}{first_line}{rest_of_first_line}{others}{line_end}");

        let mut edits = vec![TextEdit::replace(start..text.next_line(holder.end), lines)];
        edits.extend(comments::put_above(text, holder, &comments::cut(text, &comments)));
        edits
    }

    /// What follows the colon or the dash.
    fn spell_lines(&self, new: SpelledValue<'_>, has_line_to_itself: bool) -> String {
        let text = self.text;
        if self.stays_inline(new) && !new.has_block_scalar(text) {
            return format!(" {}", self.spell_inline(new));
        }
        let column = text.column(self.holder.start);
        let mut emitter = new.emitter(text);
        if self.holder.entry.is_some() {
            if !new.has_members() {
                emitter.indent = self.block_scalar_indent().unwrap_or(emitter.indent);
            }
            return emitter.after_key(new.value, column);
        }
        if has_line_to_itself || !new.has_members() {
            return emitter.after_dash(new.value, column);
        }
        let column = column + DASH_WIDTH;
        format!("{}{}{}", text.line_end(), " ".repeat(column), emitter.block(new.value, column))
    }

    /// How far the first line of an old block scalar stands to the right of its key.
    fn block_scalar_indent(&self) -> Option<usize> {
        let text = self.text;
        let first_line = text.next_line(tokens::content_start(text, self.holder.value));
        if !tokens::is_block_scalar(self.holder.value) || first_line >= self.holder.end {
            return None;
        }
        let indent = text.margin(first_line).len().checked_sub(text.column(self.holder.start));
        indent.filter(|&indent| indent > 0)
    }
}
