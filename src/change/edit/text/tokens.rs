//! Finds the marks of YAML that the tree has no span for: anchors, tags, colons and dashes.

use crate::base::span::WHITE_SPACE;
use std::ops::Range;

use super::SourceText;
use crate::syntax::yaml::{Entry, Node, Style};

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

/// The anchor and the tag that a range starts with, in the order in which they are written.
pub fn properties_in(text: &SourceText<'_>, range: Range<usize>) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut next = range.start;
    while next < range.end && text.rest(next).starts_with(['&', '!']) {
        let name = text.slice(next + 1..range.end);
        // libyaml ends an anchor at a sign such as `?` too.
        let length = if text.rest(next).starts_with('&') {
            name.find(|letter: char| !letter.is_ascii_alphanumeric() && !"_-".contains(letter))
        } else {
            name.find(WHITE_SPACE)
        };
        let end = length.map_or(range.end, |length| next + 1 + length);
        found.push(next..end);
        next = skip_blank(text, end);
    }
    found
}

pub fn properties(text: &SourceText<'_>, node: &Node) -> Vec<Range<usize>> {
    if node.alias {
        return Vec::new();
    }
    // A map starts where its first key does, and what stands there belongs to that key.
    let span = node.span.range();
    properties_in(text, span.start..first_key(node).unwrap_or(span.end))
}

/// With its `&`.
pub fn anchor<'a>(text: &SourceText<'a>, node: &Node) -> Option<&'a str> {
    property(text, node, '&')
}

/// With its `!`.
pub fn tag<'a>(text: &SourceText<'a>, node: &Node) -> Option<&'a str> {
    property(text, node, '!')
}

fn property<'a>(text: &SourceText<'a>, node: &Node, mark: char) -> Option<&'a str> {
    let mut words = properties(text, node).into_iter().map(|range| text.slice(range));
    words.find(|word| word.starts_with(mark))
}

/// The end of a node's anchor and tag, if it has either.
pub fn after_properties(text: &SourceText<'_>, node: &Node) -> Option<usize> {
    properties(text, node).last().map(|range| range.end)
}

/// Where a node's content starts, after its anchor and its tag.
pub fn content_start(text: &SourceText<'_>, node: &Node) -> usize {
    let span = node.span.range();
    match after_properties(text, node) {
        Some(offset) => skip_blank(text, offset).min(span.end),
        None => span.start,
    }
}

pub fn key_start(entry: &Entry) -> usize {
    entry.key_span.range().start
}

/// The start of the key, or of the `?` before it.
pub fn entry_start(text: &SourceText<'_>, entry: &Entry) -> usize {
    let key = key_start(entry);
    let before = text.slice(text.line_start(key)..key).trim_end_matches([' ', '\t']);
    match before.strip_suffix('?') {
        Some(before_mark) => text.line_start(key) + before_mark.len(),
        None => key,
    }
}

/// The start of the first key that is written in a map.
pub fn first_key(node: &Node) -> Option<usize> {
    node.written().first().map(key_start)
}

/// `None` for a key that has no colon, as in `{a, b}` or `? a`.
pub fn after_colon(text: &SourceText<'_>, entry: &Entry) -> Option<usize> {
    let colon = skip_blank(text, entry.key_span.range().end);
    let rest = text.rest(colon).strip_prefix(':')?;
    // After a key with no value, the next key may start with a colon.
    let starts_next_key = entry.value.span.range().is_empty()
        && rest.starts_with(|letter| !WHITE_SPACE.contains(&letter) && !",]}".contains(letter));
    (!starts_next_key).then_some(colon + 1)
}

/// The comma that follows a member of a flow collection, which ends at `end`.
pub fn comma_after(text: &SourceText<'_>, end: usize) -> Option<usize> {
    let next = skip_blank(text, end);
    text.rest(next).starts_with(',').then_some(next)
}

/// The dash of an item in a block list. It may stand on an earlier line than the item.
pub fn dash(text: &SourceText<'_>, item: &Node) -> Option<usize> {
    let mut stop = item.span.range().start;
    loop {
        let start = text.line_start(stop);
        if let Some(tag) = text.tags_in(start..stop).last() {
            stop = tag.span.range().start;
            continue;
        }
        let before_comment = text.slice(start..stop).split('#').next().unwrap_or("");
        let code = before_comment.trim_end();
        if code.ends_with('-') {
            return Some(start + code.len() - 1);
        }
        if !code.is_empty() {
            return None;
        }
        stop = text.line_stop(text.previous_line(start)?);
    }
}

/// An alias has the style of its anchor, but is itself one word.
pub fn is_block(node: &Node) -> bool {
    node.style == Style::Block && !node.alias
}

pub fn is_flow(node: &Node) -> bool {
    node.style == Style::Flow && !node.alias
}

pub fn is_block_scalar(node: &Node) -> bool {
    is_block(node) && !node.is_collection()
}

/// The `|` or `>` of a block scalar, with its indicators.
pub fn block_header<'a>(text: &SourceText<'a>, scalar: &Node) -> &'a str {
    let line = text.rest_of_line(content_start(text, scalar));
    line.split([' ', '\t', '#']).next().unwrap_or("")
}
