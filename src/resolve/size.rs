//! Keeps a view within the limits on its size and depth. References share maps and lists, so a
//! small tree may unfold to a huge or endless one. This measures it without unfolding it, and cuts
//! any loop in it.

use foldhash::{HashMap, HashSet};

use super::merge::{MergedTree, SlotId, ValueRef};
use super::resolver::{CUT_OFF, Resolver};
use crate::base::data::Scalar;
use crate::base::fault::Cause;
use crate::base::limits;
use crate::syntax::yaml::Node;

/// What one resolver has used so far.
#[derive(Default)]
pub(super) struct SizeBudget {
    values: u64,
    text_bytes: u64,
    /// Keys that wait for each other.
    active_keys: usize,
    /// Levels of paths and values that their references are inside of, which use the stack too.
    levels: usize,
    /// The slots that use a map or a list from elsewhere.
    shared: Vec<SlotId>,
}

impl SizeBudget {
    pub fn enter_key(&mut self) {
        self.active_keys += 1;
    }

    pub fn leave_key(&mut self) {
        self.active_keys -= 1;
    }

    pub fn enter_levels(&mut self, count: u32) {
        self.levels += count as usize;
    }

    pub fn leave_levels(&mut self, count: u32) {
        self.levels -= count as usize;
    }

    pub fn is_too_deep(&self) -> bool {
        self.active_keys >= limits::REFERENCE_DEPTH || self.levels > 10 * limits::REFERENCE_DEPTH
    }

    pub fn spend_value(&mut self) {
        self.values += 1;
    }

    pub fn spend_text(&mut self, bytes: usize) {
        self.text_bytes += bytes as u64;
    }

    pub fn spend_subtree(&mut self, node: &Node) {
        let size = UnfoldedSize::of_node(node);
        self.values += size.values;
        self.text_bytes += size.bytes;
    }

    pub fn has_values_left(&self) -> bool {
        self.values < limits::VIEW_VALUES
    }

    pub fn has_too_much_text(&self) -> bool {
        self.text_bytes > limits::VIEW_TEXT_BYTES
    }

    /// Twice the limits, since a full run has already paid for what is copied out after it.
    pub fn is_spent_for_copies(&self) -> bool {
        self.values > 2 * limits::VIEW_VALUES || self.text_bytes > 2 * limits::VIEW_TEXT_BYTES
    }

    pub fn note_shared(&mut self, slot: SlotId) {
        self.shared.push(slot);
    }

    /// Whether the tree may be far larger than it looks.
    pub fn has_shared_values(&self) -> bool {
        !self.shared.is_empty()
    }

    /// A full run has measured what is shared, so copying it out afterwards needs no counting.
    pub fn forget_shared_values(&mut self) {
        self.shared.clear();
    }
}

/// That of a value with all that it shares spelt out.
#[derive(Clone, Copy, Default)]
pub(super) struct UnfoldedSize {
    values: u64,
    bytes: u64,
    height: u32,
}

impl UnfoldedSize {
    /// One value without its members.
    pub fn of_text(text: Option<&str>) -> UnfoldedSize {
        UnfoldedSize { values: 1, bytes: text.map_or(0, str::len) as u64, height: 0 }
    }

    pub fn of_node(node: &Node) -> UnfoldedSize {
        let mut size = UnfoldedSize::of_text(node.as_str());
        for member in node.entries().iter().map(|entry| &entry.value).chain(node.items()) {
            size.add_member(UnfoldedSize::of_node(member));
        }
        size
    }

    pub fn add_member(&mut self, member: UnfoldedSize) {
        self.values = self.values.saturating_add(member.values);
        self.bytes = self.bytes.saturating_add(member.bytes);
        self.height = self.height.max(member.height + 1);
    }

    /// Counts one more value that a walk has met, at this depth.
    pub fn add_value(&mut self, depth: u32, bytes: usize) {
        self.values += 1;
        self.bytes += bytes as u64;
        self.height = self.height.max(depth);
    }

