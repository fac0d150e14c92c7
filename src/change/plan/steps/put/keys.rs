//! The keys that the pattern of a `put` comes to.

use std::collections::BTreeMap;

use crate::analysis::index::{Site, sites};
use crate::base::key::{Captures, Key};
use crate::base::span::{DocId, DocSpan};
use crate::change::plan::{Planner, read_only};
use crate::rules::Put;

#[derive(Default)]
pub struct PutKey<'m> {
    pub captures: Captures,
    /// Its definitions.
    pub sites: Vec<Site<'m>>,
    /// Those of its parent.
    pub parents: Vec<Site<'m>>,
    pub needs: Needs,
}

/// What a view must have for a key to be meant for it.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Needs {
    /// The key has no wildcard, so a file that `paths` names gets it in any case.
    #[default]
    Nothing,
    Parent,
    Key,
}

impl PutKey<'_> {
    /// The documents in which the pattern has matched.
    pub fn docs(&self) -> Vec<DocId> {
        self.sites.iter().chain(&self.parents).map(|site| site.doc).collect()
    }
}

pub fn find<'m>(planner: &mut Planner<'m>, step: &Put) -> BTreeMap<Key, PutKey<'m>> {
    let mut keys: BTreeMap<Key, PutKey<'m>> = BTreeMap::new();
    for site in planner.sites(&step.key) {
        let found = keys.entry(site.hit.key.clone()).or_default();
        found.captures = site.hit.captures.clone();
        found.sites.push(site);
    }
    if let Some(name) = step.added_name() {
        for parent in sites(planner.hierarchy(), &step.key.parent()) {
            let may_be_map =
                parent.hit.node.map().is_some() || parent.hit.node.template().is_some();
            if may_be_map && !parent.hit.uncertain {
                let found = keys.entry(parent.hit.key.child(name)).or_default();
                found.captures = parent.hit.captures.clone();
                found.parents.push(parent);
            }
        }
    }
    keys.remove(&Key::default());

    let is_one_key = step.key.after_fixed_start().levels.is_empty();
    if is_one_key && keys.is_empty() {
        keys.insert(step.key.fixed_start(), PutKey::default());
    }
    let mut in_read_only_items = Vec::new();
    for (key, found) in &mut keys {
        if !is_one_key {
            found.needs = if step.added_name().is_some() { Needs::Parent } else { Needs::Key };
        }
        if key.enters_list() {
            let places = found.parents.iter().map(|parent| parent.place);
            in_read_only_items
                .extend(places.filter(|place| !planner.model()[place.doc].is_writable()));
        }
    }
    warn_of_items(planner, step, in_read_only_items);
    keys
}

fn warn_of_items(planner: &mut Planner<'_>, step: &Put, mut places: Vec<DocSpan>) {
    let hierarchy = planner.hierarchy();
    let captures = Captures::default();
    places.retain(|place| {
        hierarchy.containing(place.doc).any(|view| planner.is_about(view, &captures))
    });
    let what = format!("no layer can override a list item, so `{}` stays as it is", step.key);
    read_only::warn(planner, &places, &what);
}
