//! A range of a text and its replacement, and sets of them that can be made at once.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::HashSet;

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

/// Insertions at one offset keep the order in which they came.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct EditOrder {
    start: usize,
    end: usize,
    arrival: usize,
}

impl DisjointEdits {
    /// Takes all of the edits, or none if one of them overlaps an earlier one.
    pub fn try_add(&mut self, mut edits: Vec<TextEdit>) -> bool {
        edits.retain(|edit| !self.known.contains(edit));
        if edits.iter().any(|edit| self.overlaps(&edit.range)) {
            return false;
        }

        for edit in edits {
            let Range { start, end } = edit.range;
            let order = EditOrder { start, end, arrival: self.ordered.len() };
            self.known.insert(edit.clone());
            self.ordered.insert(order, edit);
        }
        true
    }

    fn overlaps(&self, range: &Range<usize>) -> bool {
        let first_after = EditOrder { start: range.end, end: 0, arrival: 0 };
        let last_before = self.ordered.range(..first_after).next_back();
        last_before.is_some_and(|(order, _)| order.end > range.start)
    }

    pub fn into_ascending(self) -> Vec<TextEdit> {
        self.ordered.into_values().collect()
    }
}
