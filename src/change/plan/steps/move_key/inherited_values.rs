//! Copies to the new key what a view inherits from a read-only class.
//!
//! Such a class keeps the old key. So the nearest writable document that includes it gets the new
//! key, with the inherited value. With `ntp:server` going to `ntp:servers` as a list:
//!
//! ```yaml
//! # system/ntp.yml is read-only, and stays as it is.
//! parameters:
//!   ntp: {server: pool}
//!
//! # cluster/infra.yml before    # and after
//! classes: [system.ntp]         classes: [system.ntp]
//!                               parameters:
//!                                 ntp: {servers: [pool]}
//! ```
//!
//! Each leaf of each view is planned by itself, smallest view first:
//!
//! 1. The copies planned so far count as layers. A node that includes `cluster.infra` finds its
//!    copy, and needs none of its own.
//! 2. A value is inherited if the last layer keeps the old key and is read-only. If a later layer
//!    will be at the new key, it overrides that value, and nothing is copied.
//! 3. The copy goes into the nearest writable includer, if the step applies to it.
//!
//! A list does not override, it is appended. So where the view's root adds to an inherited list,
//! the inherited items go in front of the root's own.

use foldhash::HashMap;

use super::additions::{AddedValue, AdditionsByDoc};
use super::leaves::{LayerRole, LeafLayer, MergeLeaf};
use super::route::Route;
use crate::base::data::Value;
use crate::base::key::Key;
use crate::base::span::{DocId, DocSpan};
use crate::change::Change;
use crate::change::plan::{Planner, read_only};
use crate::model::Model;
use crate::resolve::{View, provenance};
use crate::rules::Move;
use crate::syntax::yaml::emit::Literal;

