//! The merged tree of one view. Maps are merged a level at a time, when something looks inside,
//! and a subtree that one file alone gives is shared with that file.

use std::ops::Range;

use foldhash::HashMap;

use crate::base::data::{Name, Scalar};
use crate::base::key::{Key, Segment};
use crate::base::limits;
use crate::base::span::{DocSpan, Span};
use crate::syntax::reference::{Prefix, Syntax};
use crate::syntax::yaml::{Kind, Node};

#[derive(Clone, Copy)]
pub enum Item<'m> {
    /// Outside a `Layer`, this is always an inert node.
    Source(&'m Node),
    Slot(usize),
}

/// What one file says about one key.
#[derive(Clone, Copy)]
pub struct Layer<'m> {
    pub item: Item<'m>,
    pub prefix: Prefix,
    /// The key, or the list item.
    pub place: DocSpan,
    /// It came by reference, so all that is in it counts as written at `place`.
    pub copied: bool,
}

impl<'m> Layer<'m> {
    pub fn written(node: &'m Node, place: DocSpan) -> Layer<'m> {
        Layer { item: Item::Source(node), prefix: Prefix::None, place, copied: false }
    }

    fn inner(self, node: &'m Node, span: Span, prefix: Prefix) -> Layer<'m> {
        let place = if self.copied { self.place } else { DocSpan { span, ..self.place } };
        Layer { item: Item::Source(node), prefix, place, ..self }
    }
}

pub enum State {
    /// The layers are maps, not merged yet.
    Maps,
    /// One map whose prefixes are plain text: in a list, or as the value of `~key`.
    Verbatim,
    /// The layers are lists, not joined yet.
    Lists,
    /// The layers need references, or the rules of `fold`.
    Pending,
    /// Being folded.
    Active,
    Map(Range<usize>, Option<Box<HashMap<Name, usize>>>),
    List(Range<usize>),
    Scalar(Scalar),
    /// The same as a shared item, by index into `Tree::items`.
    Same(usize),
}

pub struct Slot {
    pub state: State,
    pub layers: Range<usize>,
    pub at: At,
}

/// Where a slot hangs in the tree.
#[derive(Clone, Copy)]
pub struct At {
    pub parent: Option<(usize, Segment)>,
    pub depth: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Null,
    Scalar,
    List,
    Map,
    /// Not known until a reference is resolved.
    Unknown,
}

pub struct Tree<'m> {
    syntax: &'m Syntax,
    pub slots: Vec<Slot>,
    pub layers: Vec<Layer<'m>>,
    pub members: Vec<(Name, Item<'m>)>,
    pub items: Vec<Item<'m>>,
    /// The layers of a map's keys while it is merged, each with the position of the next for its key.
    gathered: Vec<(Name, Layer<'m>, usize)>,
    /// Where in `gathered` the layers of a copied key start that has several and is unresolved, and its slot.
    borrowed: Vec<(usize, usize)>,
    /// For each key of that map: its first and last layer in `gathered`.
    groups: Vec<(Name, usize, usize)>,
}

/// Up to this many keys, a search beats a table.
const FEW: usize = 24;

impl<'m> Tree<'m> {
    pub fn new(syntax: &'m Syntax, room: usize) -> Tree<'m> {
        Tree {
            syntax,
            slots: Vec::with_capacity(room),
            layers: Vec::with_capacity(2 * room),
            members: Vec::with_capacity(room),
            items: Vec::new(),
            gathered: Vec::with_capacity(room / 2),
            borrowed: Vec::new(),
            groups: Vec::with_capacity(room / 2),
        }
    }

    pub fn slot(&mut self, state: State, layers: Range<usize>, at: At) -> Item<'m> {
        self.slots.push(Slot { state, layers, at });
        Item::Slot(self.slots.len() - 1)
    }

    pub fn is_full(&self) -> bool {
        (self.members.len() + self.items.len()).max(self.layers.len()).max(self.gathered.len())
            as u64
            > limits::VIEW_VALUES
    }

    pub fn push_layers(&mut self, layers: impl IntoIterator<Item = Layer<'m>>) -> Range<usize> {
        let start = self.layers.len();
        self.layers.extend(layers);
        start..self.layers.len()
    }

    pub fn key(&self, slot: usize) -> Key {
        let parents = std::iter::successors(self.slots[slot].at.parent, |&(parent, _)| {
            self.slots[parent].at.parent
        });
        let mut key = Key(parents.map(|(_, step)| step).collect());
        key.reverse();
        key
    }

    pub fn follow(&self, item: Item<'m>) -> Item<'m> {
        match item {
            Item::Slot(slot) => match self.slots[slot].state {
                State::Same(at) => self.items[at],
                _ => item,
            },
            Item::Source(_) => item,
        }
    }

    /// The slot of an item whose value is not known yet.
    pub fn waiting(&self, item: Item<'m>) -> Option<usize> {
        match item {
            Item::Slot(slot)
                if matches!(self.slots[slot].state, State::Pending | State::Active) =>
            {
                Some(slot)
            }
            _ => None,
        }
    }

    pub fn scalar(&self, item: Item<'m>) -> Option<&Scalar> {
        match self.follow(item) {
            Item::Source(Node { kind: Kind::Scalar(scalar), .. }) => Some(scalar),
            Item::Slot(slot) => match &self.slots[slot].state {
                State::Scalar(scalar) => Some(scalar),
                _ => None,
            },
            Item::Source(_) => None,
        }
    }

    pub fn shape(&self, item: Item<'m>) -> Shape {
        let of_scalar = |scalar: &Scalar| {
            if matches!(scalar, Scalar::Null) { Shape::Null } else { Shape::Scalar }
        };
        match self.follow(item) {
            Item::Source(node) => match &node.kind {
                Kind::Scalar(scalar) => of_scalar(scalar),
                Kind::Template(_) => Shape::Unknown,
                Kind::List(_) => Shape::List,
                Kind::Map(_) => Shape::Map,
            },
            Item::Slot(slot) => match &self.slots[slot].state {
                State::Maps | State::Verbatim | State::Map(..) => Shape::Map,
                State::Lists | State::List(_) => Shape::List,
                State::Scalar(scalar) => of_scalar(scalar),
                State::Pending | State::Active | State::Same(_) => Shape::Unknown,
            },
        }
    }

    /// The item for the layers from `start` on, which are the last ones pushed.
    fn settle(&mut self, start: usize, merged: bool, at: At) -> Item<'m> {
        let layers = &self.layers[start..];
        let last = layers[layers.len() - 1].item;
        let alike = |shapes: &[Shape]| {
            layers.iter().all(|layer| {
                layer.prefix == Prefix::None && shapes.contains(&self.shape(layer.item))
            })
        };
        let state = match (layers, self.shape(last)) {
            ([_], Shape::Null | Shape::Scalar) => None,
            ([_], _) if matches!(last, Item::Source(Node { inert: true, .. })) => None,
            ([only], Shape::Map) if merged && only.prefix == Prefix::None => Some(State::Maps),
            ([_], Shape::Map) => Some(State::Verbatim),
            ([_], Shape::List) => Some(State::Lists),
            ([_], Shape::Unknown) => Some(match last {
                Item::Source(node) => node
                    .template()
                    .and_then(|template| template.literal())
                    .map_or(State::Pending, |text| State::Scalar(Scalar::Text(text.into()))),
                Item::Slot(_) => State::Pending,
            }),
            (_, Shape::Map) if alike(&[Shape::Map]) => Some(State::Maps),
            (_, Shape::List) if alike(&[Shape::List]) => Some(State::Lists),
            (_, Shape::Null | Shape::Scalar) if alike(&[Shape::Null, Shape::Scalar]) => None,
            _ => Some(State::Pending),
        };
        match state {
            Some(state) => self.slot(state, start..self.layers.len(), at),
            None => {
                self.layers.truncate(start);
                last
            }
        }
    }

    /// Works out the members of a map or a list, if that has not been done.
    pub fn expand(&mut self, slot: usize) {
        match self.slots[slot].state {
            State::Maps => self.expand_map(slot, true),
            State::Verbatim => self.expand_map(slot, false),
            State::Lists => self.expand_list(slot),
            _ => {}
        }
    }

    /// Maps and lists that came by reference are opened first, since that uses the same buffers.
    fn expand_layers(&mut self, slot: usize) -> Range<usize> {
        let layers = self.slots[slot].layers.clone();
        for at in layers.clone() {
            if let Item::Slot(source) = self.follow(self.layers[at].item) {
                self.expand(source);
            }
        }
        layers
    }

    fn below(&self, slot: usize, step: Segment) -> At {
        At { parent: Some((slot, step)), depth: self.slots[slot].at.depth + 1 }
    }

    fn expand_list(&mut self, slot: usize) {
        let layers = self.expand_layers(slot);
        let start = self.items.len();
        for at in layers {
            let layer = self.layers[at];
            match self.follow(layer.item) {
                _ if self.is_full() => break,
                Item::Source(list) => {
                    for node in list.items() {
                        let first =
                            self.push_layers([layer.inner(node, node.span, Prefix::None)]).start;
                        let item = self.settle(
                            first,
                            false,
                            self.below(slot, Segment::Index(self.items.len() - start)),
                        );
                        self.items.push(item);
                    }
                }
                Item::Slot(source) => {
                    if let State::List(items) = &self.slots[source].state {
                        self.items.extend_from_within(items.clone());
                    }
                }
            }
        }
        self.slots[slot].state = State::List(start..self.items.len());
    }

    fn expand_map(&mut self, slot: usize, merged: bool) {
        let layers = self.expand_layers(slot);
        self.gathered.clear();
        self.groups.clear();
        self.borrowed.clear();
        for at in layers {
            self.gather(self.layers[at], merged);
        }
        let mut index = (self.gathered.len() > FEW)
            .then(|| HashMap::with_capacity_and_hasher(self.gathered.len(), Default::default()));
        for at in 0..self.gathered.len() {
            let (name, new) = (self.gathered[at].0, self.groups.len());
            let group = match &mut index {
                Some(index) => *index.entry(name).or_insert(new),
                None => self.groups.iter().position(|group| group.0 == name).unwrap_or(new),
            };
            match self.groups.get_mut(group) {
                Some((_, _, last)) => self.gathered[std::mem::replace(last, at)].2 = at,
                None => self.groups.push((name, at, at)),
            }
        }
        let start = self.members.len();
        for group in 0..self.groups.len() {
            let (name, mut at, last) = self.groups[group];
            let item = match self.gathered[at].1.item {
                item @ Item::Source(Node { inert: true, .. }) if at == last => item,
                _ => {
                    let first = self.layers.len();
                    let lender = self
                        .borrowed
                        .binary_search_by_key(&at, |own| own.0)
                        .map(|own| self.borrowed[own].1);
                    self.layers.push(self.gathered[at].1);
                    while at != last {
                        at = self.gathered[at].2;
                        self.layers.push(self.gathered[at].1);
                    }
                    // reclass adds the later layers to the very list that the original key has.
                    if let Ok(lender) = lender {
                        self.slots[lender].layers = first..self.layers.len();
                    }
                    self.settle(first, merged, self.below(slot, Segment::Name(name.plain())))
                }
            };
            self.members.push((name, item));
        }
        self.slots[slot].state = State::Map(start..self.members.len(), index.map(Box::new));
    }

    fn gather(&mut self, map: Layer<'m>, merged: bool) {
        let members = match self.follow(map.item) {
            _ if self.is_full() => return,
            Item::Source(node) => {
                return self.gathered.extend(node.entries().iter().map(|entry| {
                    let (name, prefix) =
                        if merged { (entry.name, entry.prefix) } else { (entry.key, Prefix::None) };
                    (name, map.inner(&entry.value, entry.key_span, prefix), 0)
                }));
            }
            Item::Slot(source) => match &self.slots[source].state {
                State::Map(members, _) => members.clone(),
                _ => 0..0,
            },
        };
        for &(key, item) in &self.members[members] {
            let (name, prefix) =
                if merged { self.syntax.split_key(key) } else { (key, Prefix::None) };
            let layered = |slot: &usize| {
                self.slots[*slot].layers.len() > 1
                    && matches!(self.slots[*slot].state, State::Pending)
            };
            self.borrowed
                .extend(self.waiting(item).filter(layered).map(|slot| (self.gathered.len(), slot)));
            match self.waiting(item) {
                // reclass copies a key that it has not resolved yet with all its layers.
                Some(waiting) => self.gathered.extend(
                    self.layers[self.slots[waiting].layers.clone()].iter().map(|layer| {
                        (
                            name,
                            Layer {
                                prefix: if prefix == Prefix::None { layer.prefix } else { prefix },
                                ..*layer
                            },
                            0,
                        )
                    }),
                ),
                None => self.gathered.push((
                    name,
                    Layer { item, prefix, place: map.place, copied: true },
                    0,
                )),
            }
        }
    }

    /// A member of a map.
    pub fn member(&mut self, map: Item<'m>, name: Name) -> Option<Item<'m>> {
        let slot = match self.follow(map) {
            Item::Source(node) => {
                return node.map()?.get(name).map(|entry| Item::Source(&entry.value));
            }
            Item::Slot(slot) => slot,
        };
        self.expand(slot);
        match &self.slots[slot].state {
            State::Map(members, Some(index)) => {
                index.get(&name).map(|at| self.members[members.start + at].1)
            }
            State::Map(members, None) => self.members[members.clone()]
                .iter()
                .find(|member| member.0 == name)
                .map(|member| member.1),
            _ => None,
        }
    }

    /// An item of a list; a negative index counts from the end.
    pub fn list_item(&mut self, list: Item<'m>, index: isize) -> Option<Item<'m>> {
        let from_start = |length: usize| {
            if index < 0 { length.checked_add_signed(index) } else { Some(index.unsigned_abs()) }
        };
        match self.follow(list) {
            Item::Source(node) => {
                node.items().get(from_start(node.items().len())?).map(Item::Source)
            }
            Item::Slot(slot) => {
                self.expand(slot);
                let State::List(items) = &self.slots[slot].state else { return None };
                self.items[items.clone()].get(from_start(items.len())?).copied()
            }
        }
    }

    /// The `index`th member or item of an expanded slot.
    pub fn child(&self, slot: usize, index: usize) -> Option<Item<'m>> {
        match &self.slots[slot].state {
            State::Map(members, _) => {
                self.members[members.clone()].get(index).map(|member| member.1)
            }
            State::List(items) => self.items[items.clone()].get(index).copied(),
            _ => None,
        }
    }
}
