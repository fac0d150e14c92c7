//! Measures a tree whose parts are shared, without unfolding it, and cuts any loop in it.

use foldhash::HashMap;

use super::evaluate::Resolver;
use super::merge::{Item, State};
use crate::base::data::Scalar;
use crate::base::fault::Cause;
use crate::base::limits;
use crate::syntax::yaml::Node;

#[derive(Clone, Copy, Default)]
pub struct Size {
    pub values: u64,
    pub bytes: u64,
    height: u32,
}

impl Size {
    fn of_text(text: Option<&str>) -> Size {
        Size { values: 1, bytes: text.map_or(0, str::len) as u64, height: 0 }
    }

    fn is_too_large(self, depth: u32) -> bool {
        self.values > limits::VIEW_VALUES
            || self.bytes > limits::VIEW_TEXT_BYTES
            || depth + self.height > limits::VIEW_DEPTH
    }

    fn holding(self, member: Size) -> Size {
        Size {
            values: self.values + member.values,
            bytes: self.bytes + member.bytes,
            height: self.height.max(member.height + 1),
        }
    }
}

pub fn of_node(node: &Node) -> Size {
    let members = node.entries().iter().map(|entry| &entry.value).chain(node.items());
    members.map(of_node).fold(Size::of_text(node.as_str()), Size::holding)
}

#[derive(Clone, Copy)]
enum Mark {
    New,
    Entered,
    Measured(Size),
}

struct Marks {
    slots: Vec<Mark>,
    /// Sizes of the files' subtrees that references lead to.
    nodes: HashMap<*const Node, Size>,
}

impl<'m> Resolver<'m> {
    /// What is not shared was counted as it was built.
    pub(super) fn check_size(&mut self) {
        let slots = if self.shared.is_empty() { 0 } else { self.tree.slots.len() };
        let (mut marks, mut total) =
            (Marks { slots: vec![Mark::New; slots], nodes: HashMap::default() }, Size::default());
        for slot in self.shared.clone() {
            let depth = self.tree.slots[slot].at.depth;
            let size = self.measure(Item::Slot(slot), depth, &mut marks);
            total = total.holding(size);
            if (Size { height: size.height, ..total }).is_too_large(depth) {
                return self.halt_for_size(slot);
            }
        }
    }

    fn measure(&mut self, item: Item<'m>, depth: u32, marks: &mut Marks) -> Size {
        let own = match item {
            Item::Source(node) if !node.is_collection() => return of_node(node),
            Item::Source(node) => return *marks.nodes.entry(node).or_insert_with(|| of_node(node)),
            Item::Slot(slot) => slot,
        };
        let slot = match self.tree.follow(item) {
            Item::Source(node) => return *marks.nodes.entry(node).or_insert_with(|| of_node(node)),
            Item::Slot(slot) => slot,
        };
        match marks.slots[slot] {
            Mark::Measured(size) => return size,
            Mark::Entered => {
                self.fault(self.asker(own), Cause::ContainsItself);
                self.tree.slots[own].state = State::Scalar(Scalar::Open("".into()));
                return Size::default();
            }
            Mark::New => marks.slots[slot] = Mark::Entered,
        }
        let (mut size, mut index) =
            (Size::of_text(self.tree.scalar(item).and_then(Scalar::as_str)), 0);
        while let Some(child) = self.tree.child(slot, index).filter(|_| !self.halted) {
            if depth <= limits::VIEW_DEPTH {
                size = size.holding(self.measure(child, depth + 1, marks));
            }
            if size.is_too_large(depth) {
                self.halt_for_size(if let Item::Slot(child) = child { child } else { slot });
            }
            index += 1;
        }
        marks.slots[slot] = Mark::Measured(size);
        size
    }
}
