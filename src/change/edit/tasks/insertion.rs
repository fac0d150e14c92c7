//! Finds where in a map's text a new entry goes, for each way in which a map can be written.

use super::entry_writer::EntryWriter;
use crate::base::key::Segment;
use crate::change::edit::text::{SourceText, comments, template, tokens};
use crate::change::edit::{Refusal, TextEdit};
use crate::syntax::yaml::emit::ScalarContext;
use crate::syntax::yaml::{Entry, Node, Style};

/// The width of `- `.
const DASH_WIDTH: usize = 2;

/// Whether a node is null or `{}`.
pub fn is_empty(map: &Node) -> bool {
    map.is_null() || (map.map().is_some() && map.entries().is_empty())
}

/// The margin of a key, if it starts its line.
pub fn own_margin<'a>(text: &SourceText<'a>, key: usize) -> Option<&'a str> {
    text.starts_line(key).then(|| text.margin(key))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MapEnd {
    First,
    Last,
}

pub struct Insertion<'a> {
    pub text: &'a SourceText<'a>,
    pub writer: &'a EntryWriter<'a>,
    /// The innermost parent that the text has. It may be null.
    pub map: &'a Node,
    /// The entry whose value is `map`. A list item and the root have none.
    pub owner: Option<&'a Entry>,
    /// Where `map` itself stands.
    pub context: ScalarContext,
    /// The parents to write between `map` and the key.
    pub parents: &'a [Segment],
    pub end: MapEnd,
}

impl Insertion<'_> {
    pub fn edit(&self) -> Result<TextEdit, Refusal> {
        if self.map.style == Style::Flow && !self.turns_braces_into_block() {
            self.in_flow_map()
        } else if self.context == ScalarContext::Flow {
            self.in_null_in_flow()
        } else if is_empty(self.map) {
            Ok(self.in_empty_block())
        } else {
            Ok(self.in_block_map())
        }
    }

    fn turns_braces_into_block(&self) -> bool {
        is_empty(self.map)
            && self.writer.prefers_block_style()
            && self.context == ScalarContext::Block
            && self.owner.is_some()
    }

    fn in_flow_map(&self) -> Result<TextEdit, Refusal> {
        let neighbour = match self.end {
            MapEnd::First => self.map.written().first(),
            MapEnd::Last => self.map.written().last(),
        };
        let Some(neighbour) = neighbour else { return self.in_empty_braces() };
        let key = tokens::key_start(neighbour);
        let margin = own_margin(self.text, key);
        let separator = match margin {
            Some(margin) => format!(",{}{margin}", self.text.line_end()),
            None => ", ".to_owned(),
        };

        if self.end == MapEnd::Last {
            let mut edit = TextEdit::insert(neighbour.value.span.range().end, separator);
            self.writer.write_in_flow(self.parents, margin, &mut edit.replacement)?;
            return Ok(edit);
        }
        let mut edit = TextEdit::insert(key, "");
        self.writer.write_in_flow(self.parents, margin, &mut edit.replacement)?;
        edit.replacement.push(&separator);
        Ok(edit)
    }

    fn in_empty_braces(&self) -> Result<TextEdit, Refusal> {
        let text = self.text;
        let start = tokens::content_start(text, self.map) + 1;
        let end = self.map.span.range().end.saturating_sub(1);
        let has_comment = text.slice(start..end).contains('#');
        let mut edit = TextEdit::delete(if has_comment { start..start } else { start..end });

        let out = &mut edit.replacement;
        match text.style().flow_map_indent() {
            Some(indent) if text.file().parsed().json => {
                self.writer.write_on_own_line(self.parents, text.margin(start), indent, out)?;
            }
            _ => self.writer.write_in_flow(self.parents, None, out)?,
        }
        Ok(edit)
    }

    fn in_null_in_flow(&self) -> Result<TextEdit, Refusal> {
        let mut edit = TextEdit::replace(self.map.span.range(), " {");
        self.writer.write_in_flow(self.parents, None, &mut edit.replacement)?;
        edit.replacement.push("}");
        Ok(edit)
    }

    /// The parent is null or `{}`. Its line keeps its comment.
    fn in_empty_block(&self) -> TextEdit {
        let text = self.text;
        let start = tokens::content_start(text, self.map);
        let end = self.map.span.range().end;
        let is_empty_document = self.owner.is_none() && text.column(start) == 0 && start == end;
        if is_empty_document {
            return self.with_lines(TextEdit::insert(start, ""), 0);
        }

        let column = match self.owner {
            Some(owner) => text.column(tokens::key_start(owner)) + text.style().map_indent(),
            None if text.line(start).starts_with("---") => 0,
            None => tokens::dash(text, self.map).map_or(0, |dash| text.column(dash) + DASH_WIDTH),
        };
        let rest_of_line = format!("{}{}", text.rest_of_line(end), text.line_end());
        let replaced = text.before_spaces(start)..text.next_line(end);
        self.with_lines(TextEdit::replace(replaced, rest_of_line), column)
    }

    fn in_block_map(&self) -> TextEdit {
        let text = self.text;
        let first_key = tokens::first_key(self.map).unwrap_or(0);
        let column = text.column(first_key);
        // The first key of a list item shares its line with the dash, so nothing can go above it.
        let offset = if self.end == MapEnd::Last || !text.starts_line(first_key) {
            let last = self.map.written().last();
            let end = last.map_or(first_key, |entry| entry.value.span.range().end);
            comments::end_below(text, end, column)
        } else {
            self.top_of_map(first_key)
        };
        self.with_lines(TextEdit::insert(offset, ""), column)
    }

    /// Right below the parent's key, so that a comment or an `if` stays with the key it is about.
    fn top_of_map(&self, first_key: usize) -> usize {
        let mut top = self.text.line_start(first_key);
        while let Some(above) = self.text.previous_line(top)
            && self.belongs_to_first_key(above)
        {
            top = above;
        }
        top
    }

    fn belongs_to_first_key(&self, line: usize) -> bool {
        let text = self.text;
        let branch = template::branch_of(text, self.owner);
        let is_in_other_branch = template::branch_at(text, line) != branch
            || template::branch_at(text, text.next_line(line)) != branch;
        // At the top of a document, comments and other tags are about the file.
        let Some(owner) = self.owner else { return is_in_other_branch };

        // The keys of an alias lie at its anchor, which is above the owner.
        let is_below_owner = self.map.alias || line > tokens::key_start(owner);
        is_below_owner
            && (is_in_other_branch
                || template::is_tag_line(text, line)
                || comments::is_comment_line(text, line)
                || text.line(line).trim().is_empty())
    }

    /// Adds the lines of the entry to what an edit writes.
    fn with_lines(&self, mut edit: TextEdit, column: usize) -> TextEdit {
        self.writer.write_lines(self.parents, column, &mut edit.replacement);
        edit
    }
}
