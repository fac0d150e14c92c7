//! Places in source text. Everything works in bytes; lines are counted only for printing.

use std::ops::Range;

pub const BOM: &str = "\u{feff}";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// Offsets fit, because `limits::FILE_BYTES` is far below 4 GiB.
    pub fn new(start: usize, end: usize) -> Span {
        Span { start: start as u32, end: end.max(start) as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn of(self, text: &str) -> &str {
        text.get(self.range()).unwrap_or("")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place {
    pub file: FileId,
    pub span: Span,
}

/// Something wrong at one spot of a text.
#[derive(Clone, Debug)]
pub struct Problem {
    pub span: Span,
    pub message: String,
}

impl Problem {
    pub fn new(span: Span, message: impl Into<String>) -> Problem {
        Problem { span, message: message.into() }
    }
}

/// The offset at which each line starts.
#[derive(Debug)]
pub struct Lines(Vec<u32>);

impl Lines {
    pub fn new(text: &str) -> Lines {
        let bytes = text.as_bytes();
        let first = if text.starts_with(BOM) { BOM.len() } else { 0 };
        let breaks = (0..bytes.len()).filter(|&at| match bytes[at] {
            b'\r' => bytes.get(at + 1) != Some(&b'\n'),
            byte => byte == b'\n',
        });
        Lines([first].into_iter().chain(breaks.map(|at| at + 1)).map(|at| at as u32).collect())
    }

    /// Counts from 1.
    pub fn line(&self, offset: u32) -> usize {
        self.0.partition_point(|&start| start <= offset).max(1)
    }

    /// The line and the column in characters, both from 1.
    pub fn position(&self, text: &str, offset: u32) -> (usize, usize) {
        let line = self.line(offset);
        let before = Span { start: self.0[line - 1], end: offset }.of(text);
        (line, before.chars().count() + 1)
    }

    /// A line without its line break.
    pub fn span(&self, text: &str, line: usize) -> Span {
        let start_of = |index: usize| self.0.get(index).map_or(text.len(), |&at| at as usize);
        let whole = Span::new(start_of(line.saturating_sub(1)), start_of(line));
        let length = whole.of(text).trim_end_matches(['\r', '\n']).len();
        Span { start: whole.start, end: whole.start + length as u32 }
    }
}
