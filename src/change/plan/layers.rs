//! What a move needs beyond its own lines, because layers merge: a copy of a value that is
//! inherited from a read-only class, and `~` where an earlier list would leak into a later one.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::relocate::{Route, convert};
use super::{Origin, Planner};
use crate::base::data::{Name, Value};
use crate::base::key::{Key, Segment};
use crate::base::span::DocId;
use crate::base::span::DocSpan;
use crate::change::Operation;
use crate::resolve::{View, provenance};
use crate::syntax::reference::Prefix;
use crate::syntax::yaml::emit::Literal;
use crate::syntax::yaml::{Entry, Node};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    /// The old key, rewritten.
    Moved,
    /// The old key, in a file that keeps it.
    Kept,
    /// The new key, there already.
    New,
    /// The new key, written for an inherited value.
    Heir,
}

#[derive(Clone)]
struct Layer<'m> {
    position: usize,
    side: Side,
    place: DocSpan,
    node: Option<&'m Node>,
    /// What it gives at the new key. Filled in for leaves only.
    value: Literal,
    replaces: bool,
}

/// The layers that meet at one key below the moved one, where they stop being maps.
struct Leaf<'m> {
    view: &'m View,
    below: Key,
    layers: Vec<Layer<'m>>,
    /// A `~` further up, in a file that keeps the old key, discards layers that move.
    shadows: bool,
}

/// What heirs get, by the key below the moved one. Here a layer's position is its order of planning.
type Bequests<'m> = HashMap<Key, Vec<Layer<'m>>>;

impl<'m> Planner<'m> {
    pub(super) fn settle_layers(&mut self, route: &mut Route<'m>) {
        let mut leaves = Vec::new();
        for view in
            self.bottom_up(route.setters.iter().copied()).into_iter().map(|at| &self.hierarchy[at])
        {
            let side = |file| {
                if route.moved.contains(&file) { Side::Moved } else { Side::Kept }
            };
            let old = provenance::direct(self.model, view, &route.from)
                .into_iter()
                .map(|found| (found, side(found.doc)));
            let new = provenance::direct(self.model, view, &route.to)
                .into_iter()
                .map(|found| (found, Side::New));
            let mut layers: Vec<Layer<'m>> = old
                .chain(new)
                .map(|(found, side)| {
                    self.layer(found.layer, side, found.place(self.model), found.entry)
                })
                .collect();
            layers.sort_by_key(|layer| (layer.position, layer.side));
            self.gather(
                route,
                Leaf { view, below: Key::default(), layers, shadows: false },
                &mut leaves,
            );
        }
        let mut bequests = Bequests::default();
        let mut orphans = Vec::new();
        for leaf in leaves.iter().enumerate() {
            orphans.extend(self.inherit(route, leaf, &mut bequests));
        }
        self.write_bequests(route, &bequests);
        let mut marked = HashSet::default();
        leaves.iter().for_each(|leaf| self.stop_leaks(route, leaf, &bequests, &mut marked));
        self.warn_read_only(
            &orphans,
            &format!("no writable file brings `{}` in, so it stays", route.from),
        );
    }

