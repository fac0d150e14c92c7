//! A shortcut around `expand_any_map` for maps that documents spell out with plain keys, as nearly all
//! are. It makes a `KeyLayer` only for a key that gets a slot, and most keys need none.
//!
//! It must give what that gives. A traced view never takes it, so a seeded test can compare the two.

use foldhash::{HashMap, HashMapExt};

use super::expand::{FEW_KEYS, KeyPrefixes};
use super::{MapMember, MergedTree, Positions, SlotId, SlotState, ValueRef};
use crate::base::data::{Name, Scalar};
use crate::base::key::Segment;
use crate::base::limits;
use crate::syntax::reference::{Prefix, Template};
use crate::syntax::yaml::{Entry, Kind, Node};

/// Room to work in while one map is merged. It is kept, to spare the next map the allocations.
pub(super) struct PlainBuffers<'m> {
    /// The entries of all the map's layers, in order.
    entries: Vec<LinkedEntry<'m>>,
    /// One for each key of the merged map, in order.
    keys: Vec<MergedKey>,
}

#[derive(Clone, Copy)]
struct LinkedEntry<'m> {
    entry: &'m Entry,
    /// The position of its map in `MergedTree::layers`.
    map: u32,
    /// The position of the key's next entry. In its last entry it is not read.
    next: u32,
}

#[derive(Clone, Copy)]
struct MergedKey {
    name: Name,
    /// Positions in `PlainBuffers::entries`.
    first: u32,
    last: u32,
    shape: Shape,
}

/// What all the layers of a key are.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Scalars,
    Lists,
    Maps,
    /// They differ, or one has a reference.
    Unknown,
}

impl Shape {
    fn of(node: &Node) -> Shape {
        match node.kind {
            Kind::Scalar(_) => Shape::Scalars,
            Kind::List(_) => Shape::Lists,
            Kind::Map(_) => Shape::Maps,
            Kind::Template(_) => Shape::Unknown,
        }
    }
}

impl<'m> PlainBuffers<'m> {
    pub(super) fn with_capacity(room: usize) -> PlainBuffers<'m> {
        PlainBuffers { entries: Vec::with_capacity(room), keys: Vec::with_capacity(room) }
    }

    fn clear(&mut self) {
        self.entries.clear();
        self.keys.clear();
    }

    /// `key_position` may be the next free one.
    #[inline(always)] // Hot in the profile of `check`.
    fn add(&mut self, entry: &'m Entry, map: usize, key_position: usize) {
        let (position, shape) = (self.entries.len() as u32, Shape::of(&entry.value));
        self.entries.push(LinkedEntry { entry, map: map as u32, next: 0 });
        let Some(key) = self.keys.get_mut(key_position) else {
            let name = entry.name;
            return self.keys.push(MergedKey { name, first: position, last: position, shape });
        };
        self.entries[key.last as usize].next = position;
        key.last = position;
        if key.shape != shape {
            key.shape = Shape::Unknown;
        }
    }
}

/// Returns false, with the slot as it was, if a layer is a copy or has a key that is not plain, or if
/// the view is traced or at its limit.
pub(super) fn expand(tree: &mut MergedTree<'_>, slot: SlotId, prefixes: KeyPrefixes) -> bool {
    if tree.log.is_some() || tree.is_full() {
        return false;
    }
    match *tree.layers(slot) {
        [only] if written_entries(only.value).is_some_and(|own| own.len() <= FEW_KEYS) => {
            take_lone_map(tree, slot, prefixes)
        }
        _ => merge_maps(tree, slot, prefixes),
    }
}

fn written_entries(map: ValueRef<'_>) -> Option<&[Entry]> {
    match map {
        ValueRef::Source(node) => Some(node.entries()),
        ValueRef::Slot(_) => None,
    }
}

/// It has no prefix and no type. No two such keys of one map have the same name.
fn is_plain(entry: &Entry) -> bool {
    entry.key == entry.name
}

