//! Copies a member of a collection as it is written, with the comments that belong to it: those
//! right above it, those inside it, and those that are indented below it.

use super::keys::KeySpelling;
use crate::base::data::{Name, Value};
use crate::change::Address;
use crate::change::edit::text::comments::{self, CutComment};
use crate::change::edit::text::{
    AliasLink, SourceText, WrittenMember, align, flow, lines_of, reindent,
};
use crate::change::edit::text_edit::NewText;

/// An entry on its way to another place in its file.
pub struct MovedEntry {
    pub destination: Address,
    /// One for each level of the destination.
    pub keys: Vec<KeySpelling>,
    pub value: Value,
    pub written: CutText,
    /// It must come after these anchors.
    pub needed_anchors: Vec<Name>,
    /// It must come before this alias, which is one of the text that it was cut from.
    pub first_use: Option<AliasLink>,
}

/// How a member is written, apart from its key or its dash.
pub struct CutText {
    pub comments_above: Vec<CutComment>,
    /// The comment at its end, with the spaces before it.
    pub comment_beside: String,
    /// The `? ` before a key.
    key_mark: String,
    /// What follows the key in block style, up to the end of its last comment.
    block_rest: String,
    /// What follows the key in flow style, without `comment_beside`. `None` if it cannot.
    flow_rest: Option<String>,
    /// The width of the margin that its further lines are indented from.
    margin: usize,
    /// Whether it stood in a block collection, and needs more than a part of a line there.
    pub has_lines: bool,
    /// Where it started before any edit.
    pub original: usize,
    /// The same for each further line.
    further_originals: Vec<usize>,
}

impl CutText {
    pub fn of(text: &SourceText<'_>, member: &WrittenMember<'_>) -> CutText {
        let rest_start = match member.entry {
            Some(entry) => entry.key_span.range().end,
            None => member.after_mark(text).unwrap_or(member.start),
        };
        let end = if member.is_in_flow() { member.end } else { last_stop(text, member) };
        let rest = text.slice(rest_start..end);
        let beside = comments::beside(text, member);
        let mut cut = CutText {
            comments_above: comments::cut(text, &comments::above(text, member)),
            comment_beside: beside.map_or("", |comment| comments::spaced(text, comment)).to_owned(),
            key_mark: String::new(),
            block_rest: rest.to_owned(),
            flow_rest: None,
            margin: text.column(member.start),
            has_lines: false,
            original: text.original_offset(member.start),
            further_originals: further_originals(text, rest_start, rest),
        };

        if member.is_in_flow() {
            cut.margin = text.margin(member.start).len();
            cut.block_rest = flow_member_in_block(text, member) + &cut.comment_beside;
            let has_no_value = member.value.span.range().is_empty();
            cut.flow_rest = Some(if has_no_value { ": " } else { rest }.to_owned());
            return cut;
        }
        cut.key_mark = text.slice(member.start..member.identity().range().start).to_owned();
        cut.has_lines = end > text.line_stop(member.start);
        if end == text.line_stop(member.end) {
            cut.flow_rest = flow::one_line(text, member).map(|value| format!(": {value}"));
        }
        cut
    }

    pub fn has_comments(&self) -> bool {
        !self.comments_above.is_empty() || !self.comment_beside.is_empty()
    }

    /// Writes whole lines. For an item, `key` is the dash.
    pub fn write_lines(&self, text: &SourceText<'_>, key: &str, column: usize, out: &mut NewText) {
        let margin = " ".repeat(column);
        comments::write_lines(text, &self.comments_above, &margin, out);
        out.push(&margin);
        out.push_moved(&format!("{}{key}", self.key_mark), self.original);
        self.write_rest(&reindent(&self.block_rest, self.margin, &margin), out);
        out.push(text.line_end());
    }

    /// The key and its value, with no comments around them. `margin` is that of the key's line, if
    /// it has one of its own.
    pub fn in_flow(&self, key: &str, margin: Option<&str>) -> Option<NewText> {
        let rest = self.flow_rest.as_ref()?;
        let mut out = NewText::default();
        out.push_moved(key, self.original);
        match margin {
            Some(margin) => self.write_rest(&reindent(rest, self.margin, margin), &mut out),
            None => self.write_rest(rest, &mut out),
        }
        Some(out)
    }

    fn write_rest(&self, rest: &str, out: &mut NewText) {
        let mut originals = self.further_originals.iter();
        let mut original = self.original;
        for line in lines_of(rest) {
            out.push_moved(line, original);
            original = originals.next().copied().unwrap_or(original);
        }
    }
}

/// The start of the line after a member of a block collection and the comments below it.
pub fn end_of_lines(text: &SourceText<'_>, member: &WrittenMember<'_>) -> usize {
    comments::end_below(text, member.end, text.column(member.start))
}

fn last_stop(text: &SourceText<'_>, member: &WrittenMember<'_>) -> usize {
    let last_line = text.previous_line(end_of_lines(text, member)).unwrap_or(member.end);
    text.line_stop(last_line.max(member.end))
}

fn further_originals(text: &SourceText<'_>, mut offset: usize, rest: &str) -> Vec<usize> {
    let mut originals = Vec::new();
    for line in lines_of(rest) {
        offset += line.len();
        originals.push(text.original_offset(offset));
    }
    originals
}

/// Block style needs a colon, a space after it, and further lines that are indented.
fn flow_member_in_block(text: &SourceText<'_>, member: &WrittenMember<'_>) -> String {
    let (colon, start) = match member.entry {
        Some(_) => (":", member.after_mark(text).unwrap_or(member.end)),
        None => ("", member.start),
    };
    let value = text.slice(start..member.end);
    let space = if value.starts_with(|letter: char| !letter.is_whitespace()) { " " } else { "" };
    let indent = " ".repeat(text.style().map_indent());

    let opens_on_first_line =
        member.value.is_collection() && member.value.span.range().start <= text.line_stop(start);
    let value = if !opens_on_first_line {
        align(value, &format!("{}{indent}", text.margin(member.start)))
    } else if member.entry.is_none() {
        reindent(value, 0, &indent)
    } else {
        value.to_owned()
    };
    format!("{colon}{space}{value}")
}
