//! Writes a key and its value below the parents that it lacks, in block style or in flow style. An
//! entry that was moved keeps its text wherever the new place allows that.

use super::cut::{CutText, MovedEntry};
use super::keys;
use crate::base::key::{Key, Segment};
use crate::change::edit::Refusal;
use crate::change::edit::text::{SourceText, reindent};
use crate::change::edit::text_edit::NewText;
use crate::syntax::yaml::emit::{Emitter, Literal, ScalarContext};

pub struct EntryWriter<'a> {
    text: &'a SourceText<'a>,
    name: String,
    value: &'a Literal,
    /// `None` for an entry that is new.
    written: Option<&'a CutText>,
}

impl<'a> EntryWriter<'a> {
    pub fn new(text: &'a SourceText<'a>, key: &Key, value: &'a Literal) -> EntryWriter<'a> {
        let name = key.last().map(Segment::to_string).unwrap_or_default();
        EntryWriter { text, name, value, written: None }
    }

    pub fn moved(text: &'a SourceText<'a>, entry: &'a MovedEntry) -> EntryWriter<'a> {
        let name = entry.name.clone();
        EntryWriter { text, name, value: &entry.value, written: Some(&entry.written) }
    }

    pub fn text(&self) -> &'a SourceText<'a> {
        self.text
    }

    pub fn value(&self) -> &'a Literal {
        self.value
    }

    pub fn is_moved(&self) -> bool {
        self.written.is_some()
    }

    /// Whether it has comments or lines that flow style would lose.
    pub fn prefers_block_style(&self) -> bool {
        let Some(written) = self.written else { return false };
        written.context == ScalarContext::Block
            && (written.after_key.contains(['#', '\n']) || !written.comments_above.is_empty())
    }

    fn emitter(&self) -> Emitter<'a> {
        self.text.emitter(&self.value.spellings)
    }

    /// Writes whole lines. The first parent, or else the key, stands in `column`.
    pub fn write_lines(&self, parents: &[Segment], mut column: usize, out: &mut NewText) {
        let emitter = self.emitter();
        for name in parents.iter().filter_map(|segment| segment.as_name()) {
            let key = emitter.key(name, ScalarContext::Block);
            out.push(&format!("{}{key}:{}", " ".repeat(column), emitter.line_end));
            column += emitter.indent;
        }
        out.push(&" ".repeat(column));
        self.write_from_column(column, out);
    }

    /// Writes whole lines, the first of which is indented to `column` already.
    pub fn write_from_column(&self, column: usize, out: &mut NewText) {
        let emitter = self.emitter();
        let margin = " ".repeat(column);
        match self.written {
            Some(written) if fits_block_style(written) => {
                for comment in &written.comments_above {
                    out.push(&format!("{comment}{}{margin}", emitter.line_end));
                }
                let after_key = reindent(&written.after_key, written.margin, &margin);
                self.write_key(ScalarContext::Block, out);
                write_moved_lines(&after_key, written, out);
            }
            _ => {
                self.write_key(ScalarContext::Block, out);
                out.push(":");
                out.push(&emitter.after_key(&self.value.value, column));
            }
        }
        out.push(emitter.line_end);
    }

    /// Writes a member of a flow map. `margin` is that of its line, if it has a line of its own.
    pub fn write_in_flow(
        &self,
        parents: &[Segment],
        margin: Option<&str>,
        out: &mut NewText,
    ) -> Result<(), Refusal> {
        let Some((&Segment::Name(parent), inner_parents)) = parents.split_first() else {
            return self.write_entry_in_flow(margin, out);
        };
        out.push(&self.emitter().key(parent, ScalarContext::Flow));
        out.push(": {");
        match (margin, self.text.style().flow_map_indent()) {
            (Some(margin), Some(indent)) => {
                self.write_on_own_line(inner_parents, margin, indent, out)?;
            }
            _ => self.write_in_flow(inner_parents, None, out)?,
        }
        out.push("}");
        Ok(())
    }

    /// Writes all between the braces of a flow map, whose first and last line have this margin.
    pub fn write_on_own_line(
        &self,
        parents: &[Segment],
        margin: &str,
        indent: &str,
        out: &mut NewText,
    ) -> Result<(), Refusal> {
        let line_end = self.text.line_end();
        let inner_margin = format!("{margin}{indent}");
        out.push(&format!("{line_end}{inner_margin}"));
        self.write_in_flow(parents, Some(&inner_margin), out)?;
        out.push(&format!("{line_end}{margin}"));
        Ok(())
    }

    fn write_entry_in_flow(&self, margin: Option<&str>, out: &mut NewText) -> Result<(), Refusal> {
        self.write_key(ScalarContext::Flow, out);
        if let Some(written) = self.written
            && written.context == ScalarContext::Flow
        {
            let after_key = match margin {
                Some(margin) => reindent(&written.after_key, written.margin, margin),
                None => written.after_key.clone(),
            };
            write_moved_lines(&after_key, written, out);
            return Ok(());
        }

        if self.has_comments() {
            return Err(Refusal::CommentsInFlowMap);
        }
        let value = &self.value.value;
        let spelled = match (margin, self.text.style().flow_indent_for(value)) {
            (Some(margin), Some(indent)) => self.emitter().spread(value, margin, indent),
            _ => self.emitter().flow(value),
        };
        out.push(": ");
        out.push(&spelled);
        Ok(())
    }

    /// Any `#` that is no part of the data starts a comment, or is in one.
    fn has_comments(&self) -> bool {
        let Some(written) = self.written else { return false };
        let in_text = written.after_key.matches('#').count();
        let in_data = self.emitter().flow(&self.value.value).matches('#').count();
        !written.comments_above.is_empty() || in_text > in_data
    }

    fn write_key(&self, context: ScalarContext, out: &mut NewText) {
        let old_key = self.written.map_or("", |written| &written.key);
        let key = keys::spell(self.text, old_key, &self.name, context);
        match self.written.and_then(|written| written.original_offsets.first()) {
            Some(&original) => out.push_moved(&key, original),
            None => out.push(&key),
        }
    }
}

/// Only a flow map allows `"a":1`, or a line break before the colon.
fn fits_block_style(written: &CutText) -> bool {
    written.context == ScalarContext::Block || written.after_key.starts_with(": ")
}

/// `after_key` has the lines of `written`, at their new depth.
fn write_moved_lines(after_key: &str, written: &CutText, out: &mut NewText) {
    for (line, &original) in after_key.split_inclusive('\n').zip(&written.original_offsets) {
        out.push_moved(line, original);
    }
}
