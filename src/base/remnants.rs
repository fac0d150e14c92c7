//! Finds the words that are few edits away from a word, among many. Two such words become the same
//! when each loses that many letters at most.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use smallvec::SmallVec;

/// What is left of a word without some of its letters, as a hash.
pub type Remnant = u64;

/// The positions of the words that have each remnant.
pub type RemnantIndex = HashMap<Remnant, SmallVec<[u32; 2]>>;

/// The whole word first, and then the word without one letter, and so on.
pub fn remnants(letters: &[char], most_deleted: usize) -> Vec<Remnant> {
    let mut found = Vec::new();
    for count in 0..=most_deleted {
        add_remnants(&mut letters.to_vec(), 0, count, &mut found);
    }
    found
}

/// Deletes `count` more letters in every way, from `start` on.
fn add_remnants(letters: &mut Vec<char>, start: usize, count: usize, found: &mut Vec<Remnant>) {
    if count == 0 {
        return found.push(FixedState::default().hash_one(&letters));
    }
    for position in start..letters.len() {
        let letter = letters.remove(position);
        add_remnants(letters, position, count - 1, found);
        letters.insert(position, letter);
    }
}
