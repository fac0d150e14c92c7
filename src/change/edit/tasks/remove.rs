//! Takes keys and list items out of the text.

use std::ops::Range;

use crate::base::key::Segment;
use crate::base::span::Span;
use crate::change::edit::text::{SourceText, comments, template, tokens};
use crate::change::edit::{Refusal, TextEdit};
use crate::change::{Address, Comments};
use crate::syntax::yaml::{Entry, Node, Style};

/// What is not there needs no edit.
pub fn remove(
    text: &SourceText<'_>,
    target: &Address,
    comments: Comments,
) -> Result<Vec<TextEdit>, Refusal> {
    let (Some(parent), Some(node)) = (text.parent(target), text.node(target)) else {
        return Ok(Vec::new());
    };

    let mut edits = Vec::new();
    if let Some(entry) = text.entry(target) {
        edits = remove_duplicates_of(text, parent, entry, comments)?;
        edits.extend(remove_entry(text, parent, entry)?);
    } else if let Some(&Segment::Index(index)) = target.key.last() {
        edits = remove_item(text, parent, index)?;
    }
    if comments == Comments::Keep {
        comments::keep_all(text, node, &mut edits);
    }
    Ok(edits)
}

/// The copies of an entry's key that are written in its map and have no effect.
pub fn duplicates_of<'a>(map: &'a Node, entry: &'a Entry) -> impl Iterator<Item = &'a Entry> {
    let is_irregular = map.map().is_some_and(|map| map.is_irregular());
    let candidates = if is_irregular { map.written() } else { &[] };
    candidates.iter().filter(|other| other.key == entry.key && other.key_span != entry.key_span)
}

/// When an entry leaves its map, an earlier copy of its key would come into force.
pub fn remove_duplicates_of(
    text: &SourceText<'_>,
    map: &Node,
    entry: &Entry,
    comments: Comments,
) -> Result<Vec<TextEdit>, Refusal> {
    let mut edits = Vec::new();
    // In a template, a copy belongs to another branch.
    if text.file().is_template() {
        return Ok(edits);
    }
    for duplicate in duplicates_of(map, entry) {
        let mut removal = remove_entry(text, map, duplicate)?;
        if comments == Comments::Keep {
            comments::keep_all(text, &duplicate.value, &mut removal);
        }
        edits.extend(removal);
    }
    Ok(edits)
}

/// Goes down the tree by spans, since no key leads to a copy that has no effect.
pub fn remove_duplicate(text: &SourceText<'_>, key_span: Span) -> Result<Vec<TextEdit>, Refusal> {
    let mut next = text.file().roots().find(|root| root.span.end >= key_span.end);
    while let Some(parent) = next {
        let entries = parent.written();
        let started = entries.partition_point(|entry| entry.key_span.start <= key_span.start);
        if let Some(entry) = entries[..started].last() {
            if entry.key_span == key_span {
                return remove_entry(text, parent, entry);
            }
            next = Some(&entry.value);
        } else {
            let items = parent.items();
            next = items.get(items.partition_point(|item| item.span.end < key_span.end));
        }
    }
    Ok(Vec::new())
}

pub fn remove_entry(
    text: &SourceText<'_>,
    map: &Node,
    entry: &Entry,
) -> Result<Vec<TextEdit>, Refusal> {
    let start = tokens::key_start(entry);
    let end = entry.value.span.range().end.max(entry.key_span.range().end);
    template::check_extent_is_known(text, start, &entry.value)?;

    let entries = map.written();
    let position = entries.partition_point(|other| other.key_span.start < entry.key_span.start);
    if map.style == Style::Flow {
        let preceding = entries[..position].last().map(|other| &other.value);
        return Ok(remove_in_flow(text, start..end, preceding));
    }
    if text.starts_line(start) {
        return Ok(vec![TextEdit::delete(text.whole_lines(start..end))]);
    }

    // This is the first key of a list item. It hands its dash to a key on the next line.
    let removed = match entries.get(position + 1).map(tokens::key_start) {
        Some(next_key) if text.line_start(next_key) == text.next_line(end) => start..next_key,
        _ => text.before_spaces(start)..text.line_stop(end),
    };
    Ok(vec![TextEdit::delete(removed)])
}

fn remove_item(text: &SourceText<'_>, list: &Node, index: usize) -> Result<Vec<TextEdit>, Refusal> {
    let Some(item) = list.items().get(index) else { return Ok(Vec::new()) };
    if list.style == Style::Flow {
        return Ok(remove_in_flow(text, item.span.range(), list.items()[..index].last()));
    }

    let dash = tokens::dash(text, item)?;
    template::check_extent_is_known(text, dash, item)?;
    if !text.starts_line(dash) {
        return Err(Refusal::ItemSharesLine);
    }
    Ok(vec![TextEdit::delete(text.whole_lines(dash..item.span.range().end))])
}

/// A member goes with the comma after it, or if it is the last, with the one before.
fn remove_in_flow(
    text: &SourceText<'_>,
    member: Range<usize>,
    preceding: Option<&Node>,
) -> Vec<TextEdit> {
    let mut end = member.end;
    let mut comma_before = None;
    if let Some(comma) = tokens::comma_after(text, member.end) {
        end = comma + 1;
    } else if let Some(preceding) = preceding {
        comma_before = tokens::comma_after(text, preceding.span.range().end);
    }

    let following = text.rest_of_line(end).trim_start();
    let has_own_lines =
        text.starts_line(member.start) && (following.is_empty() || following.starts_with('#'));
    if has_own_lines {
        let mut edits = vec![TextEdit::delete(text.whole_lines(member.start..end))];
        if let Some(comma) = comma_before {
            edits.push(TextEdit::delete(comma..comma + 1));
        }
        return edits;
    }

    if let Some(comma) = comma_before {
        let has_comment_between = text.slice(comma..member.start).contains('#');
        if has_comment_between {
            return vec![TextEdit::delete(comma..comma + 1), TextEdit::delete(member)];
        }
        return vec![TextEdit::delete(comma..end)];
    }
    if following.is_empty() {
        return vec![TextEdit::delete(text.before_spaces(member.start)..end)];
    }
    vec![TextEdit::delete(member.start..text.line_stop(end) - following.len())]
}
