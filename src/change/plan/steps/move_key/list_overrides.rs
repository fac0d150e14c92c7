//! Writes `~` where a list would be appended to a value that it used to replace.
//!
//! A scalar overrides an earlier layer, but a list is appended to it. With `ntp:server` going to
//! `ntp:servers` as a list, this node would get `[pool, local]` without the `~`:
//!
//! ```yaml
//! # before                # after
//! ntp: {server: pool}     ntp: {servers: [pool]}      # a class
//! ntp: {server: local}    ntp: {~servers: [local]}    # the node that includes it
//! ```
//!
//! The same holds where one layer had the old key and the other the new one. They never merged, so
//! the later one wins. An exclusive move refuses to choose between them.

use foldhash::HashSet;

use super::additions::AdditionsByDoc;
use super::inherited_values::LeafCopies;
use super::leaves::{LayerRole, LeafLayer, MergeLeaf};
use super::route::Route;
use crate::base::data::Value;
use crate::base::key::Key;
use crate::base::span::DocSpan;
use crate::change::plan::Planner;
use crate::change::plan::steps::overrides_a_parent;
use crate::change::{Change, Origin};

pub fn mark_where_needed(
    planner: &mut Planner<'_>,
    route: &Route<'_>,
    leaves: &[MergeLeaf<'_>],
    copies: &LeafCopies,
    additions: &mut AdditionsByDoc,
) {
    let mut marker = OverrideMarker { route, additions, handled: HashSet::default() };
    for leaf in leaves {
        let mut layers_at_new_key = copies.layers_of(leaf);
        layers_at_new_key.retain(|layer| layer.role != LayerRole::Kept);
        marker.check_leaf(planner, leaf, &layers_at_new_key);
    }
}

struct OverrideMarker<'r> {
    route: &'r Route<'r>,
    additions: &'r mut AdditionsByDoc,
    /// The layers that have a `~` or a skip by now. A layer comes up in every view that has it.
    handled: HashSet<(DocSpan, Key)>,
}

impl OverrideMarker<'_> {
    fn check_leaf(
        &mut self,
        planner: &mut Planner<'_>,
        leaf: &MergeLeaf<'_>,
        layers: &[LeafLayer],
    ) {
        let mut previous: Option<&LeafLayer> = None;
        // Whether the layers so far give anything that a list could be appended to.
        let mut has_content = false;

        for layer in layers {
            let of_other_key = previous.filter(|previous| had_different_keys(previous, layer));
            let must_replace =
                layer.is_list() && (of_other_key.is_some() || self.was_made_a_list(layer));

            if let Some(earlier) = of_other_key
                && self.route.step.exclusive
                && (layer.is_list() || earlier.value.value != layer.value.value)
            {
                self.block_conflict(planner, leaf, earlier, layer);
            } else if must_replace && has_content && !layer.overrides {
                self.mark_once(planner, leaf, layer);
            }

            if !is_empty(&layer.value.value) {
                has_content = true;
            } else if must_replace || layer.overrides {
                has_content = false;
            }
            previous = Some(layer);
        }
    }

    /// An old key that was a list already used to append, and still should.
    fn was_made_a_list(&self, layer: &LeafLayer) -> bool {
        self.route.step.converts() && layer.role != LayerRole::AlreadyNew && !layer.was_list
    }

    fn mark_once(&mut self, planner: &mut Planner<'_>, leaf: &MergeLeaf<'_>, layer: &LeafLayer) {
        let place = layer.place;
        // In a site, a list replaces an earlier one anyway.
        let has_prefixes = !planner.model()[place.doc].is_standalone();
        if !has_prefixes
            || !planner.may_edit(place.doc)
            || !self.handled.insert((place, leaf.below.clone()))
        {
            return;
        }
        let key = self.route.to.join(&leaf.below);
        // Such a parent replaces the earlier layers already.
        let data = planner.model()[place.doc].data.as_ref();
        if data.is_some_and(|data| overrides_a_parent(data, &key)) {
            return;
        }

        self.additions.entry(place.doc).or_default().mark(&key);
        planner.record(Change {
            place,
            key: self.route.from.clone(),
            origin: Origin::Rewritten,
            summary: format!(
                "`{key}` gets a `~`, so that the list of an earlier layer is not appended to"
            ),
            operations: Vec::new(),
        });
    }

    fn block_conflict(
        &mut self,
        planner: &mut Planner<'_>,
        leaf: &MergeLeaf<'_>,
        earlier: &LeafLayer,
        later: &LeafLayer,
    ) {
        let later_is_new = later.role == LayerRole::AlreadyNew;
        let arriving = if later_is_new { earlier } else { later };
        let existing = if later_is_new { later } else { earlier };
        if !self.handled.insert((arriving.place, leaf.below.clone())) {
            return;
        }

        let Route { from, to, .. } = self.route;
        let model = planner.model();
        let message = format!(
            "`{from}` cannot become `{to}`: {} gets `{}` from {} already; with \
             --accept-changes, the later layer wins",
            leaf.view.describe(model),
            to.join(&leaf.below),
            model.locate_in(existing.place)
        );
        planner.block(arriving.place, from, message);
    }
}

/// Whether one value was at the old key and the other at the new one.
fn had_different_keys(one: &LeafLayer, other: &LeafLayer) -> bool {
    (one.role == LayerRole::AlreadyNew) != (other.role == LayerRole::AlreadyNew)
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::List(items) => items.is_empty(),
        other => *other == Value::NULL,
    }
}
