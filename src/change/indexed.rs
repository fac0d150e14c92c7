//! Plain data in which many keys of one large map can be read, set and taken in linear time.
//!
//! A `Value` searches its map for each key, and closes the gap after each that goes. Here a large
//! map gets a table, and its last entry fills the gap. The table remembers the order.

#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Bound;

use foldhash::HashMap;
use smallvec::SmallVec;

use crate::base::data::{Name, Value, position_of_name};
use crate::base::key::{Key, Segment};
use crate::syntax::reference::Syntax;

/// Up to this many entries, a search is quicker than a table.
const MOST_WITHOUT_TABLE: usize = if cfg!(test) { 2 } else { 64 };

pub struct IndexedValue<'a> {
    value: Value,
    syntax: &'a Syntax,
    /// By the key of each map, with its names as they are stored.
    tables: RefCell<BTreeMap<Key, MapTable>>,
}

/// As much of a key as the data has.
struct Descent<'v> {
    /// With the names as they are stored.
    key: SmallVec<[Segment; 8]>,
    positions: SmallVec<[usize; 8]>,
    value: &'v Value,
}

/// `get`, `get_mut`, `put` and `take` do what those of a `Value` do, except that a map which `get`
/// shows may be out of order.
impl<'a> IndexedValue<'a> {
    pub fn new(value: Value, syntax: &'a Syntax) -> IndexedValue<'a> {
        IndexedValue { value, syntax, tables: RefCell::default() }
    }

    pub fn whole(&self) -> Cow<'_, Value> {
        let mut whole = Cow::Borrowed(&self.value);
        for (key, table) in self.tables.borrow().iter().filter(|(_, table)| table.is_shuffled) {
            table.restore_order(whole.to_mut().get_mut(key));
        }
        whole
    }

    pub fn whole_mut(&mut self) -> &mut Value {
        self.settle(&[], &[])
    }

    pub fn into_whole(mut self) -> Value {
        std::mem::replace(self.whole_mut(), Value::NULL)
    }

    pub fn get(&self, key: &[Segment]) -> Option<&Value> {
        let found = self.descend(key);
        match key.get(found.key.len()) {
            None => Some(found.value),
            Some(Segment::Named(_)) => found.value.get(&key[found.key.len()..]),
            Some(_) => None,
        }
    }

    pub fn get_mut(&mut self, key: &[Segment]) -> Option<&mut Value> {
        let Descent { key: stored, positions, .. } = self.descend(key);
        (stored.len() == key.len()).then(|| self.settle(&stored, &positions))
    }

    pub fn put(&mut self, key: &[Segment], value: Value) {
        let Descent { key: stored, positions, .. } = self.descend(key);
        let missing = &key[stored.len()..];
        let (Value::Map(entries), [Segment::Name(name), rest @ ..]) =
            (member_at(&mut self.value, &positions), missing)
        else {
            return self.settle(&stored, &positions).put(missing, value);
        };
        let mut member = Value::NULL;
        member.put(rest, value);
        entries.push((*name, member));
        if let Some(table) = self.tables.get_mut().get_mut(&stored[..]) {
            table.push(stem(self.syntax, *name));
        }
    }

    pub fn take(&mut self, key: &[Segment]) -> Option<Value> {
        let Descent { key: stored, positions, .. } = self.descend(key);
        let (&position, above) = positions.split_last().filter(|_| stored.len() == key.len())?;
        let parent = &stored[..above.len()];
        self.settle(&stored, &positions);
        let Value::Map(entries) = member_at(&mut self.value, above) else {
            // The later items get other keys.
            return self.settle(parent, above).take(&[Segment::Index(position)]);
        };
        let Some(table) = self.tables.get_mut().get_mut(parent) else {
            return Some(entries.remove(position).1);
        };
        let last = stem(self.syntax, entries.last()?.0);
        let (name, value) = entries.swap_remove(position);
        table.swap_remove(position, stem(self.syntax, name), last);
        Some(value)
    }

    /// Puts a prefix before the name of a key, which keeps its place.
    pub fn add_prefix(&mut self, key: &[Segment], mark: &str) {
        let Descent { key: stored, positions, .. } = self.descend(key);
        let Some((&position, above)) = positions.split_last().filter(|_| stored.len() == key.len())
        else {
            return;
        };
        self.settle(&stored, &positions);
        if let Value::Map(entries) = member_at(&mut self.value, above) {
            let name = &mut entries[position].0;
            *name = Name::new(&format!("{mark}{name}"));
        }
    }

    /// The last name of a map that `fits`, of those that are one of `names` but for their prefixes
    /// and their type.
    pub fn last_name_like(
        &self,
        map: &[Segment],
        names: &[Name],
        fits: impl Fn(Name) -> bool,
    ) -> Option<Name> {
        self.names_like(map, names).into_iter().rfind(|&name| fits(name))
    }

