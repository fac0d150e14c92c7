//! A shortcut around libyaml for simple texts, which nearly all classes are: ASCII, in indented maps
//! and lists, with each scalar on one line or after a `|`. It gives the events that libyaml would give.
//!
//! It never judges a text. At anything else, and at any mistake, it declines, and libyaml reads the
//! whole text. `compare.rs` holds it against libyaml.

use super::Style;
use super::libyaml::{Event, Token};
use crate::base::span::Span;

/// libyaml looks no further than 1,024 characters for the colon of a key.
const LONGEST_KEY: usize = 1000;
/// This bounds the recursion. Deeper texts meet the limit on nesting in the tree.
const DEEPEST_COLUMN: usize = 200;

#[derive(Clone, Copy)]
enum SimpleToken {
    DocumentStart,
    Scalar(Style),
    /// From the `|` to the end of the empty lines after its text.
    Literal,
    ListStart(Style),
    MapStart(Style),
    End,
}

#[derive(Clone, Copy)]
struct SimpleEvent {
    token: SimpleToken,
    span: Span,
}

pub struct SimpleEvents<'a> {
    text: &'a str,
    events: std::vec::IntoIter<SimpleEvent>,
}

impl<'a> SimpleEvents<'a> {
    /// `None` if the text is not simple.
    pub fn read(text: &'a str) -> Option<SimpleEvents<'a>> {
        // With no early exit, the compiler tests many bytes at once.
        let is_simple = |all: bool, byte: u8| all & matches!(byte, b' '..=b'~' | b'\n');
        if !text.bytes().fold(true, is_simple) {
            return None;
        }
        let events = Vec::with_capacity(text.len() / 8);
        let mut reader = SimpleReader { bytes: text.as_bytes(), at: 0, line_start: 0, events };
        reader.document()?;
        Some(SimpleEvents { text, events: reader.events.into_iter() })
    }

    /// The next event, if it is an unquoted scalar.
    #[inline(always)] // Hot in the profile of `check`.
    pub fn peek_plain(&self) -> Option<(&'a str, Span)> {
        let &SimpleEvent { token, span } = self.events.as_slice().first()?;
        matches!(token, SimpleToken::Scalar(Style::Plain)).then(|| (span.of(self.text), span))
    }

    pub fn skip(&mut self) {
        self.events.next();
    }

    #[inline(always)] // Hot in the profile of `check`.
    pub fn next(&mut self) -> Event<'a> {
        let Some(SimpleEvent { token, span }) = self.events.next() else {
            return Event::bare(Token::StreamEnd, Span::new(self.text.len(), self.text.len()));
        };
        let token = match token {
            SimpleToken::DocumentStart => Token::DocumentStart,
            SimpleToken::Scalar(Style::Plain) => {
                Token::Scalar(span.of(self.text).into(), Style::Plain)
            }
            SimpleToken::Scalar(quotes) => {
                let inside = Span { start: span.start + 1, end: span.end - 1 };
                Token::Scalar(inside.of(self.text).into(), quotes)
            }
            SimpleToken::Literal => {
                Token::Scalar(literal_text(span.of(self.text)).into(), Style::Block)
            }
            SimpleToken::ListStart(style) => Token::ListStart(style),
            SimpleToken::MapStart(style) => Token::MapStart(style),
            SimpleToken::End => Token::End,
        };
        Event::bare(token, span)
    }
}

fn literal_text(source: &str) -> String {
    let (header, lines) = source.split_once('\n').unwrap_or_default();
    let margin = lines.len() - lines.trim_start_matches(' ').len();
    let mut text = String::with_capacity(lines.len());
    for line in lines.lines() {
        text += line.get(margin..).unwrap_or("");
        text.push('\n');
    }
    text.truncate(text.trim_end_matches('\n').len());
    if header == "|" {
        text.push('\n');
    }
    text
}

/// Each method that reads a value stops at the first character of the next line that has content.
/// `None` declines the text.
struct SimpleReader<'a> {
    bytes: &'a [u8],
    at: usize,
    line_start: usize,
    events: Vec<SimpleEvent>,
}

