//! Finds the name that was meant among many, for many slips.

use std::cell::{Cell, OnceCell};
use std::collections::BTreeSet;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use crate::base::wording;

/// So many searches through all names cost about as much as an index.
const SEARCHES_BEFORE_INDEX: usize = 20;

/// A name has remnants by the square of its length.
const LONGEST_INDEXED: usize = 48;

pub struct NearNames {
    /// Ascending.
    names: Vec<&'static str>,
    searches: Cell<usize>,
    index: OnceCell<RemnantIndex>,
}

/// Two names that are at most two edits apart are equal once each has lost up to two letters.
#[derive(Default)]
struct RemnantIndex {
    /// Ascending.
    by_remnant: Vec<(u64, &'static str)>,
    /// These are compared with every slip.
    unindexed: Vec<&'static str>,
}

impl NearNames {
    pub fn new(names: BTreeSet<&'static str>) -> NearNames {
        NearNames { names: Vec::from_iter(names), searches: Cell::new(0), index: OnceCell::new() }
    }

    pub fn contains(&self, name: &str) -> bool {
        self.names.binary_search(&name).is_ok()
    }

    /// What `wording::meant_name` gives for all the names.
    pub fn meant(&self, written: &str) -> Option<&'static str> {
        self.searches.set(self.searches.get() + 1);
        if self.searches.get() <= SEARCHES_BEFORE_INDEX || !is_indexed(written) {
            return wording::meant_name(written, self.names.iter().copied());
        }
        let index = self.index.get_or_init(|| RemnantIndex::of(&self.names));
        let mut candidates = BTreeSet::from_iter(index.unindexed.iter().copied());
        for remnant in remnants(written) {
            let later =
                &index.by_remnant[index.by_remnant.partition_point(|own| own.0 < remnant)..];
            candidates.extend(later.iter().take_while(|own| own.0 == remnant).map(|own| own.1));
        }
        wording::meant_name(written, candidates.iter().copied())
    }
}

impl RemnantIndex {
    fn of(names: &[&'static str]) -> RemnantIndex {
        let mut index = RemnantIndex::default();
        for &name in names {
            if is_indexed(name) {
                index.by_remnant.extend(remnants(name).into_iter().map(|remnant| (remnant, name)));
            } else {
                index.unindexed.push(name);
            }
        }
        index.by_remnant.sort_unstable_by_key(|(remnant, _)| *remnant);
        index
    }
}

/// Other letters may only look like those of a name, however many they are.
fn is_indexed(name: &str) -> bool {
    name.is_ascii() && name.len() <= LONGEST_INDEXED
}

fn remnants(name: &str) -> Vec<u64> {
    let mut hashes = Vec::new();
    let mut letters = Vec::new();
    // A position past the end takes nothing away.
    for first in 0..=name.len() {
        for second in first + 1..=name.len().max(first + 1) {
            letters.clear();
            let kept = name.bytes().enumerate().filter(|(at, _)| *at != first && *at != second);
            letters.extend(kept.map(|(_, letter)| letter));
            hashes.push(FixedState::default().hash_one(&letters));
        }
    }
    hashes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::data::Name;

    #[test]
    fn the_index_finds_what_comparing_each_name_finds() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut word = || {
            let letters = (0..rng.usize(1..9)).map(|_| rng.char('a'..='f'));
            Name::new(&String::from_iter(letters)).as_str()
        };
        let names: BTreeSet<&str> = (0..300).map(|_| word()).collect();
        let near = NearNames::new(names.clone());

        let mut slips = 0;
        for written in (0..300).map(|_| word()) {
            let meant = wording::meant_name(written, names.iter().copied());
            assert_eq!(near.meant(written), meant, "{written}");
            slips += usize::from(meant.is_some());
        }
        assert!(slips > 50 && near.index.get().is_some());
    }
}
