//! Holds the data of a site to the limits on a view. Sharing can multiply a few lines to any size,
//! and can make a map contain itself.

use foldhash::HashMap;

use super::heap::{Heap, HeapObject, HeapValue, ObjectId};
use crate::base::fault::{Cause, Limit};
use crate::base::limits;
use crate::resolve::size::UnfoldedSize;

pub(super) struct TooLarge;

impl From<TooLarge> for Cause {
    fn from(_: TooLarge) -> Cause {
        Cause::Limit(Limit::ViewSize)
    }
}

/// Measures each object once, so the heap must not change while it is in use.
#[derive(Default)]
pub(super) struct SizeMeter {
    known: HashMap<ObjectId, UnfoldedSize>,
}

pub(super) fn require_within_limits(size: UnfoldedSize) -> Result<(), TooLarge> {
    if size.is_too_large(0) { Err(TooLarge) } else { Ok(()) }
}

impl SizeMeter {
    pub fn check(&mut self, heap: &Heap, held: &HeapValue) -> Result<(), TooLarge> {
        require_within_limits(self.measure(heap, held, 0)?)
    }

    /// `depth` ends the descent into a map that contains itself.
    fn measure(
        &mut self,
        heap: &Heap,
        held: &HeapValue,
        depth: u32,
    ) -> Result<UnfoldedSize, TooLarge> {
        let Some(id) = held.object() else { return Ok(UnfoldedSize::of_text(held.as_str())) };
        if let Some(&size) = self.known.get(&id) {
            return Ok(size);
        }
        if depth > limits::VIEW_DEPTH {
            return Err(TooLarge);
        }
        let mut size = match heap.object(id) {
            HeapObject::Written { node, .. } => UnfoldedSize::of_node(node),
            HeapObject::Map(_) | HeapObject::List(_) => UnfoldedSize::of_text(None),
        };
        for cell in heap.object(id).cells() {
            size.add_member(self.measure(heap, &cell.held, depth + 1)?);
        }
        self.known.insert(id, size);
        Ok(size)
    }
}
