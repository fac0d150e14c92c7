//! When a string needs quotes, and how it is quoted.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::fixed_regex::regex;
use crate::syntax::yaml::{Style, typing};

/// The numbers and dates of YAML 1.2, and of readers of YAML 1.1 that are less strict than PyYAML.
const NUMBER_OR_DATE: &str = r"(?x) ^(
    [-+]? ( 0[bB][01_]+ | 0[oO][0-7_]+ | 0[xX][0-9a-fA-F_]+ )
  | [-+]? ( \.[0-9][0-9_]* | [0-9][0-9_]* (\.[0-9_]*)? ) ([eE][-+]?[0-9]+)?
  | [-+]? [0-9][0-9_]* (:[0-5]?[0-9])+ (\.[0-9_]*)?
  | [0-9]{4}-[0-9]{1,2}-[0-9]{1,2} ([Tt\ ]+ [0-9]{1,2}:[0-9]{1,2}:[0-9]{1,2} .*)?
)$";

/// Where a scalar stands, which decides the characters that it may hold without quotes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarContext {
    Block,
    /// Inside `[…]` or `{…}`.
    Flow,
}

/// Whether reclass reads the text back as the same string without quotes.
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

/// Whether some other reader of YAML takes for a number, a date or a boolean what reclass takes for
/// a string.
pub fn is_typed_elsewhere(text: &str) -> bool {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| regex(NUMBER_OR_DATE));
    if text.starts_with(|letter: char| letter.is_ascii_digit() || "+-.".contains(letter)) {
        return PATTERN.is_match(text);
    }
    is_short_boolean(text)
}

/// YAML 1.1 has these booleans, and PyYAML does not.
pub fn is_short_boolean(text: &str) -> bool {
    matches!(text, "y" | "Y" | "n" | "N")
}

/// In double quotes, with an escape for each brace. Quotes alone hide nothing from a template engine.
pub fn quote_tag_marks(text: &str) -> String {
    quote(text, Style::Double).replace('{', "\\u007b")
}

/// In single quotes if asked for and possible, or else in double quotes.
pub fn quote(text: &str, style: Style) -> String {
    if style == Style::Single && !text.contains(needs_escape) {
        return format!("'{}'", text.replace('\'', "''"));
    }
    // JSON's escapes are YAML's too, but YAML needs more of them.
    let json = json_string(text);
    if !json.contains(needs_escape) {
        return json;
    }
    let mut quoted = String::new();
    for letter in json.chars() {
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

pub fn needs_escape(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}
