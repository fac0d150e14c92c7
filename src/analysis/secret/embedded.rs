//! Secrets inside longer text: `PASSWORD=…`, `"token": "…"`, and the password in a URL.

use std::ops::Range;

use super::keys::KeyContext;
use super::names::{self, Secrecy};

/// A value that a text gives to a name.
pub struct Assignment<'t> {
    pub name: &'t str,
    /// Without its quotes.
    pub value: Range<usize>,
}

impl Assignment<'_> {
    pub fn context(&self) -> KeyContext {
        KeyContext::of_name(self.name)
    }
}

/// An assignment, the password of a URL and the header of a private key each need one of these signs.
pub fn may_embed_secret(text: &str) -> bool {
    // With no early exit, the compiler tests many bytes at once.
    text.bytes().fold(false, |any, byte| any | matches!(byte, b'=' | b' ' | b'\t' | b'"' | b'@'))
}

/// The values that are given to secret-looking names.
pub fn secret_assignments(text: &str) -> Vec<Assignment<'_>> {
    let mut found = Vec::new();
    if !may_embed_secret(text) {
        return found;
    }
    if names::has_stem(text) {
        found = assignments(text, names::is_secret);
    }
    found.extend(url_passwords(text));
    found
}

/// Finds `name=value` and `name: value`, for the names that are wanted.
pub fn assignments(text: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<Assignment<'_>> {
    let mut found: Vec<Assignment<'_>> = Vec::new();
    for (at, sign) in text.match_indices(['=', ':']) {
        if found.last().is_some_and(|last| at < last.value.end) {
            continue;
        }
        let Some(left) = LeftSide::at_end_of(&text[..at]) else { continue };
        let after = &text[at + 1..];
        let is_assignment = match sign {
            "=" => !after.starts_with('='),
            _ => after.starts_with([' ', '\t', '"']) && left.can_be_key(),
        };
        if !is_assignment || !is_wanted(left.name) {
            continue;
        }

        let rest = after.trim_start_matches([' ', '\t']);
        let ending = match sign {
            _ if left.starts_line() => ValueEnding::Line,
            "=" => ValueEnding::Space,
            _ => ValueEnding::Comma,
        };
        let start = text.len() - rest.len();
        let value = value_in(rest, ending);
        found.push(Assignment { name: left.name, value: start + value.start..start + value.end });
    }
    found
}

/// The name before a `=` or a `:`.
pub struct LeftSide<'t> {
    pub name: &'t str,
    is_quoted: bool,
    /// Without spaces at its end.
    before: &'t str,
}

impl LeftSide<'_> {
    pub fn at_end_of(text: &str) -> Option<LeftSide<'_>> {
        let spaced = text.trim_end_matches([' ', '\t']);
        let unquoted = spaced.trim_end_matches(['"', '\'']);
        let is_in_name = |letter: char| letter.is_alphanumeric() || "_-.".contains(letter);
        let (before, name) = unquoted.split_at(unquoted.trim_end_matches(is_in_name).len());
        let is_quoted = unquoted.len() < spaced.len();
        let before = before.trim_end_matches([' ', '\t']);
        (!name.is_empty()).then_some(LeftSide { name, is_quoted, before })
    }

    fn starts_line(&self) -> bool {
        let before = self.before.trim_end_matches([' ', '\t', '#', '-']);
        before.is_empty() || before.ends_with(['\n', '\r'])
    }

    /// In prose, a colon often follows a word such as "key".
    fn can_be_key(&self) -> bool {
        self.is_quoted
            || self.before.ends_with(['{', ','])
            || self.starts_line()
            || names::secrecy(self.name) == Secrecy::Password
    }
}

/// What ends a value that has no quotes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ValueEnding {
    Line,
    Space,
    /// Or the bracket that closes the collection around it.
    Comma,
}

/// The value at the start of `text`, without its quotes.
pub fn value_in(text: &str, ending: ValueEnding) -> Range<usize> {
    let quote = text.chars().next().filter(|first| matches!(first, '"' | '\''));
    let start = usize::from(quote.is_some());
    let mut depth = 0_usize;
    let mut end = text.len();
    for (at, letter) in text.char_indices().skip(start) {
        let ends_here = match (letter, quote) {
            ('\n' | '\r', _) => true,
            (_, Some(quote)) => letter == quote && is_closing_quote(text, at),
            (' ' | '\t', None) => ending == ValueEnding::Space && depth == 0,
            (',' | '}' | ']', None) => ending == ValueEnding::Comma && depth == 0,
            _ => false,
        };
        if ends_here {
            end = at;
            break;
        }
        match letter {
            '{' | '[' => depth += 1,
            '}' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    start..text[..end].trim_end().len().max(start)
}

/// A quote in the middle of a word is a part of the value, whether it is escaped or not.
fn is_closing_quote(text: &str, at: usize) -> bool {
    let after = &text[at + 1..];
    let ends_word =
        after.is_empty() || after.starts_with([' ', '\t', ',', ';', '}', ']', ')', '\r', '\n']);
    ends_word && !text[..at].ends_with(['\\', '\''])
}

/// In `scheme://user:password@host`. The user and the password may be references.
fn url_passwords(text: &str) -> Vec<Assignment<'_>> {
    let mut found = Vec::new();
    if !text.contains('@') {
        return found;
    }
    let mut start = 0;
    for (position, part) in text.split("://").enumerate() {
        let url = part.split(char::is_whitespace).next().unwrap_or("");
        if position > 0
            && let Some(password) = password_in_url(url)
        {
            let value = start + password.start..start + password.end;
            found.push(Assignment { name: "password", value });
        }
        start += part.len() + "://".len();
    }
    found
}

/// `url` has no scheme. People write `/` and `@` into passwords without escaping them.
fn password_in_url(url: &str) -> Option<Range<usize>> {
    let mut is_in_reference = false;
    let colon = url.find(|letter| {
        is_in_reference = letter == '{' || (is_in_reference && letter != '}');
        !is_in_reference && matches!(letter, ':' | '/' | '@')
    })?;
    let rest = url[colon..].strip_prefix(':')?;
    let first_at = rest.find('@')?;
    let is_port =
        |text: &str| text.bytes().all(|byte| byte.is_ascii_digit()) || text.ends_with('}');
    if rest[..first_at].split_once('/').is_some_and(|(before_path, _)| is_port(before_path)) {
        return None;
    }
    let host_end = rest[first_at..].find(['/', ',']).map_or(rest.len(), |at| first_at + at);
    let length = rest[..host_end].rfind('@')?;
    Some(colon + 1..colon + 1 + length)
}
