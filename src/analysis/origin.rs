//! The line that gives a view one of its values, through layers, lists and references.

use super::explain::targets;
use crate::base::key::{Key, Segment};
use crate::base::limits;
use crate::base::span::DocSpan;
use crate::model::Model;
use crate::resolve::trace::{Fate, Trace, TracedLayer};
use crate::resolve::{Hierarchy, View};
use crate::syntax::yaml::Node;

/// So many of the references in one string are looked at.
const MOST_READS: usize = 100;

/// To make one resolves the whole view.
pub struct OriginFinder<'m> {
    model: &'m Model,
    view: &'m View,
    trace: Trace<'m>,
}

/// Which of the layers of a key is meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setter {
    /// The one that has brought a map or a list into being.
    First,
    /// The one whose value is in force.
    Last,
}

/// The layer that sets a key.
pub struct WrittenOrigin<'m> {
    /// Its key, or its item of a list.
    pub place: DocSpan,
    pub node: Option<&'m Node>,
    /// The keys that its references read.
    pub reads: Vec<Key>,
}

impl<'m> OriginFinder<'m> {
    pub fn new(hierarchy: &'m Hierarchy, view: &'m View) -> OriginFinder<'m> {
        OriginFinder { model: &hierarchy.model, view, trace: Trace::new(hierarchy, view) }
    }

    pub fn trace(&mut self) -> &mut Trace<'m> {
        &mut self.trace
    }

    /// `None` for a key that no file sets.
    pub fn written(&mut self, key: &[Segment], setter: Setter) -> Option<WrittenOrigin<'m>> {
        let mut layers = self.trace.layers(key);
        layers.retain(|layer| layer.fate == Fate::Counts && !layer.is_automatic);
        let is_writable = |layer: &&TracedLayer<'_>| self.model[layer.place.doc].is_writable();
        let layer = match setter {
            Setter::First => layers.iter().find(is_writable).or(layers.first())?,
            Setter::Last => layers.last()?,
        };
        let reads = targets::of(&mut self.trace, self.model.syntax(), layer, MOST_READS);
        Some(WrittenOrigin { place: layer.place, node: layer.node, reads })
    }

    /// The layer that sets a key, and then that of each key which the one before only copies.
    pub fn chain(&mut self, key: &[Segment], setter: Setter) -> Vec<WrittenOrigin<'m>> {
        let mut chain = Vec::new();
        let mut next = Some(Key(key.to_vec()));
        while let Some(key) = next.take()
            && let Some(origin) = self.written(&key, setter)
            && chain.len() < limits::REFERENCE_DEPTH
        {
            if origin.node.is_some_and(Node::is_one_reference) {
                next = origin.reads.last().cloned();
            }
            chain.push(origin);
        }
        chain
    }

    /// Where a user can change a value: the deepest writable place of its chain, or else the
    /// include that brings it in.
    pub fn editable(&mut self, key: &[Segment], setter: Setter) -> EditableOrigin {
        let places: Vec<DocSpan> =
            self.chain(key, setter).iter().map(|origin| origin.place).collect();
        if let Some(&place) = places.iter().rfind(|place| self.model[place.doc].is_writable()) {
            return EditableOrigin { place, read_only: None };
        }
        let read_only = places.last().copied();
        let include =
            read_only.and_then(|place| self.view.writable_includer(self.model, place.doc));
        EditableOrigin {
            place: include.unwrap_or_else(|| self.view.start_to_edit(self.model)),
            read_only,
        }
    }
}

pub struct EditableOrigin {
    pub place: DocSpan,
    /// The definition, if `place` only brings it in.
    pub read_only: Option<DocSpan>,
}
