//! Follows the layers of a view down to one key, a level at a time, and reads from the log what
//! became of each.
//!
//! ```yaml
//! # shop                  # the node
//! shop: {mode: plain}     shop: ${extra}
//! extra: {mode: strict}
//! ```
//!
//! On the way to `shop:mode`, both layers of `shop` are merged, and each gives it a `mode`. The
//! first is written out, so the way goes on to its entry. The second is a reference, so it stands
//! for all that is below it, with `mode` as its rest. Then the second `mode` overrides the first.

use std::ptr;

use super::{Trace, site};
use crate::base::data::Name;
use crate::base::fault::DocumentName;
use crate::base::key::{Key, Segment};
use crate::base::span::{DocSpan, Span};
use crate::resolve::merge::{FoldedLayer, KeyLayer, LayerEffect, LayerShare, SlotId, ValueRef};
use crate::syntax::reference::{Piece, Prefix, Template};
use crate::syntax::yaml::{Entry, Node};

/// What has become of a layer of a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It is the value, or is merged with others into the value.
    Counts,
    Overridden,
    /// A later layer replaces one of its parents.
    Discarded,
    /// It replaces a parent, and does not have the key.
    ReplacesParent,
    /// The same map has the key, or a parent of it, once more.
    Repeated,
    /// An earlier layer has made the key or a parent a constant.
    Sealed,
    /// It cannot be merged onto what is beneath it.
    Conflicts,
    /// It is a reference with no target here, which may add to the value.
    Open,
    /// The resolver has stopped at a limit.
    NotResolved,
    /// In a site: the document has a parent, and none of its actions covers the key.
    NotTaken,
    /// In a site: an action or a substitution that takes the earlier layers away.
    DropsInherited,
    /// In a site: a substitution with a fault, such as a pattern that matches nothing.
    NotApplied,
}

/// What a substitution reads.
#[derive(Clone)]
pub struct SourceRead {
    pub name: DocumentName,
    pub key: Key,
}

#[derive(Clone)]
pub struct TracedLayer<'m> {
    pub place: DocSpan,
    /// reclass adds it by itself, so `place` is just the start of the node.
    pub is_automatic: bool,
    /// It is written for a copy of the key's parent, and the engine adds it to the original too.
    pub is_of_copy: bool,
    /// As written. `None` for an item of a list.
    pub key: Option<Name>,
    /// `None` if only a reference at `place` is known of it.
    pub node: Option<&'m Node>,
    /// The levels of the key that lie below what is written, inside what a reference gives.
    pub rest: Key,
    pub fate: Fate,
    /// For a substitution. `node` is then the path of its destination.
    pub source: Option<SourceRead>,
    pub(super) has_replaced: bool,
}

/// The value whose layers are about to be followed one level further.
struct TracedParent<'l> {
    /// What each layer that counts has given to it. `None` if it is one layer's value as it stands.
    shares: Option<&'l [LayerShare]>,
    is_open: bool,
    has_child: bool,
}

impl<'m> Trace<'m> {
    /// In the order of merging.
    pub fn layers(&mut self, key: &[Segment]) -> Vec<TracedLayer<'m>> {
        let view = self.resolver.view();
        if let Some(member) = &view.member {
            return site::layers(self.resolver.model(), view, member, &self.exact(key));
        }
        let root = self.resolver.parameters();
        let mut layers = self.root_layers(root);
        let mut value = Some(ValueRef::Slot(root));
        // The slot that was made of `layers`. Below a shared value, the slots are another key's.
        let mut own = Some(root);
        for &segment in key {
            let child = value.and_then(|parent| self.child(parent, segment));
            let segment = child.map_or(segment, |child| child.segment);
            let tree = &self.resolver.tree;
            let parent = TracedParent {
                shares: own.and_then(|slot| self.log.shares.get(&slot)).map(Vec::as_slice),
                is_open: value.is_some_and(|parent| tree.is_open(parent)),
                has_child: child.is_some(),
            };
            layers = layers_below(layers, &parent, segment);

            value = child.map(|child| child.value);
            let slot = value.and_then(ValueRef::slot);
            own = slot.filter(|&slot| parent.shares.is_some() && tree.parent(slot) == own);
            let is_collection = value.is_some_and(|value| tree.is_collection(value));
            match own.and_then(|slot| self.log.folds.get(&slot)) {
                Some(folded) => apply_fold(&mut layers, folded, segment, is_collection),
                None if is_collection => {}
                None => let_last_scalar_win(&mut layers),
            }
        }
        layers
    }

    fn root_layers(&self, root: SlotId) -> Vec<TracedLayer<'m>> {
        let automatic = self.resolver.view().automatic.as_ref();
        let mut layers = Vec::new();
        for layer in self.resolver.tree.layers(root) {
            let mut traced = TracedLayer::of(layer, None);
            if let (Some(node), Some(automatic)) = (traced.node, automatic) {
                traced.is_automatic = ptr::eq(node, &automatic.tree);
            }
            if self.is_cut_off() {
                traced.fate = Fate::NotResolved;
            }
            layers.push(traced);
        }
        layers
    }
}

