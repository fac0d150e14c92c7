//! Whether the lines around each key of a file look the same to the editor, whichever of the other
//! keys have come or gone.

use crate::base::key::{Key, Segment};
use crate::change::Operation;
use crate::syntax::yaml::{Node, Style};

/// A comment must stand in the column of the next key, since it would otherwise pass from one key
/// to another. Blank lines must not be able to become a part of a value.
/// The space before a comma would stay or go by the order in which the members leave.
pub fn is_tidy(text: &str) -> bool {
    let mut comment_margin = None;
    for line in text.lines() {
        let content = line.trim_start();
        let margin = line.len() - content.len();
        if line.contains('\r') || keeps_blank_lines(content) {
            return false;
        }
        if line.contains(" ,") || line.contains("\t,") {
            return false;
        }
        if line.is_empty() {
            continue;
        }
        if content.is_empty() || comment_margin.is_some_and(|above| above != margin) {
            return false;
        }
        comment_margin = content.starts_with('#').then_some(margin);
    }
    comment_margin.is_none_or(|margin| margin == 0)
}

/// For a file whose last value may go. If it has no last line break, it must not be able to end in a
/// blank line or in a block scalar.
pub fn can_end_anywhere(text: &str) -> bool {
    text.ends_with('\n') || !text.lines().any(|line| line.is_empty() || line.contains(['|', '>']))
}

/// Whether it may change which value ends the file, other than by adding one.
pub fn may_change_end(root: &Node, operation: &Operation) -> bool {
    let (mut last, mut last_key) = (root, Key::default());
    loop {
        if let Some(entry) = last.written().last() {
            last_key.push(Segment::Name(entry.name));
            last = &entry.value;
        } else if let Some(item) = last.items().last() {
            last_key.push(Segment::Index(last.items().len() - 1));
            last = item;
        } else {
            break;
        }
    }
    // Anything that comes after a block scalar gives it a line break.
    if last.style == Style::Block {
        return true;
    }
    match operation {
        Operation::InsertItems { .. } => false,
        // It may take a block scalar to the end.
        Operation::MoveKey { .. } => true,
        _ => operation.target().is_none_or(|target| target.key.overlaps(&last_key)),
    }
}

/// Whether a line may have the header of a block scalar with a `+`.
fn keeps_blank_lines(line: &str) -> bool {
    line.split_whitespace().any(|word| word.starts_with(['|', '>']) && word.contains('+'))
}
