//! A new key stands where its step says, below the comment that it gives.

use std::cell::RefCell;

use foldhash::HashMap;

use super::documents::DocumentPair;
use crate::base::data::Name;
use crate::base::key::{Key, Segment};
use crate::model::{Document, File};
use crate::rules::{KeyPlacement, Position};
use crate::syntax::yaml::{Entry, Node};

/// `file` is the edited one. Other keys that the step adds to the map may stand in between.
pub fn check(
    pair: &DocumentPair<'_>,
    file: &File,
    key: &Key,
    placement: &KeyPlacement,
) -> Result<(), String> {
    check_position(pair, key, placement.position)?;
    // The outermost of the new parents stands beside the neighbour, if that is in its map.
    let was_there = |key: &[Segment]| pair.old.written(key).is_some();
    if let Some(outermost) =
        key.prefixes().find(|start| !was_there(start)).map(|start| Key(start.to_vec()))
        && placement.neighbour().is_some_and(|name| was_there(&outermost.parent().child(name)))
    {
        check_position(pair, &outermost, placement.position)?;
    }

    let entry = pair.new.written_entry(key);
    if !file.parsed().json
        && entry.is_some_and(|entry| !has_comment_above(file, entry, &placement.comment))
    {
        return Err(format!("`{key}` would lack its comment"));
    }
    Ok(())
}

fn check_position(
    pair: &DocumentPair<'_>,
    key: &Key,
    position: Option<Position>,
) -> Result<(), String> {
    let (Some(position), Some(data)) = (position, &pair.new.data) else { return Ok(()) };
    let (Some(parent), Some(entry)) = (data.get(&key.parent()), data.entry(key)) else {
        return Ok(());
    };
    let mut orders = pair.orders.borrow_mut();
    let order =
        orders.entry(key.parent()).or_insert_with(|| MapOrder::of(pair.old, &key.parent(), parent));

    // Places are counted among the old keys and this one.
    let mut new_copies = order.positions(entry.name.plain()).to_vec();
    new_copies.retain(|at| order.old.binary_search(at).is_err());
    let place = |at: usize| {
        order.old.partition_point(|&old| old < at) + new_copies.partition_point(|&new| new < at)
    };
    let own = order.positions(entry.name.plain()).first().map(|&at| place(at));
    let last = (order.old.len() + new_copies.len()).checked_sub(1);
    // A new key is no neighbour of its own.
    let find = |neighbour| {
        let counts = |at: &&usize| order.old.binary_search(at).is_ok() || new_copies.contains(at);
        let found = order.positions(neighbour).iter().rfind(counts);
        found.map(|&at| place(at)).filter(|found| Some(*found) != own)
    };
    let wanted = match position {
        Position::First => Some(0),
        Position::Last => last,
        Position::After(name) => find(name).map(|position| position + 1).or(last),
        Position::Before(name) => find(name).map_or(last, |position| position.checked_sub(1)),
    };
    if own != wanted {
        return Err(format!("`{key}` would not stand where the step says"));
    }
    Ok(())
}

/// The side of a new key on which it has what it is to stand beside, or the end of its map.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Above,
    Below,
}

pub fn has_neighbour(old: &Document, map: &Key, position: Position) -> bool {
    KeyPlacement::at(position)
        .neighbour()
        .is_some_and(|name| old.written(&map.child(name)).is_some())
}

pub fn side(old: &Document, map: &Key, position: Position) -> Side {
    match position {
        Position::First => Side::Above,
        Position::After(_) if has_neighbour(old, map, position) => Side::Above,
        Position::After(_) | Position::Before(_) | Position::Last => Side::Below,
    }
}

/// The key that is written next to another, if the document did not have it before.
pub fn new_key_beside(pair: &DocumentPair<'_>, key: &Key, side: Side) -> Option<Key> {
    let entries = pair.new.written(&key.parent())?.written();
    let own = pair.new.written_entry(key)?.key_span;
    let own = entries.partition_point(|entry| entry.key_span < own);
    let next = entries.get(if side == Side::Above { own.checked_sub(1)? } else { own + 1 })?;
    let next_key = key.parent().child(next.name);
    (!next.is_merge_key() && pair.old.written(&next_key).is_none()).then_some(next_key)
}

pub type MapOrders = RefCell<HashMap<Key, MapOrder>>;

/// Where the keys of an edited map stand, among all that is written in it.
#[derive(Default)]
pub struct MapOrder {
    /// The keys that it had before, ascending.
    old: Vec<usize>,
    by_name: HashMap<Name, Vec<usize>>,
}

impl MapOrder {
    fn of(old: &Document, key: &Key, map: &Node) -> MapOrder {
        let mut order = MapOrder::default();
        for (position, entry) in map.written().iter().enumerate() {
            if entry.is_merge_key() || old.written(&key.child(entry.name)).is_some() {
                order.old.push(position);
            }
            order.by_name.entry(entry.name.plain()).or_default().push(position);
        }
        order
    }

    fn positions(&self, name: Name) -> &[usize] {
        self.by_name.get(&name).map_or(&[], Vec::as_slice)
    }
}

fn has_comment_above(file: &File, entry: &Entry, comment: &[String]) -> bool {
    let line = file.lines().line(entry.key_span.start);
    comment.iter().rev().zip(1..).all(|(wanted, distance)| {
        line > distance
            && file
                .lines()
                .span(file.text(), line - distance)
                .of(file.text())
                .trim_end()
                .ends_with(wanted)
    })
}
