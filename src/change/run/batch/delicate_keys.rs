//! The keys whose change can reach more than the paths of references show. They are the same for all
//! steps, so they are searched once for a model.

use foldhash::HashSet;

use super::used_keys::with_those_read;
use crate::base::data::Value;
use crate::base::key::Key;
use crate::change::key_set::KeySet;
use crate::change::run::state::RunState;
use crate::syntax::reference::{Piece, ReadPath};

/// Whether a path or a class name is put together from the key. What a change to it reaches is
/// not known, so such a step is taken alone.
pub fn is_steering(state: &RunState<'_>, key: &Key) -> bool {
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
