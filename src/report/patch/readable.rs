//! The changed lines of a file for a person: short, and with secrets hidden.

use super::{Sign, hunks, split_lines};
use crate::base::span::{BOM, Span};
use crate::model::File;
use crate::report::{Cleared, Gate};

const CONTEXT_LINES: usize = 2;
/// A longer line is cut.
const LINE_BYTES: usize = 400;

pub struct DiffLine {
    pub sign: Sign,
    /// In the new text for a line that is added, and in the old one otherwise.
    pub number: usize,
    pub text: Cleared<String>,
}

/// The lines of each hunk.
pub fn readable_hunks(before: &File, after: &File, gate: &Gate<'_>) -> Vec<Vec<DiffLine>> {
    let old = ShownFile::new(before);
    let new = ShownFile::new(after);
    let mut readable = Vec::new();
    for hunk in hunks(&old.lines, &new.lines, CONTEXT_LINES) {
        let mut lines = Vec::new();
        for line in hunk.lines {
            let file = if line.sign == Sign::Added { &new } else { &old };
            let text = gate.source_line(file.text, file.line_span(line.index), LINE_BYTES);
            lines.push(DiffLine { sign: line.sign, number: line.index + 1, text });
        }
        readable.push(lines);
    }
    readable
}

struct ShownFile<'a> {
    text: &'a str,
    lines: Vec<&'a str>,
    /// The offset of each line.
    starts: Vec<usize>,
}

impl ShownFile<'_> {
    fn new(file: &File) -> ShownFile<'_> {
        let lines = split_lines(file.text());
        let mut starts = Vec::with_capacity(lines.len());
        let mut offset = 0;
        for line in &lines {
            starts.push(offset);
            offset += line.len();
        }
        ShownFile { text: file.text(), lines, starts }
    }

    /// Without a byte order mark and a line break.
    fn line_span(&self, index: usize) -> Span {
        let line = self.lines[index].trim_end_matches(['\r', '\n']);
        let end = self.starts[index] + line.len();
        Span::new(end - line.trim_start_matches(BOM).len(), end)
    }
}
