//! Which layers of a view set a key. Nothing records this while resolving; it is looked up on request.

use super::{View, deckhand};
use crate::base::key::Segment;
use crate::base::span::{DocId, DocSpan};
use crate::model::Model;
use crate::syntax::reference::Prefix;
use crate::syntax::yaml::{Entry, Node};

#[derive(Clone, Copy)]
pub struct Definition<'m> {
    /// The position among the view's layers.
    pub layer: usize,
    pub doc: DocId,
    pub entry: &'m Entry,
    /// How many levels of the key lie below `entry`: it is a reference or a list, which may hold the rest.
    pub beyond: usize,
    /// No later layer has replaced one of its parents.
    pub live: bool,
}

impl Definition<'_> {
    pub fn place(&self, model: &Model) -> DocSpan {
        DocSpan { doc: self.doc, span: self.entry.span(model.text(self.doc)) }
    }
}

/// In the order of merging.
pub fn definitions<'m>(model: &'m Model, view: &View, key: &[Segment]) -> Vec<Definition<'m>> {
    definitions_in(model, view, 0..view.layers.len(), key)
}

/// The same, where only the layers at these ascending positions have a say.
pub fn definitions_in<'m>(
    model: &'m Model,
    view: &View,
    layers: impl IntoIterator<Item = usize>,
    key: &[Segment],
) -> Vec<Definition<'m>> {
    let mut found = Vec::new();
    for layer in layers {
        let doc = view.layers[layer].doc;
        if let Some(data) = &model[doc].data {
            collect(data, key, layer, doc, &mut found);
        }
    }
    if view.member.is_some() {
        for definition in &mut found {
            definition.live =
                !deckhand::provenance::is_discarded(model, view, definition.layer, key);
        }
    }
    found
}

/// Those that have not been discarded.
pub fn live<'m>(model: &'m Model, view: &View, key: &[Segment]) -> Vec<Definition<'m>> {
    let mut found = definitions(model, view, key);
    found.retain(|definition| definition.live);
    found
}

/// Those of them that are written at the key itself.
pub fn direct<'m>(model: &'m Model, view: &View, key: &[Segment]) -> Vec<Definition<'m>> {
    let mut found = live(model, view, key);
    found.retain(|definition| definition.beyond == 0);
    found
}

/// Whether a layer after `doc` replaces a parent of the key, and so discards what `doc` gives it.
pub fn is_discarded(model: &Model, view: &View, doc: DocId, key: &[Segment]) -> bool {
    if view.member.is_some() {
        let layer = view.position(doc).unwrap_or(0);
        return deckhand::provenance::is_discarded(model, view, layer, key);
    }
    let later = view.docs().rev().take_while(|&layer| layer != doc);
    later.filter_map(|layer| model[layer].data.as_ref()).any(|data| replaces_a_parent(data, key))
}

fn replaces_a_parent(node: &Node, key: &[Segment]) -> bool {
    let (Some(map), [Segment::Name(name), _, ..]) = (node.map(), key) else { return false };
    map.all(*name).any(|entry| replaces(entry) || replaces_a_parent(&entry.value, &key[1..]))
}

/// Whether an entry may hold or discard a key below it that it does not spell out.
pub fn concerns_all_below(entry: &Entry) -> bool {
    replaces(entry) || may_hold_rest(entry)
}

/// A reference or a list may hold the rest of a key.
fn may_hold_rest(entry: &Entry) -> bool {
    entry.value.template().is_some() || entry.value.list().is_some()
}

/// Whether an entry takes the place of the earlier ones, instead of merging with them.
fn replaces(entry: &Entry) -> bool {
    entry.prefix == Prefix::Override || (entry.value.map().is_none() && !may_hold_rest(entry))
}

fn collect<'m>(
    node: &'m Node,
    key: &[Segment],
    layer: usize,
    doc: DocId,
    found: &mut Vec<Definition<'m>>,
) {
    let (Some(map), Some((Segment::Name(name), rest))) = (node.map(), key.split_first()) else {
        return;
    };
    for entry in map.all(*name) {
        if !rest.is_empty() && replaces(entry) {
            for earlier in found.iter_mut() {
                earlier.live = false;
            }
        }
        if rest.is_empty() || may_hold_rest(entry) {
            found.push(Definition { layer, doc, entry, beyond: rest.len(), live: true });
        } else {
            collect(&entry.value, rest, layer, doc, found);
        }
    }
}
