//! Puts a name into `classes` or `applications`, which a document may lack.

use crate::base::data::{Name, Value};
use crate::base::key::{Key, Segment};
use crate::base::span::DocId;
use crate::change::{Address, Operation};
use crate::model::Model;
use crate::rules::{End, KeyPlacement, Position};

pub fn insertion(model: &Model, doc: DocId, section: &str, name: Name, end: End) -> Operation {
    let target = Address { document: doc.position(), key: Key::parse(section) };
    let value = Value::names(&[name]).into();
    match model[doc].section(section) {
        None => Operation::InsertAt { target, value, placement: KeyPlacement::at(Position::First) },
        Some(own) if own.is_null() => Operation::Set { target, value },
        // The editor refuses this for anything but a list.
        Some(own) => {
            let index = if end == End::Last { own.items().len() } else { 0 };
            let before = target.with_key(target.key.join(&[Segment::Index(index)]));
            Operation::InsertItems { before, items: value }
        }
    }
}
