//! The keys that the pattern of a `put` comes to.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use crate::analysis::index::{Site, sites};
use crate::base::key::{Captures, Key};
use crate::base::span::DocId;
use crate::change::plan::Planner;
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

    let is_one_key = step.key.is_fixed();
    if is_one_key && keys.is_empty() {
        keys.insert(step.key.fixed_start(), PutKey::default());
    }
    if !is_one_key {
        for found in keys.values_mut() {
            found.needs = if step.added_name().is_some() { Needs::Parent } else { Needs::Key };
        }
    }
    report_items_out_of_reach(planner, step, &keys);
    keys
}

/// A list item can be changed only in the file that has it.
fn report_items_out_of_reach(
    planner: &mut Planner<'_>,
    step: &Put,
    keys: &BTreeMap<Key, PutKey<'_>>,
) {
    let hierarchy = planner.hierarchy();
    let mut places = BTreeSet::new();
    let mut has_editable_place = false;
    for (key, found) in keys {
        let value = step.value.for_match(&found.captures).value;
        let set_in: HashSet<DocId> = found.sites.iter().map(|site| site.doc).collect();
        let lacking = found.parents.iter().filter(|parent| !set_in.contains(&parent.doc));
        for site in found.sites.iter().chain(lacking) {
            if planner.may_edit(site.doc) {
                has_editable_place = true;
            } else if key.enters_list()
                && site.hit.node.to_value() != value
                && !planner.is_excepted(site.doc)
                && hierarchy
                    .containing(site.doc)
                    .any(|view| planner.is_about(view, &found.captures))
            {
                places.insert(site.place);
            }
        }
    }

    let places = Vec::from_iter(places);
    let Some(&first) = places.first() else { return };
    let message = format!(
        "no layer can override a list item, so `{}` stays as it is at {}; change it there, \
         or set the whole list",
        step.key,
        planner.some_places(&places)
    );
    if has_editable_place {
        planner.warn(message, hierarchy.node_names(places.iter().map(|place| place.doc)));
    } else {
        planner.skip(first, &step.key.fixed_start(), message);
    }
}
