//! What became of each layer while a view was merged. Only `trace` has this written down.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::{KeyLayer, MergedTree, SlotId, ValueRef};
use crate::base::data::Name;

#[derive(Default)]
pub struct MergeLog<'m> {
    /// For each map or list that was expanded, what each of its layers gave.
    pub shares: HashMap<SlotId, Vec<LayerShare>>,
    /// For each key that went through `fold`, its layers.
    pub folds: HashMap<SlotId, Vec<FoldedLayer<'m>>>,
}

/// What one layer has given to a map or a list.
pub enum LayerShare {
    /// The positions of each name among the members that it gave.
    Members(HashMap<Name, SmallVec<[usize; 1]>>),
    /// `first` is the position of its first item in the joined list.
    Items { first: usize, count: usize },
}

pub struct FoldedLayer<'m> {
    /// Before its references were rendered.
    pub layer: KeyLayer<'m>,
    /// One of its references has no target.
    pub is_open: bool,
    pub effect: LayerEffect,
}

/// What a layer has done to those beneath it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LayerEffect {
    Joins,
    Replaces,
    /// Nothing, since it is an open reference, whose type is not known.
    Waits,
    /// Nothing, since a constant is beneath it.
    Yields,
    /// Nothing, since it cannot be merged onto the map or the list beneath it.
    Clashes,
}

impl MergeLog<'_> {
    pub(super) fn note_share(&mut self, slot: SlotId, share: LayerShare) {
        self.shares.entry(slot).or_default().push(share);
    }
}

/// These do nothing in a tree that has no log.
impl<'m> MergedTree<'m> {
    /// The next layer of a slot has been rendered, and has come to `value`.
    pub fn note_rendered(&mut self, slot: SlotId, layer: KeyLayer<'m>, value: ValueRef<'m>) {
        let is_open = self.log.is_some() && self.is_open(value);
        if let Some(log) = &mut self.log {
            let folded = FoldedLayer { layer, is_open, effect: LayerEffect::Joins };
            log.folds.entry(slot).or_default().push(folded);
        }
    }

    /// `position` is among the slot's layers.
    pub fn note_effect(&mut self, slot: SlotId, position: usize, effect: LayerEffect) {
        let Some(log) = &mut self.log else { return };
        if let Some(folded) = log.folds.get_mut(&slot).and_then(|all| all.get_mut(position)) {
            folded.effect = effect;
        }
    }
}
