//! How each step is planned. A step's file has the name that it has in `rules` and in `prove`.

pub mod add;
pub mod add_include;
pub mod append;
pub mod application;
mod class_lists;
pub mod hoist;
pub mod move_class;
pub mod move_key;
pub mod put;
pub mod remove;
pub mod remove_include;
pub mod remove_item;
mod renaming;
pub mod replace;
pub mod replace_include;
pub mod set;

use crate::base::key::Key;
use crate::base::span::DocId;
use crate::resolve::{Hierarchy, ViewId};
use crate::syntax::reference::Prefix;
use crate::syntax::yaml::Node;

/// The views that have any of these documents, each class before those that include it. What is
/// planned for a class then serves the larger views too.
pub(super) fn smallest_views_first(
    hierarchy: &Hierarchy,
    docs: impl IntoIterator<Item = DocId>,
) -> Vec<ViewId> {
    let mut views = hierarchy.touched_by(docs);
    views.sort_by_key(|&id| hierarchy[id].layers.len());
    views
}

/// Whether a document has a `~` on a parent of the key.
fn overrides_a_parent(data: &Node, key: &Key) -> bool {
    let mut parents = (1..key.len()).filter_map(|length| data.entry(&key[..length]));
    parents.any(|parent| parent.prefix == Prefix::Override)
}
