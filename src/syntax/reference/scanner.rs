//! Cuts a string into marks and text. This is the only code that knows how marks are escaped.

use super::Syntax;

pub enum Lexeme<'a> {
    Open,
    Close,
    QueryOpen,
    /// Text that stands for itself.
    Text(&'a str),
    /// What an escape stands for: a mark, or the escape itself.
    Escaped(&'a str),
}

pub struct Scanner<'a> {
    syntax: &'a Syntax,
    rest: &'a str,
}

impl<'a> Scanner<'a> {
    pub fn new(syntax: &'a Syntax, text: &'a str) -> Scanner<'a> {
        Scanner { syntax, rest: text }
    }

    /// The text that is not read yet.
    pub fn rest(&self) -> &'a str {
        self.rest
    }

    /// Outside of any reference, a closing mark is text.
    #[inline]
    pub fn next_outside(&mut self) -> Option<Lexeme<'a>> {
        let Syntax { open, query_open, .. } = self.syntax;
        if self.rest.is_empty() {
            None
        } else if self.take(open) {
            Some(Lexeme::Open)
        } else if self.take(query_open) {
            Some(Lexeme::QueryOpen)
        } else {
            Some(self.text([open, query_open]))
        }
    }

    /// Inside a reference, the opening mark of a query is text.
    #[inline]
    pub fn next_inside(&mut self) -> Option<Lexeme<'a>> {
        let Syntax { open, close, .. } = self.syntax;
        if self.rest.is_empty() {
            None
        } else if self.take(close) {
            Some(Lexeme::Close)
        } else if self.take(open) {
            Some(Lexeme::Open)
        } else {
            Some(self.text([open, close]))
        }
    }

    /// Reads the closing mark of a reference, if it comes next.
    pub fn take_close(&mut self) -> bool {
        self.take(&self.syntax.close)
    }

    /// After `QueryOpen`, reads the text of the query and its closing mark.
    pub fn take_query(&mut self) -> Option<&'a str> {
        let (query, rest) = self.rest.split_once(&self.syntax.query_close)?;
        self.rest = rest;
        Some(query)
    }

    fn take(&mut self, mark: &str) -> bool {
        let found = starts_with_mark(self.rest.as_bytes(), mark);
        if found {
            self.rest = &self.rest[mark.len()..];
        }
        found
    }

    /// One escape, or the text up to the next of `marks` or the escapes before it.
    fn text(&mut self, marks: [&'a str; 2]) -> Lexeme<'a> {
        if let Some(meaning) = self.take_escape(marks) {
            return Lexeme::Escaped(meaning);
        }
        let bytes = self.rest.as_bytes();
        let text = match find_mark(&bytes[1..], marks) {
            // The last two escapes before a mark have a meaning, and are read next.
            Some(offset) => self.without_escape(self.without_escape(&self.rest[..offset + 1])),
            None => self.rest,
        };
        self.rest = &self.rest[text.len()..];
        Lexeme::Text(text)
    }

    /// Two escapes before any mark stand for one escape. One before one of `marks` makes it text.
    fn take_escape(&mut self, marks: [&'a str; 2]) -> Option<&'a str> {
        let Syntax { escape, open, close, query_open, query_close, .. } = self.syntax;
        let after_one = self.rest.strip_prefix(escape)?;
        if let Some(after_two) = after_one.strip_prefix(escape)
            && [open, close, query_open, query_close]
                .iter()
                .any(|mark| after_two.starts_with(*mark))
        {
            self.rest = after_two;
            return Some(escape);
        }
        let mark = marks.into_iter().find(|mark| after_one.starts_with(mark))?;
        self.rest = &after_one[mark.len()..];
        Some(mark)
    }

    /// Drops an escape from the end, but leaves some text, so that the scanner always advances.
    fn without_escape(&self, text: &'a str) -> &'a str {
        match text.strip_suffix(&self.syntax.escape) {
            Some(shorter) if !shorter.is_empty() => shorter,
            _ => text,
        }
    }
}

/// Marks are too short to be worth a call to compare them.
pub fn starts_with_mark(bytes: &[u8], mark: &str) -> bool {
    bytes.len() >= mark.len() && mark.bytes().zip(bytes).all(|(own, other)| own == *other)
}

const SHORT_TEXT_BYTES: usize = 16;

/// Where the first of either mark starts. The settings allow no empty mark.
pub fn find_mark(bytes: &[u8], marks: [&str; 2]) -> Option<usize> {
    let [one, other] = marks.map(|mark| mark.bytes().next().unwrap_or_default());
    let is_mark = |&at: &usize| marks.iter().any(|mark| starts_with_mark(&bytes[at..], mark));
    // Most texts are too short to pay for the start of a search, or start with a mark.
    let (start, rest) = bytes.split_at(bytes.len().min(SHORT_TEXT_BYTES));
    for (at, &byte) in start.iter().enumerate() {
        if (byte == one || byte == other) && is_mark(&at) {
            return Some(at);
        }
    }
    if rest.is_empty() {
        return None;
    }
    memchr::memchr2_iter(one, other, rest).map(|at| start.len() + at).find(is_mark)
}
