//! Follows `==` and `in`, by which code asks for a key without taking its value.

use super::Evaluator;
use super::values::{Atom, Atoms, HOLE};
use crate::readers::tree::{ReadLevel, ReadTree};

impl Evaluator<'_> {
    /// `left == right`
    pub(super) fn compare(&mut self, left: &Atoms, right: &Atoms) {
        self.spend(left.len() * right.len());
        for (one, other) in [(left, right), (right, left)] {
            let texts = self.names_in(other);
            self.touch_entries_called(one, &texts);
            if !self.is_plain_constant(other) {
                self.use_whole(one);
            }
        }
    }

    /// `key in value`
    pub(super) fn search(&mut self, value: &Atoms, key: &Atoms) {
        for layer in self.layers(value) {
            match layer {
                Atom::Key(id) => self.found.tree.note_search(id),
                Atom::Object(_) => {
                    let items = self.each(&layer.into());
                    let (names, item_names) = (self.names_in(key), self.names_in(&items));
                    self.touch_entries_called(&items, &names);
                    self.touch_entries_called(key, &item_names);
                }
                _ => {}
            }
        }
        // A map may be looked for in a list of maps.
        if !value.are_all_texts() {
            self.use_whole(key);
        }
        self.member(value, key);
    }

    /// In `for name in map`, the test `name == 'a'` spells out the key `a`.
    fn touch_entries_called(&mut self, names: &Atoms, texts: &Atoms) {
        for atom in names.iter() {
            let map = match atom {
                Atom::NameIn(map) => *map,
                Atom::Key(id)
                    if *id != ReadTree::ROOT && self.found.tree.get(*id).name().is_none() =>
                {
                    self.found.tree.get(*id).parent
                }
                _ => continue,
            };
            for text in texts.texts().filter(|text| !text.contains(HOLE) && !text.is_empty()) {
                self.touch(map, ReadLevel::of_text(text));
            }
        }
    }

    /// To compare a map with one of these tells nothing of its keys.
    fn is_plain_constant(&self, value: &Atoms) -> bool {
        value.iter().all(|atom| match atom {
            Atom::Constant | Atom::Number(_) | Atom::Text(_) | Atom::NameIn(_) => true,
            Atom::Object(id) => self.objects[*id].is_empty(),
            _ => false,
        })
    }
}
