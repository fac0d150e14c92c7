//! Whether the lines around each key of a file look the same to the editor, whichever of the other
//! keys have come or gone.

/// A comment must stand in the column of the next key, since it would otherwise pass from one key
/// to another. Blank lines must not be able to become a part of a value, or to end the file.
/// The space before a comma would stay or go by the order in which the members leave.
pub fn is_tidy(text: &str) -> bool {
    let lacks_last_break = !text.ends_with('\n');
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
        if lacks_last_break && (content.is_empty() || content.contains(['|', '>'])) {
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

/// Whether a line may have the header of a block scalar with a `+`.
fn keeps_blank_lines(line: &str) -> bool {
    line.split_whitespace().any(|word| word.starts_with(['|', '>']) && word.contains('+'))
}
