//! Resolves the keys of one view: all of them, or just those that are asked for.
//!
//! A full run takes the keys in reclass's own order, because that order decides which error
//! reclass reports, and whether it trips over a reference that it has not reached yet.

use std::collections::VecDeque;

use super::inventory::Inventory;
use super::merge::{At, Item, Layer, Shape, State, Tree};
use super::view::View;
use crate::base::data::{Scalar, Value};
use crate::base::fault::{Cause, Fault};
use crate::base::key::{Key, Segment};
use crate::base::limits;
use crate::base::span::{DocSpan, Span};
use crate::model::{Document, Model};
use crate::syntax::reference::Query;
use crate::syntax::yaml::Node;

pub struct Resolver<'m> {
    pub(super) model: &'m Model,
    pub(super) view: &'m View,
    pub(super) inventory: Option<&'m Inventory>,
    pub(super) tree: Tree<'m>,
    pub(super) parameters: Item<'m>,
    pub(super) missing: Missing,
    /// In a full run, the queries for which reclass has gathered the inventory.
    pub(super) gathered: Option<Vec<&'m Query>>,
    /// A path or a query was built from a value.
    pub(super) reads_values: bool,
    /// The keys still to resolve, in a full run.
    pub(super) queue: Option<VecDeque<usize>>,
    pub(super) faults: Vec<Fault>,
    depth: usize,
    /// Levels of paths and values that those references are inside of, which use the stack too.
    pub(super) nesting: usize,
    pub(super) spent_values: u64,
    pub(super) spent_bytes: u64,
    /// The slots that use a map or a list from elsewhere, so that the tree may be far larger than it looks.
    pub(super) shared: Vec<usize>,
    pub(super) halted: bool,
}

/// What becomes of a reference with no target.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Missing {
    /// It is a fault, and stays open.
    Reported,
    /// It stays open.
    Expected,
    /// It is a fault, and its key becomes null, as in reclass.
    Null,
}

/// The key that is being resolved, and the layer of it that holds the reference.
#[derive(Clone, Copy)]
pub struct Asker {
    pub slot: usize,
    pub place: DocSpan,
}

/// What went wrong in one layer. `fold` decides whether it counts.
#[derive(Default)]
pub struct Trouble {
    pub missing: Vec<Key>,
    /// A target that reclass reads before it has resolved it.
    pub early: Option<Key>,
}