impl<'m> TracedLayer<'m> {
    fn of(layer: &KeyLayer<'m>, key: Option<Name>) -> TracedLayer<'m> {
        let node = match layer.value {
            ValueRef::Source(node) if !layer.copied => Some(node),
            _ => None,
        };
        TracedLayer::at(layer.place, key, node, Fate::Counts)
    }

    pub(super) fn at(
        place: DocSpan,
        key: Option<Name>,
        node: Option<&'m Node>,
        fate: Fate,
    ) -> TracedLayer<'m> {
        TracedLayer {
            place,
            is_automatic: false,
            is_of_copy: false,
            key,
            node,
            rest: Key::default(),
            fate,
            source: None,
            has_replaced: false,
        }
    }

    /// The map or the list, if the document spells it out.
    fn collection(&self) -> Option<&'m Node> {
        self.node.filter(|node| node.is_collection())
    }

    /// Whether it is one reference or one query, which may give a map or a list.
    fn may_hold_more(&self) -> bool {
        let pieces = self.node.and_then(Node::template).map(Template::pieces);
        matches!(pieces, Some([only]) if !matches!(only, Piece::Text(_)))
    }

    fn inner(&self, key: Option<Name>, span: Span, node: &'m Node) -> TracedLayer<'m> {
        let place = DocSpan { span, ..self.place };
        TracedLayer { place, key, node: Some(node), ..self.clone() }
    }

    fn entry(&self, entry: &'m Entry) -> TracedLayer<'m> {
        self.inner(Some(entry.key), entry.key_span, &entry.value)
    }

    fn with_rest(&self, segment: Segment) -> TracedLayer<'m> {
        TracedLayer { rest: self.rest.join(&[segment]), ..self.clone() }
    }

    /// What it gives as the item at this position of its own list.
    fn item(&self, position: usize) -> Option<TracedLayer<'m>> {
        let Some(list) = self.collection() else {
            return Some(self.with_rest(Segment::Index(position)));
        };
        let item = list.items().get(position)?;
        Some(self.inner(None, item.span, item))
    }
}

fn layers_below<'m>(
    layers: Vec<TracedLayer<'m>>,
    parent: &TracedParent<'_>,
    segment: Segment,
) -> Vec<TracedLayer<'m>> {
    let mut shares = parent.shares.unwrap_or_default().iter();
    let mut below = Vec::new();
    for mut layer in layers {
        match layer.fate {
            Fate::ReplacesParent => {
                below.push(layer);
                continue;
            }
            Fate::Overridden => layer.fate = Fate::Discarded,
            Fate::Counts if parent.is_open && layer.may_hold_more() => layer.fate = Fate::Open,
            _ => {}
        }
        let counts = layer.fate == Fate::Counts;
        let share = if counts { shares.next() } else { None };
        let found = match share {
            Some(share) => given_by(&layer, share, segment),
            None if layer.collection().is_some() => written_in(&layer, segment),
            None if counts && parent.has_child => vec![layer.with_rest(segment)],
            None if !counts && layer.may_hold_more() => vec![layer.with_rest(segment)],
            None => Vec::new(),
        };
        below.extend(repeated_in(&layer, segment));
        if found.is_empty() && counts && layer.has_replaced {
            below.push(TracedLayer { fate: Fate::ReplacesParent, ..layer });
        }
        below.extend(found);
    }
    below
}

