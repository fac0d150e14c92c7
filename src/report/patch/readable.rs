//! The changed lines of a file for a person: short, and with secrets hidden.

use super::secrets::SecretSpans;
use super::{Sign, hunks, split_lines};
use crate::base::span::{BOM, Span};
use crate::base::wording;
use crate::model::File;
use crate::report::OutputOptions;

const CONTEXT_LINES: usize = 2;
/// A longer line is cut.
const LINE_BYTES: usize = 400;

pub struct DiffLine {
    pub sign: Sign,
    /// In the new text for a line that is added, and in the old one otherwise.
    pub number: usize,
    pub text: String,
}

/// The lines of each hunk.
pub fn readable_hunks(before: &File, after: &File, options: OutputOptions) -> Vec<Vec<DiffLine>> {
    let old = ShownFile::new(before, options);
    let new = ShownFile::new(after, options);
    let mut readable = Vec::new();
    for hunk in hunks(&old.lines, &new.lines, CONTEXT_LINES) {
        let mut lines = Vec::new();
        for line in hunk.lines {
            let file = if line.sign == Sign::Added { &new } else { &old };
            let text = file.shown_line(line.index);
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
    secrets: SecretSpans,
}

impl ShownFile<'_> {
    fn new(file: &File, options: OutputOptions) -> ShownFile<'_> {
        let lines = split_lines(file.text());
        let mut starts = Vec::with_capacity(lines.len());
        let mut offset = 0;
        for line in &lines {
            starts.push(offset);
            offset += line.len();
        }
        let secrets =
            if options.show_secrets { SecretSpans::default() } else { SecretSpans::of(file) };
        ShownFile { text: file.text(), lines, starts, secrets }
    }

    fn shown_line(&self, index: usize) -> String {
        let start = self.starts[index];
        let length = self.lines[index].trim_end_matches(['\r', '\n']).len();
        let mut line = self.secrets.hide_in(self.text, Span::new(start, start + length));
        if line.len() > LINE_BYTES {
            line = wording::brief(&line);
        }
        line.trim_start_matches(BOM).to_owned()
    }
}
