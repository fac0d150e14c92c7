//! Stage 2: each edited document holds its old data with the step applied, and nothing else.

use super::attempt::Attempt;
use super::contract::Contract;
use super::placement::MapOrders;
use super::views::KeyMove;
use super::{Failure, plain_data};
use crate::base::data::{Name, Value};
use crate::base::key::{Key, Segment};
use crate::base::span::{DocId, FileId};
use crate::change::indexed::IndexedValue;
use crate::model::{Document, SECTIONS};
use crate::syntax::reference::Syntax;
use crate::syntax::yaml::typing;

/// One document before and after an edit. Its data is as written: from the root of the file, with
/// prefixes in keys and references as text.
pub struct DocumentPair<'a> {
    pub doc: DocId,
    pub old: &'a Document,
    pub new: &'a Document,
    /// The claimed keys, inner ones first.
    pub keys: Vec<&'a Key>,
    /// The old data, for the contract to apply the step to.
    pub expected: IndexedValue<'a>,
    pub actual: IndexedValue<'a>,
    /// The keys that the contract has moved, for references to follow.
    pub moves: Vec<KeyMove>,
    /// The maps in which the place of a new key was checked.
    pub orders: MapOrders,
    syntax: &'a Syntax,
    vacated: Vec<Key>,
}

pub fn check(attempt: &Attempt<'_>, contract: &dyn Contract, file: FileId) -> Result<(), Failure> {
    let syntax = attempt.before.model.syntax();
    for doc in attempt.before.model.documents(file) {
        let old = &attempt.before.model[doc];
        let new = &attempt.after.model[doc];
        let mut pair = DocumentPair {
            doc,
            old,
            new,
            keys: attempt.claims_in(doc).collect(),
            expected: IndexedValue::new(data_of(old), syntax),
            actual: IndexedValue::new(data_of(new), syntax),
            moves: Vec::new(),
            orders: MapOrders::default(),
            syntax,
            vacated: Vec::new(),
        };
        let failure = |reason: String| attempt.failure_in(file, &reason);
        contract.prepare_document(&mut pair);
        contract.apply_to_document(&mut pair).map_err(failure)?;
        contract.finish_document(&mut pair);
        pair.compare().map_err(failure)?;
    }
    Ok(())
}

/// What reclass reads of a class, or all of a standalone document.
fn data_of(document: &Document) -> Value {
    match document.root.as_ref().map(|root| root.to_value()) {
        Some(Value::Map(mut entries)) if !document.is_standalone() => {
            entries
                .retain(|(key, value)| SECTIONS.contains(&key.as_str()) && *value != Value::NULL);
            Value::Map(entries)
        }
        None | Some(Value::Scalar(_)) => Value::Map(Vec::new()),
        Some(data) => data,
    }
}

impl DocumentPair<'_> {
    /// Where a key of a step is in `expected`: from the root, with the prefixes that it has there.
    pub fn locate(&self, key: &Key) -> Key {
        self.locate_from_root(&self.old.base.join(key))
    }

    pub fn locate_from_root(&self, key: &Key) -> Key {
        let mut written = Key::default();
        for &segment in key.iter() {
            // Of `k` and `~k` in one map, the later is the one that a step edits.
            let fits = |name| self.spells(name, segment);
            let found = self.expected.last_name_like(&written, &self.names_of(segment), fits);
            written.push(found.map_or(segment, |name| Segment::Name(name.plain())));
        }
        written
    }

    /// What `spells` may accept, but for prefixes and types.
    fn names_of(&self, segment: Segment) -> Vec<Name> {
        let mut names = Vec::from_iter(segment.as_name());
        if self.old.is_standalone()
            && let Ok(Some(typed)) = typing::plain(&segment.to_string())
        {
            names.push(Name::new(&typed.to_string()));
        }
        names
    }

    /// Whether a key as written is this segment, with or without a prefix.
    fn spells(&self, written: Name, segment: Segment) -> bool {
        if segment == Segment::Name(written.plain()) {
            return true;
        }
        if !self.old.is_standalone() {
            return segment == Segment::Name(self.syntax.key_parts(written).name);
        }
        // In a document, a step names a key such as `on` by its text.
        written.is_typed()
            && matches!(typing::plain(&segment.to_string()), Ok(Some(key)) if key.to_string() == written.as_str())
    }

    /// Notes that a located key has gone, so that its parents may go too if they are empty.
    pub fn vacate(&mut self, located: Key) {
        self.vacated.push(located);
    }

    /// Takes a key of a step out of both sides, under any prefix, with the parents that it empties.
    pub fn disregard(&mut self, key: &Key) {
        let key = self.old.base.join(key);
        let mut sides = [Value::NULL, Value::NULL].map(|own| IndexedValue::new(own, self.syntax));
        std::mem::swap(&mut sides[0], &mut self.expected);
        std::mem::swap(&mut sides[1], &mut self.actual);
        for side in &mut sides {
            self.strip(side, &mut Key::default(), &key);
        }
        [self.expected, self.actual] = sides;
    }

    /// Lets the document hold any data.
    pub fn admit_all(&mut self) {
        *self.expected.whole_mut() = self.actual.whole().into_owned();
    }

    /// Lets a list, named from the root, have one more item at its end.
    pub fn allow_next_item(&mut self, list: &Key) {
        if let Some(Value::List(items)) = self.expected.get_mut(list) {
            items.extend(self.actual.get(&list.join(&[Segment::Index(items.len())])).cloned());
        }
    }

    /// `key` starts in the map at `written`.
    fn strip(&self, data: &mut IndexedValue<'_>, written: &mut Key, key: &[Segment]) {
        let Some((&first, rest)) = key.split_first() else { return };
        for name in data.names_like(written, &self.names_of(first)) {
            if !self.spells(name, first) {
                continue;
            }
            written.push(Segment::Name(name));
            self.strip(data, written, rest);
            let is_hollow =
                |value: &Value| *value == Value::NULL || *value == Value::Map(Vec::new());
            if rest.is_empty() || data.get(written).is_some_and(is_hollow) {
                data.take(written);
            }
            written.pop();
        }
    }

    fn compare(&mut self) -> Result<(), String> {
        for key in &self.vacated {
            plain_data::prune_parents(&mut self.expected, key);
            plain_data::prune_parents(&mut self.actual, key);
        }
        match plain_data::first_discrepancy(&self.expected.whole(), &self.actual.whole()) {
            Some(discrepancy) => Err(discrepancy.message),
            None => Ok(()),
        }
    }
}
