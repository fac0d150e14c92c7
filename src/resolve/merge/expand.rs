//! Works out one level of the merged tree: the members of maps, or the items of lists.

use std::ops::Range;

use foldhash::{HashMap, HashMapExt};
use smallvec::SmallVec;

use super::{
    KeyLayer, LayerShare, MapMember, MergedTree, Positions, SlotId, SlotPosition, SlotState,
    ValueRef, plain_maps,
};
use crate::base::data::{Name, Scalar};
use crate::base::fault::ValueType;
use crate::base::key::Segment;
use crate::syntax::reference::{KeyParts, Prefix, Template};
use crate::syntax::yaml::Node;

/// Up to this many keys, a search beats a table.
pub(super) const FEW_KEYS: usize = 24;

/// What the `~` and `=` before the keys of a map are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum KeyPrefixes {
    Obeyed,
    PlainText,
}

/// Room to work in while one map is merged. It is kept, to spare the next map the allocations.
#[derive(Default)]
pub(super) struct MergeBuffers<'m> {
    /// The entries of all the map's layers, in order.
    gathered: Vec<GatheredLayer<'m>>,
    /// One for each key of the merged map, in order.
    chains: Vec<LayerChain>,
    /// Ascending by `first`.
    borrowed: Vec<BorrowedLayers>,
}

struct GatheredLayer<'m> {
    name: Name,
    layer: KeyLayer<'m>,
    /// The position of the key's next layer. In a chain's last layer it is not read.
    next: usize,
}

/// The layers of one key, by their positions in `gathered`.
#[derive(Clone, Copy)]
struct LayerChain {
    name: Name,
    first: usize,
    last: usize,
}

/// A key that has several layers, and was copied while it was unresolved.
struct BorrowedLayers {
    /// The position of its first layer in `gathered`.
    first: usize,
    lender: SlotId,
}

impl<'m> MergeBuffers<'m> {
    pub(super) fn layer_count(&self) -> usize {
        self.gathered.len()
    }

    fn clear(&mut self) {
        self.gathered.clear();
        self.chains.clear();
        self.borrowed.clear();
    }

    /// Links the layers of each key. For a large map, returns the position of each key's chain.
    fn link_by_key(&mut self) -> Option<HashMap<Name, u32>> {
        let count = self.gathered.len();
        let mut index = if count > FEW_KEYS { Some(HashMap::with_capacity(count)) } else { None };
        for position in 0..count {
            let name = self.gathered[position].name;
            let new = self.chains.len();
            let chain = match &mut index {
                Some(index) => *index.entry(name).or_insert(new as u32) as usize,
                None => self.chains.iter().position(|chain| chain.name == name).unwrap_or(new),
            };
            match self.chains.get_mut(chain) {
                Some(chain) => {
                    self.gathered[chain.last].next = position;
                    chain.last = position;
                }
                None => self.chains.push(LayerChain { name, first: position, last: position }),
            }
        }
        index
    }

    /// A key stays a constant if any layer makes it one, and an override if the first does.
    fn lasting_prefix(&self, chain: LayerChain) -> Prefix {
        match self.gathered[chain.last].layer.prefix {
            Prefix::Constant => Prefix::Constant,
            _ => self.gathered[chain.first].layer.prefix,
        }
    }

    fn lender_of(&self, chain: LayerChain) -> Option<SlotId> {
        let found = self.borrowed.binary_search_by_key(&chain.first, |borrowed| borrowed.first);
        Some(self.borrowed[found.ok()?].lender)
    }
}

#[inline(never)] // Most callers find that there is nothing to do.
pub(super) fn expand(tree: &mut MergedTree<'_>, slot: SlotId) {
    match tree.slots[slot.index()].state {
        SlotState::UnmergedMap if tree.syntax.dialect.keeps_prefixes_in_unmerged_maps => {
            expand_map(tree, slot, KeyPrefixes::PlainText);
        }
        SlotState::Maps | SlotState::UnmergedMap => expand_map(tree, slot, KeyPrefixes::Obeyed),
        SlotState::Lists => expand_list(tree, slot),
        _ => {}
    }
}

/// Maps and lists that came by reference are opened first, since that uses the same buffers.
fn expand_layers(tree: &mut MergedTree<'_>, slot: SlotId) -> Range<usize> {
    let positions = tree.layer_positions(slot);
    for position in positions.clone() {
        if let ValueRef::Slot(source) = tree.follow(tree.layers[position].value) {
            tree.expand(source);
        }
    }
    positions
}

