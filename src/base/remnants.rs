//! Finds the words that are few edits away from a word, among many. Two such words become the same
//! when each loses that many letters at most.

use std::hash::BuildHasher;
use std::iter::successors;

use foldhash::HashMap;
use foldhash::fast::FixedState;

/// What is left of a word without some of its letters, as a hash.
pub type Remnant = u32;

/// Which words have each remnant. A word has dozens, so they are chained in one list.
#[derive(Default)]
pub struct RemnantIndex {
    /// Positions in `links`.
    last: HashMap<Remnant, u32>,
    links: Vec<RemnantLink>,
}

struct RemnantLink {
    word: u32,
    /// The link before it for the same remnant. The first has its own position.
    earlier: u32,
}

impl RemnantIndex {
    /// `word` is the caller's number for it.
    pub fn add(&mut self, word: u32, remnants: &[Remnant]) {
        for &remnant in remnants {
            let position = self.links.len() as u32;
            let earlier = self.last.insert(remnant, position).unwrap_or(position);
            self.links.push(RemnantLink { word, earlier });
        }
    }

    /// The words that may have one of the remnants, in their order. A word may come several times.
    pub fn words_with(&self, remnants: &[Remnant]) -> impl Iterator<Item = u32> {
        let earlier = |&position: &u32| {
            let earlier = self.links[position as usize].earlier;
            (earlier != position).then_some(earlier)
        };
        let chain = move |remnant| successors(self.last.get(remnant).copied(), earlier);
        remnants.iter().flat_map(chain).map(|position| self.links[position as usize].word)
    }
}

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
        return found.push(FixedState::default().hash_one(&letters) as Remnant);
    }
    for position in start..letters.len() {
        let letter = letters.remove(position);
        add_remnants(letters, position, count - 1, found);
        letters.insert(position, letter);
    }
}
