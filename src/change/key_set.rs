//! Keys, for the question whether another one lies above or below any of them.

use foldhash::HashSet;

use crate::base::key::{Key, Segment};

#[derive(Default)]
pub struct KeySet {
    keys: HashSet<Key>,
    parents: HashSet<Key>,
}

impl KeySet {
    pub fn insert(&mut self, key: &[Segment]) {
        for parent in (0..key.len()).map(|length| &key[..length]) {
            if !self.parents.contains(parent) {
                self.parents.insert(Key(parent.to_vec()));
            }
        }
        self.keys.insert(Key(key.to_vec()));
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    pub fn overlaps(&self, key: &[Segment]) -> bool {
        self.parents.contains(key)
            || (0..=key.len()).any(|length| self.keys.contains(&key[..length]))
    }
}
