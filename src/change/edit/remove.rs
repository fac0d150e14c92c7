//! Takes keys and list items out of the text.

use super::layout::Text;
use super::{Job, Refusal, Splice, Turn};
use crate::base::span::Span;
use crate::syntax::reference::Prefix;
use crate::syntax::yaml::{Entry, Node, Style};

/// The dead duplicates of an entry.
pub fn copies<'a>(map: &'a Node, entry: &'a Entry) -> impl Iterator<Item = &'a Entry> {
    let candidates =
        if map.map().is_some_and(|map| map.is_irregular()) { map.written() } else { &[] };
    candidates.iter().filter(|other| other.key == entry.key && other.key_span != entry.key_span)
}

pub fn drop_copy(text: &Text<'_>, key_span: Span) -> Result<Vec<Splice>, Refusal> {
    let mut node = text.file.roots().find(|root| root.span.end >= key_span.end);
    while let Some(parent) = node {
        let before = &parent.written()
            [..parent.written().partition_point(|entry| entry.key_span.start <= key_span.start)];
        node = match before.last() {
            Some(entry) if entry.key_span == key_span => return remove_entry(text, parent, entry),
            Some(entry) => Some(&entry.value),
            None => parent
                .items()
                .get(parent.items().partition_point(|item| item.span.end < key_span.end)),
        };
    }
    Ok(Vec::new())
}

pub fn remove_entry(text: &Text<'_>, map: &Node, entry: &Entry) -> Result<Vec<Splice>, Refusal> {
    let (start, end) =
        (entry.key_span.start as usize, entry.value.span.end.max(entry.key_span.end) as usize);
    text.check_certain(start, &entry.value)?;
    let position =
        map.written().partition_point(|other| other.key_span.start < entry.key_span.start);
    if map.style == Style::Flow {
        let before = position.checked_sub(1).map(|at| map.written()[at].value.span.end as usize);
        return Ok(remove_in_flow(text, start..end, before));
    }
    Ok(vec![match map.written().get(position + 1).map(|next| next.key_span.start as usize) {
        _ if text.starts_line(start) => {
            Splice::new(text.line_start(start)..text.next_line(end), "")
        }
        // The first key of a list item hands its dash to the next.
        Some(next) if text.line_start(next) == text.next_line(end) => Splice::new(start..next, ""),
        _ => Splice::new(text.slice(0..start).trim_end_matches(' ').len()..text.line_stop(end), ""),
    }])
}

pub fn remove_item(text: &Text<'_>, list: &Node, index: usize) -> Result<Vec<Splice>, Refusal> {
    let Some(item) = list.items().get(index) else { return Ok(Vec::new()) };
    if list.style == Style::Flow {
        return Ok(remove_in_flow(
            text,
            item.span.range(),
            index.checked_sub(1).map(|at| list.items()[at].span.end as usize),
        ));
    }
    let dash = text.dash(item)?;
    text.check_certain(dash, item)?;
    match text.starts_line(dash) {
        true => {
            Ok(vec![Splice::new(text.line_start(dash)..text.next_line(item.span.end as usize), "")])
        }
        false => Err("the item shares its line with the list around it".to_owned()),
    }
}

/// A member goes with the comma after it, or if it is the last, with the one before.
fn remove_in_flow(
    text: &Text<'_>,
    member: std::ops::Range<usize>,
    end_before: Option<usize>,
) -> Vec<Splice> {
    let comma_after =
        |end: usize| Some(text.skip_blank(end)).filter(|&at| text.from(at).starts_with(','));
    let own_comma = comma_after(member.end);
    let end = own_comma.map_or(member.end, |comma| comma + 1);
    let rest = text.slice(end..text.line_stop(end));
    let earlier_comma = end_before.and_then(comma_after).filter(|_| own_comma.is_none());
    if text.starts_line(member.start) && (rest.trim().is_empty() || rest.trim().starts_with('#')) {
        let lines = Splice::new(text.line_start(member.start)..text.next_line(end), "");
        return [lines]
            .into_iter()
            .chain(earlier_comma.map(|comma| Splice::new(comma..comma + 1, "")))
            .collect();
    }
    match earlier_comma {
        Some(comma) if !text.slice(comma..member.start).contains('#') => {
            vec![Splice::new(comma..end, "")]
        }
        Some(comma) => vec![Splice::new(comma..comma + 1, ""), Splice::new(member, "")],
        None if rest.trim().is_empty() => {
            vec![Splice::new(text.slice(0..member.start).trim_end_matches(' ').len()..end, "")]
        }
        None => vec![Splice::new(member.start..end + rest.len() - rest.trim_start().len(), "")],
    }
}

/// Removes a parent that has become empty, since null conflicts with a map or a list.
pub fn prune(text: &Text<'_>, job: &Job<bool>) -> Turn<()> {
    let Job { part, key, what: is_list } = job;
    let (Some(parent), Some(node)) = (text.parent(*part, key), text.node(*part, key)) else {
        return Ok(Some((Vec::new(), ())));
    };
    let bare = node.is_null() && text.body(node) == node.span.end as usize;
    let hollow = node.is_collection() && node.items().is_empty() && node.written().is_empty();
    if node.alias || !(bare || hollow) {
        return Ok(Some((Vec::new(), ())));
    }
    let merges = || {
        parent.map().is_some_and(|map| map.is_irregular())
            && parent.written().iter().any(Entry::is_merge_key)
    };
    // These do something by being there: they replace, seal, anchor or shadow.
    let needed = |entry: &&Entry| {
        entry.prefix != Prefix::None
            || node.span.of(text.source).starts_with('&')
            || copies(parent, entry).next().is_some()
            || merges()
    };
    let splices = match text.entry(*part, key).filter(|entry| !needed(entry)) {
        None if bare => {
            vec![Splice::insert(node.span.end as usize, if *is_list { " []" } else { " {}" })]
        }
        None => Vec::new(),
        Some(entry) => {
            let (start, end) = (entry.key_span.start as usize, node.span.end as usize);
            let comment = text.slice(end..text.line_stop(end)).trim_start();
            match parent.style == Style::Block
                && comment.starts_with('#')
                && text.starts_line(start)
            {
                true => vec![Splice::new(start..text.line_stop(end) - comment.len(), "")],
                false => remove_entry(text, parent, entry)?,
            }
        }
    };
    Ok(Some((splices, ())))
}
