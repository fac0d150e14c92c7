//! Which comments belong to a key or an item, and how they are written at another place.
//!
//! ```text
//! # the file's, since it is at the very top
//! a:
//!   # nobody's, since a blank line follows
//!
//!   # b's, since it is right above in the same column
//!   b: 1  # b's
//!   c: [x, z]  # c's, since the list opens on this line
//! ```
//!
//! A comment is the range from its `#` to the end of its line. A template's own comment counts
//! too, if it fills a line.

use std::ops::Range;

use super::{SourceText, WrittenMember, tokens};
use crate::change::edit::TextEdit;
use crate::change::edit::text_edit::NewText;
use crate::syntax::yaml::Node;

/// A comment on its way to a line of its own.
#[derive(Clone)]
pub struct CutComment {
    /// From the `#` on. It is empty for the blank line that keeps a comment from being a key's.
    text: String,
    /// Where it was before any edit.
    original: usize,
}

impl CutComment {
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn original(&self) -> usize {
        self.original
    }
}

pub fn cut(text: &SourceText<'_>, comments: &[Range<usize>]) -> Vec<CutComment> {
    let mut lines = Vec::new();
    for comment in comments {
        let original = text.original_offset(comment.start);
        lines.push(CutComment { text: text.slice(comment.clone()).to_owned(), original });
    }
    lines
}

/// Like `cut`, for comments that belong to no key and must not come to.
pub fn cut_ownerless(text: &SourceText<'_>, comments: &[Range<usize>]) -> Vec<CutComment> {
    let mut lines = cut(text, comments);
    if let Some(last) = lines.last() {
        lines.push(CutComment { text: String::new(), original: last.original });
    }
    lines
}

pub fn is_comment_line(text: &SourceText<'_>, offset: usize) -> bool {
    let line = text.line_start(offset)..text.line_stop(offset);
    text.line(offset).trim_start().starts_with('#')
        || text.tags_in(line).first().is_some_and(|tag| tag.is_comment_line(text.as_str()))
}

/// The start of the comment lines that stand right above a key or a dash, in its column. If there
/// are none, it is the start of its own line.
pub fn start_above(text: &SourceText<'_>, member: usize) -> usize {
    let own_line = text.line_start(member);
    if !text.starts_line(member) {
        return own_line;
    }

    let mut start = own_line;
    while let Some(above) = text.previous_line(start) {
        if !is_comment_line(text, above) || text.margin(above) != text.margin(member) {
            return start;
        }
        start = above;
    }
    // Comments at the very top are about the file.
    own_line
}

/// The start of the line after a member in `column` that ends at `end`, and after the comments
/// that are indented under it.
pub fn end_below(text: &SourceText<'_>, end: usize, column: usize) -> usize {
    let mut after = text.next_line(end);
    let mut next = after;
    while next < text.as_str().len() {
        if is_comment_line(text, next) && text.margin(next).len() > column {
            after = text.next_line(next);
        } else if !text.is_blank_line(next) {
            break;
        }
        next = text.next_line(next);
    }
    after
}

pub fn above(text: &SourceText<'_>, member: &WrittenMember<'_>) -> Vec<Range<usize>> {
    between(text, start_above(text, member.start)..text.line_start(member.start))
}

/// The comment on a member's last line, unless it is about a later member or an outer key.
pub fn beside(text: &SourceText<'_>, member: &WrittenMember<'_>) -> Option<Range<usize>> {
    let rest = text.rest_of_line(member.end);
    let comment = rest.trim_start_matches([' ', '\t', ',', ']', '}']);
    if !comment.starts_with('#') {
        return None;
    }
    let parent_closes = rest[..rest.len() - comment.len()].contains([']', '}']);
    if parent_closes && tokens::content_start(text, member.parent) >= text.line_start(member.end) {
        return None;
    }
    let stop = text.line_stop(member.end);
    Some(stop - comment.len()..stop)
}

/// The end of a member, or of the comment beside it.
pub fn end_beside(text: &SourceText<'_>, member: &WrittenMember<'_>) -> usize {
    beside(text, member).map_or(member.end, |comment| comment.end)
}

/// A comment with the spaces before it.
pub fn spaced<'a>(text: &SourceText<'a>, comment: Range<usize>) -> &'a str {
    text.slice(text.before_spaces(comment.start)..comment.end)
}

/// The comments from a member's start to the end of its last line, those of inner members too.
pub fn inside(text: &SourceText<'_>, member: &WrittenMember<'_>) -> Vec<Range<usize>> {
    let range = member.start..end_beside(text, member);
    if !text.slice(range.clone()).contains('#') && text.tags_in(range.clone()).is_empty() {
        return Vec::new();
    }
    let mut strings = string_ranges(text, member.value);
    strings.extend(member.entry.map(|entry| entry.key_span.range()));
    strings.sort_by_key(|string| string.start);
    outside_strings(text, range, &strings)
}

