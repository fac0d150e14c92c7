//! The tasks of a round see the same text. Here they tell each other what the text does not show.

use foldhash::{HashMap, HashSet};

use crate::change::Address;
use crate::change::edit::text::{WrittenMember, member_count};

#[derive(Default)]
pub struct Reservations {
    round: usize,
    /// The maps that the editor has made to hold new keys, and the round in which it wrote each.
    new_parents: HashMap<Address, usize>,
    /// For the collection at each offset, the members that leave it in this round.
    leaving: HashMap<usize, HashSet<usize>>,
}

impl Reservations {
    pub fn begin_round(&mut self) {
        self.round += 1;
        self.leaving.clear();
    }

    /// Reserves the parents of `target` that have `first_length` levels or more. Fails if another
    /// task writes the outermost of them in this round.
    pub fn try_add_parents(&mut self, target: &Address, first_length: usize) -> bool {
        for length in first_length..target.key.len() {
            let earlier = self.new_parents.insert(target.first_levels(length), self.round);
            if length == first_length && earlier == Some(self.round) {
                return false;
            }
        }
        true
    }

    pub fn is_new_parent(&self, address: &Address) -> bool {
        self.new_parents.contains_key(address)
    }

    /// Fails if all other members leave in this round, so that the last knows that it is the last.
    pub fn try_leave(&mut self, member: &WrittenMember<'_>) -> bool {
        let leaving = self.leaving.entry(member.parent.span.range().start).or_default();
        if leaving.len() + 1 == member_count(member.parent) {
            return leaving.contains(&member.position);
        }
        leaving.insert(member.position);
        true
    }
}
