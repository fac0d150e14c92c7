//! A scalar replaces an earlier one. A list or a map merges with what is there, so it needs a `~`.

use std::collections::BTreeSet;

use crate::base::data::Value;
use crate::base::key::{Key, Segment};
use crate::base::span::DocId;
use crate::change::Operation;
use crate::change::plan::{Planner, new_key};
use crate::resolve::provenance::{self, Definition};
use crate::resolve::{Hierarchy, View};
use crate::syntax::reference::Prefix;

/// `writers` are the documents that have `value` once the step is done.
pub fn mark_where_needed(
    planner: &mut Planner<'_>,
    key: &Key,
    value: &Value,
    writers: &BTreeSet<DocId>,
) {
    let hierarchy = planner.hierarchy();
    let mut merging = BTreeSet::new();
    for id in hierarchy.touched_by(writers.iter().copied()) {
        let view = &hierarchy[id];
        let mut layers = EarlierLayers::new(hierarchy, view, key, value, writers);
        for (layer, doc) in last_positions(view, writers) {
            if !merging.contains(&doc) && layers.outlast_value_in(layer) {
                merging.insert(doc);
            }
        }
    }
    for doc in merging {
        let place = new_key::place_or_start(&hierarchy.model, doc, key);
        let summary =
            format!("`{key}` gets a `~`, so that it replaces the value of earlier layers");
        let target = planner.address(doc, key);
        planner.rewrite(place, key, summary, Operation::MarkOverride { target });
    }
}

/// Those of the writers that a view has, ascending.
fn last_positions(view: &View, writers: &BTreeSet<DocId>) -> Vec<(usize, DocId)> {
    let mut seen = BTreeSet::new();
    let mut positions: Vec<(usize, DocId)> = view.docs().enumerate().collect();
    positions.reverse();
    positions.retain(|(_, doc)| writers.contains(doc) && seen.insert(*doc));
    positions.reverse();
    positions
}

/// Goes through the layers of a view once, however many of them are asked about.
pub struct EarlierLayers<'a> {
    hierarchy: &'a Hierarchy,
    view: &'a View,
    key: &'a Key,
    value: &'a Value,
    writers: &'a BTreeSet<DocId>,
    definitions: Vec<Definition<'a>>,
    /// How many of those were searched for a `~`, and the layer of the last that has one.
    searched: usize,
    marked_layer: Option<usize>,
    /// The first definition from that `~` on that is not known to be hidden by the value.
    first_unhidden: usize,
    /// The layers of the writers that no later one discards, if the value merges with itself.
    piling_up: Vec<usize>,
}

impl<'a> EarlierLayers<'a> {
    pub fn new(
        hierarchy: &'a Hierarchy,
        view: &'a View,
        key: &'a Key,
        value: &'a Value,
        writers: &'a BTreeSet<DocId>,
    ) -> EarlierLayers<'a> {
        let model = &hierarchy.model;
        let mut piling_up = Vec::new();
        if !hides(value, value) {
            // A layer that discards one writer discards those before it too.
            let positions = last_positions(view, writers);
            let is_discarded = |&(_, doc): &_| provenance::is_discarded(model, view, doc, key);
            let live = &positions[positions.partition_point(is_discarded)..];
            let live: BTreeSet<DocId> = live.iter().map(|(_, doc)| *doc).collect();
            piling_up
                .extend((0..view.layers.len()).filter(|&at| live.contains(&view.layers[at].doc)));
        }
        EarlierLayers {
            hierarchy,
            view,
            key,
            value,
            writers,
            definitions: provenance::live(model, view, key),
            searched: 0,
            marked_layer: None,
            first_unhidden: 0,
            piling_up,
        }
    }

    /// Whether something of the earlier layers would outlast the value in this one. The layers must
    /// be asked about in ascending order.
    pub fn outlast_value_in(&mut self, layer: usize) -> bool {
        // Deckhand has no `~`. Where a map merges all the same, the proof refuses it.
        if self.view.member.is_some() {
            return false;
        }
        while let Some(own) = self.definitions.get(self.searched).filter(|own| own.layer <= layer) {
            if own.beyond == 0 && own.entry.prefix == Prefix::Override {
                self.marked_layer = Some(own.layer);
                self.first_unhidden = self.searched;
            }
            self.searched += 1;
        }
        // An absent class may give the key anything.
        let may_merge = |&gap: &usize| gap <= layer && self.marked_layer.is_none_or(|at| gap > at);
        if self.value.scalar().is_none() && self.view.gaps.iter().any(may_merge) {
            return true;
        }

        let replaced = self.piling_up.partition_point(|&at| at < self.marked_layer.unwrap_or(0));
        if self.piling_up.get(replaced).is_some_and(|&at| at < layer) {
            return true;
        }
        while let Some(own) =
            self.definitions.get(self.first_unhidden).filter(|own| own.layer < layer)
        {
            if !self.writers.contains(&own.doc) && !self.is_hidden(own) {
                return true;
            }
            self.first_unhidden += 1;
        }
        false
    }

    fn is_hidden(&self, definition: &Definition<'_>) -> bool {
        // Only the resolver knows what a reference gives.
        let old = match definition.entry.value.template() {
            Some(_) => self.hierarchy.value(self.view, self.key),
            None => Some(definition.entry.value.to_value()),
        };
        old.is_none_or(|old| hides(self.value, &old))
    }
}

/// Whether `new`, merged onto `old`, gives just `new`.
fn hides(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Scalar(_), Value::Scalar(_)) => true,
        (Value::List(_), Value::List(items)) => items.is_empty(),
        (Value::Map(_), Value::Map(entries)) => entries.iter().all(|(name, old)| {
            new.get(&[Segment::Name(name.plain())]).is_some_and(|new| hides(new, old))
        }),
        _ => *old == Value::NULL,
    }
}