impl<'m> Resolver<'m> {
    /// Resolves only what is asked for, until `run` is called.
    pub fn new(model: &'m Model, view: &'m View) -> Resolver<'m> {
        Resolver::with_room(model, view, 32)
    }

    pub(super) fn with_room(model: &'m Model, view: &'m View, room: usize) -> Resolver<'m> {
        let mut resolver = Resolver {
            model,
            view,
            inventory: None,
            tree: Tree::new(&model.reclass().syntax, room),
            parameters: Item::Slot(0),
            missing: Missing::Reported,
            gathered: None,
            reads_values: false,
            queue: None,
            faults: Vec::new(),
            depth: 0,
            nesting: 0,
            spent_values: 0,
            spent_bytes: 0,
            shared: Vec::new(),
            halted: false,
        };
        resolver.parameters = resolver.section(|part| part.data.as_ref(), view.automatic.as_ref());
        resolver
    }

    fn section(
        &mut self,
        pick: fn(&Document) -> Option<&Node>,
        automatic: Option<&'m (usize, Node)>,
    ) -> Item<'m> {
        let (model, view) = (self.model, self.view);
        let layer = |doc, node| Layer::written(node, DocSpan { doc, span: Span::default() });
        let of = |layers: &'m [super::view::Layer]| {
            layers.iter().filter_map(move |own| Some(layer(own.doc, pick(&model[own.doc])?)))
        };
        let (early, late) = view.layers.split_at(automatic.map_or(0, |(at, _)| *at));
        let layers = self.tree.push_layers(
            of(early).chain(automatic.map(|(_, node)| layer(view.root, node))).chain(of(late)),
        );
        // Only a document can be a list.
        let is_list = self.tree.layers[layers.clone()]
            .iter()
            .any(|layer| self.tree.shape(layer.item) == Shape::List);
        self.tree.slot(
            if is_list { State::Lists } else { State::Maps },
            layers,
            At { parent: None, depth: 0 },
        )
    }

    pub(super) fn exports(&mut self) -> Item<'m> {
        self.section(|part| part.exports.as_ref(), None)
    }

    /// Resolves everything below `root`.
    pub(super) fn run(&mut self, root: Item<'m>) {
        self.queue = Some(VecDeque::with_capacity(self.tree.members.capacity()));
        if let Item::Slot(slot) = root {
            self.discover(slot);
        }
        if self.gathered.is_none() {
            let waiting: Vec<usize> = self.queue.iter().flatten().copied().collect();
            self.gather_inventory(&waiting);
        }
        while let Some(slot) = self.queue.as_mut().and_then(VecDeque::pop_front) {
            self.force(slot);
        }
        self.queue = None;
        self.check_size();
    }

    /// The value of one key.
    pub fn get(&mut self, key: &[Segment]) -> Option<Value> {
        let item = key.iter().try_fold(self.parameters, |item, step| {
            self.settle(item);
            match (*step, self.tree.shape(item)) {
                (Segment::Name(name), Shape::List) => {
                    self.tree.list_item(item, name.as_str().parse().ok()?)
                }
                (Segment::Name(name), _) => self.tree.member(item, name),
                (Segment::Index(index), _) => self.tree.list_item(item, index.try_into().ok()?),
                (Segment::Named(_), _) => None,
            }
        })?;
        Some(self.value(item, 0))
    }

    fn discover(&mut self, slot: usize) {
        if self.tree.waiting(Item::Slot(slot)).is_some() {
            self.queue.iter_mut().for_each(|queue| queue.push_back(slot));
            return;
        }
        let known = self.tree.slots.len();
        self.tree.expand(slot);
        if self.tree.is_full() || self.tree.slots[slot].at.depth > limits::VIEW_DEPTH {
            return self.halt_for_size(slot);
        }
        // The slots that this made are its members, in order. Others are shared, and already known.
        for member in known..self.tree.slots.len() {
            if !self.halted {
                self.discover(member);
            }
        }
    }

    pub(super) fn settle(&mut self, item: Item<'m>) {
        if let Some(slot) = self.tree.waiting(item) {
            self.force(slot);
        }
    }

    pub(super) fn force(&mut self, slot: usize) {
        if !matches!(self.tree.slots[slot].state, State::Pending) {
            return;
        }
        if self.depth >= limits::REFERENCE_DEPTH || self.nesting > 10 * limits::REFERENCE_DEPTH {
            self.halt(
                slot,
                format!(
                    "references lead to references past the limit of {} steps",
                    limits::REFERENCE_DEPTH
                ),
            );
        }
        self.tree.slots[slot].state = State::Active;
        self.depth += 1;
        let state =
            if self.halted { State::Scalar(Scalar::Open("".into())) } else { self.fold(slot) };
        self.depth -= 1;
        let fresh = matches!(state, State::Maps | State::Verbatim | State::Lists);
        self.tree.slots[slot].state = state;
        if fresh && self.queue.is_some() {
            self.discover(slot);
        }
    }

    pub(super) fn fault(&mut self, asker: Asker, cause: Cause) {
        if !self.halted {
            self.faults.push(Fault { place: asker.place, key: self.tree.key(asker.slot), cause });
        }
    }

    pub(super) fn asker(&self, slot: usize) -> Asker {
        let last = self.tree.layers[self.tree.slots[slot].layers.clone()].last();
        Asker {
            slot,
            place: last.map_or(DocSpan { doc: self.view.root, span: Span::default() }, |layer| {
                layer.place
            }),
        }
    }

    fn halt(&mut self, slot: usize, message: String) {
        self.fault(self.asker(slot), Cause::Limit(message));
        self.halted = true;
    }

    pub(super) fn scalar(&mut self, scalar: Scalar, asker: Asker) -> Item<'m> {
        let at = self.tree.slots[asker.slot].at;
        self.tree.slot(State::Scalar(scalar), 0..0, at)
    }

    pub(super) fn is_open(&self, item: Item<'m>) -> bool {
        matches!(self.tree.scalar(item), Some(Scalar::Open(_)))
    }
}
