//! A `move`, applied to what one view resolves to.

use std::cmp::Ordering;

use super::{deckhand, meaning, spread, stored};
use crate::base::data::{Scalar, Value};
use crate::base::key::{Key, Segment};
use crate::change::indexed::IndexedValue;
use crate::change::prove::steps::old_key::{self, OldKey, OldKeys};
use crate::change::prove::views::{KeyMove, Mismatch, ViewPair};
use crate::change::prove::{Fallback, plain_data};
use crate::resolve::provenance;
use crate::rules::Move;
use crate::syntax::reference::Syntax;

pub fn move_keys(
    step: &Move,
    old_keys: &OldKeys<'_>,
    pair: &mut ViewPair<'_>,
) -> Result<Vec<Fallback>, Mismatch> {
    if old_key::has_only_claims_in_lists(pair) {
        return Ok(Vec::new());
    }
    let matches = keys_that_move(step, old_keys, pair)?;
    let mut fallbacks = Vec::new();
    for route in matches.iter().filter_map(|old| meaning::route(step, &old.key)) {
        if step.keeps_old {
            let value = pair.expected.parameters.get(&route.from).cloned();
            copy(step, pair, &route, value).map_err(|why| Mismatch::about(&route.from, why))?;
            pair.moves.push(route);
            continue;
        }
        let value = pair.expected.parameters.take(&route.from);
        // A key that moves into a child of its own stays, as that child's parent.
        if !route.to.starts_with(&route.from) {
            fallbacks.extend(old_keys.take_remainder(pair, &route.from, value.as_ref())?);
            excuse_open_remainder(pair, &route.from);
        }
        apply(step, pair, &route, value).map_err(|why| Mismatch::about(&route.from, why))?;
        pair.moves.push(route);
    }
    old_key::prune_parents(pair, &matches);
    Ok(fallbacks)
}

/// Once the keys are moved.
pub fn check(step: &Move, all_routes: &[KeyMove], mut pair: ViewPair<'_>) -> Result<(), Mismatch> {
    if old_key::has_only_claims_in_lists(&pair) {
        return pair.require_no_new_fault();
    }
    old_key::disregard_claimed_lists(&mut pair);
    // A reference that is open in this view follows the key like any other.
    if !step.converts() && !step.keeps_old {
        let syntax = pair.attempt.before.model.syntax();
        follow_in_open_text(pair.expected.parameters.whole_mut(), syntax, pair.moves.all());
        follow_in_open_text(&mut pair.expected.exports, syntax, pair.moves.all());
    }
    deckhand::disregard_lists(&mut pair);
    if !step.keeps_old {
        deckhand::admit_second_names(step, &mut pair, all_routes);
    }
    pair.require_same()
}

/// Inner keys come first.
fn keys_that_move(
    step: &Move,
    old_keys: &OldKeys<'_>,
    pair: &ViewPair<'_>,
) -> Result<Vec<OldKey>, Mismatch> {
    let is_entry =
        |key: &&Key| step.from.captures(key).is_none() && meaning::route(step, key).is_some();
    let (entries, mut keys): (Vec<&Key>, Vec<&Key>) = pair.keys.iter().copied().partition(is_entry);
    let given = stored::keys_given_anew(step, pair);
    keys.extend(&given);
    keys.sort_by(|a, b| b.cmp(a));
    keys.dedup();

    let mut found = old_keys.among(pair, &keys)?;
    // `when` asks about the nodes of an entry, so the master's view has no say.
    for key in entries {
        let captures = stored::captures(step, key).unwrap_or_default();
        found.push(OldKey { key: key.clone(), captures });
    }
    Ok(found)
}

/// An overridden read-only value comes back at the old key, with its references. A class may leave
/// those open, since the views that include it are checked too.
fn excuse_open_remainder(pair: &mut ViewPair<'_>, old_key: &Key) {
    let after = pair.attempt.after;
    if after.is_top(pair.new_view) {
        return;
    }
    pair.actual.faults.retain(|fault| {
        let is_in_remainder =
            fault.key.starts_with(old_key) && !after.model[fault.place.doc].is_writable();
        !is_in_remainder || after.is_certain(pair.new_view, fault)
    });
}

/// Puts the value that the view had at the old key into the expected result.
fn apply(
    step: &Move,
    pair: &mut ViewPair<'_>,
    route: &KeyMove,
    value: Option<Value>,
) -> Result<(), String> {
    let expected = &mut pair.expected.parameters;
    let Some(value) = value else {
        let parent = expected.get(&route.from.parent());
        if let Some(inferred) = parent.and_then(|parent| meaning::inferred(step, parent))
            && expected.get(&route.to).is_none()
        {
            expected.put(&route.to, inferred);
        }
        return Ok(());
    };
    if let Some(flag) = step.spread {
        return spread::check(step, flag, pair, route, &value);
    }
    plain_data::prune_parents(expected, &route.from);
    copy(step, pair, route, Some(value))
}

/// Puts the value at the new key of the expected result.
fn copy(
    step: &Move,
    pair: &mut ViewPair<'_>,
    route: &KeyMove,
    value: Option<Value>,
) -> Result<(), String> {
    let Some(value) = value else { return Ok(()) };
    let mut new = meaning::converted(step, value);
    if let Some(there) = pair.expected.parameters.get(&route.to).cloned() {
        new = combine(step, pair, route, new, there)?;
    }
    pair.expected.parameters.put(&route.to, new);
    Ok(())
}

/// Where a view has both keys, maps merge, and otherwise the last layer to set either one wins.
fn combine(
    step: &Move,
    pair: &ViewPair<'_>,
    route: &KeyMove,
    moved: Value,
    there: Value,
) -> Result<Value, String> {
    if let (Value::Map(entries), Value::Map(_)) = (&moved, &there) {
        let mut there = IndexedValue::new(there, pair.attempt.before.model.syntax());
        for (name, value) in entries {
            let child = [Segment::Name(name.plain())];
            let mut value = value.clone();
            if let Some(other) = there.get(&child).cloned() {
                let inner = KeyMove { from: route.from.join(&child), to: route.to.join(&child) };
                value = combine(step, pair, &inner, value, other)?;
            }
            there.put(&child, value);
        }
        return Ok(there.into_whole());
    }
    let old_layer = last_layer(pair, &route.from);
    // A file that is not edited may have both keys, for the sake of old and new readers.
    let is_unedited = |layer: usize| !pair.attempt.is_edited(pair.old_view.layers[layer].doc);
    match old_layer.cmp(&last_layer(pair, &route.to)) {
        Ordering::Greater => Ok(moved),
        Ordering::Less => Ok(there),
        Ordering::Equal if there == Value::NULL => Ok(moved),
        Ordering::Equal if meaning::agrees(step, &moved, &there) => Ok(there),
        Ordering::Equal if old_layer.is_some_and(is_unedited) => Ok(there),
        Ordering::Equal => Err(meaning::disagreement(route)),
    }
}

/// The position of the last layer that set a key before the edit.
pub fn last_layer(pair: &ViewPair<'_>, key: &Key) -> Option<usize> {
    let definitions = provenance::live(&pair.attempt.before.model, pair.old_view, key);
    definitions.last().map(|definition| definition.layer)
}

fn follow_in_open_text(data: &mut Value, syntax: &Syntax, moves: &[KeyMove]) {
    if !data.holds_open() {
        return;
    }
    let moves = meaning::by_old_key(moves);
    data.each_scalar(&mut Key::default(), &mut |_, scalar| {
        if let Scalar::Open(text) = scalar {
            *text = meaning::followed(syntax, text, &moves).into();
        }
    });
}
