//! Copies values out of the tree, within the limits on expanded size.

use foldhash::HashSet;

use super::evaluate::Resolver;
use super::merge::{Item, State};
use crate::base::data::{Scalar, Value};
use crate::base::fault::Cause;
use crate::base::limits;
use crate::syntax::yaml::Node;

impl<'m> Resolver<'m> {
    /// Copies an item out of the tree, resolving what is still waiting.
    pub(super) fn value(&mut self, item: Item<'m>, depth: u32) -> Value {
        self.nesting += depth as usize;
        self.settle(item);
        self.nesting -= depth as usize;
        let slot = match self.tree.follow(item) {
            Item::Source(node) if !self.shared.is_empty() && self.spend(node) => {
                return self.refuse(item);
            }
            Item::Source(node) => return node.to_value(),
            Item::Slot(slot) => slot,
        };
        self.tree.expand(slot);
        self.spent_values += 1;
        if depth > limits::VIEW_DEPTH || self.is_spent() || self.tree.is_full() {
            return self.refuse(item);
        }
        match &self.tree.slots[slot].state {
            State::Map(members, _) => {
                let members = members.clone();
                let member = |at: usize| {
                    (self.tree.members[at].0, self.value(self.tree.members[at].1, depth + 1))
                };
                Value::Map(members.map(member).collect())
            }
            State::List(items) => Value::List(
                items.clone().map(|at| self.value(self.tree.items[at], depth + 1)).collect(),
            ),
            State::Scalar(scalar) => {
                self.spent_bytes += scalar.as_str().map_or(0, str::len) as u64;
                Value::Scalar(scalar.clone())
            }
            _ => Value::Scalar(Scalar::Open("".into())),
        }
    }

    /// Counts a shared subtree that is about to be copied, and says whether that is too much.
    fn spend(&mut self, node: &Node) -> bool {
        if !self.is_spent() {
            let size = super::size::of_node(node);
            self.spent_values += size.values;
            self.spent_bytes += size.bytes;
        }
        self.is_spent()
    }

    /// Twice the limits, since a full run has already paid for what is copied out after it.
    fn is_spent(&self) -> bool {
        self.halted
            || self.spent_values > 2 * limits::VIEW_VALUES
            || self.spent_bytes > 2 * limits::VIEW_TEXT_BYTES
    }

    fn refuse(&mut self, item: Item<'m>) -> Value {
        self.halt_for_size(if let Item::Slot(slot) = item { slot } else { 0 });
        Value::Scalar(Scalar::Open("".into()))
    }

    /// A tree that grows without end has a key that copies one of its parents, or what one of them copies.
    pub(super) fn halt_for_size(&mut self, slot: usize) {
        if self.halted {
            return;
        }
        let tree = &self.tree;
        let parents: Vec<usize> = std::iter::successors(Some(slot), |&slot| {
            tree.slots[slot].at.parent.map(|(parent, _)| parent)
        })
        .collect();
        let mut met: HashSet<usize> = HashSet::default();
        let endless = parents.iter().rev().copied().find(|&parent| {
            let layers = tree.layers[tree.slots[parent].layers.clone()].iter();
            let sources: Vec<usize> = layers
                .filter_map(|layer| {
                    if let Item::Slot(source) = tree.follow(layer.item) {
                        Some(source)
                    } else {
                        None
                    }
                })
                .collect();
            let again = sources.iter().any(|source| met.contains(source));
            met.extend(sources.into_iter().chain([parent]));
            again
        });
        let (values, mebibytes, depth) =
            (limits::VIEW_VALUES, limits::VIEW_TEXT_BYTES >> 20, limits::VIEW_DEPTH);
        let limit = Cause::Limit(format!(
            "the expanded data is past the limit of {values} values, {mebibytes} MiB of text or {depth} levels"
        ));
        self.fault(
            self.asker(endless.unwrap_or(slot)),
            endless.map_or(limit, |_| Cause::ContainsItself),
        );
        self.halted = true;
    }
}
