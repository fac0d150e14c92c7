//! Follows references through the merged tree of one view.
//!
//! A full run takes the keys in reclass's own order, because that order decides which error
//! reclass reports, and whether it trips over a reference that it has not reached yet.

use std::collections::VecDeque;
use std::fmt::Write;

use compact_str::CompactString;

use super::inventory::Inventory;
use super::merge::{At, Item, Layer, Shape, State, Tree};
use super::view::View;
use crate::data::{Name, Scalar, Value};
use crate::fault::{Cause, Fault};
use crate::key::{Key, Step};
use crate::limits;
use crate::model::{Model, Part};
use crate::reference::{Path, Piece, Query};
use crate::source::{Place, Span};
use crate::yaml::Node;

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
    queue: Option<VecDeque<usize>>,
    pub(super) faults: Vec<Fault>,
    depth: usize,
    spent_values: u64,
    spent_bytes: u64,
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
    pub place: Place,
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
        pick: fn(&Part) -> Option<&Node>,
        automatic: Option<&'m (usize, Node)>,
    ) -> Item<'m> {
        let (model, view) = (self.model, self.view);
        let layer = |file, node| Layer::written(node, Place { file, span: Span::default() });
        let of = |layers: &'m [super::view::Layer]| {
            layers.iter().filter_map(move |own| {
                Some(layer(own.file, pick(model[own.file].part(view.part)?)?))
            })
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
    pub fn get(&mut self, key: &[Step]) -> Option<Value> {
        let item = key.iter().try_fold(self.parameters, |item, step| {
            self.settle(item);
            match (*step, self.tree.shape(item)) {
                (Step::Name(name), Shape::List) => {
                    self.tree.list_item(item, name.as_str().parse().ok()?)
                }
                (Step::Name(name), _) => self.tree.member(item, name),
                (Step::Index(index), _) => self.tree.list_item(item, index.try_into().ok()?),
                (Step::Named(_), _) => None,
            }
        })?;
        Some(self.value(item, 0))
    }

    /// A computed class name, or the path that is missing. reclass resolves no references for it.
    pub(super) fn class_name(&mut self, pieces: &[Piece]) -> Result<String, Key> {
        let mut name = String::new();
        for piece in pieces {
            let path = match piece {
                Piece::Text(text) => {
                    name.push_str(text);
                    continue;
                }
                Piece::Reference(path) => path.clone(),
                Piece::Nested(inner) => {
                    self.model.reclass().syntax.split_path(&self.class_name(inner)?)
                }
                Piece::Query(_) => Path::new(),
            };
            let item =
                path.iter().try_fold(self.parameters, |item, name| self.tree.member(item, *name));
            match self.tree.scalar(item.ok_or_else(|| Key::of(&path))?) {
                Some(scalar) => name.push_str(&scalar.to_string()),
                None => name.push_str(&self.open(&path)),
            }
        }
        Ok(name)
    }

    /// Whether keys are met in reclass's order, so that its accidents can be foreseen.
    fn keeps_order(&self) -> bool {
        self.queue.is_some() || self.missing == Missing::Null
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

    fn force(&mut self, slot: usize) {
        if !matches!(self.tree.slots[slot].state, State::Pending) {
            return;
        }
        if self.depth >= limits::REFERENCE_DEPTH {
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
            place: last
                .map_or(Place { file: self.view.root, span: Span::default() }, |layer| layer.place),
        }
    }

    fn halt(&mut self, slot: usize, message: String) {
        self.fault(self.asker(slot), Cause::Limit(message));
        self.halted = true;
    }

    /// A tree that grows without end has a key that copies one of its own parents.
    pub(super) fn halt_for_size(&mut self, slot: usize) {
        if self.halted {
            return;
        }
        let parents: Vec<usize> = std::iter::successors(Some(slot), |&slot| {
            self.tree.slots[slot].at.parent.map(|(parent, _)| parent)
        })
        .collect();
        let copies_parent = |slot: &&usize| {
            let mut layers = self.tree.layers[self.tree.slots[**slot].layers.clone()].iter();
            layers.any(|layer| matches!(self.tree.follow(layer.item), Item::Slot(source) if parents.contains(&source)))
        };
        let (values, mebibytes, depth) =
            (limits::VIEW_VALUES, limits::VIEW_TEXT_BYTES >> 20, limits::VIEW_DEPTH);
        match parents.iter().rfind(copies_parent) {
            Some(&endless) => self.fault(self.asker(endless), Cause::ContainsItself),
            None => self.fault(self.asker(slot), Cause::Limit(format!("the expanded data is past the limit of {values} values, {mebibytes} MiB of text or {depth} levels"))),
        }
        self.halted = true;
    }

    pub(super) fn scalar(&mut self, scalar: Scalar, asker: Asker) -> Item<'m> {
        let at = self.tree.slots[asker.slot].at;
        self.tree.slot(State::Scalar(scalar), 0..0, at)
    }

    pub(super) fn is_open(&self, item: Item<'m>) -> bool {
        matches!(self.tree.scalar(item), Some(Scalar::Open(_)))
    }

    fn open(&self, path: &[Name]) -> CompactString {
        let syntax = &self.model.reclass().syntax;
        [syntax.open.as_str(), &syntax.join_path(path), &syntax.close].into_iter().collect()
    }

    /// The value of a string with references.
    pub(super) fn render(
        &mut self,
        pieces: &'m [Piece],
        asker: Asker,
        trouble: &mut Trouble,
    ) -> Item<'m> {
        let scalar = match pieces {
            [Piece::Query(query)] => return self.query(query, asker, trouble),
            [whole @ (Piece::Reference(_) | Piece::Nested(_))] => {
                match self.reference(whole, asker, trouble) {
                    Ok(item) => return item,
                    Err(open) => Scalar::Open(open),
                }
            }
            _ => self.text(pieces, asker, trouble).map_or_else(Scalar::Open, Scalar::Text),
        };
        self.scalar(scalar, asker)
    }

    /// `Err` holds the text of one that stays open.
    fn reference(
        &mut self,
        piece: &'m Piece,
        asker: Asker,
        trouble: &mut Trouble,
    ) -> Result<Item<'m>, CompactString> {
        let syntax = &self.model.reclass().syntax;
        match piece {
            Piece::Reference(path) => self.lookup(path, asker, trouble),
            Piece::Nested(inner) => {
                self.reads_values = true;
                let mut own = Trouble::default();
                let path = self.text(inner, asker, &mut own);
                own.missing
                    .into_iter()
                    .for_each(|path| self.fault(asker, Cause::Unresolved { path, fatal: true }));
                let path = path.map_err(|open| {
                    [syntax.open.as_str(), &open, &syntax.close]
                        .into_iter()
                        .collect::<CompactString>()
                })?;
                self.lookup(&syntax.split_path(&path), asker, trouble)
            }
            Piece::Text(_) | Piece::Query(_) => Err(CompactString::default()),
        }
    }

    /// Joins pieces into text. `Err` holds text that is still open.
    fn text(
        &mut self,
        pieces: &'m [Piece],
        asker: Asker,
        trouble: &mut Trouble,
    ) -> Result<CompactString, CompactString> {
        let (mut text, mut open) = (CompactString::default(), false);
        for piece in pieces {
            let before = text.len();
            match piece {
                Piece::Text(literal) => text.push_str(literal),
                _ => match self.reference(piece, asker, trouble) {
                    Ok(item) => open |= self.embed(item, piece, &mut text, trouble),
                    Err(unresolved) => {
                        text.push_str(&unresolved);
                        open = true;
                    }
                },
            }
            self.spent_bytes += (text.len() - before) as u64;
            if self.spent_bytes > limits::VIEW_TEXT_BYTES {
                self.halt_for_size(asker.slot);
                return Err(CompactString::default());
            }
        }
        if open { Err(text) } else { Ok(text) }
    }

    /// Appends a value in Python's spelling, and says whether it is open.
    fn embed(
        &mut self,
        item: Item<'m>,
        piece: &Piece,
        text: &mut CompactString,
        trouble: &mut Trouble,
    ) -> bool {
        match self.tree.scalar(item) {
            Some(Scalar::Text(own)) => text.push_str(own),
            Some(scalar) => drop(write!(text, "{scalar}")),
            None => {
                let waiting = self.keeps_order() && self.holds_waiting(item, 0);
                if waiting {
                    trouble.early = Some(if let Piece::Reference(path) = piece {
                        Key::of(path)
                    } else {
                        Key::default()
                    });
                }
                if waiting && self.missing == Missing::Null {
                    // reclass puts its unresolved objects into the text as they are.
                    return false;
                }
                let mut value = self.value(item, 0);
                let mut open = false;
                value.each_scalar(&mut Key::default(), &mut |_, scalar| {
                    open |= matches!(scalar, Scalar::Open(_))
                });
                text.push_str(&value.python());
                return open;
            }
        }
        self.is_open(item)
    }

    fn holds_waiting(&mut self, item: Item<'m>, depth: u32) -> bool {
        let Item::Slot(slot) = self.tree.follow(item) else { return false };
        self.spent_values += 1;
        self.tree.expand(slot);
        let mut index = 0;
        while let Some(child) = self
            .tree
            .child(slot, index)
            .filter(|_| depth < limits::VIEW_DEPTH && self.spent_values < limits::VIEW_VALUES)
        {
            if self.tree.waiting(child).is_some() || self.holds_waiting(child, depth + 1) {
                return true;
            }
            index += 1;
        }
        false
    }

    pub(super) fn lookup(
        &mut self,
        path: &[Name],
        asker: Asker,
        trouble: &mut Trouble,
    ) -> Result<Item<'m>, CompactString> {
        let (mut item, mut forced, mut in_list) = (self.parameters, false, false);
        for (at, &name) in path.iter().enumerate() {
            let last = at + 1 == path.len();
            let next = match self.tree.member(item, name) {
                None if !last && self.tree.shape(item) == Shape::List => {
                    in_list = true;
                    let found = name
                        .as_str()
                        .trim()
                        .parse()
                        .ok()
                        .and_then(|index| self.tree.list_item(item, index));
                    if found.is_none() && self.view.is_node() {
                        self.fault(
                            asker,
                            Cause::Crash(format!(
                                "`{}` is a list, and has no item `{name}`",
                                Key::of(&path[..at])
                            )),
                        );
                        return Err(self.open(path));
                    }
                    found
                }
                None if self.is_open(item) => return Err(self.open(path)),
                next => next,
            };
            let waiting = next.and_then(|next| self.tree.waiting(next));
            // reclass resolves nothing inside a list on behalf of a reference.
            let blocked = waiting.is_some() && in_list && !last && self.queue.is_some();
            let Some(next) = next.filter(|_| !blocked) else {
                trouble.missing.push(Key::of(path));
                return Err(self.open(path));
            };
            if let Some(slot) = waiting {
                let early = last && (forced || in_list) && self.keeps_order();
                trouble.early = early.then(|| Key::of(path)).or(trouble.early.take());
                if early && self.missing == Missing::Null {
                    return Err(self.open(path));
                } else if matches!(self.tree.slots[slot].state, State::Active) {
                    if !(early && in_list) {
                        self.fault(asker, Cause::ReferenceCycle(Key::of(path)));
                    }
                    return Err(self.open(path));
                }
                self.force(slot);
                forced = true;
            }
            item = next;
        }
        Ok(self.tree.follow(item))
    }

    /// Copies an item out of the tree, resolving what is still waiting.
    pub(super) fn value(&mut self, item: Item<'m>, depth: u32) -> Value {
        self.settle(item);
        let slot = match self.tree.follow(item) {
            Item::Source(node) if !self.shared.is_empty() && self.spend(node) => {
                return self.refuse(item);
            }
            Item::Source(node) => return node.to_value(),
            Item::Slot(slot) => slot,
        };
        self.tree.expand(slot);
        self.spent_values += 1;
        if depth > limits::VIEW_DEPTH || self.is_spent() || self.tree.is_full() {
            return self.refuse(item);
        }
        match &self.tree.slots[slot].state {
            State::Map(members, _) => {
                let members = members.clone();
                let member = |at: usize| {
                    (self.tree.members[at].0, self.value(self.tree.members[at].1, depth + 1))
                };
                Value::Map(members.map(member).collect())
            }
            State::List(items) => Value::List(
                items.clone().map(|at| self.value(self.tree.items[at], depth + 1)).collect(),
            ),
            State::Scalar(scalar) => {
                self.spent_bytes += scalar.as_str().map_or(0, str::len) as u64;
                Value::Scalar(scalar.clone())
            }
            _ => Value::Scalar(Scalar::Open("".into())),
        }
    }

    /// Counts a shared subtree that is about to be copied, and says whether that is too much.
    fn spend(&mut self, node: &Node) -> bool {
        if !self.is_spent() {
            let size = super::size::of_node(node);
            self.spent_values += size.values;
            self.spent_bytes += size.bytes;
        }
        self.is_spent()
    }

    /// Twice the limits, since a full run has already paid for what is copied out after it.
    fn is_spent(&self) -> bool {
        self.halted
            || self.spent_values > 2 * limits::VIEW_VALUES
            || self.spent_bytes > 2 * limits::VIEW_TEXT_BYTES
    }

    fn refuse(&mut self, item: Item<'m>) -> Value {
        self.halt_for_size(if let Item::Slot(slot) = item { slot } else { 0 });
        Value::Scalar(Scalar::Open("".into()))
    }
}
