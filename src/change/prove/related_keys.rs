//! Which claimed keys may be to blame for what goes wrong at another key.

use std::collections::{BTreeMap, BTreeSet};

use super::views::ViewPair;
use crate::base::key::Key;
use crate::change::RemovalClaim;
use crate::resolve::provenance;

pub struct RelatedKeys<'a> {
    claimed: &'a [&'a Key],
    /// Positions in `claimed`, by where each key is before and after its move.
    by_place: BTreeMap<Key, Vec<usize>>,
}

impl<'a> RelatedKeys<'a> {
    pub fn of(pair: &'a ViewPair<'_>) -> RelatedKeys<'a> {
        let mut by_place: BTreeMap<Key, Vec<usize>> = BTreeMap::new();
        for (position, &key) in pair.keys.iter().enumerate() {
            let fixed = RemovalClaim::from_key(key).map(|claim| claim.key);
            for place in [key.clone(), pair.moved(key)].into_iter().chain(fixed) {
                by_place.entry(place).or_default().push(position);
            }
        }
        RelatedKeys { claimed: &pair.keys, by_place }
    }

    /// Those that lie above or below a key, in the order of the claims.
    pub fn all(&self, other: &Key) -> Vec<&'a Key> {
        let above = (0..other.len()).filter_map(|length| self.by_place.get(&other[..length]));
        let below = other.subtree_values_in(&self.by_place);
        let positions: BTreeSet<&usize> = above.chain(below).flatten().collect();
        positions.into_iter().map(|&position| self.claimed[position]).collect()
    }

    /// Those that the value of a key reads before the edit, directly or through other keys.
    pub fn read_by(&self, pair: &ViewPair<'_>, reader: &Key) -> Vec<&'a Key> {
        let model = &pair.attempt.before.model;
        let mut found = BTreeSet::new();
        let mut seen = BTreeSet::new();
        let mut unvisited = vec![reader.up_to_list()];
        while let Some(key) = unvisited.pop() {
            if !seen.insert(key.clone()) {
                continue;
            }
            found.extend(self.all(&key));
            for definition in provenance::live(model, pair.old_view, &key) {
                definition.entry.value.each_template(&mut |_, template| {
                    template.each_path(&mut |path| unvisited.push(Key::of(path)));
                });
            }
        }
        found.into_iter().collect()
    }

    pub fn first(&self, other: &Key) -> Option<&'a Key> {
        self.all(other).first().copied()
    }
}
