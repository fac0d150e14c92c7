//! Where in the old list a new item must go once earlier steps have taken out the items before it.
//!
//! The editor puts it right after the item on its left, so that item must be one that is still there
//! in the step's turn. A gap is named by the key of the old item that follows it.
//! `layout` and `list_order` both go through the steps with this, and so come to the same gaps.

use foldhash::{HashMap, HashSet};

use crate::base::key::{Key, Segment};
use crate::change::Operation;

/// Of the lists in one document.
#[derive(Default)]
pub struct ListGaps {
    removed: HashSet<Key>,
    /// The gaps that steps have asked for or that have got items, with the gap that gets their items.
    known: HashMap<Key, Key>,
}

pub struct ListGap {
    pub before: Key,
    /// No earlier item has gone there.
    pub is_new: bool,
}

impl ListGaps {
    /// The gap for an item that a step wants to put `before` an old one.
    pub fn open(&mut self, before: &Key) -> ListGap {
        let mut gap = before.clone();
        while !self.known.contains_key(&gap)
            && let Some(left) = item_on_left(&gap).filter(|left| self.removed.contains(left))
        {
            gap = left;
        }
        let is_new = !self.known.contains_key(&gap);
        let gap = self.known.entry(gap.clone()).or_insert(gap).clone();
        self.known.insert(before.clone(), gap.clone());
        ListGap { before: gap, is_new }
    }

    /// After all gaps of that step are open, since it puts its items in first.
    pub fn finish_step<'a>(&mut self, operations: impl IntoIterator<Item = &'a Operation>) {
        for operation in operations {
            if let Operation::Remove { target, .. } = operation {
                self.removed.insert(target.key.clone());
            }
        }
    }
}

pub fn item_on_left(gap: &Key) -> Option<Key> {
    let &Segment::Index(index) = gap.last()? else { return None };
    Some(gap.parent().join(&[Segment::Index(index.checked_sub(1)?)]))
}
