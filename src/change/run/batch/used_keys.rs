//! The keys that the steps of a batch write, and those that their values read.

use foldhash::HashSet;

use super::delicate_keys::is_steering;
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::change::key_set::KeySet;
use crate::change::run::state::RunState;
use crate::rules::Step;

/// A step whose values lead to more references than this is taken alone.
const MOST_REFERENCES: usize = 200;

#[derive(Default)]
pub struct UsedKeys {
    pub written: KeySet,
    read: KeySet,
}

impl UsedKeys {
    /// Adds those of the next step, unless it reads what another writes, or the reverse. Steps may
    /// share a written key that is not in `read`.
    pub fn admit(&mut self, state: &RunState<'_>, written: &[Key], read: &HashSet<Key>) -> bool {
        if written.iter().any(|key| self.read.overlaps(key) || is_steering(state, key))
            || read.iter().any(|key| self.written.overlaps(key))
        {
            return false;
        }
        written.iter().for_each(|key| self.written.insert(key));
        read.iter().for_each(|key| self.read.insert(key));
        true
    }
}

/// The keys that a step's `when` depends on. `None` if they are too many.
pub fn asked_by(state: &RunState<'_>, step: &Step) -> Option<HashSet<Key>> {
    if step.when.is_empty() {
        return Some(HashSet::default());
    }
    with_those_read_in_views(state, step.when.asked_keys())
}

/// A list and all that it reads. It is searched once for all of its steps, so the limit is for each
/// of its own references.
pub fn with_those_read_by_items(state: &RunState<'_>, list: &Key) -> Option<HashSet<Key>> {
    let hierarchy = state.hierarchy();
    let mut read = HashSet::from_iter([list.clone()]);
    for found in state.lookups().references(&hierarchy.model).held_by(list) {
        if !read.contains(&found.path) && !hierarchy.view_ids(found.place.doc).is_empty() {
            read.extend(with_those_read_in_views(state, vec![found.path.clone()])?);
        }
    }
    Some(read)
}

/// `with_those_read`, for the documents that some view has.
pub fn with_those_read_in_views(state: &RunState<'_>, keys: Vec<Key>) -> Option<HashSet<Key>> {
    with_those_read(state, keys, |doc| !state.hierarchy().view_ids(doc).is_empty())
}

/// These keys, and all that their values read in the documents that count. `None` if that is too much.
pub fn with_those_read(
    state: &RunState<'_>,
    mut pending: Vec<Key>,
    counts: impl Fn(DocId) -> bool,
) -> Option<HashSet<Key>> {
    let references = state.lookups().references(&state.hierarchy().model);
    let mut read = HashSet::default();
    let mut budget = MOST_REFERENCES;
    while let Some(key) = pending.pop() {
        if read.contains(&key) {
            continue;
        }
        for found in references.held_by(&key) {
            if counts(found.place.doc) && !read.contains(&found.path) {
                budget = budget.checked_sub(1)?;
                pending.push(found.path.clone());
            }
        }
        read.insert(key);
    }
    Some(read)
}
