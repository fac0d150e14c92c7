//! Where references put secrets. A weak password such as `nova` is the secret only there.
//!
//! For `url: db://nova:${password}@host/nova`, the name `url` has a slot between `:` and `@`. Keys
//! go by their last name alone, which holds when a reference copies the map around them.

use std::ops::Range;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::names;
use crate::base::data::Name;
use crate::base::key::last_name;
use crate::model::File;
use crate::syntax::reference::Piece;

/// What stands on one side of a slot.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum SlotEdge {
    /// The value ends there.
    Nothing,
    Letter(char),
    /// Another reference.
    Anything,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct SecretSlot {
    before: SlotEdge,
    after: SlotEdge,
}

const WHOLE_VALUE: SecretSlot = SecretSlot { before: SlotEdge::Nothing, after: SlotEdge::Nothing };

/// A slot in the values of the keys that have this name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Carrier {
    name: Name,
    slot: SecretSlot,
}

pub struct Carriers(HashMap<Name, HashSet<SecretSlot>>);

impl Carriers {
    /// `holders` are the names of the keys that spell secrets out.
    pub fn new(files: &[Arc<File>], holders: &HashSet<Name>) -> Carriers {
        let readers = readers_by_name(files);
        let secret_names = readers.keys().filter(|name| names::is_secret(name.as_str()));
        let mut pending = Vec::new();
        for &name in holders.iter().chain(secret_names) {
            pending.push(Carrier { name, slot: WHOLE_VALUE });
        }

        let mut slots: HashMap<Name, HashSet<SecretSlot>> = HashMap::default();
        while let Some(Carrier { name, slot }) = pending.pop() {
            if !slots.entry(name).or_default().insert(slot) {
                continue;
            }
            for reader in readers.get(&name).into_iter().flatten() {
                let before = slot.before.or(reader.slot.before);
                let after = slot.after.or(reader.slot.after);
                pending.push(Carrier { name: reader.name, slot: SecretSlot { before, after } });
            }
        }
        Carriers(slots)
    }

    /// Whether this part of a value of the key `name` is where a secret goes.
    pub fn has_slot(&self, name: Name, value: &str, part: &Range<usize>) -> bool {
        let before = value[..part.start].chars().next_back();
        let after = value[part.end..].chars().next();
        let mut slots = self.0.get(&name).into_iter().flatten();
        slots.any(|slot| slot.before.fits(before) && slot.after.fits(after))
    }
}

impl SlotEdge {
    fn of(piece: Option<&Piece>, letter: impl Fn(&str) -> Option<char>) -> SlotEdge {
        match piece {
            None => SlotEdge::Nothing,
            Some(Piece::Text(text)) => letter(text).map_or(SlotEdge::Anything, SlotEdge::Letter),
            Some(_) => SlotEdge::Anything,
        }
    }

    /// Once the value is put into text in which it has `outer` beside it.
    fn or(self, outer: SlotEdge) -> SlotEdge {
        if self == SlotEdge::Nothing { outer } else { self }
    }

    fn fits(self, found: Option<char>) -> bool {
        match self {
            SlotEdge::Nothing => found.is_none(),
            SlotEdge::Letter(letter) => found == Some(letter),
            SlotEdge::Anything => true,
        }
    }
}

/// For the last name of each reference, where it is put.
fn readers_by_name(files: &[Arc<File>]) -> HashMap<Name, HashSet<Carrier>> {
    let mut readers: HashMap<Name, HashSet<Carrier>> = HashMap::default();
    for root in files.iter().flat_map(|file| file.roots()) {
        root.walk(&mut Vec::new(), &mut |key, node| {
            let Some(template) = node.template() else { return };
            let Some(name) = last_name(key) else { return };
            let name = Name::new(name.as_str().trim_start_matches(['~', '=']));
            let pieces = template.pieces();
            for (position, piece) in pieces.iter().enumerate() {
                let Some(path) = piece.fixed_path() else { continue };
                let Some(read) = path.last() else { continue };
                let slot = SecretSlot {
                    before: SlotEdge::of(pieces[..position].last(), |text| {
                        text.chars().next_back()
                    }),
                    after: SlotEdge::of(pieces.get(position + 1), |text| text.chars().next()),
                };
                readers.entry(*read).or_default().insert(Carrier { name, slot });
            }
        });
    }
    readers
}
