//! The comment `# reclint: ignore[ID, …]`.

use super::File;
use crate::base::data::Name;
use crate::base::span::Span;

/// One very long line can hold any number of findings, and has no comment.
const LONGEST_LINE: usize = 10_000;

pub(super) fn ignores(file: &File, span: Span, id: Name) -> bool {
    let line = |number: usize| file.lines().span(file.text(), number).of(file.text());
    let number = file.lines().line(span.start);
    let own = line(number);
    if has_comment_for(own, id) {
        return true;
    }
    let above = line(number - 1);
    // A line that is indented further may be the end of a block scalar.
    above.trim_start().starts_with('#')
        && indentation(above) <= indentation(own)
        && has_comment_for(above, id)
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// Where each id stands, in all such comments of a text.
pub(super) fn ignored_ids(text: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    if !text.contains("reclint:") {
        return spans;
    }
    for id in text.lines().flat_map(ids_in) {
        let start = id.as_ptr().addr() - text.as_ptr().addr();
        spans.push(Span::new(start, start + id.len()));
    }
    spans
}

fn has_comment_for(line: &str, id: Name) -> bool {
    ids_in(line).any(|listed| listed == id.as_str())
}

fn ids_in(line: &str) -> impl Iterator<Item = &str> {
    let line = if line.len() < LONGEST_LINE { line } else { "" };
    let lists = line.split('#').skip(1).filter_map(listed_ids);
    lists.flat_map(|ids| ids.split(',')).map(str::trim).filter(|id| !id.is_empty())
}

/// The text between the brackets.
fn listed_ids(comment: &str) -> Option<&str> {
    let directive = comment.trim_start().strip_prefix("reclint:")?;
    let rest = directive.trim_start().strip_prefix("ignore[")?;
    let (ids, _) = rest.split_once(']')?;
    Some(ids)
}
