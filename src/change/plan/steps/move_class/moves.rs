//! The changes and obstacles of a move, and which of them stand or fall together.
//!
//! The step moves one class or folder for each way to fill the `*` inside its pattern. So with
//! `cluster.*.old.*`, an obstacle in one cluster leaves the others free to move.

use std::collections::BTreeMap;

use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::span::{DocId, DocSpan};
use crate::change::plan::Planner;
use crate::change::plan::steps::renaming;
use crate::change::{Change, Operation, Origin, Tie};
use crate::rules::Renaming;

pub struct ClassMoves<'s> {
    pub renaming: &'s Renaming,
    /// The new name of each class that moves, by its old name.
    pub new_names: BTreeMap<Name, Name>,
    changes: Vec<Change>,
    obstacles: Vec<(DocSpan, String)>,
    /// By the old name of the class or folder.
    parts: BTreeMap<String, MovedPart>,
}

#[derive(Default)]
struct MovedPart {
    tie: Tie,
    is_blocked: bool,
}

impl<'s> ClassMoves<'s> {
    pub fn new(renaming: &'s Renaming) -> ClassMoves<'s> {
        ClassMoves {
            renaming,
            new_names: BTreeMap::new(),
            changes: Vec::new(),
            obstacles: Vec::new(),
            parts: BTreeMap::new(),
        }
    }

    /// The name of what a class moves with: its folder, or itself.
    pub fn part_name(&self, class: Name) -> String {
        let from = &self.renaming.from;
        renaming::fill_start(from, &from.captures(class.as_str()).unwrap_or_default())
    }

    fn part_of(&mut self, class: Name) -> &mut MovedPart {
        self.parts.entry(self.part_name(class)).or_default()
    }

    /// An edit for the sake of these classes.
    pub fn rewrite(
        &mut self,
        classes: &[Name],
        place: DocSpan,
        key: Key,
        summary: String,
        operation: Operation,
    ) {
        for &class in classes {
            self.part_of(class).tie.add(place.doc, &key);
        }
        let operations = vec![operation];
        self.changes.push(Change { place, key, origin: Origin::Rewritten, summary, operations });
    }

    /// Keeps a class from moving, with all that belongs with it.
    pub fn block(&mut self, class: Name, place: DocSpan, message: String) {
        self.block_all(&[class], place, message);
    }

    pub fn block_all(&mut self, classes: &[Name], place: DocSpan, message: String) {
        for &class in classes {
            self.tie_skip(class, place.doc);
            self.part_of(class).is_blocked = true;
        }
        self.obstacles.push((place, message));
    }

    /// If the document is left to a person, the class must wait for it.
    pub fn tie_skip(&mut self, class: Name, doc: DocId) {
        self.part_of(class).tie.add(doc, &Key::default());
    }

    /// Leaves only the obstacles to be reported. They stay tied to the files that they hold back.
    pub fn withdraw_changes(&mut self) {
        self.changes.clear();
    }

    /// Whether nothing is known that keeps a class from moving.
    pub fn goes_ahead(&self, class: Name) -> bool {
        let part = self.parts.get(&self.part_name(class));
        !self.changes.is_empty() && part.is_some_and(|part| !part.is_blocked)
    }

    pub fn record(self, planner: &mut Planner<'_>) {
        for change in self.changes {
            planner.record(change);
        }
        for (place, message) in self.obstacles {
            planner.block(place, &Key::default(), message);
        }
        for part in self.parts.into_values() {
            planner.tie(part.tie);
        }
    }
}
