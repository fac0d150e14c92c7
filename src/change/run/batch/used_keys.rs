//! The keys that the steps of a batch write, and those that their values read.

use foldhash::HashSet;

use crate::base::data::Value;
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::change::key_set::KeySet;
use crate::change::run::state::RunState;
use crate::rules::Step;
use crate::syntax::reference::{Piece, ReadPath};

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

/// Whether a path or a class name is put together from the key. What a change to it reaches is
/// not known, so such a step is taken alone.
fn is_steering(state: &RunState<'_>, key: &Key) -> bool {
    state.lookups().steering_keys(|| steering_keys(state)).overlaps(key)
}

fn steering_keys(state: &RunState<'_>) -> KeySet {
    let mut parts = Vec::new();
    let mut add_parts = |pieces: &[Piece]| {
        parts.extend(pieces.iter().filter_map(Piece::fixed_path).map(Key::of));
    };
    for (_, document) in state.hierarchy().documents() {
        for name in document.includes.iter().filter_map(|include| include.computed.as_ref()) {
            add_parts(name.pieces());
        }
        document.each_template(&mut |_, template| {
            template.each_read(&mut |read| {
                if let ReadPath::Computed(pieces) = read {
                    add_parts(pieces);
                }
            });
        });
    }
    all_that_may_be_read(state, parts)
}

/// Whether a reference may take an item of the list by its position, there or in a copy.
pub fn is_read_by_position(state: &RunState<'_>, list: &Key) -> bool {
    state.lookups().keys_read_by_position(|| keys_read_by_position(state)).overlaps(list)
}

fn keys_read_by_position(state: &RunState<'_>) -> KeySet {
    let syntax = state.hierarchy().model.syntax();
    let may_have_index = |read: ReadPath<'_>| match read {
        ReadPath::Fixed(path) => {
            path.iter().any(|level| level.as_str().trim().parse::<i64>().is_ok())
        }
        ReadPath::Computed(_) => true,
    };
    let mut paths = HashSet::default();
    for (_, document) in state.hierarchy().documents() {
        document.each_template(&mut |_, template| {
            let mut may_enter_list = false;
            template.each_read(&mut |read| may_enter_list |= may_have_index(read));
            if may_enter_list {
                paths.extend(syntax.paths_in(&Value::text(&template.text)));
            }
            // Any list may be exported.
            if template.is_query() {
                paths.insert(Key::default());
            }
        });
    }
    all_that_may_be_read(state, Vec::from_iter(paths))
}

/// These keys and all that they read, or every key if that is too much.
fn all_that_may_be_read(state: &RunState<'_>, keys: Vec<Key>) -> KeySet {
    let every_key = || HashSet::from_iter([Key::default()]);
    let mut all = KeySet::default();
    if !keys.is_empty() {
        for key in with_those_read(state, keys, |_| true).unwrap_or_else(every_key) {
            all.insert(&key);
        }
    }
    all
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