fn take_lone_map(tree: &mut MergedTree<'_>, slot: SlotId, prefixes: KeyPrefixes) -> bool {
    let map = tree.layers[tree.layer_positions(slot).start];
    let Some(entries) = written_entries(map.value) else { return false };
    if !entries.iter().all(is_plain) {
        return false;
    }
    let start = tree.members.len();
    for entry in entries {
        let mut value = ValueRef::Source(&entry.value);
        if !entry.value.inert {
            let first = tree.layers.len();
            tree.layers.push(map.inner(&entry.value, entry.key_span, Prefix::None));
            let state = state_of_lone_node(tree, &entry.value, prefixes);
            let position = tree.position_below(slot, Segment::Name(entry.name));
            value = ValueRef::Slot(tree.push_slot(state, first..first + 1, position));
        }
        tree.members.push(MapMember { name: entry.name, value });
    }
    tree.slots[slot.index()].state =
        SlotState::Map { members: Positions::of(start..tree.members.len()), index: None };
    true
}

fn merge_maps(tree: &mut MergedTree<'_>, slot: SlotId, prefixes: KeyPrefixes) -> bool {
    let mut count = 0;
    for map in tree.layers(slot) {
        let Some(entries) = written_entries(map.value) else { return false };
        count += entries.len();
        // The general merge stops at the limit, and this one would go on.
        if count as u64 > limits::VIEW_VALUES {
            return false;
        }
        // Tested before the merge, so that the entries of all layers are fetched from memory at once.
        if !entries.iter().all(is_plain) {
            return false;
        }
    }

    tree.plain_buffers.clear();
    let mut index = (count > FEW_KEYS).then(|| HashMap::with_capacity(count));
    for map in tree.layer_positions(slot) {
        for entry in written_entries(tree.layers[map].value).unwrap_or_default() {
            let keys = &tree.plain_buffers.keys;
            let key = match &mut index {
                Some(index) => *index.entry(entry.name).or_insert(keys.len() as u32) as usize,
                None => keys.iter().position(|key| key.name == entry.name).unwrap_or(keys.len()),
            };
            tree.plain_buffers.add(entry, map, key);
        }
    }

    let start = tree.members.len();
    for position in 0..tree.plain_buffers.keys.len() {
        let key = tree.plain_buffers.keys[position];
        let value = value_of_key(tree, key, slot, prefixes);
        tree.members.push(MapMember { name: key.name, value });
    }
    let index = index.map(|index| tree.add_index(index));
    tree.slots[slot.index()].state =
        SlotState::Map { members: Positions::of(start..tree.members.len()), index };
    true
}

#[inline(always)] // Hot in the profile of `check`.
fn value_of_key<'m>(
    tree: &mut MergedTree<'m>,
    key: MergedKey,
    map: SlotId,
    prefixes: KeyPrefixes,
) -> ValueRef<'m> {
    let last = &tree.plain_buffers.entries[key.last as usize].entry.value;
    let is_alone = key.first == key.last;
    let state = match key.shape {
        Shape::Scalars => return ValueRef::Source(last),
        _ if is_alone && last.inert => return ValueRef::Source(last),
        _ if is_alone => state_of_lone_node(tree, last, prefixes),
        Shape::Lists => SlotState::Lists,
        Shape::Maps => SlotState::Maps,
        Shape::Unknown => SlotState::Pending,
    };
    let first = tree.layers.len();
    let mut position = key.first;
    loop {
        let LinkedEntry { entry, map, next } = tree.plain_buffers.entries[position as usize];
        let layer = tree.layers[map as usize].inner(&entry.value, entry.key_span, Prefix::None);
        tree.layers.push(layer);
        if position == key.last {
            break;
        }
        position = next;
    }
    let place = tree.position_below(map, Segment::Name(key.name));
    ValueRef::Slot(tree.push_slot(state, first..tree.layers.len(), place))
}

/// For a key whose only layer is not inert.
#[inline(always)] // Hot in the profile of `check`.
fn state_of_lone_node(tree: &mut MergedTree<'_>, node: &Node, prefixes: KeyPrefixes) -> SlotState {
    match node.kind {
        Kind::Map(_) if prefixes == KeyPrefixes::Obeyed => SlotState::Maps,
        Kind::Map(_) => SlotState::UnmergedMap,
        Kind::List(_) => SlotState::Lists,
        Kind::Scalar(_) | Kind::Template(_) => match node.template().and_then(Template::literal) {
            Some(text) => tree.state_of_scalar(Scalar::Text(text.into())),
            None => SlotState::Pending,
        },
    }
}
