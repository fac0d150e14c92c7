//! JSON files. serde_json says whether a text is valid and decodes its strings. A walk over the
//! valid text then makes the same tree as for YAML, with the bytes of every key and value.

#[cfg(test)]
mod tests;

use compact_str::CompactString;

use super::reference::Prefix;
use super::yaml::{Entry, Expansion, Flavor, Kind, Map, Node, Style};
use crate::base::data::{Name, Scalar};
use crate::base::span::{BOM, Problem, Span, WHITE_SPACE};

/// The length of `\u0041`.
const UNICODE_ESCAPE_LENGTH: usize = 6;

/// Finds a mistake of syntax. `parse` may still refuse a valid text, such as one past a limit.
pub fn check(text: &str) -> Result<(), Problem> {
    let body = text.strip_prefix(BOM).unwrap_or(text);
    match serde_json::from_str::<serde::de::IgnoredAny>(body) {
        Ok(_) => Ok(()),
        Err(error) => Err(problem(&error, body, text.len() - body.len())),
    }
}

pub fn parse(text: &str) -> Result<Node, Problem> {
    check(text)?;
    let offset = if text.starts_with(BOM) { BOM.len() } else { 0 };
    JsonWalk { text, offset, expansion: Expansion::default() }.value(0)
}

/// `part` is the text that serde_json was given, and `start` is where it stands in the file.
fn problem(error: &serde_json::Error, part: &str, start: usize) -> Problem {
    // serde_json counts columns in bytes, and names the last byte that it has looked at.
    let lines_above = part.split_inclusive('\n').take(error.line().saturating_sub(1));
    let line_start: usize = lines_above.map(str::len).sum();
    let mut offset = (line_start + error.column()).saturating_sub(1);
    if error.is_eof() {
        offset = part.trim_end_matches(WHITE_SPACE).len();
    }
    while !part.is_char_boundary(offset) {
        offset -= 1;
    }

    // Its message ends in the position, which a finding shows already.
    let message = error.to_string();
    let position = format!(" at line {} column {}", error.line(), error.column());
    let cause = message.strip_suffix(&position).unwrap_or(&message);
    let span = Span::new(start + offset, start + offset);
    Problem::new(span, format!("this is not valid JSON: {cause}"))
}

/// For each byte of a decoded string, and for its end, the offset in `written`, which is that
/// string in its quotes.
pub fn written_offsets(written: &str, decoded: &str) -> Vec<usize> {
    let mut offsets = Vec::with_capacity(decoded.len() + 1);
    let mut offset = 1;
    for letter in decoded.chars() {
        offsets.extend(std::iter::repeat_n(offset, letter.len_utf8()));
        offset += match written.as_bytes().get(offset..offset + 2) {
            Some(b"\\u") => UNICODE_ESCAPE_LENGTH * letter.len_utf16(),
            Some([b'\\', _]) => 2,
            _ => letter.len_utf8(),
        };
    }
    offsets.push(offset);
    offsets
}

/// Goes through a text that has passed `check`, so it need not look for mistakes of syntax.
struct JsonWalk<'a> {
    text: &'a str,
    offset: usize,
    expansion: Expansion,
}

impl JsonWalk<'_> {
    /// Goes on to the next value or closing bracket, and gives its first byte.
    fn peek(&mut self) -> Option<u8> {
        let is_between = |letter| WHITE_SPACE.contains(&letter) || matches!(letter, ',' | ':');
        let rest = self.text[self.offset..].trim_start_matches(is_between);
        self.offset = self.text.len() - rest.len();
        rest.bytes().next()
    }

    fn value(&mut self, depth: usize) -> Result<Node, Problem> {
        let first = self.peek();
        let start = self.offset;
        self.expansion.add_value(depth, Span::new(start, start + 1))?;
        let (kind, style) = match first {
            Some(b'{') => (self.map(depth)?, Style::Flow),
            Some(b'[') => (self.list(depth)?, Style::Flow),
            Some(b'"') => (Kind::Scalar(Scalar::Text(self.string()?)), Style::Double),
            _ => (Kind::Scalar(self.unquoted()), Style::Plain),
        };
        Ok(Node::new(kind, Span::new(start, self.offset), style))
    }

    fn map(&mut self, depth: usize) -> Result<Kind, Problem> {
        let mut entries = Vec::new();
        self.offset += 1;
        while self.peek() == Some(b'"') {
            let start = self.offset;
            let key = Name::new(&self.string()?);
            let key_span = Span::new(start, self.offset);
            self.expansion.add_value(depth + 1, key_span)?;
            let value = self.value(depth + 1)?;
            entries.push(Entry { key, name: key, prefix: Prefix::None, key_span, value });
        }
        self.offset += 1;
        Ok(Kind::Map(Map::from_written(entries.into(), Flavor::Plain)?))
    }

    fn list(&mut self, depth: usize) -> Result<Kind, Problem> {
        let mut items = Vec::new();
        self.offset += 1;
        while self.peek().is_some_and(|first| first != b']') {
            items.push(self.value(depth + 1)?);
        }
        self.offset += 1;
        Ok(Kind::List(items.into()))
    }

    /// Fails on half a surrogate pair, which `check` lets pass.
    fn string(&mut self) -> Result<CompactString, Problem> {
        let rest = &self.text[self.offset..];
        let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
        let decoded = strings.next().transpose();
        let decoded = decoded.map_err(|error| problem(&error, rest, self.offset))?;
        self.offset += strings.byte_offset();
        Ok(decoded.unwrap_or_default().into())
    }

    fn unquoted(&mut self) -> Scalar {
        let rest = &self.text[self.offset..];
        let is_end = |letter| WHITE_SPACE.contains(&letter) || matches!(letter, ',' | ']' | '}');
        let word = rest.split(is_end).next().unwrap_or(rest);
        self.offset += word.len();
        match word {
            "null" => Scalar::Null,
            "true" => Scalar::Bool(true),
            "false" => Scalar::Bool(false),
            _ => number(word),
        }
    }
}

/// As in serde_json, `-0` is a float. An integer of any size keeps all its digits.
fn number(word: &str) -> Scalar {
    if word == "-0" || word.contains(['.', 'e', 'E']) {
        return Scalar::Float(word.parse().unwrap_or(f64::NAN));
    }
    word.parse().map_or_else(|_| Scalar::Big(word.into()), Scalar::Int)
}
