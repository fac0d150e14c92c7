//! What a planner gives for one step: changes, and what it must leave to a person.

use foldhash::{HashMap, HashSet};

use super::Change;
use crate::base::data::Name;
use crate::base::key::{Key, Segment};
use crate::base::span::{DocId, DocSpan};

#[derive(Default)]
pub struct Plan {
    pub changes: Vec<Change>,
    pub skips: Vec<Skip>,
    pub warnings: Vec<Warning>,
    /// Whether changes to one key that meet in a view are right only together.
    pub linked: bool,
    /// Keys whose changes are right only all together.
    pub indivisible: HashSet<Key>,
    pub ties: Vec<Tie>,
    /// Where the key of a change arrives, if the step moves it. A later step of the rule that has
    /// to skip the new key takes this change back.
    pub destinations: HashMap<Key, Key>,
    pub second_names: Vec<SecondName>,
    /// The keys beside those of its step that have had a say in it.
    pub also_read: Vec<Key>,
    /// Whether a change to any other key or class may call for another plan.
    pub depends_on_whole_model: bool,
}

impl Plan {
    /// Whether the step has found nothing to change, to skip or to warn of.
    pub fn is_idle(&self) -> bool {
        self.changes.is_empty() && self.skips.is_empty() && self.warnings.is_empty()
    }

    /// The positions in `ties` of those that a key of a document is in.
    pub fn ties_by_member(&self) -> HashMap<(DocId, &Key), Vec<usize>> {
        let mut ties: HashMap<_, Vec<usize>> = HashMap::default();
        for (position, tie) in self.ties.iter().enumerate() {
            for member in &tie.members {
                ties.entry((member.doc, &member.key)).or_default().push(position);
            }
        }
        ties
    }
}

/// A key that a Deckhand document gets from a move, because it copies the block around the old key.
pub struct SecondName {
    pub doc: DocId,
    pub key: Key,
    /// For the user, if the document keeps it.
    pub warning: String,
}

/// Changes that are right only together, although their keys differ or no view has them all. A skip
/// that blocks related changes may be among them.
#[derive(Default)]
pub struct Tie {
    pub members: Vec<DocKey>,
}

/// A key together with the document that it is in, which has one change for each key.
#[derive(PartialEq, Eq, Hash)]
pub struct DocKey {
    pub doc: DocId,
    pub key: Key,
}

impl DocKey {
    pub fn new(doc: DocId, key: &[Segment]) -> DocKey {
        DocKey { doc, key: Key(key.to_vec()) }
    }
}

impl Tie {
    pub fn add(&mut self, doc: DocId, key: &Key) {
        self.members.push(DocKey::new(doc, key));
    }
}

/// A place that is left as it is, and that a person must look at.
#[derive(Clone)]
pub struct Skip {
    pub place: DocSpan,
    /// As in a `Change`, the empty key stands for the document as a whole. It also serves where
    /// the key is not known: in a file that does not parse, or in the macro of a template.
    pub key: Key,
    pub message: String,
    pub blocking: Blocking,
    pub certainty: Certainty,
    /// The summary of the change that was planned here, if there was one.
    pub edit: Option<String>,
}

impl Skip {
    /// A place that certainly needs a change, and that holds no other change back.
    pub fn new(place: DocSpan, key: &Key, message: String) -> Skip {
        let key = key.clone();
        Skip {
            place,
            key,
            message,
            blocking: Blocking::Nothing,
            certainty: Certainty::Certain,
            edit: None,
        }
    }

    /// One that holds back the changes to the key that depend on it.
    pub fn blocking(place: DocSpan, key: &Key, message: String) -> Skip {
        Skip { blocking: Blocking::RelatedChanges, ..Skip::new(place, key, message) }
    }

    /// A place that may or may not need a change.
    pub fn doubtful(place: DocSpan, key: &Key, message: String) -> Skip {
        Skip { certainty: Certainty::Possible, ..Skip::new(place, key, message) }
    }
}

/// What a skip means for the other changes of its step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blocking {
    /// They are made all the same.
    Nothing,
    /// The changes to this key that depend on this place are skipped too.
    RelatedChanges,
}

/// Whether the rule has something to change at a skipped place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    /// It has, so `check` reports the place.
    Certain,
    /// What would tell is out of sight or does not parse.
    Possible,
}

/// Something to know about a step that stops none of its changes.
#[derive(Clone)]
pub struct Warning {
    pub message: String,
    pub nodes: Vec<Name>,
}