pub fn copy(
    planner: &mut Planner<'_>,
    route: &Route<'_>,
    leaves: &[MergeLeaf<'_>],
    additions: &mut AdditionsByDoc,
) -> LeafCopies {
    let model = planner.model();
    let mut copies = LeafCopies::default();
    let mut out_of_reach = Vec::new();

    for leaf in leaves {
        let layers = copies.layers_of(leaf);
        let Some(inherited) = inherited_value(model, route, leaf.view, &layers) else { continue };
        let definition = inherited.definition;
        match leaf.view.writable_includer(model, definition.doc) {
            Some(include) => {
                plan_copy(planner, route, leaf, inherited, include, &mut copies, additions);
            }
            // A derived node has no file to tell the user about.
            None if model[definition.doc].is_derived() => {}
            None => out_of_reach.push(definition),
        }
    }

    // A key that only goes along must not stay, so it gets a refusal instead.
    if route.is_named() {
        let what = format!("no writable file brings `{}` in, so it stays", route.from);
        read_only::warn_in_scope(planner, &out_of_reach, &route.captures, &what);
    }
    copies
}

/// The copies that are planned for one route.
#[derive(Default)]
pub struct LeafCopies {
    /// By the key of the leaf, and then by the document that gets the copy.
    by_leaf: HashMap<Key, HashMap<DocId, LeafCopy>>,
}

struct LeafCopy {
    /// In the document that gets the copy.
    include: DocSpan,
    value: Literal,
    /// It is written with a `~`.
    overrides: bool,
}

impl LeafCopies {
    /// The layers of a leaf, together with the copies that its view gets.
    pub fn layers_of(&self, leaf: &MergeLeaf<'_>) -> Vec<LeafLayer> {
        let mut layers = leaf.layers.clone();
        let Some(copies) = self.by_leaf.get(&leaf.below) else { return layers };
        for (position, doc) in leaf.view.docs().enumerate() {
            let Some(copy) = copies.get(&doc) else { continue };
            if leaf.view.position(doc) != Some(position) {
                continue;
            }
            layers.push(LeafLayer {
                position,
                role: LayerRole::Copied,
                place: copy.include,
                value: copy.value.clone(),
                was_list: false,
                overrides: copy.overrides,
            });
        }
        layers.sort_by_key(|layer| (layer.position, layer.role));
        layers
    }
}

/// What a leaf would lose, because the layers that give it keep the old key.
struct InheritedValue {
    /// The last of those layers, which is read-only.
    definition: DocSpan,
    value: Literal,
    /// The root of the view appends a list of its own to it.
    is_extended_by_root: bool,
}

fn inherited_value(
    model: &Model,
    route: &Route<'_>,
    view: &View,
    layers: &[LeafLayer],
) -> Option<InheritedValue> {
    let (last, before_last) = layers.split_last()?;
    let is_extended_by_root = last.role == LayerRole::Moved
        && last.place.doc == view.root
        && appends(route.step, last)
        && !last.overrides;

    let kept = kept_at_end(if is_extended_by_root { before_last } else { layers });
    let source = kept.last()?;
    if model[source.place.doc].is_writable() || is_superseded(model, route, view, source.position) {
        return None;
    }

    let all_append = kept.iter().all(|layer| appends(route.step, layer));
    let value = if all_append { concatenated(kept) } else { source.value.clone() };
    if is_extended_by_root && value.value.items().is_empty() {
        return None;
    }
    Some(InheritedValue { definition: source.place, value, is_extended_by_root })
}

/// A list that `wrap` makes stands for a scalar, which overrides.
fn appends(step: &Move, layer: &LeafLayer) -> bool {
    layer.is_list() && !step.wrap
}

/// The layers that come after all those that will be at the new key.
fn kept_at_end(layers: &[LeafLayer]) -> &[LeafLayer] {
    match layers.iter().rposition(|layer| layer.role != LayerRole::Kept) {
        Some(index) => &layers[index + 1..],
        None => layers,
    }
}

fn concatenated(lists: &[LeafLayer]) -> Literal {
    let mut items = Vec::new();
    let mut spellings = Vec::new();
    for layer in lists {
        items.extend_from_slice(layer.value.value.items());
        spellings.extend_from_slice(&layer.value.spellings);
    }
    Literal { value: Value::List(items), spellings }
}

/// Whether a layer after `position` already uses a later schema, which `infer.unless` marks.
fn is_superseded(model: &Model, route: &Route<'_>, view: &View, position: usize) -> bool {
    let Some(infer) = &route.step.infer else { return false };
    let Some(unless) = infer.unless else { return false };
    for implied in &infer.from_child {
        let mark = route.from.parent().child(implied.child).child(unless);
        if provenance::direct(model, view, &mark).iter().any(|found| found.layer > position) {
            return true;
        }
    }
    false
}

fn plan_copy(
    planner: &mut Planner<'_>,
    route: &Route<'_>,
    leaf: &MergeLeaf<'_>,
    inherited: InheritedValue,
    include: DocSpan,
    copies: &mut LeafCopies,
    additions: &mut AdditionsByDoc,
) {
    let InheritedValue { definition, value, is_extended_by_root } = inherited;
    if !planner.applies_at(include, &route.from, &route.captures) {
        return;
    }
    if route.step.wrap && !can_be_wrapped(&value.value) {
        let model = planner.model();
        let message = format!(
            "`{}` is inherited from {}, with a value that cannot become a list",
            route.from,
            model.shown_doc(definition.doc)
        );
        planner.block(include, &route.from, message);
        return;
    }

    let added = AddedValue { key: route.to.join(&leaf.below), value: value.clone() };
    let own = additions.entry(include.doc).or_default();
    if is_extended_by_root && include.doc == leaf.view.root {
        own.first_items.push(added);
    } else if copies.by_leaf.get(&leaf.below).is_some_and(|own| own.contains_key(&include.doc)) {
        return;
    } else {
        let overrides = leaf.has_discarded_layers && value.value.scalar().is_none();
        if overrides {
            own.mark(&added.key);
        }
        own.copies.push(added);
        let of_leaf = copies.by_leaf.entry(leaf.below.clone()).or_default();
        of_leaf.insert(include.doc, LeafCopy { include, value, overrides });
    }
    planner.record(Change {
        place: include,
        key: route.from.clone(),
        origin: read_only::inherited_origin(leaf.view, definition, include),
        summary: route.summary(),
        operations: Vec::new(),
    });
}

/// `converted` has been through `wrap`, which leaves a map as it is.
fn can_be_wrapped(converted: &Value) -> bool {
    !matches!(converted, Value::Map(_)) && converted.items() != [Value::NULL]
}
