//! Finds where in a map's text a new entry goes, for each way in which a map can be written.

use super::entry_writer::EntryWriter;
use super::flow_insertion::FlowGap;
use super::open_up::{self, open_up};
use super::{Progress, cut};
use crate::change::edit::TextEdit;
use crate::change::edit::text::{
    SourceText, ValuePlace, WrittenMember, comments, template, tokens,
};
use crate::change::edit::text_edit::NewText;
use crate::rules::Position;
use crate::syntax::yaml::Node;
use crate::syntax::yaml::emit::ScalarContext;

/// Whether a node is null or `{}`.
pub fn is_empty(map: &Node) -> bool {
    map.is_null() || (map.map().is_some() && map.written().is_empty())
}

pub struct Insertion<'a> {
    pub writer: &'a EntryWriter<'a>,
    /// The innermost parent that the text has. It may be null.
    pub place: &'a ValuePlace<'a>,
    /// The first level of the key that has to be written.
    pub first_level: usize,
    /// How many keys of the parent come before it.
    pub position: usize,
}

impl Insertion<'_> {
    pub fn edits(&self) -> Progress {
        let text = self.writer.text();
        let map = self.place.node();
        let may_become_block = is_empty(map) && self.place.context() == ScalarContext::Block;
        let in_flow = if may_become_block && self.prefers_block_style() {
            None
        } else if tokens::is_flow(map) {
            self.in_flow_map()
        } else if self.place.context() == ScalarContext::Flow {
            self.in_null_in_flow()
        } else {
            None
        };

        match in_flow {
            Some(edit) => Ok(edit.into()),
            None if may_become_block => self.in_empty_block(),
            None if tokens::is_block(map) => Ok(self.in_block_map().into()),
            None => Err(open_up(text, self.place)),
        }
    }

    fn prefers_block_style(&self) -> bool {
        let text = self.writer.text();
        // The editor writes `{}` after an anchor or a tag when the last key leaves for a while.
        let has_properties = tokens::after_properties(text, self.place.node()).is_some();
        !text.file().parsed().json
            && (self.writer.prefers_block_style()
                || (has_properties && self.writer.moved_entry().is_some()))
    }

    fn in_flow_map(&self) -> Option<TextEdit> {
        let gap = FlowGap::new(self.writer.text(), self.place.node(), self.position);
        gap.fill(&self.writer.in_flow(self.first_level, gap.margin().as_deref())?)
    }

    fn in_null_in_flow(&self) -> Option<TextEdit> {
        let text = self.writer.text();
        let holder = self.place.holder()?;
        let new = self.writer.in_flow(self.first_level, None).filter(|new| !new.has_comments())?;
        let start = tokens::content_start(text, holder.value).min(holder.end);
        let opening = match holder.entry {
            Some(_) if holder.after_mark(text).is_none() => ": {",
            _ if start == holder.end => " {",
            _ => "{",
        };
        let mut edit = TextEdit::replace(start..holder.end, opening);
        edit.replacement.append(&new.text);
        edit.replacement.push("}");
        Some(edit)
    }

    /// The parent is null or `{}`. Its line keeps its comment.
    fn in_empty_block(&self) -> Progress {
        let text = self.writer.text();
        let span = self.place.node().span.range();
        match self.place.holder() {
            Some(holder) => super::values::require_colon(text, &holder)?,
            None if span.is_empty() && text.column(span.start) == 0 => {
                return Ok(Insertion::at_top_level(self.writer, span.start).into());
            }
            None => {}
        }
        let column = open_up::member_column(text, self.place, text.style().map_indent());
        let lines = self.writer.lines(self.first_level, column);
        let mut edits = open_up::replace_by_lines(text, self.place, column, &lines)?;
        edits.extend(self.removal_of_null_tag());
        Ok(edits.into())
    }

    fn removal_of_null_tag(&self) -> Option<TextEdit> {
        let text = self.writer.text();
        let mut properties = tokens::properties(text, self.place.node()).into_iter();
        let tag = properties.find(|property| text.slice(property.clone()) == "!!null")?;
        Some(TextEdit::delete(text.before_spaces(tag.start)..tag.end))
    }

    /// Writes the first entry of a document that has none, at the start of a line.
    pub fn at_top_level(writer: &EntryWriter<'_>, offset: usize) -> TextEdit {
        let text = writer.text();
        let lines = writer.lines(0, 0);
        let mut edit = TextEdit::insert(offset, "");
        // The comments above are not about the new key, and those that it brings are not the file's.
        if text.previous_line(offset).is_some_and(|above| comments::is_comment_line(text, above))
            && (lines.as_str().starts_with('#') || !comments::is_below_file_comment(text, offset))
        {
            edit.replacement.push(text.line_end());
        }
        edit.replacement.append(&lines);
        edit
    }

    fn in_block_map(&self) -> TextEdit {
        let text = self.writer.text();
        let map = self.place.node();
        let first = WrittenMember::at(text, map, 0).map_or(0, |first| first.start);
        let lines = self.writer.lines(self.first_level, text.column(first));
        // A blank line before that key divides two groups, and the new key belongs to the second.
        if let Some(Position::Before(_)) = self.writer.position()
            && let Some(next) = WrittenMember::at(text, map, self.position)
            && self.position > 0
            && !text.file().is_template()
        {
            return TextEdit::insert(comments::start_above(text, next.start), lines);
        }
        into_block(text, map, self.position, lines, |first| self.top_of_map(first))
    }

    /// Right below the parent's key, so that a comment or an `if` stays with the key it is about.
    fn top_of_map(&self, first_key: usize) -> usize {
        let text = self.writer.text();
        let mut top = comments::start_above(text, first_key);
        while let Some(above) = text.previous_line(top)
            && self.belongs_to_first_key(above)
        {
            top = above;
        }
        top
    }

    fn belongs_to_first_key(&self, line: usize) -> bool {
        let text = self.writer.text();
        let holder = self.place.holder();
        let branch = holder.map_or_else(
            || template::branch_of(text, None),
            |holder| template::branch_at(text, holder.start),
        );
        let is_in_other_branch = template::branch_at(text, line) != branch
            || template::branch_at(text, text.next_line(line)) != branch;
        // At the top of a document, comments and other tags are about the file.
        let Some(holder) = holder else { return is_in_other_branch };

        line > holder.start
            && (is_in_other_branch
                || template::is_tag_line(text, line)
                || comments::is_comment_line(text, line)
                || text.is_blank_line(line))
    }
}

/// Puts lines into a block map or list, right after the member before `position`. `top` tells from
/// the start of the first member where lines go that come before it.
pub fn into_block(
    text: &SourceText<'_>,
    parent: &Node,
    position: usize,
    lines: NewText,
    top: impl FnOnce(usize) -> usize,
) -> TextEdit {
    let preceding = position.checked_sub(1).and_then(|at| WrittenMember::at(text, parent, at));
    if let Some(preceding) = preceding {
        return TextEdit::insert(cut::end_of_lines(text, &preceding), lines);
    }
    let first = WrittenMember::at(text, parent, 0).map_or(0, |first| first.start);
    if text.starts_line(first) {
        return TextEdit::insert(top(first), lines);
    }
    // The collection is an item of a list. The new lines take its dash from the first member.
    let mut edit = TextEdit::replace_lines(text, first..first, lines);
    edit.replacement.push(&" ".repeat(text.column(first)));
    edit
}
