//! What the editor reads in a file: its lines, its comments, its tags and the style that new text
//! copies. All offsets are in bytes.

pub mod comments;
mod source;
mod style;
pub mod template;
pub mod tokens;

pub use source::{SourceText, first_line_end};

/// Moves all lines but the first from a margin of `old_width` to a new margin.
pub fn reindent(text: &str, old_width: usize, new_margin: &str) -> String {
    let mut moved = String::with_capacity(text.len());
    for (number, line) in text.split_inclusive('\n').enumerate() {
        if number == 0 || line.trim_end_matches(['\r', '\n']).is_empty() {
            moved.push_str(line);
            continue;
        }

        let content = line.trim_start_matches([' ', '\t']);
        let width = line.len() - content.len();
        if width < old_width {
            // A comment that stands further left stays as near to its place as it can.
            moved.push_str(&new_margin[..width.min(new_margin.len())]);
            moved.push_str(content);
        } else {
            moved.push_str(new_margin);
            moved.push_str(&line[old_width..]);
        }
    }
    moved
}
