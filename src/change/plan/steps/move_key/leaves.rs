//! Finds the leaves of a move: the keys, at or below the moved one, where the layers of a view do
//! more than merge maps. There a later scalar overrides an earlier one, and a list is appended.
//!
//! With `db` going to `database`, these two layers have the leaves `port` and `tls:ciphers`:
//!
//! ```yaml
//! db: {port: 5432, tls: {ciphers: [a]}}    # a read-only class
//! db: {port: 6432}                         # the class that includes it
//! ```
//!
//! Where all the layers of a key move and no value is converted, they merge at the new key as they
//! did at the old one, so that key needs no leaf.

use foldhash::HashSet;

use super::conversion::convert;
use super::route::Route;
use crate::base::data::Value;
use crate::base::grouping::OrderedMap;
use crate::base::key::Key;
use crate::base::span::DocSpan;
use crate::change::plan::steps::smallest_views_first;
use crate::model::Model;
use crate::resolve::{Hierarchy, View, provenance};
use crate::syntax::reference::Prefix;
use crate::syntax::yaml::Entry;
use crate::syntax::yaml::emit::Literal;

/// One key of one view, with the layers that count there.
pub struct MergeLeaf<'m> {
    pub view: &'m View,
    /// The rest of its key, after the old key or the new one.
    pub below: Key,
    /// In the order of merging.
    pub layers: Vec<LeafLayer>,
    /// A `~` here or further up, in a layer that keeps the old key, discards layers that will be at
    /// the new key. That `~` does not move, so they would come back.
    pub has_discarded_layers: bool,
}

/// What one layer gives to a leaf.
#[derive(Clone)]
pub struct LeafLayer {
    /// Among the layers of the view.
    pub position: usize,
    pub role: LayerRole,
    pub place: DocSpan,
    /// As it is, or would be, at the new key.
    pub value: Literal,
    /// It was a list before any conversion.
    pub was_list: bool,
    /// It has a `~`.
    pub overrides: bool,
}

/// Two roles of one document merge in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LayerRole {
    /// It sets the old key, and is rewritten.
    Moved,
    /// It sets the old key, and stays so: it is read-only, or the step does not apply to it.
    Kept,
    /// It sets the new key already.
    AlreadyNew,
    /// It is to set the new key to a copy of an inherited value.
    Copied,
}

impl LeafLayer {
    pub fn is_list(&self) -> bool {
        matches!(self.value.value, Value::List(_))
    }
}

/// The leaves of every view that has the old key, those of smaller views first.
pub fn find<'m>(hierarchy: &'m Hierarchy, route: &Route<'_>) -> Vec<MergeLeaf<'m>> {
    let mut search = LeafSearch { model: &hierarchy.model, route, leaves: Vec::new() };
    for id in smallest_views_first(hierarchy, route.setters.iter().copied()) {
        let view = &hierarchy[id];
        let entries = entries_at_both_keys(&hierarchy.model, view, route);
        let below = Key::default();
        search.visit(LayeredEntries { view, below, entries, has_discarded_layers: false });
    }
    search.leaves
}

/// A key on the way to the leaves. The fields are those of a `MergeLeaf`.
struct LayeredEntries<'m> {
    view: &'m View,
    below: Key,
    entries: Vec<LayerEntry<'m>>,
    has_discarded_layers: bool,
}

/// What one layer has written at such a key.
struct LayerEntry<'m> {
    position: usize,
    role: LayerRole,
    place: DocSpan,
    entry: &'m Entry,
}

fn entries_at_both_keys<'m>(
    model: &'m Model,
    view: &View,
    route: &Route<'_>,
) -> Vec<LayerEntry<'m>> {
    let with_role = |definition: provenance::Definition<'m>, role| LayerEntry {
        position: definition.layer,
        role,
        place: definition.place(model),
        entry: definition.entry,
    };

    let mut entries = Vec::new();
    for old in provenance::direct(model, view, &route.from) {
        let role = if route.moved.contains(&old.doc) { LayerRole::Moved } else { LayerRole::Kept };
        entries.push(with_role(old, role));
    }
    for new in provenance::direct(model, view, &route.to) {
        entries.push(with_role(new, LayerRole::AlreadyNew));
    }
    entries.sort_by_key(|layer| (layer.position, layer.role));
    entries
}

impl<'m> LayeredEntries<'m> {
    fn all_are(&self, role: LayerRole) -> bool {
        self.entries.iter().all(|layer| layer.role == role)
    }

