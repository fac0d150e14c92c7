//! The merged tree of one view. Maps are merged a level at a time, when something looks inside,
//! and a subtree that one document alone gives is shared with that document.
//!
//! ```yaml
//! # base                 # web, which includes base
//! ntp: {burst: true}     port: ${usual}
//! port: 80               hosts: [b]
//! hosts: [a]
//! ```
//!
//! The root starts as one slot with the two maps as its layers. The first look inside groups their
//! entries by key, and gives each key a value:
//!
//! | Key | Layers | Value |
//! |---|---|---|
//! | `ntp` | one, with no reference | the node of `base` itself, with no slot |
//! | `hosts` | two lists | a slot, whose items are joined at the first look inside |
//! | `port` | `80` and `${usual}` | a pending slot, which the resolver hands to `fold` |
//!
//! The tree knows no references and reports no faults. All its parts lie in a few vectors, so that
//! a view costs few allocations.

mod expand;
mod log;
mod plain_maps;
#[cfg(test)]
mod plain_maps_tests;

use std::ops::Range;

use foldhash::HashMap;
pub use log::{FoldedLayer, LayerEffect, LayerShare, MergeLog};

use crate::base::data::{Name, Scalar, Value};
use crate::base::fault::ValueType;
use crate::base::key::{Key, Segment};
use crate::base::limits;
use crate::base::span::{DocSpan, Span};
use crate::syntax::reference::{Prefix, Syntax, Template};
use crate::syntax::yaml::{Kind, Node};

/// A value that no document has as it stands, and that the tree therefore holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SlotId(u32);

impl SlotId {
    /// Below `MergedTree::slot_count`.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A range in one of the tree's vectors. A run writes thousands of slots, so they are kept small.
/// `limits::VIEW_VALUES` keeps the numbers in range.
#[derive(Clone, Copy, Default)]
struct Positions {
    start: u32,
    end: u32,
}

impl Positions {
    fn of(range: Range<usize>) -> Positions {
        Positions { start: range.start as u32, end: range.end as u32 }
    }

    fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Copy)]
pub enum ValueRef<'m> {
    /// Outside a `KeyLayer`, this is always an inert node.
    Source(&'m Node),
    Slot(SlotId),
}

impl ValueRef<'_> {
    pub fn slot(self) -> Option<SlotId> {
        match self {
            ValueRef::Source(_) => None,
            ValueRef::Slot(slot) => Some(slot),
        }
    }
}

/// What one document says about one key.
#[derive(Clone, Copy)]
pub struct KeyLayer<'m> {
    pub value: ValueRef<'m>,
    pub prefix: Prefix,
    /// The key, or the list item.
    pub place: DocSpan,
    /// It came by reference, so all that is in it counts as written at `place`.
    pub copied: bool,
}

impl<'m> KeyLayer<'m> {
    pub fn written(node: &'m Node, place: DocSpan) -> KeyLayer<'m> {
        KeyLayer { value: ValueRef::Source(node), prefix: Prefix::None, place, copied: false }
    }

    /// The string with references that the layer is, if it is one.
    pub fn template(&self) -> Option<&'m Template> {
        match self.value {
            ValueRef::Source(node) => node.template(),
            ValueRef::Slot(_) => None,
        }
    }

    /// Where some text inside the layer counts as written.
    pub fn place_of(&self, span: Span) -> DocSpan {
        if self.copied { self.place } else { DocSpan { span, ..self.place } }
    }

    fn inner(self, node: &'m Node, span: Span, prefix: Prefix) -> KeyLayer<'m> {
        KeyLayer { value: ValueRef::Source(node), prefix, place: self.place_of(span), ..self }
    }
}

#[derive(Clone, Copy)]
pub struct MapMember<'m> {
    pub name: Name,
    pub value: ValueRef<'m>,
}

/// What a slot holds once it is expanded.
pub enum SlotContents<'t> {
    /// Positions for `MergedTree::member_at`.
    Map(Range<usize>),
    /// Positions for `MergedTree::item_at`.
    List(Range<usize>),
    Scalar(&'t Scalar),
    Unknown,
}