fn expand_list(tree: &mut MergedTree<'_>, slot: SlotId) {
    let positions = expand_layers(tree, slot);
    let start = tree.items.len();
    for position in positions {
        if tree.is_full() {
            break;
        }
        let list = tree.layers[position];
        let known = tree.items.len();
        match tree.follow(list.value) {
            ValueRef::Source(node) => {
                for item in node.items() {
                    let first = tree.layers.len();
                    tree.layers.push(list.inner(item, item.span, Prefix::None));
                    let place = tree.position_below(slot, Segment::Index(tree.items.len() - start));
                    let value = value_of_layers(tree, first, KeyPrefixes::PlainText, place);
                    tree.items.push(value);
                }
            }
            ValueRef::Slot(source) => {
                if let SlotState::List(items) = &tree.slots[source.index()].state {
                    tree.items.extend_from_within(items.range());
                }
            }
        }
        if let Some(log) = &mut tree.log {
            let count = tree.items.len() - known;
            log.note_share(slot, LayerShare::Items { first: known - start, count });
        }
    }
    tree.slots[slot.index()].state = SlotState::List(Positions::of(start..tree.items.len()));
}

fn expand_map(tree: &mut MergedTree<'_>, slot: SlotId, prefixes: KeyPrefixes) {
    if !plain_maps::expand(tree, slot, prefixes) {
        expand_any_map(tree, slot, prefixes);
    }
}

/// A change to what plain keys give belongs in `plain_maps` too.
fn expand_any_map(tree: &mut MergedTree<'_>, slot: SlotId, prefixes: KeyPrefixes) {
    let positions = expand_layers(tree, slot);
    tree.buffers.clear();
    for position in positions {
        if tree.is_full() {
            break;
        }
        let map = tree.layers[position];
        let known = tree.buffers.gathered.len();
        match tree.follow(map.value) {
            ValueRef::Source(node) => gather_written(tree, map, node, prefixes),
            ValueRef::Slot(source) => gather_copied(tree, map, source, prefixes),
        }
        if let Some(log) = &mut tree.log {
            let mut positions: HashMap<Name, SmallVec<[usize; 1]>> = HashMap::default();
            for (position, gathered) in tree.buffers.gathered[known..].iter().enumerate() {
                positions.entry(gathered.name).or_default().push(position);
            }
            log.note_share(slot, LayerShare::Members(positions));
        }
    }
    let index = tree.buffers.link_by_key().map(|index| tree.add_index(index));
    let start = tree.members.len();
    for position in 0..tree.buffers.chains.len() {
        let chain = tree.buffers.chains[position];
        if !tree.syntax.dialect.references_drop_prefixes {
            let prefix = tree.buffers.lasting_prefix(chain);
            if prefix != Prefix::None {
                tree.prefixes.insert(tree.members.len(), prefix);
            }
        }
        let value = value_of_chain(tree, chain, slot, prefixes);
        tree.members.push(MapMember { name: chain.name, value });
    }
    tree.slots[slot.index()].state =
        SlotState::Map { members: Positions::of(start..tree.members.len()), index };
}

fn gather_written<'m>(
    tree: &mut MergedTree<'m>,
    map: KeyLayer<'m>,
    node: &'m Node,
    prefixes: KeyPrefixes,
) {
    let keeps_types = !tree.syntax.dialect.makes_keys_strings;
    tree.buffers.gathered.extend(node.entries().iter().map(|entry| {
        let (name, prefix) = match prefixes {
            KeyPrefixes::Obeyed if keeps_types && entry.key.is_typed() => (entry.key, Prefix::None),
            KeyPrefixes::Obeyed => (entry.name, entry.prefix),
            KeyPrefixes::PlainText => (entry.key, Prefix::None),
        };
        GatheredLayer { name, layer: map.inner(&entry.value, entry.key_span, prefix), next: 0 }
    }));
}

