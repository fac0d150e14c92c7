//! A range of a text and its replacement, and sets of them that can be made at once.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::HashSet;

use super::text::SourceText;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct TextEdit {
    pub range: Range<usize>,
    pub replacement: NewText,
}

impl TextEdit {
    pub(super) fn replace(range: Range<usize>, replacement: impl Into<NewText>) -> TextEdit {
        // What lies between two parts of a node is an empty range if they touch or overlap.
        let range = range.start..range.end.max(range.start);
        TextEdit { range, replacement: replacement.into() }
    }

    pub(super) fn insert(offset: usize, text: impl Into<NewText>) -> TextEdit {
        TextEdit::replace(offset..offset, text)
    }

    pub(super) fn delete(range: Range<usize>) -> TextEdit {
        TextEdit::replace(range, "")
    }

    /// Puts whole lines in the place of all from `start` to the start of a line. If a dash stands
    /// before `start`, the first of them goes beside it.
    pub(super) fn replace_lines(
        text: &SourceText<'_>,
        range: Range<usize>,
        mut lines: NewText,
    ) -> TextEdit {
        if text.column(range.start) <= text.margin(range.start).len() {
            return TextEdit::replace(text.line_start(range.start)..range.end, lines);
        }
        if lines.text.trim_start_matches(' ').starts_with(['#', '\r', '\n']) {
            let replaced = text.before_spaces(range.start)..range.end;
            let mut edit = TextEdit::replace(replaced, text.line_end());
            edit.replacement.append(&lines);
            return edit;
        }
        lines.remove_margin();
        TextEdit::replace(range, lines)
    }

    /// For an edit that replaces a scalar up to its end. A block with `|+` can end at the start of
    /// an empty line, where `seams` would take that line for one that follows the edit.
    pub(super) fn through_scalar_end(mut self, text: &SourceText<'_>) -> TextEdit {
        let end = self.range.end;
        if text.line(end).is_empty() {
            self.range.end = text.next_line(end);
            self.replacement.push(text.slice(end..self.range.end));
        }
        self
    }
}

/// Text to put into a file. It knows which of its lines were cut out elsewhere in that file.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct NewText {
    text: String,
    moved_lines: Vec<MovedLine>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct MovedLine {
    /// Where it starts in the new text.
    pub offset: usize,
    /// Where it started before any edit.
    pub original: usize,
}

impl NewText {
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub(super) fn moved_lines(&self) -> &[MovedLine] {
        &self.moved_lines
    }

    pub(super) fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub(super) fn append(&mut self, other: &NewText) {
        for line in &other.moved_lines {
            let offset = self.text.len() + line.offset;
            self.moved_lines.push(MovedLine { offset, original: line.original });
        }
        self.push(&other.text);
    }

    /// Has it lead back to `original`, and not to where it is put in, up to its first moved line.
    pub(super) fn lead_to(&mut self, original: usize) {
        self.moved_lines.insert(0, MovedLine { offset: 0, original });
    }

    /// That of the first line.
    fn remove_margin(&mut self) {
        let width = self.text.len() - self.text.trim_start_matches(' ').len();
        self.text.drain(..width);
        for line in &mut self.moved_lines {
            line.offset = line.offset.saturating_sub(width);
        }
    }

    /// Adds a part of the text as it is now.
    pub(super) fn push_copy(&mut self, text: &SourceText<'_>, range: Range<usize>) {
        let mut offset = range.start;
        for line in super::text::lines_of(text.slice(range)) {
            self.push_moved(line, text.original_offset(offset));
            offset += line.len();
        }
    }

    /// Adds text that stood at the offset `original` before any edit.
    pub(super) fn push_moved(&mut self, text: &str, original: usize) {
        self.moved_lines.push(MovedLine { offset: self.text.len(), original });
        self.push(text);
    }
}

impl From<String> for NewText {
    fn from(text: String) -> NewText {
        NewText { text, moved_lines: Vec::new() }
    }
}

impl From<&str> for NewText {
    fn from(text: &str) -> NewText {
        NewText::from(text.to_owned())
    }
}

/// The text with the edits made. They must be ascending and must not overlap.
pub fn splice(text: &str, edits: &[TextEdit]) -> String {
    let added: usize = edits.iter().map(|edit| edit.replacement.as_str().len()).sum();
    let mut spliced = String::with_capacity(text.len() + added);
    let mut done = 0;
    for edit in edits {
        spliced.push_str(text.get(done..edit.range.start).unwrap_or(""));
        spliced.push_str(edit.replacement.as_str());
        done = done.max(edit.range.end);
    }
    spliced.push_str(text.get(done..).unwrap_or(""));
    spliced
}

/// Collects edits that do not overlap.
#[derive(Default)]
pub(super) struct DisjointEdits {
    ordered: BTreeMap<EditOrder, TextEdit>,
    /// An anchor and its alias, or two branches of a template, ask for the same edit twice.
    known: HashSet<TextEdit>,
}

/// Insertions at one offset are in the order of their ranks, and then in that in which they came.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct EditOrder {
    start: usize,
    end: usize,
    rank: isize,
    arrival: usize,
}

impl DisjointEdits {
    /// Takes all of the edits, or none if one of them overlaps an earlier one.
    pub fn try_add(&mut self, mut edits: Vec<TextEdit>, rank: isize) -> bool {
        edits.retain(|edit| !self.known.contains(edit));
        if edits.iter().any(|edit| self.overlaps(&edit.range)) {
            return false;
        }

        for edit in edits {
            let Range { start, end } = edit.range;
            let order = EditOrder { start, end, rank, arrival: self.ordered.len() };
            self.known.insert(edit.clone());
            self.ordered.insert(order, edit);
        }
        true
    }

    fn overlaps(&self, range: &Range<usize>) -> bool {
        let first_after = EditOrder { start: range.end, end: 0, rank: isize::MIN, arrival: 0 };
        let last_before = self.ordered.range(..first_after).next_back();
        last_before.is_some_and(|(order, _)| order.end > range.start)
    }

    pub fn into_ascending(self) -> Vec<TextEdit> {
        self.ordered.into_values().collect()
    }
}
