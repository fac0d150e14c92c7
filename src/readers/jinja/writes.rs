//! Follows what a template writes into its maps and lists.

use super::Evaluator;
use super::values::{Atom, Atoms};

/// A write that has changed an object.
pub struct ObjectWrite {
    pub object: usize,
    pub gained: Atoms,
}

/// Where a value goes in an object.
#[derive(Clone, Copy)]
pub enum WriteSlot<'a> {
    Named(&'a Atoms),
    Appended,
    Merged,
}

impl Evaluator<'_> {
    pub(super) fn write(&mut self, target: &Atoms, slot: WriteSlot<'_>, value: &Atoms) {
        let names = match slot {
            WriteSlot::Named(key) => self.names_in(key),
            WriteSlot::Appended | WriteSlot::Merged => Atoms::default(),
        };
        for atom in target.iter() {
            match atom {
                Atom::Object(id) => {
                    self.write_into(*id, slot, &names, value);
                    if self.objects[*id].is_used_whole {
                        self.use_whole(value);
                    }
                }
                Atom::Constant => {}
                // Nothing shows who reads it from there.
                _ => self.use_whole(value),
            }
        }
    }

    fn write_into(&mut self, id: usize, slot: WriteSlot<'_>, names: &Atoms, value: &Atoms) {
        let object = &mut self.objects[id];
        let mut gained = Atoms::default();
        let mut steps = 0;
        let mut add = |place: &mut Atoms| {
            steps += place.len() * value.len();
            for atom in value.iter().filter(|atom| !place.contains(atom)) {
                gained.add(atom.clone());
            }
            place.add_all(value);
        };
        match slot {
            WriteSlot::Named(_) => names.texts().for_each(|name| add(object.slot(name))),
            WriteSlot::Merged => add(&mut object.merged),
            WriteSlot::Appended => {
                object.is_list = true;
                add(&mut object.others);
            }
        }
        self.spend(steps);
        if !gained.is_empty() {
            self.writes.push(ObjectWrite { object: id, gained });
        }
    }

    /// After a call such as `sort`, no item is where it was written.
    pub(super) fn forget_positions(&mut self, value: &Atoms) {
        for atom in value.iter() {
            if let Atom::Object(id) = atom {
                for item in std::mem::take(&mut self.objects[*id].positions) {
                    if self.spend(item.len() * self.objects[*id].others.len()) {
                        self.objects[*id].others.add_all(&item);
                    }
                }
            }
        }
    }
}