impl SimpleReader<'_> {
    fn document(&mut self) -> Option<()> {
        self.skip_to_content();
        if self.column() == Some(0) && self.bytes[self.at..].starts_with(b"---\n") {
            self.at += "---".len();
            self.skip_to_content();
        }
        self.push(SimpleToken::DocumentStart, self.at, self.at);
        self.map(self.column()?, None)?;
        self.column().is_none().then_some(())
    }

    /// A value that starts a line, or follows a dash.
    fn node(&mut self) -> Option<()> {
        let column = self.column().filter(|column| *column < DEEPEST_COLUMN)?;
        if self.is_at_dash() {
            return self.list(column);
        }
        if matches!(self.byte(self.at), b'[' | b'{') {
            return self.value_in_line();
        }
        let scalar = self.scalar()?;
        if self.byte(self.at) == b':' {
            return self.map(column, Some(scalar));
        }
        self.events.push(scalar);
        self.end_line()
    }

    /// `read_key` is its first key, if that has been read.
    fn map(&mut self, column: usize, mut read_key: Option<SimpleEvent>) -> Option<()> {
        let start = self.line_start + column;
        self.push(SimpleToken::MapStart(Style::Block), start, start);
        while read_key.is_some() || self.column() == Some(column) {
            let key = read_key.take().or_else(|| self.scalar())?;
            let is_key = self.byte(self.at) == b':' && self.is_blank(self.at + 1);
            if !is_key || self.at - key.span.start as usize > LONGEST_KEY {
                return None;
            }
            self.events.push(key);
            self.at += 1;
            let after_colon = self.at;
            let is_in_line = !self.skip_to_content();
            if is_in_line && self.byte(self.at) == b'|' {
                self.literal(column)?;
            } else if is_in_line {
                self.value_in_line()?;
            } else if self.column() > Some(column) {
                self.node()?;
            } else if self.column() == Some(column) && self.is_at_dash() {
                self.list(column)?;
            } else {
                self.push(SimpleToken::Scalar(Style::Plain), after_colon, after_colon);
            }
        }
        self.end_block(column)
    }

    fn list(&mut self, column: usize) -> Option<()> {
        self.push(SimpleToken::ListStart(Style::Block), self.at, self.at);
        while self.column() == Some(column) && self.is_at_dash() {
            self.at += 1;
            let after_dash = self.at;
            self.skip_to_content();
            if self.column() > Some(column) {
                self.node()?;
            } else {
                self.push(SimpleToken::Scalar(Style::Plain), after_dash, after_dash);
            }
        }
        self.end_block(column)
    }

    /// A line that is indented further goes on with a scalar, or is a mistake.
    fn end_block(&mut self, column: usize) -> Option<()> {
        self.push(SimpleToken::End, self.at, self.at);
        (self.column() <= Some(column)).then_some(())
    }

    /// A scalar, `[]` or `{}`, with nothing but a comment after it.
    fn value_in_line(&mut self) -> Option<()> {
        let start = self.at;
        let opening = match [self.byte(start), self.byte(start + 1)] {
            [b'[', b']'] => SimpleToken::ListStart(Style::Flow),
            [b'{', b'}'] => SimpleToken::MapStart(Style::Flow),
            _ => {
                let scalar = self.scalar()?;
                self.events.push(scalar);
                return self.end_line();
            }
        };
        self.push(opening, start, start + 1);
        self.push(SimpleToken::End, start + 1, start + 2);
        self.at += 2;
        self.end_line()
    }

    /// `|` or `|-` at the end of a line, and text from the next one on. `column` is that of its key.
    fn literal(&mut self, column: usize) -> Option<()> {
        let start = self.at;
        let header = ["|\n", "|-\n"]
            .into_iter()
            .find(|own| self.bytes[start..].starts_with(own.as_bytes()))?;
        let mut line_start = start + header.len();
        self.at = line_start;
        self.skip_spaces();
        let margin = self.at - line_start;
        if margin <= column || self.is_blank(self.at) {
            return None;
        }
        while self.at < self.bytes.len()
            && (self.at - line_start >= margin || self.is_blank(self.at))
        {
            line_start = self.at + memchr::memchr(b'\n', &self.bytes[self.at..])? + 1;
            self.at = line_start;
            self.skip_spaces();
        }
        // Spaces at the very end may be a line of the text.
        if self.at == self.bytes.len() && self.at > line_start {
            return None;
        }
        self.push(SimpleToken::Literal, start, line_start);
        self.line_start = line_start;
        self.skip_to_content();
        Some(())
    }

    fn end_line(&mut self) -> Option<()> {
        self.skip_to_content().then_some(())
    }

    /// Stops after the spaces that follow it.
    fn scalar(&mut self) -> Option<SimpleEvent> {
        let start = self.at;
        let (style, end) = match self.byte(start) {
            b'\'' => (Style::Single, self.end_of_quoted(b'\'')?),
            b'"' => (Style::Double, self.end_of_quoted(b'"')?),
            // `---` and `...` at the margin divide documents.
            b'-' | b'.' if start == self.line_start => return None,
            b'-' if self.is_blank(start + 1) => return None,
            b'?' | b':' | b',' | b'[' | b']' | b'{' | b'}' | b'#' | b'&' | b'*' | b'!' | b'|'
            | b'>' | b'%' | b'@' | b'`' => return None,
            _ => (Style::Plain, self.end_of_plain()),
        };
        self.at = end;
        self.skip_spaces();
        Some(SimpleEvent { token: SimpleToken::Scalar(style), span: Span::new(start, end) })
    }

    /// After `''`, the caller finds a quote where the line should end, and declines.
    fn end_of_quoted(&self, quote: u8) -> Option<usize> {
        let inside = self.at + 1;
        // In single quotes, a backslash is text.
        let escape = if quote == b'"' { b'\\' } else { quote };
        let stop = inside + memchr::memchr3(quote, escape, b'\n', &self.bytes[inside..])?;
        (self.byte(stop) == quote).then_some(stop + 1)
    }

    fn end_of_plain(&self) -> usize {
        let mut end = self.bytes.len();
        for offset in memchr::memchr3_iter(b':', b'#', b'\n', &self.bytes[self.at..]) {
            let at = self.at + offset;
            let is_end = match self.bytes[at] {
                b':' => self.is_blank(at + 1),
                b'#' => self.bytes[at - 1] == b' ',
                _ => true,
            };
            if is_end {
                end = at;
                break;
            }
        }
        self.bytes[..end].trim_ascii_end().len()
    }

    /// Skips spaces, comments and empty lines. Returns whether it has left the line.
    fn skip_to_content(&mut self) -> bool {
        let first_line = self.line_start;
        loop {
            self.skip_spaces();
            if self.byte(self.at) == b'#' && (self.at == 0 || self.is_blank(self.at - 1)) {
                let rest = &self.bytes[self.at..];
                self.at += memchr::memchr(b'\n', rest).unwrap_or(rest.len());
            }
            match self.bytes.get(self.at) {
                Some(b'\n') => self.at += 1,
                Some(_) => return self.line_start != first_line,
                None => return true,
            }
            self.line_start = self.at;
        }
    }

    fn skip_spaces(&mut self) {
        // Many at once, since the processor cannot guess where the indentation of a line ends.
        const SPACES: u128 = u128::from_le_bytes([b' '; 16]);
        if let Some(bytes) = self.bytes[self.at..].first_chunk() {
            let differing_bits = u128::from_le_bytes(*bytes) ^ SPACES;
            if differing_bits != 0 {
                self.at += differing_bits.trailing_zeros() as usize / 8;
                return;
            }
        }
        self.at += self.bytes[self.at..].iter().take_while(|byte| **byte == b' ').count();
    }

    /// `None` at the end of the text, which is less than any column.
    fn column(&self) -> Option<usize> {
        (self.at < self.bytes.len()).then(|| self.at - self.line_start)
    }

    fn is_at_dash(&self) -> bool {
        self.byte(self.at) == b'-' && self.is_blank(self.at + 1)
    }

    fn is_blank(&self, at: usize) -> bool {
        matches!(self.byte(at), b' ' | b'\n')
    }

    /// The end of the text reads as the end of a line.
    fn byte(&self, at: usize) -> u8 {
        self.bytes.get(at).copied().unwrap_or(b'\n')
    }

    fn push(&mut self, token: SimpleToken, start: usize, end: usize) {
        self.events.push(SimpleEvent { token, span: Span::new(start, end) });
    }
}
