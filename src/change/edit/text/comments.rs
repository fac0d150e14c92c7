//! Which comments belong to a key or an item, and how they outlive the lines that they stood on.

use std::ops::Range;

use super::{SourceText, tokens};
use crate::change::edit::TextEdit;
use crate::syntax::yaml::{Node, Style};

pub fn is_comment_line(text: &SourceText<'_>, offset: usize) -> bool {
    text.line(offset).trim_start().starts_with('#')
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
    let mut next = text.next_line(end);
    while next < text.as_str().len()
        && is_comment_line(text, next)
        && text.margin(next).len() > column
    {
        next = text.next_line(next);
    }
    next
}

/// The comments in a range that holds `value`, each on a line of its own.
pub fn as_lines(text: &SourceText<'_>, range: Range<usize>, value: &Node, margin: &str) -> String {
    let strings = string_ranges(text, value);
    let mut lines = String::new();
    let mut done = range.start;
    for (position, _) in text.slice(range.clone()).match_indices('#') {
        let hash = range.start + position;
        let follows_space = text.slice(0..hash).ends_with(char::is_whitespace);
        if hash >= done && follows_space && !is_in_any(&strings, hash) {
            done = text.line_stop(hash);
            lines.push_str(margin);
            lines.push_str(text.slice(hash..done));
            lines.push_str(text.line_end());
        }
    }
    lines
}

/// The keys and scalars of a value, ascending. A `#` in them starts no comment.
fn string_ranges(text: &SourceText<'_>, value: &Node) -> Vec<Range<usize>> {
    let mut strings = Vec::new();
    value.each_written(&mut |node| {
        if node.is_collection() {
            strings.extend(node.entries().iter().map(|entry| entry.key_span.range()));
        } else if node.style == Style::Block {
            let after_header = text.line_stop(tokens::content_start(text, node));
            strings.push(after_header..node.span.range().end);
        } else {
            strings.push(node.span.range());
        }
    });
    strings.sort_by_key(|string| string.start);
    strings
}

fn is_in_any(ascending: &[Range<usize>], offset: usize) -> bool {
    let started = ascending.partition_point(|range| range.start <= offset);
    ascending[..started].last().is_some_and(|range| range.contains(&offset))
}

/// Changes the edits that remove a value with whole lines, so that all comments on those lines stay.
pub fn keep_all(text: &SourceText<'_>, value: &Node, removal: &mut [TextEdit]) {
    keep_from(text, 0, value, removal);
}

/// Like `keep_all`, for a value that takes the comments inside it to another place.
pub fn keep_trailing(text: &SourceText<'_>, value: &Node, removal: &mut [TextEdit]) {
    keep_from(text, value.span.range().end, value, removal);
}

fn keep_from(text: &SourceText<'_>, from: usize, value: &Node, removal: &mut [TextEdit]) {
    for edit in removal {
        let Range { start, end } = edit.range;
        if edit.range.contains(&value.span.range().start) && text.column(start) == 0 {
            let kept = as_lines(text, start.max(from)..end, value, text.margin(start));
            edit.replacement = kept.into();
        }
    }
}
