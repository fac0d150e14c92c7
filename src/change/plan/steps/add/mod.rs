//! `add`: gives a key to each view that lacks it.
//!
//! The key goes into as few documents as will do. Those that set its parent are tried first, and
//! then the root of every view that lacks it, smallest view first. A document is passed over if
//! the key would change another view that has that document.
//!
//! A later layer may replace the key's parent. With `~parent: {…}` the view needs a key of its
//! own. With null or a scalar it has switched the block off, and gets only a warning.

mod parents;

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::smallest_views_first;
use crate::analysis::index::sites;
use crate::base::data::{Name, Value};
use crate::base::key::{Captures, Key, Level};
use crate::base::span::{DocId, DocSpan, Span};
use crate::change::plan::Planner;
use crate::change::plan::new_key::{self, NewKey};
use crate::resolve::{Hierarchy, ViewId, provenance, written};
use crate::rules::Add;

pub fn plan(planner: &mut Planner<'_>, step: &Add) {
    let Some(&Level::Name(name)) = step.key.levels.last() else { return };
    let hierarchy = planner.hierarchy();
    let mut layered_keys = add_local_keys(planner, step, name);

    let has_wildcards = !step.key.is_fixed();
    // An index names an item of one file's list, which no other layer can supply.
    let parents = sites(hierarchy, &step.key.parent());
    if !has_wildcards && !parents.iter().any(|parent| parent.hit.key.enters_list()) {
        layered_keys.entry(step.key.fixed_start()).or_default();
    }

    for (key, parents) in &layered_keys {
        // A key with wildcards goes only where a view has its parent.
        let views = if has_wildcards {
            smallest_views_first(hierarchy, parents.places.iter().map(|place| place.doc))
        } else {
            smallest_views_first(hierarchy, hierarchy.documents().map(|(doc, _)| doc))
        };
        let mut adder = KeyAdder::new(hierarchy, step, key, &parents.captures, &views);
        let mut candidates = candidates(hierarchy, &parents.places, &views);
        let placement = step.placement.for_match(&parents.captures);
        candidates.sort_by_key(|own| {
            !new_key::has_neighbour(&hierarchy.model, own.place.doc, key, &placement)
        });
        adder.add(planner, candidates);
        adder.warn_of_unreached(planner, &views);
    }
}

/// The definitions of the parent of one key.
#[derive(Default)]
struct ParentDefinitions {
    captures: Captures,
    places: Vec<DocSpan>,
}

/// Adds the keys that no other layer can supply: those in list items and in standalone documents.
/// Returns the other keys, with their wildcards filled in.
fn add_local_keys(
    planner: &mut Planner<'_>,
    step: &Add,
    name: Name,
) -> BTreeMap<Key, ParentDefinitions> {
    let mut layered_keys: BTreeMap<Key, ParentDefinitions> = BTreeMap::new();
    for site in planner.sites(&step.key.parent()) {
        let key = site.hit.key.child(name);
        let parent = site.hit.node;
        if key.enters_list() || planner.model()[site.doc].is_standalone() {
            let lacks_key = parent.map().is_some_and(|map| map.get(name).is_none());
            if lacks_key && planner.applies_at(site.place, &key, &site.hit.captures) {
                insert(planner, step, site.place, &key, &site.hit.captures);
            }
        } else if parent.map().is_some() || parent.is_null() {
            let span = site.hit.entry.map_or(Span::default(), |entry| entry.key_span);
            let first = ParentDefinitions { captures: site.hit.captures, places: Vec::new() };
            layered_keys.entry(key).or_insert(first).places.push(DocSpan { doc: site.doc, span });
        }
    }
    layered_keys
}

