//! Puts items that belong together into groups.

use std::hash::Hash;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashMapExt};
use indexmap::IndexMap;

/// It keeps its keys in the order in which they first came.
pub type OrderedMap<K, V> = IndexMap<K, V, RandomState>;

/// The groups are in the order of their first items. An item with no label is a group of its own.
pub fn by_label<Item, Label: Eq + Hash>(
    items: impl IntoIterator<Item = Item>,
    label_of: impl Fn(&Item) -> Option<Label>,
) -> Vec<Vec<Item>> {
    let mut groups: Vec<Vec<Item>> = Vec::new();
    let items = items.into_iter();
    let mut positions = HashMap::with_capacity(items.size_hint().0);
    for item in items {
        let position = match label_of(&item) {
            Some(label) => *positions.entry(label).or_insert(groups.len()),
            None => groups.len(),
        };
        match groups.get_mut(position) {
            Some(group) => group.push(item),
            None => groups.push(vec![item]),
        }
    }
    groups
}