    /// All of those in their order, and in a small map the other names too.
    pub fn names_like(&self, map: &[Segment], names: &[Name]) -> Vec<Name> {
        let found = self.descend(map);
        let entries = if found.key.len() == map.len() { found.value.entries() } else { &[] };
        let in_table = self.with_table(&found.key, entries, |table| {
            let mut positions = Vec::new();
            for &name in names {
                positions.extend_from_slice(table.positions(stem(self.syntax, name)));
            }
            positions.sort_by_key(|&position| table.ranks[position]);
            positions.dedup();
            positions.into_iter().map(|position| entries[position].0).collect()
        });
        in_table.unwrap_or_else(|| entries.iter().map(|(name, _)| *name).collect())
    }

    fn descend(&self, key: &[Segment]) -> Descent<'_> {
        let mut found =
            Descent { key: SmallVec::new(), positions: SmallVec::new(), value: &self.value };
        for &segment in key {
            let (position, stored, member) = match (found.value, segment) {
                (Value::Map(entries), Segment::Name(name)) => {
                    let Some(at) = self.position(&found.key, entries, name) else { break };
                    (at, Segment::Name(entries[at].0), &entries[at].1)
                }
                (Value::List(items), Segment::Index(at)) if at < items.len() => {
                    (at, segment, &items[at])
                }
                _ => break,
            };
            found.key.push(stored);
            found.positions.push(position);
            found.value = member;
        }
        found
    }

    fn position(&self, map: &[Segment], entries: &[(Name, Value)], name: Name) -> Option<usize> {
        let in_table = self.with_table(map, entries, |table| {
            let alike = table.positions(stem(self.syntax, name));
            Some(alike[position_of_name(alike.iter().map(|&at| entries[at].0), name)?])
        });
        in_table.unwrap_or_else(|| position_of_name(entries.iter().map(|(own, _)| *own), name))
    }

    /// `None` for a map that has never been large.
    fn with_table<T>(
        &self,
        map: &[Segment],
        entries: &[(Name, Value)],
        read: impl FnOnce(&MapTable) -> T,
    ) -> Option<T> {
        let mut tables = self.tables.borrow_mut();
        if entries.is_empty() {
            return None;
        }
        if let Some(table) = tables.get(map) {
            return Some(read(table));
        }
        if entries.len() <= MOST_WITHOUT_TABLE {
            return None;
        }
        let table = tables.entry(Key(map.to_vec())).or_default();
        for (name, _) in entries {
            table.push(stem(self.syntax, *name));
        }
        Some(read(table))
    }

    /// Puts all maps in a member back in order and drops their tables, so that it may change freely.
    fn settle(&mut self, stored: &[Segment], positions: &[usize]) -> &mut Value {
        let member = member_at(&mut self.value, positions);
        let tables = self.tables.get_mut();
        let later = tables.range::<[Segment], _>((Bound::Included(stored), Bound::Unbounded));
        let inside: Vec<Key> =
            later.map(|(key, _)| key).take_while(|key| key.starts_with(stored)).cloned().collect();
        for key in inside {
            if let Some(table) = tables.remove(&key).filter(|table| table.is_shuffled) {
                table.restore_order(member.get_mut(&key[stored.len()..]));
            }
        }
        member
    }
}

fn member_at<'v>(mut value: &'v mut Value, positions: &[usize]) -> &'v mut Value {
    for &position in positions {
        value = match value {
            Value::Map(entries) => &mut entries[position].1,
            Value::List(items) => &mut items[position],
            scalar @ Value::Scalar(_) => scalar,
        };
    }
    value
}

/// A name without its type and without any prefix.
fn stem(syntax: &Syntax, mut name: Name) -> Name {
    loop {
        let shorter = syntax.key_parts(name).name;
        if shorter == name {
            return name;
        }
        name = shorter;
    }
}

#[derive(Default)]
struct MapTable {
    /// The positions of the entries, each list in the order of the map.
    by_stem: HashMap<Name, SmallVec<[usize; 1]>>,
    /// For each entry, how many were put in before it.
    ranks: Vec<usize>,
    next_rank: usize,
    is_shuffled: bool,
}

impl MapTable {
    fn positions(&self, stem: Name) -> &[usize] {
        self.by_stem.get(&stem).map_or(&[], |positions| positions)
    }

    fn push(&mut self, stem: Name) {
        self.by_stem.entry(stem).or_default().push(self.ranks.len());
        self.ranks.push(self.next_rank);
        self.next_rank += 1;
    }

    fn swap_remove(&mut self, position: usize, stem: Name, stem_of_last: Name) {
        self.by_stem.entry(stem).or_default().retain(|own| *own != position);
        self.ranks.swap_remove(position);
        for own in self.by_stem.entry(stem_of_last).or_default() {
            if *own == self.ranks.len() {
                *own = position;
                self.is_shuffled = true;
            }
        }
    }

    fn restore_order(&self, map: Option<&mut Value>) {
        let Some(Value::Map(entries)) = map else { return };
        let mut ranked: Vec<_> = self.ranks.iter().zip(entries.drain(..)).collect();
        ranked.sort_by_key(|(rank, _)| **rank);
        entries.extend(ranked.into_iter().map(|(_, entry)| entry));
    }
}