#[derive(Clone, Copy)]
enum SlotState {
    /// The layers are maps, not merged yet.
    Maps,
    /// One map that reclass does not merge: in a list, or as the value of `~key`.
    UnmergedMap,
    /// The layers are lists, not joined yet.
    Lists,
    /// The layers need references, or the rules of `fold`.
    Pending,
    /// Being folded.
    Active,
    Map {
        members: Positions,
        /// For a large map, a position in `MergedTree::indexes`.
        index: Option<u32>,
    },
    List(Positions),
    /// By its position in `MergedTree::scalars`.
    Scalar(u32),
    /// The same as a shared value, by its position in `MergedTree::items`.
    Same(u32),
}

struct TreeSlot {
    state: SlotState,
    layers: Positions,
    position: SlotPosition,
}

/// Where a slot hangs in the tree.
#[derive(Clone, Copy)]
struct SlotPosition {
    /// `None` for a root.
    parent: Option<SlotId>,
    /// What the parent calls its child; not read in a root. A name may still be typed, since to
    /// make it plain waits for memory, and few slots are ever asked for their key.
    segment: Segment,
    depth: u32,
}

pub struct MergedTree<'m> {
    syntax: &'m Syntax,
    slots: Vec<TreeSlot>,
    layers: Vec<KeyLayer<'m>>,
    members: Vec<MapMember<'m>>,
    /// By position in `members`. Only for a dialect in which a copy of a map keeps its prefixes.
    prefixes: HashMap<usize, Prefix>,
    /// For each large map, the offsets of its members.
    indexes: Vec<HashMap<Name, u32>>,
    items: Vec<ValueRef<'m>>,
    scalars: Vec<Scalar>,
    buffers: expand::MergeBuffers<'m>,
    plain_buffers: plain_maps::PlainBuffers<'m>,
    /// `None` unless the view is traced.
    pub log: Option<Box<MergeLog<'m>>>,
}

/// Adding values, and finishing those that are pending.
impl<'m> MergedTree<'m> {
    /// `room` is the number of slots that are expected.
    pub fn new(syntax: &'m Syntax, room: usize) -> MergedTree<'m> {
        MergedTree {
            syntax,
            slots: Vec::with_capacity(room),
            layers: Vec::with_capacity(2 * room),
            members: Vec::with_capacity(room),
            prefixes: HashMap::default(),
            indexes: Vec::new(),
            items: Vec::with_capacity(room / 2),
            scalars: Vec::with_capacity(room / 8),
            buffers: expand::MergeBuffers::default(),
            plain_buffers: plain_maps::PlainBuffers::with_capacity(room / 2),
            log: None,
        }
    }

    pub fn add_root(&mut self, layers: impl IntoIterator<Item = KeyLayer<'m>>) -> SlotId {
        let layers = self.push_layers(layers);
        // Only a standalone document can be a list.
        let is_list = self.layers[layers.clone()]
            .iter()
            .any(|layer| self.type_of(layer.value) == Some(ValueType::List));
        let state = if is_list { SlotState::Lists } else { SlotState::Maps };
        self.push_slot(
            state,
            layers,
            SlotPosition { parent: None, segment: Segment::Index(0), depth: 0 },
        )
    }

    /// Like the four that follow, this makes a value for the key of the slot `owner`.
    pub fn add_scalar(&mut self, scalar: Scalar, owner: SlotId) -> ValueRef<'m> {
        let state = self.state_of_scalar(scalar);
        self.add_for(owner, state, 0..0)
    }

