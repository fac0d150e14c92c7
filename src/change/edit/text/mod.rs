//! What the editor reads in a file: its lines, its members, its comments, its anchors, its tags and
//! the style that new text copies. All offsets are in bytes.

mod anchors;
pub mod comments;
pub mod flow;
mod members;
mod source;
mod style;
pub mod template;
pub mod tokens;

use crate::base::span::WHITE_SPACE;
pub use anchors::AliasLink;
pub use members::{ValuePlace, WrittenMember, member_count, started_by};
pub use source::{SourceText, first_line_end};

/// The lines of a text, each with its line break.
pub fn lines_of(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive('\n').flat_map(|line| {
        // A `\r` ends a line of its own, unless it is the start of `\r\n`.
        let content = line.strip_suffix("\r\n").unwrap_or(line);
        let (others, last) = line.split_at(content.rfind('\r').map_or(0, |at| at + 1));
        others.split_inclusive('\r').chain(Some(last).filter(|last| !last.is_empty()))
    })
}

/// Moves all lines but the first from a margin of `old_width` to a new margin.
pub fn reindent(text: &str, old_width: usize, new_margin: &str) -> String {
    let mut moved = String::with_capacity(text.len());
    for (number, line) in lines_of(text).enumerate() {
        if number == 0 || line.trim_end_matches(['\r', '\n']).is_empty() {
            moved.push_str(line);
            continue;
        }

        let content = line.trim_start_matches([' ', '\t']);
        let width = line.len() - content.len();
        if width < old_width {
            // A comment that stands further left must not come to stand in the column of a key.
            moved.push_str(&new_margin[..width.min(new_margin.len().saturating_sub(1))]);
            moved.push_str(content);
        } else {
            moved.push_str(new_margin);
            moved.push_str(&line[old_width..]);
        }
    }
    moved
}

/// Gives all lines but the first one margin, whichever they had.
pub fn align(text: &str, margin: &str) -> String {
    let mut aligned = String::with_capacity(text.len());
    for (number, line) in lines_of(text).enumerate() {
        if number == 0 || line.trim_matches(WHITE_SPACE).is_empty() {
            aligned.push_str(line);
        } else {
            aligned.push_str(margin);
            aligned.push_str(line.trim_start_matches([' ', '\t']));
        }
    }
    aligned
}
