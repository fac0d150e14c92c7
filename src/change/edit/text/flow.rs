//! What a flow collection can hold as it is written, and where its brackets are.

use super::{SourceText, WrittenMember, comments, tokens};
use crate::syntax::yaml::{Node, Style};

/// What ends a plain scalar inside brackets, for some reader if not for all.
const FLOW_MARKS: [char; 7] = [',', '[', ']', '{', '}', '?', ':'];

/// In `[a: 1]` the item is a flow map with no braces.
pub fn has_brackets(text: &SourceText<'_>, collection: &Node) -> bool {
    let opening = tokens::content_start(text, collection);
    text.rest(opening).starts_with(['{', '[']) && tokens::first_key(collection) != Some(opening)
}

/// Whether only its comma and its comment follow a member on its last line.
pub fn ends_line(text: &SourceText<'_>, member: &WrittenMember<'_>) -> bool {
    let rest = text.rest_of_line(member.end).trim_start_matches([' ', '\t', ',']);
    rest.is_empty() || rest.starts_with('#')
}

/// What parts a member from a new neighbour: a line break if the member starts its line.
pub fn separator(text: &SourceText<'_>, member: &WrittenMember<'_>) -> String {
    match text.own_margin(member.start) {
        Some(margin) => format!(",{}{margin}", text.line_end()),
        None => ", ".to_owned(),
    }
}

/// Whether a key or a scalar, with its anchor and tag, means the same inside brackets.
pub fn can_hold(written: &str) -> bool {
    let Some(first) = written.chars().next() else { return false };
    if written.contains(['\r', '\n']) {
        return false;
    }
    if matches!(first, '&' | '!') {
        let Some((property, rest)) = written.split_once(' ') else { return false };
        return !property.contains(FLOW_MARKS) && can_hold(rest.trim_start());
    }
    matches!(first, '"' | '\'') || !written.contains(FLOW_MARKS)
}

/// The value of a member of a block collection as one line of flow style, with every key and scalar
/// as it is written. `None` if that would lose a comment, or change what something means.
pub fn one_line(text: &SourceText<'_>, member: &WrittenMember<'_>) -> Option<String> {
    // What a template tag puts out may hold commas.
    if !text.tags_in(member.start..text.line_stop(member.end)).is_empty() {
        return None;
    }
    let is_one_line = member.end <= text.line_stop(member.start);
    if !is_one_line && !comments::inside(text, member).is_empty() {
        return None;
    }
    value_on_one_line(text, member.value)
}

fn value_on_one_line(text: &SourceText<'_>, node: &Node) -> Option<String> {
    let written = text.of(node.span);
    if node.alias || node.style == Style::Flow {
        return (!written.contains(['\r', '\n'])).then(|| written.to_owned());
    }
    if !node.is_collection() {
        return (node.style != Style::Block && can_hold(written)).then(|| written.to_owned());
    }

    let mut members = Vec::new();
    for entry in node.written() {
        let key = text.of(entry.key_span);
        if !can_hold(key) || key.starts_with('*') {
            return None;
        }
        members.push(format!("{key}: {}", value_on_one_line(text, &entry.value)?));
    }
    for item in node.items() {
        members.push(value_on_one_line(text, item)?);
    }

    let mut words: Vec<String> = Vec::new();
    for property in tokens::properties(text, node) {
        words.push(text.slice(property).to_owned());
    }
    let members = members.join(", ");
    words.push(if node.map().is_some() {
        format!("{{{members}}}")
    } else {
        format!("[{members}]")
    });
    Some(words.join(" "))
}