fn insert(planner: &mut Planner<'_>, step: &Add, place: DocSpan, key: &Key, captures: &Captures) {
    // With `**`, a new map or null is one more parent for the next run.
    let value = &step.value.written.value;
    let can_hold_keys = matches!(value, Value::Map(_)) || *value == Value::NULL;
    let inner = key.join(&key[key.len().saturating_sub(1)..]);
    if can_hold_keys && step.key.captures(&inner).is_some() {
        let pattern = &step.key;
        let message = format!(
            "`{inner}` matches `{pattern}` too, so every run would add one more level; write \
             the pattern without `**`"
        );
        planner.skip(place, key, message);
        return;
    }
    let value = step.value.for_match(captures);
    let new = NewKey { key, value, placement: step.placement.for_match(captures) };
    new.write(planner, place, format!("`{key}` is added"));
}

/// A document that might take the key, and the view whose root it is.
struct AddCandidate {
    place: DocSpan,
    view: ViewId,
}

/// In the order in which they are tried.
fn candidates(hierarchy: &Hierarchy, parents: &[DocSpan], views: &[ViewId]) -> Vec<AddCandidate> {
    let mut candidates = Vec::new();
    for &place in parents {
        if let Some(view) = hierarchy.own_view(place.doc) {
            candidates.push(AddCandidate { place, view });
        }
    }
    candidates.sort_by_key(|candidate| hierarchy[candidate.view].layers.len());

    for &view in views {
        candidates.push(AddCandidate { place: DocSpan::start_of(hierarchy[view].root), view });
    }
    candidates
}

/// Chooses the documents for one key.
struct KeyAdder<'a> {
    hierarchy: &'a Hierarchy,
    step: &'a Add,
    key: &'a Key,
    captures: &'a Captures,
    /// The views that have the key before the step.
    had_key: HashSet<ViewId>,
    /// The views that get it from a change, or that a skip or an inline ignore stands for.
    served: HashSet<ViewId>,
    /// The views that would get it, had they not switched its parent off.
    switched_off: BTreeSet<ViewId>,
}

