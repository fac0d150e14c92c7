//! A map of the tree: its entries as written, and those in force after merge keys and duplicates.

use std::sync::Arc;

use foldhash::HashMap;

use super::markup::Prefix;
use super::{Flavor, Node, tags, typing};
use crate::base::data::Name;
use crate::base::span::{Problem, Span};

/// Up to this many entries, a search is quicker than an index.
const MOST_WITHOUT_INDEX: usize = 24;

/// A clone shares the entries. They are one step away from the node, since every walk of a tree
/// waits for memory at each step.
#[derive(Clone, Debug)]
pub struct Map {
    /// What is in force once merge keys are applied and duplicates are dropped.
    pub entries: Arc<[Entry]>,
    /// `None` for a small map with nothing unusual, as most are.
    extras: Option<Arc<MapExtras>>,
}

#[derive(Debug, Default)]
struct MapExtras {
    /// The entries as they stand in the file, if that is different.
    written: Option<Arc<[Entry]>>,
    /// Positions by name, for large maps.
    index: Option<HashMap<Name, u32>>,
    is_layered: bool,
    /// Some key such as `on` has its text for a name, and not the `True` that Python makes of it.
    has_respelled_keys: bool,
}

impl MapExtras {
    fn of(entries: &[Entry]) -> MapExtras {
        if entries.len() <= MOST_WITHOUT_INDEX {
            return MapExtras { is_layered: repeats_a_name(entries), ..MapExtras::default() };
        }
        let index: HashMap<Name, u32> = entries.iter().map(|entry| entry.name).zip(0..).collect();
        let is_layered = index.len() < entries.len();
        MapExtras { index: Some(index), is_layered, ..MapExtras::default() }
    }
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// As written, with its prefix.
    pub key: Name,
    pub name: Name,
    pub prefix: Prefix,
    pub key_span: Span,
    pub value: Node,
}

impl Map {
    /// A map with exactly these entries in force.
    pub fn new(entries: Arc<[Entry]>) -> Map {
        let extras = MapExtras::of(&entries);
        let is_needed = extras.is_layered || extras.index.is_some();
        Map { entries, extras: is_needed.then(|| Arc::new(extras)) }
    }

    /// Applies merge keys and lets the last of equal keys win, at the first one's position.
    pub fn from_written(written: Arc<[Entry]>, flavor: Flavor<'_>) -> Result<Map, Problem> {
        let map = Map::new(written);
        if !map.is_layered() && !map.entries.iter().any(|entry| entry.key.is_typed()) {
            return Ok(map);
        }
        let written = map.entries;
        let mut candidates = merged_entries(&written)?;
        candidates.extend(written.iter().filter(|entry| !entry.is_merge_key()));
        let entries = without_duplicates(&candidates, flavor);
        let mut extras = MapExtras::of(&entries);
        extras.has_respelled_keys =
            entries.iter().any(|entry| entry.key.is_typed() && entry.key.plain() != entry.name);
        if entries.len() != written.len() || written.iter().any(Entry::is_merge_key) {
            extras.written = Some(written);
        }
        Ok(Map { entries, extras: Some(Arc::new(extras)) })
    }

    pub fn written(&self) -> &[Entry] {
        self.extras.as_ref().and_then(|extras| extras.written.as_deref()).unwrap_or(&self.entries)
    }

    /// Whether it has duplicate keys or a merge key.
    pub fn is_irregular(&self) -> bool {
        self.extras.as_ref().is_some_and(|extras| extras.written.is_some())
    }

    /// Whether two entries have one name, as `k` and `~k` do.
    pub fn is_layered(&self) -> bool {
        self.extras.as_ref().is_some_and(|extras| extras.is_layered)
    }

    /// The entry with this name, whatever its prefix. A name with a prefix finds just that entry.
    pub fn get(&self, name: Name) -> Option<&Entry> {
        match self.extras.as_deref() {
            Some(MapExtras { has_respelled_keys: true, .. }) => {
                let mut entries = self.entries.iter();
                return entries.rfind(|entry| entry.name == name || entry.key.plain() == name);
            }
            Some(MapExtras { index: Some(index), .. }) => {
                if let Some(&position) = index.get(&name) {
                    return self.entries.get(position as usize);
                }
                // The index lacks only names with a prefix.
                if name.as_str().starts_with(char::is_alphanumeric) {
                    return None;
                }
            }
            _ => {}
        }
        self.entries.iter().rfind(|entry| entry.name == name || entry.key == name)
    }

    /// Every layer that this map has for a name.
    pub fn all(&self, name: Name) -> impl Iterator<Item = &Entry> {
        let candidates = if self.is_layered() {
            &self.entries[..]
        } else {
            self.get(name).map(std::slice::from_ref).unwrap_or_default()
        };
        candidates.iter().filter(move |entry| entry.name == name)
    }
}

impl Entry {
    pub fn is_merge_key(&self) -> bool {
        self.key.is_typed() && self.key.as_str() == tags::MERGE_KEY
    }

    /// The key, and the value too if it is on the same line.
    pub fn span(&self, text: &str) -> Span {
        let whole = Span { start: self.key_span.start, end: self.value.span.end };
        let one_line = whole.start < whole.end && !whole.of(text).contains('\n');
        if one_line { whole } else { self.key_span }
    }
}

fn repeats_a_name(entries: &[Entry]) -> bool {
    for (position, entry) in entries.iter().enumerate() {
        if entries[..position].iter().any(|earlier| earlier.name == entry.name) {
            return true;
        }
    }
    false
}

/// The entries that merge keys bring in, weakest first: in a list of maps, the first one wins.
fn merged_entries(written: &[Entry]) -> Result<Vec<&Entry>, Problem> {
    let mut merged = Vec::new();
    for entry in written.iter().filter(|entry| entry.is_merge_key()) {
        let sources = entry.value.list().unwrap_or(std::slice::from_ref(&entry.value));
        for source in sources.iter().rev() {
            let Some(map) = source.map() else {
                return Err(Problem::new(source.span, "`<<` needs a map or a list of maps"));
            };
            merged.extend(map.entries.iter());
        }
    }
    Ok(merged)
}

fn without_duplicates(candidates: &[&Entry], flavor: Flavor<'_>) -> Arc<[Entry]> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut positions: HashMap<Name, usize> = HashMap::default();
    for &entry in candidates {
        let replaces =
            matches!(flavor, Flavor::Marked(markup) if markup.replaces_in_map(entry.prefix));
        let key =
            if replaces && positions.contains_key(&entry.name) { entry.name } else { entry.key };
        let position = *positions.entry(typing::identity(key)).or_insert(entries.len());
        if let Some(first) = entries.get_mut(position) {
            first.key_span = entry.key_span;
            first.value = entry.value.clone();
        } else {
            entries.push(entry.clone());
        }
    }
    entries.into()
}
