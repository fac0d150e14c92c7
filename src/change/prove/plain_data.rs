//! The few operations on plain data that the contracts share.

use crate::analysis::quotation;
use crate::base::data::{Difference, Value, first_difference};
use crate::base::key::{Key, Segment};
use crate::change::indexed::IndexedValue;

/// The first key at which an edit's result is not what it should be.
pub struct Discrepancy {
    pub key: Key,
    pub message: String,
}

pub fn first_discrepancy(expected: &Value, actual: &Value) -> Option<Discrepancy> {
    let Difference { key, before, after } = first_difference(expected, actual)?;
    let wanted = quotation::code(&key, before.as_ref());
    let found = quotation::code(&key, after.as_ref());
    let message = format!("`{key}` would be {found} instead of {wanted}");
    Some(Discrepancy { key, message })
}

/// Removes the empty maps and lists above a key. A list item stays, since it holds a position.
pub fn prune_parents(data: &mut IndexedValue<'_>, key: &[Segment]) {
    for length in (1..key.len()).rev() {
        let parent = &key[..length];
        let is_empty = match data.get(parent) {
            Some(Value::Map(entries)) => entries.is_empty(),
            Some(Value::List(items)) => items.is_empty(),
            Some(Value::Scalar(_)) | None => false,
        };
        if is_empty && matches!(parent.last(), Some(Segment::Name(_))) {
            data.take(parent);
        }
    }
}