impl<'a> KeyAdder<'a> {
    fn new(
        hierarchy: &'a Hierarchy,
        step: &'a Add,
        key: &'a Key,
        captures: &'a Captures,
        views: &[ViewId],
    ) -> KeyAdder<'a> {
        let has_key = |view: &ViewId| written::has_key(hierarchy, &hierarchy[*view], key);
        let had_key = views.iter().copied().filter(has_key).collect();
        let mut adder = KeyAdder {
            hierarchy,
            step,
            key,
            captures,
            had_key,
            served: HashSet::default(),
            switched_off: BTreeSet::new(),
        };
        for &view in views {
            let definitions = provenance::definitions(&hierarchy.model, &hierarchy[view], key);
            if definitions.iter().any(|definition| !definition.live) {
                adder.note_discarded(view);
            }
        }
        adder
    }

    fn add(&mut self, planner: &mut Planner<'_>, candidates: Vec<AddCandidate>) {
        let mut passed_over = Vec::new();
        for AddCandidate { place, view } in candidates {
            let doc = place.doc;
            if !self.lacks_key(view) || planner.has_change(doc, self.key) || !planner.may_edit(doc)
            {
                continue;
            }
            let reached = self.hierarchy.view_ids(doc);
            // The key is beside its neighbour by now, and the classes below that can do without it.
            let is_needed =
                |&id: &ViewId| self.lacks_key(id) && self.hierarchy.is_top(&self.hierarchy[id]);
            if self.step.placement.neighbour().is_some() && !reached.iter().any(is_needed) {
                continue;
            }
            if new_key::is_ignored(planner, doc, self.key) {
                self.served.extend(reached);
                continue;
            }
            if let Some(message) = parents::obstacle_in_document(self.hierarchy, doc, self.key) {
                self.served.extend(reached);
                if planner.when_holds_for(doc, self.captures) {
                    planner.skip(place, self.key, message);
                }
                continue;
            }
            if planner.when_holds_for(doc, self.captures)
                && reached.iter().all(|&other| self.is_harmless(doc, other))
                && parents::clash(self.hierarchy, doc, self.key).is_none()
            {
                self.serve_views_of(doc);
                insert(planner, self.step, place, self.key, self.captures);
            } else {
                passed_over.push(place);
            }
        }

        for place in passed_over {
            self.skip_if_still_needed(planner, place);
        }
        self.warn_of_switched_off(planner);
    }

    fn serve_views_of(&mut self, doc: DocId) {
        let hierarchy = self.hierarchy;
        for &view in hierarchy.view_ids(doc) {
            if !self.lacks_key(view) {
                continue;
            }
            if provenance::is_discarded(&hierarchy.model, &hierarchy[view], doc, self.key) {
                self.note_discarded(view);
            } else {
                self.served.insert(view);
            }
        }
    }

    /// A key in place of the null or scalar would bring back all that the earlier layers set.
    fn note_discarded(&mut self, view: ViewId) {
        for length in 1..self.key.len() {
            let parent = self.hierarchy.value(&self.hierarchy[view], &self.key[..length]);
            if matches!(parent, Some(Value::Scalar(_) | Value::List(_))) {
                self.switched_off.insert(view);
                return;
            }
        }
    }

    fn warn_of_switched_off(&self, planner: &mut Planner<'_>) {
        let views = self.switched_off.iter().map(|&view| &self.hierarchy[view]);
        let concerned =
            views.filter(|view| view.is_node() && planner.is_about(view, self.captures));
        let nodes: Vec<Name> = concerned.map(|view| view.name).collect();
        if !nodes.is_empty() {
            let message = format!(
                "`{}` is not added where a later layer replaces its parent by something that is no map",
                self.key
            );
            planner.warn(message, nodes);
        }
    }

    /// Only the layer that replaces the parent could give such a node the key, or one after it.
    fn warn_of_unreached(&self, planner: &mut Planner<'_>, views: &[ViewId]) {
        let mut nodes = Vec::new();
        for &id in views {
            let view = &self.hierarchy[id];
            if view.is_node() && self.lacks_key(id) && planner.is_about(view, self.captures) {
                nodes.push(view.name);
            }
        }
        if !nodes.is_empty() {
            let message = format!(
                "`{}` is not added where a file that the step leaves alone replaces its parent",
                self.key
            );
            planner.warn(message, nodes);
        }
    }

    fn lacks_key(&self, view: ViewId) -> bool {
        !self.had_key.contains(&view)
            && !self.served.contains(&view)
            && !self.switched_off.contains(&view)
    }

    /// A scalar may be given twice, or be overridden later. Lists and maps would pile up.
    fn is_harmless(&self, doc: DocId, view: ViewId) -> bool {
        if self.step.value.written.value.scalar().is_none() {
            return !self.had_key.contains(&view) && !self.served.contains(&view);
        }
        !self.had_key.contains(&view) || self.is_overridden(doc, view)
    }

    /// Whether a layer after `doc` sets the key to a scalar.
    fn is_overridden(&self, doc: DocId, view: ViewId) -> bool {
        let view = &self.hierarchy[view];
        let definitions = provenance::direct(&self.hierarchy.model, view, self.key);
        let Some(last) = definitions.last() else { return false };
        let is_later = view.position(doc).is_none_or(|position| last.layer > position);
        is_later && !last.entry.value.is_collection()
    }

    /// A document that was passed over is fine if each view that has it got the key elsewhere.
    fn skip_if_still_needed(&mut self, planner: &mut Planner<'_>, place: DocSpan) {
        let reached = self.hierarchy.view_ids(place.doc);
        let Some(&needy) = reached.iter().find(|&&view| self.needs_key(planner, view)) else {
            return;
        };
        let model = &self.hierarchy.model;
        let reason = match parents::clash(self.hierarchy, place.doc, self.key) {
            Some(clash) => clash.describe(model),
            None => "adding it here would also change views that should stay as they are; `put` \
                 overrides their values"
                .to_owned(),
        };
        let subject = self.hierarchy[needy].describe(model);
        let message = format!("{subject} lacks `{}`, but {reason}", self.key);
        self.served.extend(reached);
        planner.skip(place, self.key, message);
    }

    fn needs_key(&self, planner: &Planner<'_>, id: ViewId) -> bool {
        let view = &self.hierarchy[id];
        self.lacks_key(id)
            && self.hierarchy.is_top(view)
            && planner.when_holds_in(view, self.captures)
    }
}