/// One for each layer that the resolver has taken from this one.
fn given_by<'m>(
    layer: &TracedLayer<'m>,
    share: &LayerShare,
    segment: Segment,
) -> Vec<TracedLayer<'m>> {
    let mut found = Vec::new();
    match (share, segment) {
        (LayerShare::Members(positions), Segment::Name(name)) => {
            for &position in positions.get(&name).into_iter().flatten() {
                match layer.collection().and_then(|map| map.entries().get(position)) {
                    Some(entry) => found.push(layer.entry(entry)),
                    None => found.push(layer.with_rest(segment)),
                }
            }
        }
        (&LayerShare::Items { first, count }, Segment::Index(index))
            if (first..first + count).contains(&index) =>
        {
            found.extend(layer.item(index - first));
        }
        _ => {}
    }
    found
}

/// For a map or a list that the resolver has not taken apart.
fn written_in<'m>(layer: &TracedLayer<'m>, segment: Segment) -> Vec<TracedLayer<'m>> {
    let Some(map) = layer.node.and_then(Node::map) else {
        let position = segment.to_string().parse().ok();
        return position.and_then(|position| layer.item(position)).into_iter().collect();
    };
    let Some(name) = segment.as_name() else { return Vec::new() };
    map.all(name.plain()).map(|entry| layer.entry(entry)).collect()
}

/// The copies of a key that a later one in the same map hides.
fn repeated_in<'m>(layer: &TracedLayer<'m>, segment: Segment) -> Vec<TracedLayer<'m>> {
    let mut found = Vec::new();
    let map = layer.node.and_then(Node::map).filter(|map| map.is_irregular());
    let (Some(map), Some(name)) = (map, segment.as_name()) else { return found };
    let in_force: Vec<Span> = map.all(name.plain()).map(|entry| entry.key_span).collect();
    for entry in map.written() {
        let is_copy = entry.name == name.plain() && !entry.is_merge_key();
        if is_copy && !in_force.contains(&entry.key_span) {
            found.push(TracedLayer { fate: Fate::Repeated, ..layer.entry(entry) });
        }
    }
    found
}

fn let_last_scalar_win(layers: &mut [TracedLayer<'_>]) {
    for layer in layers.iter_mut().rev().filter(|layer| layer.fate == Fate::Counts).skip(1) {
        layer.fate = Fate::Overridden;
    }
}

/// `folded` has an entry for each of the layers that count so far, and then those of copies.
fn apply_fold<'m>(
    layers: &mut Vec<TracedLayer<'m>>,
    folded: &[FoldedLayer<'m>],
    segment: Segment,
    gives_collection: bool,
) {
    let known = layers.iter().filter(|layer| layer.fate == Fate::Counts).count();
    for added in folded.iter().skip(known) {
        let layer = TracedLayer::of(&added.layer, segment.as_name());
        layers.push(TracedLayer { is_of_copy: true, ..layer });
    }

    let mut is_replaced = false;
    // An open reference may turn out to be a map or a list, which only a `~` is sure to replace.
    let mut is_surely_replaced = !gives_collection;
    let counting = layers.iter_mut().rev().filter(|layer| layer.fate == Fate::Counts);
    for (layer, folded) in counting.zip(folded.iter().rev()) {
        layer.fate = match folded.effect {
            LayerEffect::Yields => Fate::Sealed,
            LayerEffect::Clashes => Fate::Conflicts,
            _ if is_replaced && folded.is_open && !is_surely_replaced => Fate::Open,
            _ if is_replaced => Fate::Overridden,
            LayerEffect::Waits => Fate::Open,
            LayerEffect::Joins | LayerEffect::Replaces => Fate::Counts,
        };
        if folded.effect == LayerEffect::Replaces {
            layer.has_replaced = true;
            is_replaced = true;
            is_surely_replaced |= folded.layer.prefix == Prefix::Override;
        }
    }
}