    pub fn add_list(&mut self, items: &[ValueRef<'m>], owner: SlotId) -> ValueRef<'m> {
        let start = self.items.len();
        self.items.extend_from_slice(items);
        self.add_for(owner, SlotState::List(Positions::of(start..self.items.len())), 0..0)
    }

    pub fn add_map(&mut self, members: &[MapMember<'m>], owner: SlotId) -> ValueRef<'m> {
        let start = self.members.len();
        self.members.extend_from_slice(members);
        let state =
            SlotState::Map { members: Positions::of(start..self.members.len()), index: None };
        self.add_for(owner, state, 0..0)
    }

    pub fn add_value(&mut self, value: &Value, owner: SlotId) -> ValueRef<'m> {
        match value {
            Value::Scalar(scalar) => self.add_scalar(scalar.clone(), owner),
            Value::List(items) => {
                let items: Vec<_> = items.iter().map(|item| self.add_value(item, owner)).collect();
                self.add_list(&items, owner)
            }
            Value::Map(entries) => {
                let mut members = Vec::with_capacity(entries.len());
                for (name, value) in entries {
                    members.push(MapMember { name: *name, value: self.add_value(value, owner) });
                }
                self.add_map(&members, owner)
            }
        }
    }

    pub fn add_pending(
        &mut self,
        layers: impl IntoIterator<Item = KeyLayer<'m>>,
        owner: SlotId,
    ) -> ValueRef<'m> {
        let layers = self.push_layers(layers);
        self.add_for(owner, SlotState::Pending, layers)
    }

    fn add_for(&mut self, owner: SlotId, state: SlotState, layers: Range<usize>) -> ValueRef<'m> {
        ValueRef::Slot(self.push_slot(state, layers, self.slots[owner.index()].position))
    }

    fn push_slot(
        &mut self,
        state: SlotState,
        layers: Range<usize>,
        position: SlotPosition,
    ) -> SlotId {
        self.slots.push(TreeSlot { state, layers: Positions::of(layers), position });
        SlotId(self.slots.len() as u32 - 1)
    }

    fn position_below(&self, parent: SlotId, segment: Segment) -> SlotPosition {
        SlotPosition { parent: Some(parent), segment, depth: self.depth(parent) + 1 }
    }

    fn add_index(&mut self, index: HashMap<Name, u32>) -> u32 {
        self.indexes.push(index);
        self.indexes.len() as u32 - 1
    }

    fn state_of_scalar(&mut self, scalar: Scalar) -> SlotState {
        self.scalars.push(scalar);
        SlotState::Scalar(self.scalars.len() as u32 - 1)
    }

    fn push_layers(&mut self, layers: impl IntoIterator<Item = KeyLayer<'m>>) -> Range<usize> {
        let start = self.layers.len();
        self.layers.extend(layers);
        start..self.layers.len()
    }

    /// Marks a pending slot as being folded, so that a reference back to it is known as a cycle.
    pub fn activate(&mut self, slot: SlotId) {
        self.slots[slot.index()].state = SlotState::Active;
    }

    pub fn set_scalar(&mut self, slot: SlotId, scalar: Scalar) {
        self.slots[slot.index()].state = self.state_of_scalar(scalar);
    }

    #[inline(always)] // Hot in the profile of `check`.
    pub fn set_same(&mut self, slot: SlotId, value: ValueRef<'m>) {
        self.items.push(self.follow(value));
        self.slots[slot.index()].state = SlotState::Same(self.items.len() as u32 - 1);
    }

    /// Gives a slot the layers that are left after folding: one value, or several maps or lists.
    pub fn set_folded(&mut self, slot: SlotId, layers: &[KeyLayer<'m>]) {
        let Some(last) = layers.last() else { return self.set_scalar(slot, Scalar::Null) };
        let is_alone = layers.len() == 1;
        let has_work_inside = matches!(last.value, ValueRef::Source(node) if !node.inert)
            && self.is_collection(last.value);
        if is_alone && !has_work_inside {
            return self.set_same(slot, last.value);
        }
        self.slots[slot.index()].layers = Positions::of(self.push_layers(layers.iter().copied()));
        self.slots[slot.index()].state = if self.type_of(last.value) == Some(ValueType::List) {
            SlotState::Lists
        } else if is_alone && last.prefix != Prefix::None {
            SlotState::UnmergedMap
        } else {
            SlotState::Maps
        };
    }
}

/// Reading what is there.
impl<'m> MergedTree<'m> {
    pub fn is_full(&self) -> bool {
        let values = self.members.len() + self.items.len();
        values.max(self.layers.len()).max(self.buffers.layer_count()) as u64 > limits::VIEW_VALUES
    }

    /// How many members of maps fit before the tree has to grow.
    pub fn capacity(&self) -> usize {
        self.members.capacity()
    }

    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }

    /// The slots that were added since `slot_count` was `count`.
    pub fn slots_since(&self, count: usize) -> impl Iterator<Item = SlotId> + use<> {
        (count as u32..self.slots.len() as u32).map(SlotId)
    }

    pub fn depth(&self, slot: SlotId) -> u32 {
        self.slots[slot.index()].position.depth
    }

    pub fn parent(&self, slot: SlotId) -> Option<SlotId> {
        self.slots[slot.index()].position.parent
    }

    pub fn key(&self, mut slot: SlotId) -> Key {
        let mut key = Key::default();
        while let SlotPosition { parent: Some(parent), segment, .. } =
            self.slots[slot.index()].position
        {
            key.push(match segment {
                Segment::Name(name) => Segment::Name(name.plain()),
                index => index,
            });
            slot = parent;
        }
        key.reverse();
        key
    }

    pub fn layers(&self, slot: SlotId) -> &[KeyLayer<'m>] {
        &self.layers[self.layer_positions(slot)]
    }

    /// Positions for `layer_at`, which stay good while the tree grows.
    pub fn layer_positions(&self, slot: SlotId) -> Range<usize> {
        self.slots[slot.index()].layers.range()
    }

    pub fn layer_at(&self, position: usize) -> KeyLayer<'m> {
        self.layers[position]
    }