fn gather_copied<'m>(
    tree: &mut MergedTree<'m>,
    map: KeyLayer<'m>,
    source: SlotId,
    prefixes: KeyPrefixes,
) {
    let SlotState::Map { members, .. } = &tree.slots[source.index()].state else { return };
    let dialect = tree.syntax.dialect;
    for position in members.range() {
        let MapMember { name: key, value } = tree.members[position];
        let KeyParts { name, prefix } = match prefixes {
            KeyPrefixes::Obeyed if !dialect.references_drop_prefixes => KeyParts {
                name: key,
                prefix: tree.prefixes.get(&position).copied().unwrap_or_default(),
            },
            KeyPrefixes::Obeyed => tree.syntax.key_parts(key),
            KeyPrefixes::PlainText => KeyParts { name: key, prefix: Prefix::None },
        };
        let Some(waiting) = tree.waiting(value).filter(|_| dialect.resolves_in_place) else {
            let layer = KeyLayer { value, prefix, place: map.place, copied: true };
            tree.buffers.gathered.push(GatheredLayer { name, layer, next: 0 });
            continue;
        };
        // reclass copies a key that it has not resolved yet with all its layers.
        let positions = tree.layer_positions(waiting);
        if positions.len() > 1 && tree.is_pending(waiting) {
            let first = tree.buffers.gathered.len();
            tree.buffers.borrowed.push(BorrowedLayers { first, lender: waiting });
        }
        for mut layer in tree.layers[positions].iter().copied() {
            if prefix != Prefix::None {
                layer.prefix = prefix;
            }
            tree.buffers.gathered.push(GatheredLayer { name, layer, next: 0 });
        }
    }
}

fn value_of_chain<'m>(
    tree: &mut MergedTree<'m>,
    chain: LayerChain,
    map: SlotId,
    prefixes: KeyPrefixes,
) -> ValueRef<'m> {
    let first_layer = tree.buffers.gathered[chain.first].layer;
    if chain.first == chain.last && is_inert(first_layer.value) {
        return first_layer.value;
    }
    let start = tree.layers.len();
    tree.layers.push(first_layer);
    let mut position = chain.first;
    while position != chain.last {
        position = tree.buffers.gathered[position].next;
        tree.layers.push(tree.buffers.gathered[position].layer);
    }
    // reclass adds the later layers to the very list that the original key has.
    if let Some(lender) = tree.buffers.lender_of(chain) {
        tree.slots[lender.index()].layers = Positions::of(start..tree.layers.len());
    }
    value_of_layers(tree, start, prefixes, tree.position_below(map, Segment::Name(chain.name)))
}

/// The value of the layers from `start` on, which are the last ones pushed and at least one.
fn value_of_layers<'m>(
    tree: &mut MergedTree<'m>,
    start: usize,
    prefixes: KeyPrefixes,
    position: SlotPosition,
) -> ValueRef<'m> {
    let last = tree.layers[tree.layers.len() - 1];
    let state = match &tree.layers[start..] {
        [_] => state_of_one(tree, last, prefixes),
        several => state_of_several(tree, several, last.value),
    };
    let Some(state) = state else {
        tree.layers.truncate(start);
        return last.value;
    };
    ValueRef::Slot(tree.push_slot(state, start..tree.layers.len(), position))
}

/// `None` if the layer is the value as it stands, and needs no slot.
fn state_of_one<'m>(
    tree: &mut MergedTree<'m>,
    layer: KeyLayer<'m>,
    prefixes: KeyPrefixes,
) -> Option<SlotState> {
    // A key of a copied map that is not resolved yet is shared with the original.
    if is_inert(layer.value) || tree.waiting(layer.value).is_some() {
        return None;
    }
    let is_merged = prefixes == KeyPrefixes::Obeyed && layer.prefix == Prefix::None;
    match tree.type_of(layer.value) {
        Some(ValueType::Null | ValueType::Scalar) => None,
        Some(ValueType::Map) if is_merged => Some(SlotState::Maps),
        Some(ValueType::Map) => Some(SlotState::UnmergedMap),
        Some(ValueType::List) => Some(SlotState::Lists),
        None => match layer.template().and_then(Template::literal) {
            Some(text) => Some(tree.state_of_scalar(Scalar::Text(text.into()))),
            None => Some(SlotState::Pending),
        },
    }
}

/// `None` if the last layer is the value as it stands, and needs no slot.
fn state_of_several<'m>(
    tree: &MergedTree<'m>,
    layers: &[KeyLayer<'m>],
    last: ValueRef<'m>,
) -> Option<SlotState> {
    let shape_of = |value| match tree.type_of(value) {
        Some(ValueType::Null) => Some(ValueType::Scalar),
        other => other,
    };
    let Some(shape) = shape_of(last) else { return Some(SlotState::Pending) };
    for layer in layers {
        if layer.prefix != Prefix::None || shape_of(layer.value) != Some(shape) {
            return Some(SlotState::Pending);
        }
    }
    match shape {
        ValueType::Map => Some(SlotState::Maps),
        ValueType::List => Some(SlotState::Lists),
        ValueType::Null | ValueType::Scalar => None,
    }
}

fn is_inert(value: ValueRef<'_>) -> bool {
    matches!(value, ValueRef::Source(Node { inert: true, .. }))
}
