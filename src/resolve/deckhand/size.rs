//! Holds the data of a site to the limits on a view. Sharing can multiply a few lines to any size,
//! and can make a map contain itself.

use foldhash::HashMap;

use super::heap::{Heap, HeapObject, HeapValue, ObjectId};
use crate::base::fault::{Cause, Limit};
use crate::base::limits;
use crate::syntax::yaml::Node;

pub(super) struct TooLarge;

impl From<TooLarge> for Cause {
    fn from(_: TooLarge) -> Cause {
        Cause::Limit(Limit::ViewSize)
    }
}

/// That of a value with all that it shares spelt out, or of what a walk has met so far.
#[derive(Clone, Copy, Default)]
pub(super) struct DataSize {
    values: u64,
    bytes: u64,
    depth: usize,
}

/// Measures each object once, so the heap must not change while it is in use.
#[derive(Default)]
pub(super) struct SizeMeter {
    known: HashMap<ObjectId, DataSize>,
}

impl DataSize {
    /// Counts one more value of a walk.
    pub fn spend(&mut self, depth: usize, bytes: usize) -> Result<(), TooLarge> {
        self.values += 1;
        self.bytes += bytes as u64;
        self.depth = self.depth.max(depth);
        self.check()
    }

    fn check(self) -> Result<(), TooLarge> {
        let is_within = self.values <= limits::VIEW_VALUES
            && self.bytes <= limits::VIEW_TEXT_BYTES
            && self.depth <= limits::VIEW_DEPTH as usize;
        if is_within { Ok(()) } else { Err(TooLarge) }
    }

    /// Without its members.
    fn of_one(text: Option<&str>) -> DataSize {
        DataSize { values: 1, bytes: text.map_or(0, str::len) as u64, depth: 0 }
    }

    fn of_written(node: &Node) -> DataSize {
        let mut size = DataSize::of_one(node.as_str());
        for member in node.entries().iter().map(|entry| &entry.value).chain(node.items()) {
            size.add_member(DataSize::of_written(member));
        }
        size
    }

    fn add_member(&mut self, member: DataSize) {
        self.values = self.values.saturating_add(member.values);
        self.bytes = self.bytes.saturating_add(member.bytes);
        self.depth = self.depth.max(member.depth + 1);
    }
}

impl SizeMeter {
    pub fn check(&mut self, heap: &Heap, held: &HeapValue) -> Result<(), TooLarge> {
        self.measure(heap, held, 0)?.check()
    }

    /// `depth` ends the descent into a map that contains itself.
    fn measure(&mut self, heap: &Heap, held: &HeapValue, depth: u32) -> Result<DataSize, TooLarge> {
        let Some(id) = held.object() else { return Ok(DataSize::of_one(held.as_str())) };
        if let Some(&size) = self.known.get(&id) {
            return Ok(size);
        }
        if depth > limits::VIEW_DEPTH {
            return Err(TooLarge);
        }
        let mut size = match heap.object(id) {
            HeapObject::Written { node, .. } => DataSize::of_written(node),
            HeapObject::Map(_) | HeapObject::List(_) => DataSize::of_one(None),
        };
        for cell in heap.object(id).cells() {
            size.add_member(self.measure(heap, &cell.held, depth + 1)?);
        }
        self.known.insert(id, size);
        Ok(size)
    }
}