    fn layer(&self, position: usize, side: Side, place: DocSpan, entry: &'m Entry) -> Layer<'m> {
        Layer {
            position,
            side,
            place,
            node: Some(&entry.value),
            value: Value::NULL.into(),
            replaces: entry.prefix == Prefix::Override,
        }
    }

    /// Goes down through maps to the places where layers do more than merge.
    fn gather(&self, route: &Route<'_>, mut leaf: Leaf<'m>, out: &mut Vec<Leaf<'m>>) {
        if !route.step.converts() && leaf.layers.iter().all(|layer| layer.side == Side::Moved) {
            return;
        }
        if let Some(cut) =
            leaf.layers.iter().rposition(|layer| layer.replaces && layer.side != Side::New)
        {
            let (position, kept) = (leaf.layers[cut].position, leaf.layers[cut].side == Side::Kept);
            leaf.shadows |= kept && leaf.layers[..cut].iter().any(|layer| layer.side != Side::Kept);
            leaf.layers
                .retain(|layer| layer.position >= position || (kept && layer.side == Side::New));
        }
        if leaf.layers.iter().all(|layer| layer.side == Side::New) {
            return;
        }
        let nodes = || leaf.layers.iter().filter_map(|layer| layer.node);
        if route.step.converts()
            || !nodes().all(|node| node.map().is_some())
            || nodes().all(|node| node.entries().is_empty())
        {
            for layer in &mut leaf.layers {
                let written = layer.node.map_or(Value::NULL.into(), |node| {
                    Literal::of(node, self.model.text(layer.place.doc))
                });
                layer.value =
                    if layer.side == Side::New { written } else { convert(route.step, written) };
            }
            // Where a file has both keys they agree, and the new one stays.
            let both: Vec<usize> = leaf
                .layers
                .iter()
                .filter(|layer| layer.side == Side::New && layer.value.value != Value::NULL)
                .map(|layer| layer.position)
                .collect();
            leaf.layers.retain(|layer| layer.side == Side::New || !both.contains(&layer.position));
            return out.push(leaf);
        }
        let mut children: Vec<(Name, Vec<Layer<'m>>)> = Vec::new();
        let mut positions = HashMap::default();
        for (layer, entry) in leaf.layers.iter().flat_map(|layer| {
            layer.node.into_iter().flat_map(Node::entries).map(move |entry| (layer, entry))
        }) {
            let at = *positions.entry(entry.name).or_insert(children.len());
            if at == children.len() {
                children.push((entry.name, Vec::new()));
            }
            children[at].1.push(self.layer(
                layer.position,
                layer.side,
                DocSpan { span: entry.key_span, ..layer.place },
                entry,
            ));
        }
        for (name, layers) in children {
            self.gather(route, Leaf { below: leaf.below.child(name), layers, ..leaf }, out);
        }
    }

    /// A leaf's layers with those that heirs in its view get.
    fn with_heirs(leaf: &Leaf<'m>, bequests: &Bequests<'m>) -> Vec<Layer<'m>> {
        let planned = bequests.get(&leaf.below).into_iter().flatten();
        let present = planned.filter_map(|layer| {
            Some(Layer { position: leaf.view.position(layer.place.doc)?, ..layer.clone() })
        });
        let mut layers: Vec<Layer<'m>> = leaf.layers.iter().cloned().chain(present).collect();
        layers.sort_by_key(|layer| (layer.position, layer.side));
        layers
    }

    /// Plans a copy of what read-only layers put in force. Returns such a layer if no file can take it.
    fn inherit(
        &mut self,
        route: &mut Route<'m>,
        (order, leaf): (usize, &Leaf<'m>),
        bequests: &mut Bequests<'m>,
    ) -> Option<DocSpan> {
        let layers = Self::with_heirs(leaf, bequests);
        let is_list =
            |layer: &Layer<'_>| !route.step.wrap && matches!(layer.value.value, Value::List(_));
        let own = layers.last().filter(|last| {
            last.side == Side::Moved
                && last.place.doc == leaf.view.root
                && is_list(last)
                && !last.replaces
        });
        let earlier = &layers[..layers.len() - usize::from(own.is_some())];
        let kept = &earlier
            [earlier.iter().rposition(|layer| layer.side != Side::Kept).map_or(0, |at| at + 1)..];
        let last = kept.last().filter(|last| !self.model[last.place.doc].is_writable())?;
        let mut value = last.value.clone();
        if kept.iter().all(is_list) {
            value.value = Value::List(
                kept.iter().flat_map(|layer| layer.value.value.items().to_vec()).collect(),
            );
            value.spellings = kept.iter().flat_map(|layer| layer.value.spellings.clone()).collect();
        }
        if self.is_superseded(route, leaf.view, last.position)
            || (own.is_some() && value.value.items().is_empty())
        {
            return None;
        } else if leaf.view.writable_includer(self.model, last.place.doc).is_none() {
            return Some(last.place).filter(|place| !self.model[place.doc].is_derived());
        }
        let (include, origin) = self.heir(leaf.view, last.place, &route.from, &route.captures)?;
        let doc = include.doc;
        if route.step.wrap
            && (matches!(value.value, Value::Map(_)) || value.value.items() == [Value::NULL])
        {
            self.hold(
                include,
                &route.from,
                true,
                format!(
                    "`{}` is inherited from {}, with a value that cannot become a list",
                    route.from,
                    self.model.shown(self.model.file_of(last.place.doc))
                ),
            );
        } else if own.is_some_and(|own| own.place.doc == include.doc) {
            let edit = Operation::InsertItems {
                before: self.address(doc, &route.from.join(&leaf.below).join(&[Segment::Index(0)])),
                items: value,
            };
            self.change(doc, include.span, &route.from, origin, || route.summary())
                .operations
                .push(edit);
        } else if !bequests
            .get(&leaf.below)
            .is_some_and(|planned| planned.iter().any(|layer| layer.place.doc == include.doc))
        {
            self.change(doc, include.span, &route.from, origin, || route.summary());
            route.heirs.insert(doc);
            let replaces = leaf.shadows && value.value.scalar().is_none();
            bequests.entry(leaf.below.clone()).or_default().push(Layer {
                position: order,
                side: Side::Heir,
                place: include,
                node: None,
                value,
                replaces,
            });
        }
        None
    }

    /// Whether a later layer already uses the schema after this rule's, which `infer.unless` marks.
    fn is_superseded(&self, route: &Route<'_>, view: &View, position: usize) -> bool {
        let Some((infer, unless)) =
            route.step.infer.as_ref().and_then(|infer| Some((infer, infer.unless?)))
        else {
            return false;
        };
        infer.from_child.iter().any(|implied| {
            let marks = provenance::direct(
                self.model,
                view,
                &route.from.parent().child(implied.child).child(unless),
            );
            marks.iter().any(|mark| mark.layer > position)
        })
    }

    /// Each heir gets its leaves as one block.
    fn write_bequests(&mut self, route: &Route<'_>, bequests: &Bequests<'m>) {
        let mut all: Vec<(&Key, &Layer<'m>)> = bequests
            .iter()
            .flat_map(|(below, layers)| layers.iter().map(move |layer| (below, layer)))
            .collect();
        all.sort_by_key(|(_, layer)| layer.position);
        let mut blocks: BTreeMap<DocId, Literal> = BTreeMap::new();
        for (below, layer) in all {
            let doc = layer.place.doc;
            let block = blocks.entry(doc).or_insert(Value::Map(Vec::new()).into());
            block.spellings.extend(layer.value.spellings.iter().cloned());
            block.value.put(below, layer.value.value.clone());
            if layer.replaces {
                self.mark(route, doc, layer.place, below);
            }
        }
        for (doc, block) in blocks {
            let edit = Operation::Insert { target: self.address(doc, &route.to), value: block };
            self.change(doc, Default::default(), &route.from, Origin::Rewritten, || {
                route.summary()
            })
            .operations
            .push(edit);
        }
    }

    fn stop_leaks(
        &mut self,
        route: &Route<'_>,
        leaf: &Leaf<'m>,
        bequests: &Bequests<'m>,
        marked: &mut HashSet<(DocSpan, Key)>,
    ) {
        let mut layers = Self::with_heirs(leaf, bequests);
        layers.retain(|layer| layer.side != Side::Kept);
        let mut filled = false;
        for (at, layer) in layers.iter().enumerate() {
            let before = at.checked_sub(1).map(|at| &layers[at]);
            let crosses = before
                .is_some_and(|before| (before.side == Side::New) != (layer.side == Side::New));
            let is_list = matches!(layer.value.value, Value::List(_));
            // An old key that was a list already used to append, and still should.
            let was_scalar = route.step.converts()
                && layer.side != Side::New
                && layer.node.is_none_or(|node| node.list().is_none());
            let replaces = is_list && (crosses || was_scalar);
            let doc = layer.place.doc;
            if let Some(before) = before.filter(|before| {
                route.step.exclusive
                    && crosses
                    && (is_list || before.value.value != layer.value.value)
            }) {
                let (own, other) =
                    if layer.side == Side::New { (before, layer) } else { (layer, before) };
                if marked.insert((own.place, leaf.below.clone())) {
                    let (to, there) =
                        (route.to.join(&leaf.below), self.model.locate_in(other.place));
                    let message = format!(
                        "`{}` cannot become `{}`: {} gets `{to}` from {there} already",
                        route.from,
                        route.to,
                        leaf.view.describe(self.model)
                    );
                    self.hold(own.place, &route.from, true, message);
                }
            } else if replaces
                && filled
                && !layer.replaces
                && self.may_edit(doc)
                && marked.insert((layer.place, leaf.below.clone()))
            {
                self.mark(route, doc, layer.place, &leaf.below);
            }
            let is_empty = layer.value.value == Value::NULL
                || (is_list && layer.value.value.items().is_empty());
            filled = !is_empty || (filled && !replaces && !layer.replaces);
        }
    }

    fn mark(&mut self, route: &Route<'_>, doc: DocId, place: DocSpan, below: &Key) {
        let key = route.to.join(below);
        let edit = Operation::MarkOverride { target: self.address(doc, &key) };
        let summary = || {
            format!("`{key}` gets a `~`, so that the list of an earlier layer is not appended to")
        };
        self.change(doc, place.span, &route.from, Origin::Rewritten, summary).operations.push(edit);
    }
}
