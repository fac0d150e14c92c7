//! Turns the flags that one document is to get into its change.

use super::DocumentFlags;
use crate::base::data::{Name, Scalar, Value};
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::change::plan::Planner;
use crate::change::plan::steps::move_key::route::Route;
use crate::change::{Change, Operation};

/// A flag that a document does not have yet.
struct MissingFlag {
    /// The key of the block that holds it, such as `net:calico`.
    block: Key,
    value: Value,
}

pub fn write_flags(
    planner: &mut Planner<'_>,
    route: &Route<'_>,
    flag: Name,
    flags: &DocumentFlags,
) {
    let doc = flags.place.doc;
    let mut operations = Vec::new();
    for (index, missing) in missing_flags(planner, route, flag, flags).into_iter().enumerate() {
        let MissingFlag { block, value } = missing;
        if index == 0 && can_take_place_of_old_key(planner, route, doc, &block) {
            // The old key turns into the block, so it is not removed after all.
            planner.clear_operations(doc, &route.from);
            let target = planner.address(doc, &route.from);
            let value = Value::Map(vec![(flag, value)]).into();
            operations.push(Operation::Restate { target: target.clone(), value });
            operations.push(Operation::MoveKey { target, to: planner.address(doc, &block).key });
        } else {
            let target = planner.address(doc, &block.child(flag));
            operations.push(Operation::Insert { target, value: value.into() });
        }
    }

    if !operations.is_empty() {
        planner.record(Change {
            place: flags.place,
            key: route.from.clone(),
            origin: flags.origin.clone(),
            summary: route.summary(),
            operations,
        });
    }
}

/// Those that are on come first. A flag that the document has the other way round blocks the move.
fn missing_flags(
    planner: &mut Planner<'_>,
    route: &Route<'_>,
    flag: Name,
    flags: &DocumentFlags,
) -> Vec<MissingFlag> {
    let document = &planner.model()[flags.place.doc];
    let mut states: Vec<(&Name, &bool)> = flags.states.iter().collect();
    states.sort_by_key(|(_, is_on)| !**is_on);

    let mut missing = Vec::new();
    for (&name, &is_on) in states {
        let block = route.to.child(name);
        let key = block.child(flag);
        let value = Value::Scalar(Scalar::Bool(is_on));
        let Some(existing) = document.written(&key) else {
            missing.push(MissingFlag { block, value });
            continue;
        };
        if existing.to_value() != value {
            let from = &route.from;
            let message =
                format!("`{from}` says that `{key}` is {is_on}, but this file sets it otherwise");
            planner.block(flags.place, from, message);
        }
    }
    missing
}

/// Whether the block is new, and belongs in the map from which the old key goes.
fn can_take_place_of_old_key(
    planner: &Planner<'_>,
    route: &Route<'_>,
    doc: DocId,
    block: &Key,
) -> bool {
    let document = &planner.model()[doc];
    let has_block = document.written(block).is_some();
    route.moved.contains(&doc) && route.to == route.from.parent() && !has_block
}
