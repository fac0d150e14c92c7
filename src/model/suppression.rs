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

fn has_comment_for(line: &str, id: Name) -> bool {
    if line.len() >= LONGEST_LINE {
        return false;
    }
    let lists = line.split('#').skip(1).filter_map(listed_ids);
    lists.flat_map(|ids| ids.split(',')).any(|listed| listed.trim() == id.as_str())
}

/// The text between the brackets.
fn listed_ids(comment: &str) -> Option<&str> {
    let directive = comment.trim_start().strip_prefix("reclint:")?;
    let rest = directive.trim_start().strip_prefix("ignore[")?;
    let (ids, _) = rest.split_once(']')?;
    Some(ids)
}
