//! Writes a key and its value below the parents that it lacks, in block style or in flow style. An
//! entry that was moved keeps its text.

use std::borrow::Cow;

use super::cut::MovedEntry;
use super::flow_insertion::FlowMember;
use super::keys::KeySpelling;
use super::spelled_value::SpelledValue;
use crate::base::data::Value;
use crate::change::Address;
use crate::change::edit::text::SourceText;
use crate::change::edit::text_edit::NewText;
use crate::rules::{KeyPlacement, Position};

pub struct EntryWriter<'a> {
    text: &'a SourceText<'a>,
    /// One for each level of the key, from the root of the document.
    keys: Cow<'a, [KeySpelling]>,
    content: EntryContent<'a>,
    position: Option<Position>,
    comment: &'a [String],
}

enum EntryContent<'a> {
    New(SpelledValue<'a>),
    Moved(&'a MovedEntry),
}

impl<'a> EntryWriter<'a> {
    pub fn new(text: &'a SourceText<'a>, target: &Address, value: SpelledValue<'a>) -> Self {
        let keys = Cow::Owned(KeySpelling::of_new(text, &target.key));
        EntryWriter { text, keys, content: EntryContent::New(value), position: None, comment: &[] }
    }

    pub fn moved(text: &'a SourceText<'a>, entry: &'a MovedEntry) -> Self {
        let keys = Cow::Borrowed(&entry.keys[..]);
        EntryWriter {
            text,
            keys,
            content: EntryContent::Moved(entry),
            position: None,
            comment: &[],
        }
    }

    /// JSON has no comments, so there the key goes without its own.
    pub fn placed(self, placement: &'a KeyPlacement) -> Self {
        let comment = if self.text.file().parsed().json { &[] } else { &placement.comment[..] };
        EntryWriter { position: placement.position, comment, ..self }
    }

    pub fn position(&self) -> Option<Position> {
        self.position
    }

    pub fn text(&self) -> &'a SourceText<'a> {
        self.text
    }

    pub fn value(&self) -> &'a Value {
        match self.content {
            EntryContent::New(new) => new.value,
            EntryContent::Moved(entry) => &entry.value,
        }
    }

    pub fn moved_entry(&self) -> Option<&'a MovedEntry> {
        match self.content {
            EntryContent::New(_) => None,
            EntryContent::Moved(entry) => Some(entry),
        }
    }

    /// Whether it has comments or lines, for which `{}` had better become a block.
    pub fn prefers_block_style(&self) -> bool {
        match self.content {
            EntryContent::New(new) => new.has_block_scalar(self.text) || !self.comment.is_empty(),
            EntryContent::Moved(entry) => entry.written.has_lines || entry.written.has_comments(),
        }
    }

    /// Whole lines for the levels of the key from `first_level` on, which stands in `column`.
    pub fn lines(&self, first_level: usize, mut column: usize) -> NewText {
        let text = self.text;
        let mut out = NewText::default();
        let Some((key, parents)) = self.keys[first_level..].split_last() else { return out };
        for parent in parents {
            out.push(&format!("{}{}:{}", " ".repeat(column), parent.in_block, text.line_end()));
            column += text.style().map_indent();
        }
        match self.content {
            EntryContent::New(new) => {
                let value = new.emitter(text).after_key(new.value, column);
                let margin = " ".repeat(column);
                for line in self.comment {
                    out.push(&format!("{margin}{line}{}", text.line_end()));
                }
                out.push(&format!("{margin}{}:{value}{}", key.in_block, text.line_end()));
            }
            EntryContent::Moved(entry) => {
                entry.written.write_lines(text, &key.in_block, column, &mut out);
            }
        }
        out
    }

    /// The same as a member of a flow map, or `None` if it needs block style. `margin` is that of
    /// its line, if it has one of its own.
    pub fn in_flow(&self, first_level: usize, margin: Option<&str>) -> Option<FlowMember<'a>> {
        if !self.comment.is_empty() {
            return None;
        }
        let mut member = FlowMember::from(self.flow_text(&self.keys[first_level..], margin)?);
        if let EntryContent::Moved(MovedEntry { written, .. }) = self.content {
            // The comments would be taken for those of the new parent.
            if written.has_comments() && first_level + 1 < self.keys.len() {
                return None;
            }
            member.comments_above = &written.comments_above;
            member.comment_beside = &written.comment_beside;
        }
        Some(member)
    }

    fn flow_text(&self, keys: &[KeySpelling], margin: Option<&str>) -> Option<NewText> {
        let (key, inner_keys) = keys.split_first()?;
        let key = key.in_flow.as_ref()?;
        if inner_keys.is_empty() {
            return match self.content {
                EntryContent::New(new) => {
                    Some(format!("{key}: {}", new.in_flow(self.text, margin)).into())
                }
                EntryContent::Moved(entry) => entry.written.in_flow(key, margin),
            };
        }

        let mut out = NewText::from(format!("{key}: {{"));
        if let (Some(margin), Some(indent)) = (margin, self.text.style().flow_map_indent()) {
            let line_end = self.text.line_end();
            let inner_margin = format!("{margin}{indent}");
            out.push(&format!("{line_end}{inner_margin}"));
            out.append(&self.flow_text(inner_keys, Some(&inner_margin))?);
            out.push(&format!("{line_end}{margin}"));
        } else {
            out.append(&self.flow_text(inner_keys, None)?);
        }
        out.push("}");
        Some(out)
    }
}
