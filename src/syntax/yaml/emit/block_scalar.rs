//! Writes a string of several lines as a literal block, the form that starts with `|`.

use super::quoting;

/// The indentation indicator of a header is one digit.
const WIDEST_INDENT: usize = 9;

/// Whether a text has several lines, and a block can hold it exactly.
pub fn can_hold(text: &str) -> bool {
    let lines = text.trim_end_matches('\n');
    let last_line = lines.rsplit('\n').next().unwrap_or("");
    text.contains('\n')
        && !last_line.trim().is_empty()
        && !text.contains(|letter| quoting::needs_escape(letter) && !matches!(letter, '\n' | '\t'))
}

/// The header and the lines, with no line end after the last. `column` is that of the key or the
/// dash, and the lines stand `indent` further right.
pub fn write(text: &str, column: usize, indent: usize, line_end: &str) -> String {
    let indent = indent.clamp(1, WIDEST_INDENT);
    let mut out = "|".to_owned();
    // A reader takes the indentation from the first line that has text, unless it is told.
    if text.trim_start_matches('\n').starts_with([' ', '\t']) {
        out.push_str(&indent.to_string());
    }
    if text.ends_with("\n\n") {
        out.push('+');
    } else if !text.ends_with('\n') {
        out.push('-');
    }

    let margin = " ".repeat(column + indent);
    for line in text.split_terminator('\n') {
        out.push_str(line_end);
        if !line.is_empty() {
            out.push_str(&margin);
            out.push_str(line);
        }
    }
    out
}
