//! One old key of a `move`, where it goes, and which documents take part.

use foldhash::HashSet;

use crate::base::key::{Captures, Key};
use crate::base::span::DocId;
use crate::rules::Move;

/// One old key and its new key, with every wildcard filled in.
pub struct Route<'m> {
    pub step: &'m Move,
    pub from: Key,
    pub to: Key,
    pub captures: Captures,
    /// Every document that sets the old key.
    pub setters: Vec<DocId>,
    /// The setters that the step applies to. The others keep the old key.
    pub moved: HashSet<DocId>,
    /// The documents that get the new key for a value that they inherit from a read-only class.
    pub inheriting: HashSet<DocId>,
}

impl<'m> Route<'m> {
    pub fn new(step: &'m Move, from: Key, to: Key, captures: Captures) -> Route<'m> {
        Route {
            step,
            from,
            to,
            captures,
            setters: Vec::new(),
            moved: HashSet::default(),
            inheriting: HashSet::default(),
        }
    }

    pub fn summary(&self) -> String {
        let Route { from, to, .. } = self;
        if let Some(flag) = self.step.spread {
            return format!("`{from}` becomes `{flag}` flags under `{to}`");
        }
        match to.last() {
            Some(name) if from.parent() == to.parent() => format!("`{from}` becomes `{name}`"),
            _ => format!("`{from}` becomes `{to}`"),
        }
    }

    /// Whether one key lies inside the other, so that their layers cannot be told apart.
    pub fn is_nested(&self) -> bool {
        self.from.overlaps(&self.to)
    }

    /// Whether any document gets the new key.
    pub fn has_changes(&self) -> bool {
        !self.moved.is_empty() || !self.inheriting.is_empty()
    }
}
