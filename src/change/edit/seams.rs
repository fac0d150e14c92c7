//! An edit of whole lines gives the lines after it a new neighbour. That must not change what they
//! mean, so after each round these seams are mended.
//!
//! ```text
//! a: |+        remove b      a: |+      The blank line would have become a part of `a`.
//!   text                       text
//! b: 1                       c: 2
//!
//! c: 2
//! ```

use super::TextEdit;
use super::text::{SourceText, comments, tokens};
use crate::syntax::yaml::Node;

/// The start of the first line after an edit, in the edited text.
pub struct EditSeam {
    line: usize,
    /// The edit took lines away, and put nothing in.
    is_deletion: bool,
}

/// `edits` are ascending, and `old` is the text before them.
pub fn find(old: &SourceText<'_>, edits: &[TextEdit]) -> Vec<EditSeam> {
    let mut seams: Vec<EditSeam> = Vec::new();
    let mut added = 0;
    let mut removed = 0;
    for edit in edits {
        let replacement = edit.replacement.as_str();
        added += replacement.len();
        removed += edit.range.len();
        let ends_line = replacement.is_empty() || replacement.ends_with(['\r', '\n']);
        if !ends_line || old.column(edit.range.end) > 0 {
            continue;
        }
        let line = (edit.range.end + added).saturating_sub(removed);
        if seams.last().is_none_or(|last| last.line != line) {
            seams.push(EditSeam { line, is_deletion: replacement.is_empty() });
        }
    }
    seams
}

pub fn mend(text: &SourceText<'_>, seams: &[EditSeam]) -> Vec<TextEdit> {
    let mut edits = Vec::new();
    if seams.is_empty() {
        return edits;
    }
    let scalars = block_scalars(text);
    for (position, seam) in seams.iter().enumerate() {
        let limit = seams.get(position + 1).map_or(text.as_str().len(), |next| next.line);
        let started = scalars.partition_point(|scalar| scalar.span.range().start < seam.line);
        if let Some(scalar) = scalars[..started].last()
            && text.slice(scalar.span.range().end..seam.line).trim_start().is_empty()
        {
            end_block_scalar(text, scalar, seam.line..limit, &mut edits);
        } else if seam.is_deletion && comment_meets_key(text, seam.line) {
            edits.push(TextEdit::insert(seam.line, text.line_end()));
        }
    }
    edits
}

/// Ascending.
fn block_scalars<'a>(text: &SourceText<'a>) -> Vec<&'a Node> {
    let mut scalars = Vec::new();
    for root in text.file().roots() {
        root.each_written(&mut |node| {
            if tokens::is_block_scalar(node) {
                scalars.push(node);
            }
        });
    }
    scalars.sort_by_key(|scalar| scalar.span.start);
    scalars
}

/// Keeps the blank lines and the comments that follow a block scalar out of it.
fn end_block_scalar(
    text: &SourceText<'_>,
    scalar: &Node,
    following: std::ops::Range<usize>,
    edits: &mut Vec<TextEdit>,
) {
    let header = tokens::content_start(text, scalar);
    let keeps_blank_lines = tokens::block_header(text, scalar).contains('+');
    let indent = content_indent(text, scalar, following.start);
    let mut line = following.start;

    while line < following.end && text.is_blank_line(line) {
        if keeps_blank_lines {
            edits.push(TextEdit::delete(line..text.next_line(line)));
        } else if text.line(line).len() > indent {
            edits.push(TextEdit::delete(line..text.line_stop(line)));
        }
        line = text.next_line(line);
    }

    let new_width = (text.margin(header).len() + 1).min(indent.saturating_sub(1));
    while line < following.end
        && comments::is_comment_line(text, line)
        && text.margin(line).len() >= indent
    {
        edits.push(TextEdit::delete(line + new_width..line + text.margin(line).len()));
        line = text.next_line(line);
    }
}

/// The column from which a line is a part of the scalar, or one further left if that is not plain
/// to see. Its own lines end at `end`.
fn content_indent(text: &SourceText<'_>, scalar: &Node, end: usize) -> usize {
    let header = tokens::content_start(text, scalar);
    let mut first = text.next_line(header);
    while first < end && text.is_blank_line(first) {
        first = text.next_line(first);
    }
    let has_indicator = tokens::block_header(text, scalar).contains(|sign: char| sign.is_numeric());
    if first < end && !has_indicator {
        text.margin(first).len()
    } else {
        text.margin(header).len() + 1
    }
}

/// Whether a comment has come to stand right above a key or a comment of its own column.
fn comment_meets_key(text: &SourceText<'_>, line: usize) -> bool {
    let Some(above) = text.previous_line(line) else { return false };
    let is_adjacent = comments::is_comment_line(text, above)
        && text.column(line) == 0
        && !text.is_blank_line(line)
        && text.margin(above) == text.margin(line);
    // A comment at the very top stays the file's, but must not take in those of a key.
    is_adjacent
        && (comments::is_comment_line(text, line) || !comments::is_below_file_comment(text, line))
}
