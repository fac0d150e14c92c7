//! Finds the marks of YAML that the tree has no span for: anchors, tags, colons and dashes.

use super::SourceText;
use crate::change::edit::Refusal;
use crate::syntax::yaml::{Entry, Node, Style};

const WHITE_SPACE: [char; 4] = [' ', '\t', '\r', '\n'];

/// The first offset from this one on that is neither white space nor in a comment.
pub fn skip_blank(text: &SourceText<'_>, mut offset: usize) -> usize {
    loop {
        let rest = text.rest(offset).trim_start_matches(WHITE_SPACE);
        offset = text.offset_of_rest(rest);
        if !rest.starts_with('#') {
            return offset;
        }
        offset = text.line_stop(offset);
    }
}

/// The end of a node's anchor and tag, or its start if it has neither.
pub fn after_properties(text: &SourceText<'_>, node: &Node) -> usize {
    let span = node.span.range();
    // A map starts where its first key does, and what stands there belongs to that key.
    let first_key = first_key(node);
    let mut end = span.start;
    let mut next = span.start;
    while next < span.end && Some(next) != first_key && text.rest(next).starts_with(['&', '!']) {
        end = next + text.rest(next).find(WHITE_SPACE).unwrap_or(1);
        next = skip_blank(text, end);
    }
    end.min(span.end)
}

/// Where a node's content starts, after its anchor and its tag.
pub fn content_start(text: &SourceText<'_>, node: &Node) -> usize {
    skip_blank(text, after_properties(text, node)).min(node.span.range().end)
}

pub fn key_start(entry: &Entry) -> usize {
    entry.key_span.range().start
}

/// The start of the first key that is written in a map.
pub fn first_key(node: &Node) -> Option<usize> {
    node.written().first().map(key_start)
}

pub fn after_colon(text: &SourceText<'_>, entry: &Entry) -> Result<usize, Refusal> {
    let rest = text.rest(entry.key_span.range().end).trim_start_matches([' ', '\t']);
    if !rest.starts_with(':') {
        return Err(Refusal::KeyWithoutColon(entry.key));
    }
    Ok(text.offset_of_rest(rest) + 1)
}

/// The comma that follows a member of a flow collection, which ends at `end`.
pub fn comma_after(text: &SourceText<'_>, end: usize) -> Option<usize> {
    let next = skip_blank(text, end);
    text.rest(next).starts_with(',').then_some(next)
}

/// The dash of an item in a block list. It may stand on an earlier line than the item.
pub fn dash(text: &SourceText<'_>, item: &Node) -> Result<usize, Refusal> {
    let mut stop = item.span.range().start;
    loop {
        let start = text.line_start(stop);
        let before_comment = text.slice(start..stop).split('#').next().unwrap_or("");
        let code = before_comment.trim_end();
        if code.ends_with('-') {
            return Ok(start + code.len() - 1);
        }
        match text.previous_line(start) {
            Some(above) if code.is_empty() => stop = text.line_stop(above),
            _ => return Err(Refusal::ItemWithoutDash),
        }
    }
}

/// An alias has the style of its anchor, but is itself one word.
pub fn is_block(node: &Node) -> bool {
    node.style == Style::Block && !node.alias
}
