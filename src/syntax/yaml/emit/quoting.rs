//! When a string needs quotes, and how it is quoted.

use crate::syntax::yaml::{Style, typing};

/// Where a scalar stands, which decides the characters that it may hold without quotes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarContext {
    Block,
    /// Inside `[…]` or `{…}`.
    Flow,
}

/// Whether the text is read back as the same string without quotes.
pub fn fits_plain(text: &str, context: ScalarContext) -> bool {
    let is_misread = starts_with_indicator(text)
        || text.starts_with("...")
        || text.ends_with([':', ' '])
        || text.contains(": ")
        || text.contains(" #")
        || text.contains(needs_escape)
        || (context == ScalarContext::Flow && text.contains([',', '[', ']', '{', '}', '?', ':']));
    !is_misread && matches!(typing::plain(text), Ok(None))
}

/// In single quotes if asked for and possible, or else in double quotes.
pub fn quote(text: &str, style: Style) -> String {
    if style == Style::Single && !text.contains(needs_escape) {
        return format!("'{}'", text.replace('\'', "''"));
    }
    // JSON's escapes are YAML's too, but YAML needs more of them.
    let mut quoted = String::new();
    for letter in json_string(text).chars() {
        if needs_escape(letter) {
            quoted.push_str(&format!("\\u{:04x}", u32::from(letter)));
        } else {
            quoted.push(letter);
        }
    }
    quoted
}

pub fn json_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn starts_with_indicator(text: &str) -> bool {
    if text.starts_with('-') {
        // An option such as `--verbose` starts no list.
        return !text.trim_start_matches('-').starts_with(char::is_alphanumeric);
    }
    text.starts_with(|letter| "?:,[]{}#&*!|>'\"%@` ".contains(letter))
}

fn needs_escape(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}
