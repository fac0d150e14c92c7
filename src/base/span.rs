//! Places in source text. Everything works in bytes; lines are counted only for printing.

mod lines;

use std::num::NonZeroU32;
use std::ops::Range;

pub use lines::{LineColumn, Lines};

pub const BOM: &str = "\u{feff}";
/// That of YAML, of JSON and of templates.
pub const WHITE_SPACE: [char; 4] = [' ', '\t', '\r', '\n'];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub u32);

/// One document of a model. Like a `FileId`, the id of a written one holds across edits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum DocId {
    /// `number` counts a file's documents from 1, which keeps the id in eight bytes.
    Written { file: FileId, number: NonZeroU32 },
    /// A derived node, by its position among those of one state of the model.
    Derived(u32),
}

impl DocId {
    /// The document at this position of a file, from 0.
    pub fn new(file: FileId, position: usize) -> DocId {
        DocId::Written { file, number: NonZeroU32::MIN.saturating_add(position as u32) }
    }

    /// The only document of a class or a node.
    pub fn first(file: FileId) -> DocId {
        DocId::new(file, 0)
    }

    /// `None` for a derived node.
    pub fn file(self) -> Option<FileId> {
        match self {
            DocId::Written { file, .. } => Some(file),
            DocId::Derived(_) => None,
        }
    }

    /// Its position in its file, from 0.
    pub fn position(self) -> usize {
        match self {
            DocId::Written { number, .. } => number.get() as usize - 1,
            DocId::Derived(_) => 0,
        }
    }
}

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

    pub fn holds_start_of(self, other: Span) -> bool {
        (self.start..self.end).contains(&other.start)
    }

    pub fn of(self, text: &str) -> &str {
        text.get(self.range()).unwrap_or("")
    }
}

/// Some text of a document. `Model::place` says where a user finds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DocSpan {
    pub doc: DocId,
    pub span: Span,
}

impl DocSpan {
    /// For what concerns a document as a whole.
    pub fn start_of(doc: DocId) -> DocSpan {
        DocSpan { doc, span: Span::default() }
    }
}

/// Some text of a file: what a report points at.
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
