//! Finds the routes that only rename: all layers of the old key move, none has the new key, and all
//! parents of both are plain maps. Those layers merge at the new key as they did at the old one, so
//! no view needs a look. That matters where a pattern matches a key in each of a view's many layers.

use foldhash::{HashMap, HashSet};

use super::route::Route;
use crate::base::data::Name;
use crate::base::key::{Key, Segment};
use crate::resolve::Hierarchy;
use crate::syntax::reference::Prefix;
use crate::syntax::yaml::Node;

/// What the documents have on the way to the keys of some routes.
#[derive(Default)]
pub struct Crossings {
    /// How many entries all documents have at each key.
    entries: HashMap<Key, usize>,
    /// The keys that are no plain map somewhere.
    irregular: HashSet<Key>,
}

impl Crossings {
    /// Goes through the documents once, for all routes.
    pub fn of(hierarchy: &Hierarchy, routes: &[Route<'_>]) -> Crossings {
        let mut crossings = Crossings::default();
        let mut next_names: HashMap<Key, HashSet<Name>> = HashMap::default();
        for key in routes.iter().flat_map(|route| [&route.from, &route.to]) {
            for (length, segment) in key.iter().enumerate() {
                next_names
                    .entry(Key(key[..length].to_vec()))
                    .or_default()
                    .extend(segment.as_name());
            }
        }
        if next_names.is_empty() {
            return crossings;
        }
        for (_, document) in hierarchy.documents() {
            if let Some(data) = &document.data {
                crossings.visit(&next_names, &mut Key::default(), data);
            }
        }
        crossings
    }

    fn visit(&mut self, next_names: &HashMap<Key, HashSet<Name>>, key: &mut Key, node: &Node) {
        let (Some(map), Some(names)) = (node.map(), next_names.get(key)) else { return };
        let mut entries = Vec::new();
        if names.len() < map.entries.len() && !map.is_layered() {
            entries.extend(names.iter().flat_map(|&name| map.all(name)));
        } else {
            entries.extend(map.entries.iter().filter(|entry| names.contains(&entry.name)));
        }
        for entry in entries {
            key.push(Segment::Name(entry.name));
            *self.entries.entry(key.clone()).or_default() += 1;
            if entry.prefix != Prefix::None || entry.value.map().is_none() {
                self.irregular.insert(key.clone());
            }
            self.visit(next_names, key, &entry.value);
            key.pop();
        }
    }

    pub fn only_renames(&self, route: &Route<'_>) -> bool {
        let has_plain_parents = |key: &Key| {
            !key.enters_list() && key.parent().prefixes().all(|own| !self.irregular.contains(own))
        };
        !route.step.converts()
            && !route.is_nested()
            && route.moved.len() == route.setters.len()
            && self.entries.get(&route.from) == Some(&route.moved.len())
            && !self.entries.contains_key(&route.to)
            && has_plain_parents(&route.from)
            && has_plain_parents(&route.to)
    }
}
