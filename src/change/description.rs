//! The one description of a change. Planners and lints make it, the editor applies its operations,
//! and reports show it.

use foldhash::HashMap;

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
    /// template are rewritten. A lint's fix has a key of its own: see `Change::fix` and `RemovalClaim`.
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
}

/// The second names that a move has given to the views of Airship sites, by the name of each view.
/// Where such a name has brought new parents, it is the outermost of those.
pub type GainedKeys = HashMap<Name, Vec<Key>>;

/// What a fix that takes a key out of a file says of it. The proof allows for just that.
pub struct RemovalClaim {
    pub why: Needless,
    pub key: Key,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Needless {
    /// Each node has the same value without it.
    Redundant,
    /// Views lose the key, and nothing else.
    Unread,
}

impl Needless {
    fn mark(self) -> Segment {
        match self {
            Needless::Redundant => Segment::Named(Name::new("redundant")),
            Needless::Unread => Segment::Named(Name::new("unread")),
        }
    }
}

impl RemovalClaim {
    /// The proof is told of a change only by its key, so the claim becomes one that no view has.
    pub fn to_key(&self) -> Key {
        Key(vec![self.why.mark()]).join(&self.key)
    }

    pub fn from_key(key: &Key) -> Option<RemovalClaim> {
        let (mark, rest) = key.split_first()?;
        let why =
            [Needless::Redundant, Needless::Unread].into_iter().find(|why| why.mark() == *mark)?;
        Some(RemovalClaim { why, key: Key(rest.to_vec()) })
    }
}