    pub fn member_at(&self, position: usize) -> MapMember<'m> {
        self.members[position]
    }

    pub fn item_at(&self, position: usize) -> ValueRef<'m> {
        self.items[position]
    }

    pub fn contents(&self, slot: SlotId) -> SlotContents<'_> {
        match &self.slots[slot.index()].state {
            SlotState::Map { members, .. } => SlotContents::Map(members.range()),
            SlotState::List(items) => SlotContents::List(items.range()),
            SlotState::Scalar(at) => SlotContents::Scalar(&self.scalars[*at as usize]),
            _ => SlotContents::Unknown,
        }
    }

    /// The value that a slot shares, or else the value itself.
    pub fn follow(&self, value: ValueRef<'m>) -> ValueRef<'m> {
        if let ValueRef::Slot(slot) = value
            && let SlotState::Same(position) = self.slots[slot.index()].state
        {
            return self.items[position as usize];
        }
        value
    }

    pub fn is_pending(&self, slot: SlotId) -> bool {
        matches!(self.slots[slot.index()].state, SlotState::Pending)
    }

    pub fn is_active(&self, slot: SlotId) -> bool {
        matches!(self.slots[slot.index()].state, SlotState::Active)
    }

    /// Whether it is a map or a list whose members have not been worked out.
    pub fn is_unexpanded(&self, slot: SlotId) -> bool {
        let state = &self.slots[slot.index()].state;
        matches!(state, SlotState::Maps | SlotState::UnmergedMap | SlotState::Lists)
    }

    /// The slot of a value that is not known yet.
    pub fn waiting(&self, value: ValueRef<'m>) -> Option<SlotId> {
        value.slot().filter(|&slot| self.is_pending(slot) || self.is_active(slot))
    }

    #[inline(always)] // Hot in the profile of `check`.
    pub fn scalar(&self, value: ValueRef<'m>) -> Option<&Scalar> {
        match self.follow(value) {
            ValueRef::Source(Node { kind: Kind::Scalar(scalar), .. }) => Some(scalar),
            ValueRef::Source(_) => None,
            ValueRef::Slot(slot) => match &self.slots[slot.index()].state {
                SlotState::Scalar(at) => Some(&self.scalars[*at as usize]),
                _ => None,
            },
        }
    }

    /// Whether it is a reference that stays unresolved.
    pub fn is_open(&self, value: ValueRef<'m>) -> bool {
        matches!(self.scalar(value), Some(Scalar::Open(_)))
    }

    pub fn is_collection(&self, value: ValueRef<'m>) -> bool {
        matches!(self.type_of(value), Some(ValueType::List | ValueType::Map))
    }

    /// `None` until a reference is resolved.
    #[inline(always)] // Hot in the profile of `check`.
    pub fn type_of(&self, value: ValueRef<'m>) -> Option<ValueType> {
        match self.follow(value) {
            ValueRef::Source(node) => match &node.kind {
                Kind::Scalar(scalar) => Some(type_of_scalar(scalar)),
                Kind::List(_) => Some(ValueType::List),
                Kind::Map(_) => Some(ValueType::Map),
                Kind::Template(_) => None,
            },
            ValueRef::Slot(slot) => match &self.slots[slot.index()].state {
                SlotState::Scalar(at) => Some(type_of_scalar(&self.scalars[*at as usize])),
                SlotState::Lists | SlotState::List(_) => Some(ValueType::List),
                SlotState::Maps | SlotState::UnmergedMap | SlotState::Map { .. } => {
                    Some(ValueType::Map)
                }
                SlotState::Pending | SlotState::Active | SlotState::Same(_) => None,
            },
        }
    }

    /// Works out the members of a map or a list, if that has not been done.
    #[inline(always)] // Hot in the profile of `check`.
    pub fn expand(&mut self, slot: SlotId) {
        if self.is_unexpanded(slot) {
            expand::expand(self, slot);
        }
    }

    /// A member of a map.
    #[inline(always)] // Hot in the profile of `check`.
    pub fn member(&mut self, map: ValueRef<'m>, name: Name) -> Option<ValueRef<'m>> {
        let slot = match self.follow(map) {
            ValueRef::Source(node) => return Some(ValueRef::Source(&node.map()?.get(name)?.value)),
            ValueRef::Slot(slot) => slot,
        };
        self.expand(slot);
        let SlotState::Map { members, index } = &self.slots[slot.index()].state else {
            return None;
        };
        let members = &self.members[members.range()];
        let member = match index {
            Some(index) => &members[*self.indexes[*index as usize].get(&name)? as usize],
            None => members.iter().find(|member| member.name == name)?,
        };
        Some(member.value)
    }

    /// The member that a person means by a name. In a map that is not merged, such as one in a
    /// list, a key keeps its type. `render` spells such a key as YAML does, and the tree as Python.
    pub fn member_or_typed(&mut self, map: ValueRef<'m>, name: Name) -> Option<MapMember<'m>> {
        if let Some(value) = self.member(map, name) {
            return Some(MapMember { name, value });
        }
        let name = Name::typed(match name.as_str() {
            "true" => "True",
            "false" => "False",
            "null" => "None",
            other => other,
        });
        Some(MapMember { name, value: self.member(map, name)? })
    }

    /// An item of a list; a negative index counts from the end.
    pub fn list_item(&mut self, list: ValueRef<'m>, index: isize) -> Option<ValueRef<'m>> {
        match self.follow(list) {
            ValueRef::Source(node) => python_item(node.items(), index).map(ValueRef::Source),
            ValueRef::Slot(slot) => {
                self.expand(slot);
                let SlotState::List(items) = &self.slots[slot.index()].state else { return None };
                python_item(&self.items[items.range()], index).copied()
            }
        }
    }

    /// The `index`th member or item of an expanded slot.
    pub fn child(&self, slot: SlotId, index: usize) -> Option<ValueRef<'m>> {
        match &self.slots[slot.index()].state {
            SlotState::Map { members, .. } => Some(self.members[members.range()].get(index)?.value),
            SlotState::List(items) => self.items[items.range()].get(index).copied(),
            _ => None,
        }
    }
}

fn type_of_scalar(scalar: &Scalar) -> ValueType {
    if matches!(scalar, Scalar::Null) { ValueType::Null } else { ValueType::Scalar }
}

fn python_item<T>(items: &[T], index: isize) -> Option<&T> {
    if index < 0 {
        items.get(items.len().checked_add_signed(index)?)
    } else {
        items.get(index.unsigned_abs())
    }
}
