//! Finds what was probably meant by a key pattern that matches nothing.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::index::sites;
use super::near_names::NearNames;
use crate::base::data::Name;
use crate::base::key::{Key, Level, Pattern};
use crate::resolve::Hierarchy;
use crate::syntax::yaml::search::has_tag;

/// Keeps what it has found out about one hierarchy, for the guesses about many patterns.
#[derive(Default)]
pub struct KeyGuesser {
    below_fixed_keys: RefCell<HashMap<Key, NearNames>>,
    /// Of all keys at any depth. `None` if one has a template tag, and so may be any name.
    all_names: OnceCell<Option<HashSet<Name>>>,
}

impl KeyGuesser {
    pub fn similar_key(&self, hierarchy: &Hierarchy, pattern: &Pattern) -> Option<String> {
        let written = pattern.to_string();
        let mut candidates = Vec::new();
        candidates.extend(written.strip_prefix("parameters:").map(str::to_owned));
        if written.contains('.') {
            candidates.push(written.replace('.', ":"));
        }
        candidates.extend(respelt(hierarchy, self, pattern));
        candidates.into_iter().find(|candidate| is_set(hierarchy, candidate))
    }

    pub fn longer_key(&self, hierarchy: &Hierarchy, pattern: &Pattern) -> Option<String> {
        let names = self.all_names.get_or_init(|| all_names(hierarchy));
        // A number also matches the item of a list.
        let is_nowhere = |level: &Level| match (level, names) {
            (Level::Name(name), Some(names)) => {
                !names.contains(name) && name.as_str().parse::<usize>().is_err()
            }
            _ => false,
        };
        if pattern.levels.iter().any(is_nowhere) { None } else { longer_key(hierarchy, pattern) }
    }

    /// The name that was meant, if no key below the parent has this one.
    fn meant_below(
        &self,
        hierarchy: &Hierarchy,
        parent: &Pattern,
        name: Name,
    ) -> Option<&'static str> {
        let find = || NearNames::new(names_below(hierarchy, parent));
        let meant = |names: &NearNames| {
            if names.contains(name.as_str()) { None } else { names.meant(name.as_str()) }
        };
        if !parent.is_fixed() {
            return meant(&find());
        }
        meant(self.below_fixed_keys.borrow_mut().entry(parent.fixed_start()).or_insert_with(find))
    }
}

fn all_names(hierarchy: &Hierarchy) -> Option<HashSet<Name>> {
    let mut names = HashSet::default();
    for root in hierarchy.documents().filter_map(|(_, document)| document.root.as_ref()) {
        root.walk(&mut Vec::new(), &mut |_, node| {
            names.extend(node.entries().iter().flat_map(|entry| [entry.name, entry.key.plain()]));
        });
    }
    (!names.iter().any(|name| has_tag(name.as_str()))).then_some(names)
}

/// A pattern that is written almost like `pattern`, and that some document matches.
pub fn similar_key(hierarchy: &Hierarchy, pattern: &Pattern) -> Option<String> {
    KeyGuesser::default().similar_key(hierarchy, pattern)
}

/// A key that ends as `pattern` does, for one whose first levels were forgotten.
pub fn longer_key(hierarchy: &Hierarchy, pattern: &Pattern) -> Option<String> {
    let anywhere = Pattern::parse(&format!("**:{pattern}")).ok()?;
    let found = sites(hierarchy, &anywhere);
    let shortest = found.iter().map(|site| &site.hit.key).min_by_key(|key| key.len())?;
    let candidate = shortest.to_string();
    is_set(hierarchy, &candidate).then_some(candidate)
}

/// The first of those two guesses that there is.
pub fn similar_or_longer(hierarchy: &Hierarchy, pattern: &Pattern) -> Option<String> {
    similar_key(hierarchy, pattern).or_else(|| longer_key(hierarchy, pattern))
}

fn is_set(hierarchy: &Hierarchy, written: &str) -> bool {
    Pattern::parse(written).is_ok_and(|pattern| !sites(hierarchy, &pattern).is_empty())
}

/// The pattern with each name that no document has at its level replaced by the closest one.
fn respelt(hierarchy: &Hierarchy, guesser: &KeyGuesser, pattern: &Pattern) -> Option<String> {
    let written = pattern.to_string();
    let mut parts: Vec<&str> = written.split(':').collect();
    // A colon inside a selector divides no levels.
    if parts.len() != pattern.levels.len() {
        return None;
    }

    let mut parent = pattern.clone();
    parent.levels.clear();
    for (position, level) in pattern.levels.iter().enumerate() {
        let mut level = level.clone();
        if let Level::Name(name) = level
            && let Some(meant) = guesser.meant_below(hierarchy, &parent, name)
        {
            parts[position] = meant;
            level = Level::Name(Name::new(meant));
        }
        parent.levels.push(level);
    }
    Some(parts.join(":"))
}

/// The names of all keys right below the matches of a pattern.
pub fn names_below(hierarchy: &Hierarchy, parent: &Pattern) -> BTreeSet<&'static str> {
    let mut names = BTreeSet::new();
    for site in sites(hierarchy, parent) {
        for entry in site.hit.node.entries() {
            names.insert(entry.name.as_str());
        }
    }
    names
}
