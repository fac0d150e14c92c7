//! Finds the name that was meant among many, for many slips.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::collections::BTreeSet;

use crate::base::remnants::{Remnant, RemnantIndex, remnants};
use crate::base::wording;

/// So many searches through all names cost about as much as an index.
const SEARCHES_BEFORE_INDEX: usize = 20;

/// A name has remnants by the square of its length.
const LONGEST_INDEXED: usize = 48;

pub struct NearNames {
    /// Ascending.
    names: Vec<&'static str>,
    searches: Cell<usize>,
    one_edit_away: OnceCell<NameIndex>,
    two_edits_away: OnceCell<NameIndex>,
}

#[derive(Default)]
struct NameIndex {
    by_remnant: RemnantIndex,
    /// These are compared with every slip.
    unindexed: Vec<&'static str>,
}

impl NearNames {
    pub fn new(names: BTreeSet<&'static str>) -> NearNames {
        NearNames {
            names: Vec::from_iter(names),
            searches: Cell::new(0),
            one_edit_away: OnceCell::new(),
            two_edits_away: OnceCell::new(),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &'static str> {
        self.names.iter().copied()
    }

    pub fn contains(&self, name: &str) -> bool {
        self.names.binary_search(&name).is_ok()
    }

    /// What `wording::meant_name` gives for all the names.
    pub fn meant(&self, written: &str) -> Option<&'static str> {
        wording::meant_name(written, self.candidates(written).iter().copied())
    }

    /// What `wording::closest` gives for them.
    pub fn closest(&self, written: &str) -> Option<&'static str> {
        wording::closest(written, self.candidates(written).iter().copied())
    }

    /// Ascending. They include the nearest ones, if any is near enough.
    fn candidates(&self, written: &str) -> Cow<'_, [&'static str]> {
        self.searches.set(self.searches.get() + 1);
        if self.searches.get() <= SEARCHES_BEFORE_INDEX || !is_indexed(written) {
            return Cow::Borrowed(&self.names);
        }
        // Among numbered names, very many are two edits away, and one that is nearer wins anyway.
        let nearest = self.candidates_in(&self.one_edit_away, 1, written);
        let closest = wording::closest(written, nearest.iter().copied());
        if closest.is_some_and(|name| wording::edit_distance(written, name) == 1) {
            return Cow::Owned(nearest);
        }
        // `wording::closest` takes nothing for a slip that is further away.
        Cow::Owned(self.candidates_in(&self.two_edits_away, 2, written))
    }

    fn candidates_in(
        &self,
        index: &OnceCell<NameIndex>,
        edits: usize,
        written: &str,
    ) -> Vec<&'static str> {
        let index = index.get_or_init(|| NameIndex::of(&self.names, edits));
        let mut candidates = BTreeSet::from_iter(index.unindexed.iter().copied());
        for position in index.by_remnant.words_with(&remnants_of(written, edits)) {
            candidates.insert(self.names[position as usize]);
        }
        Vec::from_iter(candidates)
    }
}

impl NameIndex {
    fn of(names: &[&'static str], edits: usize) -> NameIndex {
        let mut index = NameIndex::default();
        for (position, &name) in (0..).zip(names) {
            if is_indexed(name) {
                index.by_remnant.add(position, &remnants_of(name, edits));
            } else {
                index.unindexed.push(name);
            }
        }
        index
    }
}

/// Other letters may only look like those of a name, however many they are.
fn is_indexed(name: &str) -> bool {
    name.is_ascii() && name.len() <= LONGEST_INDEXED
}

fn remnants_of(name: &str, edits: usize) -> Vec<Remnant> {
    remnants(&Vec::from_iter(name.chars()), edits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::data::Name;

    #[test]
    fn the_index_finds_what_comparing_each_name_finds() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut word = || {
            let letters = (0..rng.usize(1..9))
                .map(|_| if rng.usize(..20) == 0 { 'é' } else { rng.char('a'..='f') });
            let word = String::from_iter(letters);
            // Some are just short enough for the index, and some too long.
            let start = "x".repeat(if rng.usize(..8) == 0 { LONGEST_INDEXED - 3 } else { 0 });
            Name::new(&(start + &word)).as_str()
        };
        let names: BTreeSet<&str> = (0..300).map(|_| word()).collect();
        let near = NearNames::new(names.clone());

        let mut slips = 0;
        for written in (0..300).map(|_| word()) {
            let meant = wording::meant_name(written, names.iter().copied());
            assert_eq!(near.meant(written), meant, "{written}");
            assert_eq!(near.closest(written), wording::closest(written, names.iter().copied()));
            slips += usize::from(meant.is_some());
        }
        assert!(slips > 50 && near.two_edits_away.get().is_some());
    }
}
