//! Works out one level of the merged tree: the members of maps, or the items of lists.

use std::ops::Range;

use foldhash::{HashMap, HashMapExt};

use super::{
    KeyLayer, MapMember, MergedTree, ParentLink, SlotId, SlotPosition, SlotState, ValueRef,
};
use crate::base::data::{Name, Scalar};
use crate::base::fault::ValueType;
use crate::base::key::Segment;
use crate::syntax::reference::{KeyParts, Prefix, Template};
use crate::syntax::yaml::Node;

/// Up to this many keys, a search beats a table.
const FEW_KEYS: usize = 24;

/// What the `~` and `=` before the keys of a map are.
#[derive(Clone, Copy, PartialEq)]
enum KeyPrefixes {
    Obeyed,
    PlainText,
}

/// Room to work in while one map is merged. It is kept, to spare the next map the allocations.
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
    pub(super) fn with_capacity(room: usize) -> MergeBuffers<'m> {
        MergeBuffers {
            gathered: Vec::with_capacity(room),
            chains: Vec::with_capacity(room),
            borrowed: Vec::new(),
        }
    }

    pub(super) fn layer_count(&self) -> usize {
        self.gathered.len()
    }

    fn clear(&mut self) {
        self.gathered.clear();
        self.chains.clear();
        self.borrowed.clear();
    }

    /// Links the layers of each key. For a large map, returns the position of each key's chain.
    fn link_by_key(&mut self) -> Option<HashMap<Name, usize>> {
        let count = self.gathered.len();
        let mut index = if count > FEW_KEYS { Some(HashMap::with_capacity(count)) } else { None };
        for position in 0..count {
            let name = self.gathered[position].name;
            let new = self.chains.len();
            let chain = match &mut index {
                Some(index) => *index.entry(name).or_insert(new),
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

    fn lender_of(&self, chain: LayerChain) -> Option<SlotId> {
        let found = self.borrowed.binary_search_by_key(&chain.first, |borrowed| borrowed.first);
        Some(self.borrowed[found.ok()?].lender)
    }
}

impl<'m> MergedTree<'m> {
    /// Works out the members of a map or a list, if that has not been done.
    pub fn expand(&mut self, slot: SlotId) {
        match self.slots[slot.0].state {
            SlotState::UnmergedMap if self.dialect.keeps_prefixes_in_unmerged_maps => {
                self.expand_map(slot, KeyPrefixes::PlainText);
            }
            SlotState::Maps | SlotState::UnmergedMap => self.expand_map(slot, KeyPrefixes::Obeyed),
            SlotState::Lists => self.expand_list(slot),
            _ => {}
        }
    }

    /// Maps and lists that came by reference are opened first, since that uses the same buffers.
    fn expand_layers(&mut self, slot: SlotId) -> Range<usize> {
        let positions = self.layer_positions(slot);
        for position in positions.clone() {
            if let ValueRef::Slot(source) = self.follow(self.layers[position].value) {
                self.expand(source);
            }
        }
        positions
    }

    fn expand_list(&mut self, slot: SlotId) {
        let positions = self.expand_layers(slot);
        let start = self.items.len();
        for position in positions {
            if self.is_full() {
                break;
            }
            let list = self.layers[position];
            match self.follow(list.value) {
                ValueRef::Source(node) => {
                    for item in node.items() {
                        let first = self.layers.len();
                        self.layers.push(list.inner(item, item.span, Prefix::None));
                        let below = self.below(slot, Segment::Index(self.items.len() - start));
                        let value = self.value_of_layers(first, KeyPrefixes::PlainText, below);
                        self.items.push(value);
                    }
                }
                ValueRef::Slot(source) => {
                    if let SlotState::List(items) = &self.slots[source.0].state {
                        self.items.extend_from_within(items.clone());
                    }
                }
            }
        }
        self.slots[slot.0].state = SlotState::List(start..self.items.len());
    }

    fn expand_map(&mut self, slot: SlotId, prefixes: KeyPrefixes) {
        let positions = self.expand_layers(slot);
        self.buffers.clear();
        for position in positions {
            if self.is_full() {
                break;
            }
            let map = self.layers[position];
            match self.follow(map.value) {
                ValueRef::Source(node) => self.gather_written(map, node, prefixes),
                ValueRef::Slot(source) => self.gather_copied(map, source, prefixes),
            }
        }
        let index = self.buffers.link_by_key().map(Box::new);
        let start = self.members.len();
        for position in 0..self.buffers.chains.len() {
            let chain = self.buffers.chains[position];
            let value = self.value_of_chain(chain, slot, prefixes);
            self.members.push(MapMember { name: chain.name, value });
        }
        self.slots[slot.0].state = SlotState::Map { members: start..self.members.len(), index };
    }

    fn gather_written(&mut self, map: KeyLayer<'m>, node: &'m Node, prefixes: KeyPrefixes) {
        self.buffers.gathered.extend(node.entries().iter().map(|entry| {
            let (name, prefix) = match prefixes {
                KeyPrefixes::Obeyed => (entry.name, entry.prefix),
                KeyPrefixes::PlainText => (entry.key, Prefix::None),
            };
            GatheredLayer { name, layer: map.inner(&entry.value, entry.key_span, prefix), next: 0 }
        }));
    }

    fn gather_copied(&mut self, map: KeyLayer<'m>, source: SlotId, prefixes: KeyPrefixes) {
        let SlotState::Map { members, .. } = &self.slots[source.0].state else { return };
        for &MapMember { name: key, value } in &self.members[members.clone()] {
            let KeyParts { name, prefix } = match prefixes {
                KeyPrefixes::Obeyed => self.syntax.key_parts(key),
                KeyPrefixes::PlainText => KeyParts { name: key, prefix: Prefix::None },
            };
            let Some(waiting) = self.waiting(value) else {
                let layer = KeyLayer { value, prefix, place: map.place, copied: true };
                self.buffers.gathered.push(GatheredLayer { name, layer, next: 0 });
                continue;
            };
            // reclass copies a key that it has not resolved yet with all its layers.
            let positions = self.layer_positions(waiting);
            if positions.len() > 1 && self.is_pending(waiting) {
                let first = self.buffers.gathered.len();
                self.buffers.borrowed.push(BorrowedLayers { first, lender: waiting });
            }
            for mut layer in self.layers[positions].iter().copied() {
                if prefix != Prefix::None {
                    layer.prefix = prefix;
                }
                self.buffers.gathered.push(GatheredLayer { name, layer, next: 0 });
            }
        }
    }

    fn value_of_chain(
        &mut self,
        chain: LayerChain,
        map: SlotId,
        prefixes: KeyPrefixes,
    ) -> ValueRef<'m> {
        let first_layer = self.buffers.gathered[chain.first].layer;
        if chain.first == chain.last && is_inert(first_layer.value) {
            return first_layer.value;
        }
        let start = self.layers.len();
        self.layers.push(first_layer);
        let mut position = chain.first;
        while position != chain.last {
            position = self.buffers.gathered[position].next;
            self.layers.push(self.buffers.gathered[position].layer);
        }
        // reclass adds the later layers to the very list that the original key has.
        if let Some(lender) = self.buffers.lender_of(chain) {
            self.slots[lender.0].layers = start..self.layers.len();
        }
        self.value_of_layers(start, prefixes, self.below(map, Segment::Name(chain.name.plain())))
    }

    /// The value of the layers from `start` on, which are the last ones pushed and at least one.
    fn value_of_layers(
        &mut self,
        start: usize,
        prefixes: KeyPrefixes,
        position: SlotPosition,
    ) -> ValueRef<'m> {
        let last = self.layers[self.layers.len() - 1];
        let state = match &self.layers[start..] {
            [only] => self.state_of_one(only, prefixes),
            several => self.state_of_several(several, last.value),
        };
        let Some(state) = state else {
            self.layers.truncate(start);
            return last.value;
        };
        ValueRef::Slot(self.push_slot(state, start..self.layers.len(), position))
    }

    /// `None` if the layer is the value as it stands, and needs no slot.
    fn state_of_one(&self, layer: &KeyLayer<'m>, prefixes: KeyPrefixes) -> Option<SlotState> {
        if is_inert(layer.value) {
            return None;
        }
        let is_merged = prefixes == KeyPrefixes::Obeyed && layer.prefix == Prefix::None;
        match self.type_of(layer.value) {
            Some(ValueType::Null | ValueType::Scalar) => None,
            Some(ValueType::Map) if is_merged => Some(SlotState::Maps),
            Some(ValueType::Map) => Some(SlotState::UnmergedMap),
            Some(ValueType::List) => Some(SlotState::Lists),
            None => match layer.template().and_then(Template::literal) {
                Some(text) => Some(SlotState::Scalar(Scalar::Text(text.into()))),
                None => Some(SlotState::Pending),
            },
        }
    }

    /// `None` if the last layer is the value as it stands, and needs no slot.
    fn state_of_several(&self, layers: &[KeyLayer<'m>], last: ValueRef<'m>) -> Option<SlotState> {
        let all_are = |types: &[ValueType]| {
            layers.iter().all(|layer| self.is_unprefixed_and_among(layer, types))
        };
        match self.type_of(last) {
            Some(ValueType::Map) if all_are(&[ValueType::Map]) => Some(SlotState::Maps),
            Some(ValueType::List) if all_are(&[ValueType::List]) => Some(SlotState::Lists),
            Some(ValueType::Null | ValueType::Scalar)
                if all_are(&[ValueType::Null, ValueType::Scalar]) =>
            {
                None
            }
            _ => Some(SlotState::Pending),
        }
    }

    fn is_unprefixed_and_among(&self, layer: &KeyLayer<'m>, types: &[ValueType]) -> bool {
        layer.prefix == Prefix::None
            && self.type_of(layer.value).is_some_and(|own| types.contains(&own))
    }

    fn below(&self, slot: SlotId, segment: Segment) -> SlotPosition {
        SlotPosition { parent: Some(ParentLink { slot, segment }), depth: self.depth(slot) + 1 }
    }
}

fn is_inert(value: ValueRef<'_>) -> bool {
    matches!(value, ValueRef::Source(Node { inert: true, .. }))
}
