//! What can be done to a file. An operation says what the data shall be, and `edit` finds the bytes.

use std::sync::Arc;

use camino::Utf8PathBuf;

use crate::base::key::Key;
use crate::base::span::Span;
use crate::rules::KeyPlacement;
use crate::syntax::yaml::emit::Literal;

/// Gives the new text for an old one.
pub type Rewrite = Arc<dyn Fn(&str) -> String + Send + Sync>;

/// A key of a file, in terms that still hold when the text around it is edited.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Address {
    /// The position of the document in its file.
    pub document: usize,
    /// From the root of the document, so it starts with `parameters` or `classes` in a class.
    pub key: Key,
}

impl Address {
    /// Another key of the same document.
    pub fn with_key(&self, key: Key) -> Address {
        Address { document: self.document, key }
    }

    /// The parent whose key has this many levels.
    pub fn first_levels(&self, length: usize) -> Address {
        self.with_key(Key(self.key.iter().take(length).copied().collect()))
    }
}

#[derive(Clone)]
pub enum Operation {
    /// Changes a string, and keeps its quotes and line breaks.
    RewriteString { target: Address, rewrite: Rewrite },
    /// Changes these bytes of a template, or fills a new file.
    RewriteSource { span: Span, rewrite: Rewrite },
    /// Replaces a value. The keys and items that the new one has too stay as they are written.
    Set { target: Address, value: Literal },
    /// Replaces a value by one that says the same in another way. The comments inside the old value
    /// are kept, and the key loses its prefix.
    Restate { target: Address, value: Literal },
    /// Makes a scalar the only item of a list.
    WrapInList { target: Address },
    /// Writes `~` before a key.
    MarkOverride { target: Address },
    /// Takes the `~` from a key, before it moves.
    UnmarkOverride { target: Address },
    /// Adds a key, with the parents that it lacks. A map is merged into a map that is there.
    Insert { target: Address, value: Literal },
    /// The same at a given place and below a comment. It is done before the other operations by
    /// key, so they can address the new one.
    InsertAt { target: Address, value: Literal, placement: KeyPlacement },
    /// Adds the items of a list to another. The key of `before` ends in the index that the first
    /// of them gets.
    InsertItems { before: Address, items: Literal },
    /// Removes a key or a list item, and the parents that this empties.
    Remove { target: Address, comments: Comments },
    /// Removes one copy of a key that a map has twice. Its comments go to the other.
    RemoveDuplicate { key_span: Span },
    /// Moves a key within its document. A map is merged into a map that is there.
    MoveKey { target: Address, to: Key },
    /// Gives the file another path, from the model's root.
    MoveFile { to: Utf8PathBuf },
}

impl Operation {
    /// `None` for an operation that is not addressed by key.
    pub fn target(&self) -> Option<&Address> {
        match self {
            Operation::RewriteString { target, .. }
            | Operation::Set { target, .. }
            | Operation::Restate { target, .. }
            | Operation::WrapInList { target }
            | Operation::MarkOverride { target }
            | Operation::UnmarkOverride { target }
            | Operation::Insert { target, .. }
            | Operation::InsertAt { target, .. }
            | Operation::InsertItems { before: target, .. }
            | Operation::Remove { target, .. }
            | Operation::MoveKey { target, .. } => Some(target),
            Operation::RewriteSource { .. }
            | Operation::RemoveDuplicate { .. }
            | Operation::MoveFile { .. } => None,
        }
    }
}

/// What becomes of the comments of a key or an item that is removed.
#[derive(Clone, PartialEq, Eq)]
pub enum Comments {
    Remove,
    /// Those above it stay where they are, and so do those of a parent that it leaves empty.
    Stay,
    /// They go above this key or item of the same document, where the value lives on. An item must
    /// stand before the one that is removed.
    GoTo(Key),
}
