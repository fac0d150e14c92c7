//! Keeps users' text from acting as markup, or as a command to a terminal or a CI runner.
//! `markdown` builds on this for its own marks.

use std::fmt;

/// Characters that steer a terminal, or reorder what it shows.
fn is_unsafe(letter: char) -> bool {
    match letter {
        '\t' => false,
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => true,
        _ => letter.is_control(),
    }
}

/// Spells out control characters, and breaks the older form of a CI runner's commands.
pub fn text(raw: &str) -> String {
    let mut safe = String::with_capacity(raw.len());
    for letter in raw.chars() {
        if is_unsafe(letter) {
            safe.extend(letter.escape_default());
        } else {
            safe.push(letter);
        }
    }
    safe.replace("##[", "##\\[")
}

/// A whole line. A CI runner takes one that starts with `::` for a command.
pub fn line(raw: &str) -> String {
    let safe = text(raw);
    if safe.trim_start().starts_with("::") {
        return safe.replacen("::", "\\::", 1);
    }
    safe
}

/// For HTML, in content and in attributes.
pub fn markup(raw: &str) -> String {
    let mut safe = String::with_capacity(raw.len());
    for letter in line(raw).chars() {
        match letter {
            '&' => safe += "&amp;",
            '<' => safe += "&lt;",
            '>' => safe += "&gt;",
            '"' => safe += "&quot;",
            '\'' => safe += "&#39;",
            _ => safe.push(letter),
        }
    }
    safe
}

/// `askama.toml` has every value of an HTML template go through this.
#[derive(Clone, Copy)]
pub struct MarkupEscaper;

impl askama::filters::Escaper for MarkupEscaper {
    fn write_escaped_str<W: fmt::Write>(&self, mut out: W, raw: &str) -> fmt::Result {
        out.write_str(&markup(raw))
    }
}

/// JSON allows some characters in strings that are unsafe on a terminal or in a CI log.
pub fn json(encoded: &str) -> String {
    let mut safe = String::with_capacity(encoded.len());
    for letter in encoded.chars() {
        if is_unsafe(letter) && letter != '\n' {
            safe += &format!("\\u{:04x}", u32::from(letter));
        } else {
            safe.push(letter);
        }
    }
    safe.replace("##[", "##\\u005b")
}

#[cfg(test)]
mod tests {
    use super::{json, line, markup};

    #[test]
    fn a_line_cannot_steer_a_terminal_or_a_runner() {
        assert_eq!(line("a\u{1b}[31m\n\t\u{202e}é"), "a\\u{1b}[31m\\n\t\\u{202e}é");
        assert_eq!(line("  ::error::x ##[error]"), "  \\::error::x ##\\[error]");
    }

    #[test]
    fn markup_is_safe_in_an_attribute() {
        assert_eq!(markup("<a b=\"c\" d='&'>\n"), "&lt;a b=&quot;c&quot; d=&#39;&amp;&#39;&gt;\\n");
    }

    #[test]
    fn escaped_json_has_the_same_value() {
        let raw = "\u{7f}\u{202e}##[x]";
        let safe = json(&serde_json::to_string(raw).unwrap());
        assert_eq!(safe, r#""\u007f\u202e##\u005bx]""#);
        assert_eq!(serde_json::from_str::<String>(&safe).unwrap(), raw);
    }
}