    pub fn is_too_large(self, depth: u32) -> bool {
        self.values > limits::VIEW_VALUES
            || self.bytes > limits::VIEW_TEXT_BYTES
            || depth + self.height > limits::VIEW_DEPTH
    }
}

/// Halts the resolver if the shared values unfold to too much. The others were counted as they
/// were built.
pub(super) fn check_shared_values(resolver: &mut Resolver<'_>) {
    if !resolver.budget.has_shared_values() {
        return;
    }
    let shared = resolver.budget.shared.clone();
    let (slots, nodes) = (HashMap::default(), HashMap::default());
    let mut measurer = TreeMeasurer { resolver, slots, nodes };
    let mut total = UnfoldedSize::default();
    for slot in shared {
        let depth = measurer.resolver.tree.depth(slot);
        let size = measurer.measure(ValueRef::Slot(slot), depth);
        total.add_member(size);
        total.height = size.height;
        if total.is_too_large(depth) {
            return measurer.resolver.halt_for_size(slot);
        }
    }
}

#[derive(Clone, Copy)]
enum SlotMeasure {
    Entered,
    Measured(UnfoldedSize),
}

struct TreeMeasurer<'r, 'm> {
    resolver: &'r mut Resolver<'m>,
    slots: HashMap<SlotId, SlotMeasure>,
    /// The documents' subtrees that references lead to.
    nodes: HashMap<*const Node, UnfoldedSize>,
}

impl<'m> TreeMeasurer<'_, 'm> {
    fn measure(&mut self, value: ValueRef<'m>, depth: u32) -> UnfoldedSize {
        let own = match value {
            ValueRef::Source(node) if node.is_collection() => return self.measure_node(node),
            ValueRef::Source(node) => return UnfoldedSize::of_node(node),
            ValueRef::Slot(slot) => slot,
        };
        let target = match self.resolver.tree.follow(value) {
            ValueRef::Source(node) => return self.measure_node(node),
            ValueRef::Slot(slot) => slot,
        };
        match self.slots.get(&target) {
            Some(&SlotMeasure::Measured(size)) => size,
            Some(SlotMeasure::Entered) => {
                self.resolver.report_key(own, Cause::ContainsItself);
                self.resolver.tree.set_scalar(own, CUT_OFF);
                UnfoldedSize::default()
            }
            None => {
                self.slots.insert(target, SlotMeasure::Entered);
                let text = self.resolver.tree.scalar(value).and_then(Scalar::as_str);
                let size = self.with_members(UnfoldedSize::of_text(text), target, depth);
                self.slots.insert(target, SlotMeasure::Measured(size));
                size
            }
        }
    }

    fn measure_node(&mut self, node: &Node) -> UnfoldedSize {
        *self.nodes.entry(node).or_insert_with(|| UnfoldedSize::of_node(node))
    }

    fn with_members(&mut self, mut size: UnfoldedSize, slot: SlotId, depth: u32) -> UnfoldedSize {
        let mut index = 0;
        while !self.resolver.is_halted()
            && let Some(child) = self.resolver.tree.child(slot, index)
        {
            if depth <= limits::VIEW_DEPTH {
                size.add_member(self.measure(child, depth + 1));
            }
            if size.is_too_large(depth) {
                self.resolver.halt_for_size(child.slot().unwrap_or(slot));
            }
            index += 1;
        }
        size
    }
}

/// A tree that grows without end has a key that copies one of its parents, or what one of them
/// copies. This finds the first such key on the way from the root to `slot`.
pub(super) fn endless_ancestor(tree: &MergedTree<'_>, slot: SlotId) -> Option<SlotId> {
    let upward: Vec<SlotId> = std::iter::successors(Some(slot), |&own| tree.parent(own)).collect();
    let mut met = HashSet::default();
    for &ancestor in upward.iter().rev() {
        let layers = tree.layers(ancestor).iter();
        let sources: Vec<SlotId> =
            layers.filter_map(|layer| tree.follow(layer.value).slot()).collect();
        if sources.iter().any(|source| met.contains(source)) {
            return Some(ancestor);
        }
        met.extend(sources);
        met.insert(ancestor);
    }
    None
}
