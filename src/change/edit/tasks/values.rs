//! Replaces a value. The line of its key keeps its anchor and its comment.
//!
//! ```text
//! a: &x 1 # why      set a to {b: 2}      a: &x # why
//!                                           b: 2
//! ```

use super::keys;
use crate::change::Address;
use crate::change::edit::text::{SourceText, comments, template, tokens};
use crate::change::edit::{Refusal, TextEdit};
use crate::syntax::reference::Prefix;
use crate::syntax::yaml::emit::{self, Literal, ScalarContext};
use crate::syntax::yaml::{Entry, Node, Style};

pub fn set(
    text: &SourceText<'_>,
    target: &Address,
    new: &Literal,
) -> Result<Vec<TextEdit>, Refusal> {
    Ok(vec![OldValue::find(text, target)?.replace(new)?])
}

pub fn restate(
    text: &SourceText<'_>,
    target: &Address,
    new: &Literal,
) -> Result<Vec<TextEdit>, Refusal> {
    let old = OldValue::find(text, target)?;
    let mut edits = Vec::new();
    if let Some(entry) = old.entry {
        let key = tokens::key_start(entry);
        if old.context == ScalarContext::Block && text.starts_line(key) {
            edits.push(copy_comments_above_key(text, key, old.node));
        }
        if entry.prefix != Prefix::None {
            edits.push(keys::rename(text, entry, entry.name.as_str(), old.context));
        }
    }
    edits.push(old.replace(new)?);
    Ok(edits)
}

/// The comments below the key's line would go with the old value.
fn copy_comments_above_key(text: &SourceText<'_>, key: usize, value: &Node) -> TextEdit {
    let below = text.line_stop(key)..text.line_stop(value.span.range().end);
    let lines = comments::as_lines(text, below, value, text.margin(key));
    TextEdit::insert(text.line_start(key), lines)
}

/// A value that is about to change, and what stands around it.
pub struct OldValue<'a> {
    pub text: &'a SourceText<'a>,
    pub node: &'a Node,
    /// `None` for a list item.
    pub entry: Option<&'a Entry>,
    pub context: ScalarContext,
}

impl<'a> OldValue<'a> {
    pub fn find(text: &'a SourceText<'a>, target: &Address) -> Result<OldValue<'a>, Refusal> {
        let Some(node) = text.node(target) else {
            return Err(Refusal::MissingKey(target.key.clone()));
        };
        Ok(OldValue { text, node, entry: text.entry(target), context: text.context(target) })
    }

    /// Writes a new value without block style. A string gets the quotes of the old one.
    pub fn spell(&self, new: &Literal) -> String {
        let emitter = self.text.emitter(&new.spellings);
        if let Some(string) = new.value.as_str()
            && !emitter.json
        {
            match self.node.style {
                Style::Single | Style::Double => return emit::quote(string, self.node.style),
                Style::Plain if emit::fits_plain(string, self.context) => {
                    return string.to_owned();
                }
                Style::Plain | Style::Block | Style::Flow => {}
            }
        }
        match self.context {
            ScalarContext::Block => emitter.inline(&new.value),
            ScalarContext::Flow => self.spell_in_flow(new),
        }
    }

    fn spell_in_flow(&self, new: &Literal) -> String {
        let text = self.text;
        let emitter = text.emitter(&new.spellings);
        let start = self.entry.map_or(self.node.span.range().start, tokens::key_start);
        match text.style().flow_indent_for(&new.value) {
            Some(indent) if text.starts_line(start) => {
                emitter.spread(&new.value, text.margin(start), indent)
            }
            _ => emitter.flow(&new.value),
        }
    }

    fn replace(&self, new: &Literal) -> Result<TextEdit, Refusal> {
        let start = tokens::content_start(self.text, self.node);
        template::check_extent_is_known(self.text, start, self.node)?;
        match self.entry {
            Some(entry) if tokens::is_block(self.node) || self.becomes_block(new) => {
                self.replace_lines(entry, new)
            }
            _ => Ok(self.replace_inline(new)),
        }
    }

    fn becomes_block(&self, new: &Literal) -> bool {
        let has_members = !new.value.entries().is_empty() || !new.value.items().is_empty();
        has_members && self.context == ScalarContext::Block && self.node.style != Style::Flow
    }

    fn replace_inline(&self, new: &Literal) -> TextEdit {
        let span = self.node.span.range();
        let content = tokens::content_start(self.text, self.node);
        let space = if content == span.end { " " } else { "" };
        // A tag would impose the old type.
        let has_tag = self.text.of(self.node.span).starts_with('!');
        let start = if has_tag { span.start } else { content };
        TextEdit::replace(start..span.end, format!("{space}{}", self.spell(new)))
    }

    /// Replaces all from the key's colon or anchor to the end of the value's last line.
    fn replace_lines(&self, entry: &Entry, new: &Literal) -> Result<TextEdit, Refusal> {
        let text = self.text;
        let span = self.node.span.range();
        let colon = tokens::after_colon(text, entry)?;
        let after_properties = tokens::after_properties(text, self.node);
        let start = if after_properties > span.start { after_properties } else { colon };

        let comment = self.comment_on_line(start);
        let column = text.column(tokens::key_start(entry));
        let value = text.emitter(&new.spellings).after_key(&new.value, column);
        let replacement = if self.becomes_block(new) {
            format!("{comment}{value}")
        } else {
            format!("{value}{comment}")
        };
        Ok(TextEdit::replace(start..text.line_stop(span.end.max(start)), replacement))
    }

    /// What follows the old value on the line of `start`, or all from `start` on if it begins below.
    fn comment_on_line(&self, start: usize) -> &'a str {
        let text = self.text;
        let stop = text.line_stop(start);
        let content = tokens::content_start(text, self.node);
        let comment_start = if content > stop {
            start
        } else if tokens::is_block(self.node) {
            // This line has only the header of a block scalar.
            text.slice(content..stop).find(' ').map_or(stop, |length| content + length)
        } else {
            self.node.span.range().end.min(stop)
        };
        text.slice(comment_start..stop)
    }
}