/// The comments above a member and inside it.
pub fn all_of(text: &SourceText<'_>, member: &WrittenMember<'_>) -> Vec<Range<usize>> {
    [above(text, member), inside(text, member)].concat()
}

/// The comments inside a member that come before all members of its value, or after all of them.
pub fn around_value(text: &SourceText<'_>, member: &WrittenMember<'_>) -> Vec<Range<usize>> {
    let mut comments = inside(text, member);
    if let Some(inner) = of_members(text, member.value) {
        comments.retain(|comment| !inner.contains(&comment.start));
    }
    comments
}

/// From the first member of a collection to its last, with the comments of those two.
pub fn of_members(text: &SourceText<'_>, collection: &Node) -> Option<Range<usize>> {
    if collection.alias {
        return None;
    }
    let first = WrittenMember::at(text, collection, 0)?;
    let last = WrittenMember::last(text, collection)?;
    let start = above(text, &first).first().map_or(first.start, |comment| comment.start);
    Some(start..end_beside(text, &last))
}

/// The comments in a range that holds no key and no scalar.
pub fn between(text: &SourceText<'_>, range: Range<usize>) -> Vec<Range<usize>> {
    outside_strings(text, range, &[])
}

fn outside_strings(
    text: &SourceText<'_>,
    range: Range<usize>,
    ascending_strings: &[Range<usize>],
) -> Vec<Range<usize>> {
    let mut comments = Vec::new();
    let mut done = range.start;
    for (position, _) in text.slice(range.clone()).match_indices('#') {
        let hash = range.start + position;
        let is_in_tag = !text.tags_in(hash..hash + 1).is_empty();
        if hash >= done && !is_in_tag && !is_in_any(ascending_strings, hash) {
            done = text.line_stop(hash);
            comments.push(hash..done);
        }
    }
    for tag in text.tags_in(range).iter().filter(|tag| tag.is_comment_line(text.as_str())) {
        if !is_in_any(ascending_strings, tag.span.range().start) {
            comments.push(tag.span.range());
        }
    }
    comments.sort_by_key(|comment| comment.start);
    comments
}

/// The keys and scalars of a value. A `#` in them starts no comment.
fn string_ranges(text: &SourceText<'_>, value: &Node) -> Vec<Range<usize>> {
    let mut strings = Vec::new();
    value.each_written(&mut |node| {
        let content = tokens::content_start(text, node);
        if node.is_collection() {
            strings.extend(node.written().iter().map(|entry| entry.key_span.range()));
        } else if tokens::is_block(node) {
            strings.push(text.line_stop(content)..node.span.range().end);
        } else {
            strings.push(content..node.span.range().end);
        }
    });
    strings
}

fn is_in_any(ascending: &[Range<usize>], offset: usize) -> bool {
    let started = ascending.partition_point(|range| range.start <= offset);
    ascending[..started].last().is_some_and(|range| range.contains(&offset))
}

/// Writes each comment on a whole line.
pub fn write_lines(text: &SourceText<'_>, lines: &[CutComment], margin: &str, out: &mut NewText) {
    for comment in lines {
        if !comment.text.is_empty() {
            out.push(margin);
            out.push_moved(&comment.text, comment.original);
        }
        out.push(text.line_end());
    }
}

/// Puts comments above a member. They keep the order in which they and its own stood in the file.
pub fn put_above(
    text: &SourceText<'_>,
    member: &WrittenMember<'_>,
    lines: &[CutComment],
) -> Option<TextEdit> {
    let first = lines.first()?;
    let margin = " ".repeat(text.column(member.start));
    if !text.starts_line(member.start) {
        let before = text.before_spaces(member.start)..member.start;
        let mut edit = TextEdit::replace(before, text.line_end());
        write_lines(text, lines, &margin, &mut edit.replacement);
        edit.replacement.push(&margin);
        return Some(edit);
    }

    let top = start_above(text, member.start);
    let come_first = first.original < text.original_offset(member.start)
        || lines.iter().any(|line| line.text.is_empty());
    let mut edit =
        TextEdit::insert(if come_first { top } else { text.line_start(member.start) }, "");
    if is_below_file_comment(text, edit.range.start) {
        edit.replacement.push(text.line_end());
    }
    write_lines(text, lines, &margin, &mut edit.replacement);
    Some(edit)
}

/// Whether there are lines above this one, and all of them are comments.
pub fn is_below_file_comment(text: &SourceText<'_>, line: usize) -> bool {
    let mut top = line;
    while let Some(above) = text.previous_line(top) {
        if !is_comment_line(text, above) {
            return false;
        }
        top = above;
    }
    top < line
}
