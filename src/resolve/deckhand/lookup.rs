//! Finds, makes and removes the key that a path names. A document's root is a map that holds `data`.

use super::heap::{CellWriter, Heap, HeapCell, HeapObject, HeapValue, ObjectId};
use crate::base::fault::{Cause, Limit, SiteMistake};
use crate::base::key::{Key, Segment};
use crate::base::limits;
use crate::model::deckhand::DataPath;

impl Heap {
    pub fn member(&mut self, parent: ObjectId, segment: Segment) -> Option<&mut HeapCell> {
        match (self.open(parent), segment) {
            (HeapObject::Map(members), Segment::Name(name)) => members.get_mut(&name),
            (HeapObject::List(items), Segment::Index(index)) => items.get_mut(index),
            _ => None,
        }
    }

    pub fn find(&mut self, root: ObjectId, key: &[Segment]) -> Option<&mut HeapCell> {
        let (last, parents) = key.split_last()?;
        let mut parent = root;
        for &segment in parents {
            parent = self.member(parent, segment)?.held.object()?;
        }
        self.member(parent, *last)
    }

    /// Deckhand cannot tell a null from a missing key.
    pub fn value_at(&mut self, root: ObjectId, key: &[Segment]) -> Option<HeapValue> {
        self.find(root, key).map(|cell| cell.held.clone()).filter(|held| !held.is_null())
    }

    /// Sets a key, and makes the parents that it lacks.
    pub fn put(
        &mut self,
        root: ObjectId,
        path: &DataPath,
        mut cell: HeapCell,
    ) -> Result<(), Cause> {
        let key = followed(path)?;
        if self.find(root, key).is_none() && path.can_be_made {
            self.make(root, key, cell.writer)?;
        }
        // Since version 1.8, Deckhand's JSONPath library deals a list out to the path's positions.
        let mut outcome = Ok(());
        if let (Some(Segment::Index(_)), Some(object)) = (key.last(), cell.held.object())
            && let HeapObject::List(items) = self.open(object)
        {
            let Some(first) = items.first() else {
                return Err(Cause::Site(SiteMistake::WritesEmptyValue(key.clone())));
            };
            cell.held = first.held.clone();
            outcome = Err(Cause::Site(SiteMistake::WritesFirstItem(key.clone())));
        }
        let Some(place) = self.find(root, key) else {
            return Err(Cause::Site(SiteMistake::CannotWrite(key.clone())));
        };
        *place = cell;
        outcome
    }

    /// Goes as far as it can. A list that is too short is filled up with empty maps.
    fn make(&mut self, root: ObjectId, key: &Key, writer: CellWriter) -> Result<(), Cause> {
        let mut parent = root;
        for (level, &segment) in key.iter().enumerate() {
            if matches!(segment, Segment::Index(index) if index > limits::MADE_ITEMS) {
                return Err(Cause::Limit(Limit::MadeItems));
            }
            while self.member(parent, segment).is_none() {
                let object = match key.get(level + 1) {
                    Some(Segment::Index(_)) => HeapObject::List(Vec::new()),
                    _ => HeapObject::empty_map(),
                };
                let cell = HeapCell::new(HeapValue::Object(self.add(object)), writer);
                match (self.open(parent), segment) {
                    (HeapObject::Map(members), Segment::Name(name)) => {
                        _ = members.insert(name, cell)
                    }
                    (HeapObject::List(items), Segment::Index(_)) => items.push(cell),
                    _ => return Ok(()),
                }
            }
            let Some(inner) = self.member(parent, segment).and_then(|own| own.held.object()) else {
                return Ok(());
            };
            parent = inner;
        }
        Ok(())
    }

    pub fn remove(&mut self, root: ObjectId, key: &Key) {
        let Some(parent) = self.find(root, &key.parent()).and_then(|cell| cell.held.object())
        else {
            return;
        };
        match (self.open(parent), key.last()) {
            (HeapObject::Map(members), Some(Segment::Name(name))) => _ = members.shift_remove(name),
            (HeapObject::List(items), Some(&Segment::Index(index))) if index < items.len() => {
                items.remove(index);
            }
            _ => {}
        }
    }
}

pub(super) fn followed(path: &DataPath) -> Result<&Key, Cause> {
    path.key().ok_or(Cause::Site(SiteMistake::UnfollowedPath(path.text)))
}
