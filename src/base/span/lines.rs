//! Turns offsets into lines and columns. A line ends with LF, CRLF or a lone CR, as in YAML.

use line_index::{LineIndex, TextSize};

use super::{BOM, Span};

/// Both count from 1, and the column counts characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineColumn {
    pub line: usize,
    pub column: usize,
}

/// Where each line of a text starts.
#[derive(Debug)]
pub struct Lines {
    index: LineIndex,
    /// A byte order mark is no part of the first line.
    first_start: usize,
}

impl Lines {
    pub fn new(text: &str) -> Lines {
        let index = if text.is_ascii() && !text.contains('\r') {
            LineIndex::new(text)
        } else {
            LineIndex::new(&line_breaks_only(text))
        };
        let first_start = if text.starts_with(BOM) { BOM.len() } else { 0 };
        Lines { index, first_start }
    }

    /// Counts from 1. An offset past the end is on the last line.
    pub fn line(&self, offset: u32) -> usize {
        let offset = TextSize::from(offset).min(self.index.len());
        self.index.try_line_col(offset).map_or(1, |found| found.line as usize + 1)
    }

    /// An offset past the end or inside a character is in the first column.
    pub fn line_column(&self, text: &str, offset: u32) -> LineColumn {
        let line = self.line(offset);
        let before = Span { start: self.start(line) as u32, end: offset }.of(text);
        LineColumn { line, column: before.chars().count() + 1 }
    }

    /// A line without its line break. One past the last is empty.
    pub fn span(&self, text: &str, line: usize) -> Span {
        let start = self.start(line);
        let whole = Span::new(start, self.start(line.saturating_add(1)));
        Span::new(start, start + whole.of(text).trim_end_matches(['\r', '\n']).len())
    }

    fn start(&self, line: usize) -> usize {
        if line <= 1 {
            return self.first_start;
        }
        let range = u32::try_from(line - 1).ok().and_then(|line| self.index.line(line));
        range.map_or(self.index.len(), |range| range.start()).into()
    }
}

/// A text of the same length, with LF at the end of each line and spaces elsewhere. The index knows
/// no lone CR, and on every question it would go through the wide characters of the line.
fn line_breaks_only(text: &str) -> String {
    let bytes = text.as_bytes();
    let mut masked = String::with_capacity(bytes.len());
    for (at, &byte) in bytes.iter().enumerate() {
        let ends_line = byte == b'\n' || (byte == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
        masked.push(if ends_line { '\n' } else { ' ' });
    }
    masked
}

#[cfg(test)]
mod tests {
    use super::{LineColumn, Lines};

    const TEXT: &str = "\u{feff}aé\r\nb\rc\n\nd";

    #[test]
    fn every_kind_of_line_break_ends_a_line() {
        let lines = Lines::new(TEXT);
        let found: Vec<&str> = (0..=6).map(|line| lines.span(TEXT, line).of(TEXT)).collect();
        assert_eq!(found, ["", "aé", "b", "c", "", "d", ""]);
    }

    #[test]
    fn every_offset_has_a_line_and_a_column() {
        let lines = Lines::new(TEXT);
        let rows = [(0, 1, 1), (4, 1, 2), (5, 1, 1), (6, 1, 3), (8, 2, 1), (10, 3, 1), (14, 5, 2)];
        for (offset, line, column) in rows {
            assert_eq!(lines.line_column(TEXT, offset), LineColumn { line, column }, "{offset}");
        }
        assert_eq!(lines.line_column(TEXT, u32::MAX), LineColumn { line: 5, column: 1 });
    }
}
