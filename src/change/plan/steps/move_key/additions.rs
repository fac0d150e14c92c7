//! What documents get at the new key besides their own rewritten definition: copies of values from
//! other layers, and `~`. It is collected first and written last, since a correction may replace a
//! copy, and the references in a copy follow the other keys of the step.

use std::collections::{BTreeMap, BTreeSet};

use super::route::Route;
use crate::base::data::Value;
use crate::base::key::{Key, Segment};
use crate::base::span::{DocId, DocSpan};
use crate::change::Operation;
use crate::change::indexed::IndexedValue;
use crate::change::plan::Planner;
use crate::syntax::reference::Syntax;
use crate::syntax::yaml::emit::Literal;

pub type AdditionsByDoc = BTreeMap<DocId, Additions>;

/// Those of one document. All keys are as they will be after the move.
#[derive(Clone, Default)]
pub struct Additions {
    /// Keys that the document lacks, in the order in which they are written.
    pub copies: Vec<AddedValue>,
    /// Items that go in front of a list that the document has.
    pub first_items: Vec<AddedValue>,
    /// The keys that get a `~`.
    pub marks: BTreeSet<Key>,
}

#[derive(Clone)]
pub struct AddedValue {
    pub key: Key,
    pub value: Literal,
}

impl Additions {
    pub fn has_values(&self) -> bool {
        !self.copies.is_empty() || !self.first_items.is_empty()
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let added = self.copies.iter_mut().chain(&mut self.first_items);
        added.map(|added| &mut added.value.value)
    }

    /// It takes the place of the marks below it, where reclass would read `~` as a part of a name.
    pub fn mark(&mut self, key: &Key) {
        for marked in Vec::from_iter(key.subtree_in(&self.marks).cloned()) {
            self.marks.remove(&marked);
        }
        self.marks.insert(key.clone());
    }

    /// Takes back the values that were planned at a key or below it.
    pub fn clear_values(&mut self, key: &Key) {
        self.copies.retain(|copy| !copy.key.starts_with(key));
        self.first_items.retain(|items| !items.key.starts_with(key));
    }

    /// Adds the operations to the change that the document has for the route.
    pub fn write(self, planner: &mut Planner<'_>, route: &Route<'_>, doc: DocId) {
        let mut operations = Vec::new();
        for AddedValue { key, value } in self.first_items {
            let list = present_key(planner, route, doc, key);
            let before = planner.address(doc, &list.join(&[Segment::Index(0)]));
            operations.push(Operation::InsertItems { before, items: value });
        }
        if !self.copies.is_empty() {
            let target = planner.address(doc, route.outer_key());
            let value = as_one_block(self.copies, route.outer_key(), planner.model().syntax());
            operations.push(Operation::Insert { target, value });
        }
        for key in &self.marks {
            operations.push(Operation::MarkOverride { target: planner.address(doc, key) });
        }

        for operation in operations {
            planner.rewrite(DocSpan::start_of(doc), &route.from, route.summary(), operation);
        }
    }
}

/// Where a list stands before the move. Items go in there, and move with the document's own.
fn present_key(planner: &Planner<'_>, route: &Route<'_>, doc: DocId, key: Key) -> Key {
    let existing = planner.model()[doc].written(&key);
    // A copy is written before any list gets items.
    if route.step.keeps_old || existing.is_some_and(|node| node.list().is_some()) {
        return key;
    }
    route.old_key_for(&key)
}

fn as_one_block(copies: Vec<AddedValue>, top: &Key, syntax: &Syntax) -> Literal {
    let mut block = IndexedValue::new(Value::Map(Vec::new()), syntax);
    let mut spellings = Vec::new();
    for AddedValue { key, value } in copies {
        block.put(&key[top.len()..], value.value);
        spellings.extend(value.spellings);
    }
    Literal { value: block.into_whole(), spellings }
}