    /// Drops what the last `~` on the old key discards.
    fn apply_last_override(&mut self) {
        let overrides_old_key = |layer: &LayerEntry<'_>| {
            layer.entry.prefix == Prefix::Override && layer.role != LayerRole::AlreadyNew
        };
        let Some(index) = self.entries.iter().rposition(overrides_old_key) else { return };
        let position = self.entries[index].position;

        if self.entries[index].role == LayerRole::Moved {
            self.entries.retain(|layer| layer.position >= position);
            return;
        }
        // This `~` stays on the old key, where it discards nothing of the new one.
        if self.entries[..index].iter().any(|layer| layer.role != LayerRole::Kept) {
            self.has_discarded_layers = true;
        }
        self.entries
            .retain(|layer| layer.position >= position || layer.role == LayerRole::AlreadyNew);
    }

    /// A `~` on the new key has replaced what earlier layers keep at the old one, as it does once
    /// the move is made. A second run must not bring that back.
    fn drop_superseded(&mut self) {
        let overrides_new_key = |layer: &&LayerEntry<'_>| {
            layer.entry.prefix == Prefix::Override && layer.role == LayerRole::AlreadyNew
        };
        let Some(last) = self.entries.iter().rfind(overrides_new_key) else { return };
        let position = last.position;
        self.entries.retain(|layer| layer.position >= position || layer.role != LayerRole::Kept);
    }

    /// Whether every layer is a map, and some map has a key.
    fn merges_as_maps(&self) -> bool {
        let values = || self.entries.iter().map(|layer| &layer.entry.value);
        values().all(|value| value.map().is_some())
            && values().any(|value| !value.entries().is_empty())
    }

    /// The keys one level down, in the order in which they are first written.
    fn children(&self) -> Vec<LayeredEntries<'m>> {
        let mut children = OrderedMap::default();
        for layer in &self.entries {
            for entry in layer.entry.value.entries() {
                let child = children.entry(entry.name).or_insert_with(|| {
                    let below = self.below.child(entry.name);
                    LayeredEntries { below, entries: Vec::new(), ..*self }
                });
                let place = DocSpan { doc: layer.place.doc, span: entry.key_span };
                child.entries.push(LayerEntry { place, entry, ..*layer });
            }
        }
        children.into_values().collect()
    }
}

struct LeafSearch<'m, 'r> {
    model: &'m Model,
    route: &'r Route<'r>,
    leaves: Vec<MergeLeaf<'m>>,
}

impl<'m> LeafSearch<'m, '_> {
    fn visit(&mut self, mut key: LayeredEntries<'m>) {
        let converts = self.route.step.converts();
        if !converts && key.all_are(LayerRole::Moved) {
            return;
        }
        key.apply_last_override();
        key.drop_superseded();
        if key.all_are(LayerRole::AlreadyNew) {
            return;
        }

        // A value is converted whole, so with a conversion the moved key is the only leaf.
        if converts || !key.merges_as_maps() {
            self.add_leaf(key);
            return;
        }
        for child in key.children() {
            self.visit(child);
        }
    }

    fn add_leaf(&mut self, key: LayeredEntries<'m>) {
        let LayeredEntries { view, below, entries, has_discarded_layers } = key;

        // Where a document has both keys they agree, and the new one stays.
        let mut has_new_value = HashSet::default();
        for layer in &entries {
            if layer.role == LayerRole::AlreadyNew && !layer.entry.value.is_null() {
                has_new_value.insert(layer.position);
            }
        }
        let mut layers = Vec::new();
        for layer in &entries {
            if layer.role == LayerRole::AlreadyNew || !has_new_value.contains(&layer.position) {
                layers.push(self.leaf_layer(layer));
            }
        }
        self.leaves.push(MergeLeaf { view, below, layers, has_discarded_layers });
    }

    fn leaf_layer(&self, layer: &LayerEntry<'_>) -> LeafLayer {
        let mut value = Literal::of(&layer.entry.value, self.model.text(layer.place.doc));
        if layer.role != LayerRole::AlreadyNew {
            value = convert(self.route.step, value);
        }
        LeafLayer {
            position: layer.position,
            role: layer.role,
            place: layer.place,
            value,
            was_list: layer.entry.value.list().is_some(),
            overrides: layer.entry.prefix == Prefix::Override,
        }
    }
}
