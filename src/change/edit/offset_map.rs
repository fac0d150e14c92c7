//! Says for each offset of an edited text where it was in the original.
//!
//! ```text
//! original   a: 1⏎b: 2⏎        offsets 0..3 are kept,
//! edited     a: long⏎b: 2⏎     3..7 are new and lead to 3, and from 7 on they lead to 4, 5, …
//! ```
//!
//! The lines of a key that was moved lead to the lines where it stood, and a new item to its neighbour.

use std::ops::Range;

use super::TextEdit;

pub struct OffsetMap {
    /// Ascending, from offset 0 on. The last one is kept text, which may be empty.
    stretches: Vec<Stretch>,
}

/// A part of the edited text, which ends where the next one starts.
#[derive(Clone, Copy)]
struct Stretch {
    start: usize,
    original: usize,
    kind: StretchKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum StretchKind {
    /// The bytes of the original from `original` on.
    Kept,
    /// Other bytes, all of which lead to `original`.
    Written,
}

impl Stretch {
    fn original_of(self, offset: usize) -> usize {
        match self.kind {
            StretchKind::Kept => self.original + (offset - self.start),
            StretchKind::Written => self.original,
        }
    }
}

impl OffsetMap {
    /// The map of a text that was not edited.
    pub(super) fn identity() -> OffsetMap {
        OffsetMap { stretches: vec![Stretch { start: 0, original: 0, kind: StretchKind::Kept }] }
    }

    /// New text leads to the start of what it replaced, or to where it was inserted.
    pub fn original(&self, offset: usize) -> usize {
        self.stretches[self.position_of(offset)].original_of(offset)
    }

    fn position_of(&self, offset: usize) -> usize {
        self.stretches.partition_point(|stretch| stretch.start <= offset).saturating_sub(1)
    }

    /// The map after more edits of the edited text, which are ascending and do not overlap.
    pub(super) fn after(&self, edits: &[TextEdit]) -> OffsetMap {
        let mut stretches = Vec::with_capacity(self.stretches.len() + 2 * edits.len());
        let mut done = 0;
        let mut length = 0;
        for edit in edits {
            if done < edit.range.start {
                self.copy_stretches(done..edit.range.start, length, &mut stretches);
                length += edit.range.start - done;
            }

            let kind = StretchKind::Written;
            let original = self.original(edit.range.start);
            stretches.push(Stretch { start: length, original, kind });
            for line in edit.replacement.moved_lines() {
                let start = length + line.offset;
                stretches.push(Stretch { start, original: line.original, kind });
            }

            length += edit.replacement.as_str().len();
            done = done.max(edit.range.end);
        }
        self.copy_stretches(done..usize::MAX, length, &mut stretches);
        OffsetMap { stretches }
    }

    /// Copies the stretches of a range that no edit touches, and that now starts at `new_start`.
    fn copy_stretches(&self, range: Range<usize>, new_start: usize, copies: &mut Vec<Stretch>) {
        for stretch in &self.stretches[self.position_of(range.start)..] {
            if stretch.start >= range.end {
                break;
            }
            let start = stretch.start.max(range.start);
            copies.push(Stretch {
                start: new_start + (start - range.start),
                original: stretch.original_of(start),
                kind: stretch.kind,
            });
        }
    }

    /// The edits that lead from the original to the edited text at once.
    pub(super) fn edits(&self, edited: &str) -> Vec<TextEdit> {
        let mut edits = Vec::new();
        let mut original_done = 0;
        let mut edited_done = 0;
        for (position, stretch) in self.stretches.iter().enumerate() {
            if stretch.kind == StretchKind::Written {
                continue;
            }

            let replaced = original_done..stretch.original;
            let replacement = edited.get(edited_done..stretch.start).unwrap_or("");
            if !replaced.is_empty() || !replacement.is_empty() {
                edits.push(TextEdit::replace(replaced, replacement));
            }

            if let Some(next) = self.stretches.get(position + 1) {
                edited_done = next.start;
                original_done = stretch.original_of(next.start);
            }
        }
        edits
    }
}
