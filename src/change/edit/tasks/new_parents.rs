//! The maps that the editor has made to hold new keys.

use foldhash::HashMap;

use crate::change::Address;

/// The tasks of a round see the same text, so two of them would each write a parent that both lack.
#[derive(Default)]
pub struct NewParents {
    round: usize,
    /// The round in which each was written.
    written_in: HashMap<Address, usize>,
}

impl NewParents {
    pub fn begin_round(&mut self) {
        self.round += 1;
    }

    /// Reserves the parents of `target` that have `first_length` levels or more. Fails if another
    /// task writes the outermost of them in this round.
    pub fn try_reserve(&mut self, target: &Address, first_length: usize) -> bool {
        for length in first_length..target.key.len() {
            let earlier = self.written_in.insert(target.first_levels(length), self.round);
            if length == first_length && earlier == Some(self.round) {
                return false;
            }
        }
        true
    }

    pub fn contains(&self, address: &Address) -> bool {
        self.written_in.contains_key(address)
    }
}
