//! Messages mark code with backticks. Markdown and HTML each write such code in their own way.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MessagePart<'a> {
    Text(&'a str),
    Code(&'a str),
}

/// Backticks that do not pair up around words are the user's own, and must all be shown. Such a
/// message is one part of text.
pub fn parts(message: &str) -> Vec<MessagePart<'_>> {
    paired_parts(message).unwrap_or_else(|| vec![MessagePart::Text(message)])
}

fn paired_parts(message: &str) -> Option<Vec<MessagePart<'_>>> {
    let mut parts = Vec::new();
    let mut rest = message;
    while let Some((before, opened)) = rest.split_once('`') {
        let (code, after) = opened.split_once('`')?;
        let starts_message = parts.is_empty() && before.is_empty();
        let starts_word = starts_message || before.ends_with([' ', '(']);
        let ends_word = after.is_empty() || after.starts_with([' ', '.', ',', ';', ':', ')', '?']);
        if code.is_empty() || !starts_word || !ends_word {
            return None;
        }

        parts.push(MessagePart::Text(before));
        parts.push(MessagePart::Code(code));
        rest = after;
    }
    parts.push(MessagePart::Text(rest));
    Some(parts)
}

#[cfg(test)]
mod tests {
    use super::MessagePart::{Code, Text};
    use super::parts;

    #[test]
    fn backticks_around_words_mark_code() {
        let expected = [Text(""), Code("a"), Text(" is ("), Code("b c"), Text(")")];
        assert_eq!(parts("`a` is (`b c`)"), expected);
    }

    #[test]
    fn other_backticks_stay_in_the_text() {
        for message in ["`a", "`a` is `b`c`", "x`a`", "`a`x", "is ``", "`a``b`"] {
            assert_eq!(parts(message), [Text(message)]);
        }
    }
}
