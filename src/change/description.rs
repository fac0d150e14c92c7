//! The one description of a change. Planners and lints make it, the editor applies its operations,
//! and reports show it.

use super::Operation;
use crate::base::data::Name;
use crate::base::key::{Key, Segment};
use crate::base::span::{DocId, DocSpan, Place};

/// All that one key needs in one document. It is applied whole or not at all.
#[derive(Clone)]
pub struct Change {
    pub place: DocSpan,
    /// The key that the step is about. The operations may touch others for its sake.
    ///
    /// The empty key stands for the document as a whole, as when a class moves or the tags of a
    /// template are rewritten. A lint's fix has a key of its own: see `Change::fix`.
    pub key: Key,
    pub origin: Origin,
    /// What happens, in words that hold no line number. A value in it is a `quotation`.
    pub summary: String,
    /// They apply to the file of `place`.
    pub operations: Vec<Operation>,
}

/// Where the value that a change writes comes from.
#[derive(Clone)]
pub enum Origin {
    /// The document had it already, or the rule gives it.
    Rewritten,
    /// The document gets a key or an item that it did not have.
    Added,
    /// From this read-only definition, through these includes, outermost first.
    Inherited { from: DocSpan, chain: Vec<DocSpan> },
    /// No layer sets it, and the rule says how to tell it from the keys around it.
    Inferred,
}

impl Change {
    /// The fix of a lint's finding, which must change nothing that a view gets.
    pub fn fix(lint: Name, place: Place, summary: String, operation: Operation) -> Change {
        // No view has this key. It tells one fix from another when the proof refuses one of them.
        let key = Key(vec![Segment::Named(lint), Segment::Index(place.span.start as usize)]);
        Change {
            place: DocSpan { doc: DocId::first(place.file), span: place.span },
            key,
            origin: Origin::Rewritten,
            summary,
            operations: vec![operation],
        }
    }

    /// The fix that takes out a definition which no node needs, so each keeps its value.
    pub fn fix_of_redundant(self, lint: Name, key: &Key) -> Change {
        Change { key: Key(vec![Segment::Named(lint)]).join(key), ..self }
    }

    /// The fix that takes out a key which nothing reads. Views lose that key, and nothing else.
    pub fn fix_of_unread(self, key: &Key) -> Change {
        Change { key: key.clone(), ..self }
    }
}
