//! Where the operations of several steps are made at once, new keys must still stand in the order
//! that they would have if each step had edited the file in its turn.

use foldhash::HashMap;

use crate::base::key::{Key, Segment};

/// The default is for the operations of one step.
#[derive(Default)]
pub struct Turns {
    /// From the root of a document. Each is the position of its step, from 1 on.
    by_key: HashMap<Key, isize>,
    count: isize,
}

impl Turns {
    /// The next step writes at or below these keys.
    pub fn add_step(&mut self, keys: impl IntoIterator<Item = Key>) {
        self.count += 1;
        self.by_key.extend(keys.into_iter().map(|key| (key, self.count)));
    }

    /// Of the texts that are put in at one offset, that with the lowest rank comes first. One that
    /// `leads` goes right after what precedes it, and so before those of earlier steps.
    pub(super) fn rank(&self, key: &[Segment], leads: bool) -> isize {
        let turn = (1..=key.len()).find_map(|length| self.by_key.get(&key[..length]));
        turn.map_or(0, |&turn| if leads { -turn } else { turn })
    }
}
