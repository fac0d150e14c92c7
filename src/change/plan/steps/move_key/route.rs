//! One old key of a `move`, where it goes, and which documents take part.

use foldhash::HashSet;

use crate::base::key::{Captures, Key};
use crate::base::span::DocId;
use crate::model::Model;
use crate::resolve::{View, provenance};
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
    /// The documents that get the new key for a value that they inherit.
    pub inheriting: HashSet<DocId>,
    pub given: GivenLayers,
}

/// The layers of nodes whose own file is made from another key, which may move too.
#[derive(Default)]
pub struct GivenLayers {
    pub have_old_key: HashSet<DocId>,
    pub lose_old_key: HashSet<DocId>,
    pub gain_new_key: HashSet<DocId>,
    /// Some node gets the new key in this way, even if none of its layers is known.
    pub is_gained: bool,
    /// The same for a node that loses the old key.
    pub is_lost: bool,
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
            given: GivenLayers::default(),
        }
    }

    pub fn summary(&self) -> String {
        let Route { from, to, .. } = self;
        if let Some(flag) = self.step.spread {
            return format!("`{from}` becomes `{flag}` flags under `{to}`");
        }
        if self.step.keeps_old {
            return format!("`{from}` is copied to `{to}`");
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

    /// Whether the new key lies inside the old one.
    pub fn enters_child(&self) -> bool {
        self.to.starts_with(&self.from)
    }

    /// The key that holds all that the move writes: the new one, or an old one that becomes its
    /// parent.
    pub fn outer_key(&self) -> &Key {
        if self.enters_child() { &self.from } else { &self.to }
    }

    /// Where the value of a key at or below the outer key comes from.
    pub fn old_key_for(&self, key: &Key) -> Key {
        self.from.join(key.strip_prefix(self.to.as_slice()).unwrap_or_default())
    }

    /// Whether the step names the old key. If not, it only goes along with one that the step names.
    pub fn is_named(&self) -> bool {
        self.step.from.captures(&self.from).is_some()
    }

    /// Whether any document gets the new key.
    pub fn has_changes(&self) -> bool {
        !self.moved.is_empty() || !self.inheriting.is_empty() || self.given.is_gained
    }

    /// Whether a reference to `path` loses nothing in a view: some layer that sets it stays, or
    /// none sets it.
    pub fn leaves_a_source(&self, model: &Model, view: &View, path: &Key) -> bool {
        let sources = provenance::definitions(model, view, path);
        sources.is_empty() || sources.iter().any(|source| !self.moved.contains(&source.doc))
    }
}

/// Where a key moves into a child of its own, a path through that child is right already.
pub fn is_stale(path: &Key, from: &Key, to: &Key) -> bool {
    let has_arrived = to.starts_with(from) && path.starts_with(to);
    path.starts_with(from) && !has_arrived
}
