//! A `move`, as far as one document shows it. The views have proven the values at the old and the
//! new key, so what is left is that nothing else changes, other than references that follow.

use std::collections::BTreeSet;

use super::meaning::MovesByOldKey;
use super::{deckhand, meaning};
use crate::base::data::{Scalar, Value};
use crate::base::key::Key;
use crate::change::indexed::IndexedValue;
use crate::change::prove::documents::DocumentPair;
use crate::change::prove::plain_data;
use crate::change::prove::steps::old_key::OldKeys;
use crate::change::prove::targets::not_of_this_step;
use crate::change::prove::views::KeyMove;
use crate::model::Document;
use crate::rules::Move;
use crate::syntax::reference::{Prefix, Syntax};

pub fn apply(
    step: &Move,
    old_keys: &OldKeys<'_>,
    pair: &mut DocumentPair<'_>,
) -> Result<(), String> {
    let attempt = old_keys.scope.attempt;
    let mut routes = Vec::new();
    for key in &pair.keys {
        routes.push(meaning::route(step, key).ok_or_else(|| not_of_this_step(key))?);
    }
    let by_old_key = meaning::by_old_key(&routes);
    for route in &routes {
        // Views do not prove the values in such a list, so each document must.
        if route.from.enters_list() || attempt.holds_claimed_list(&route.from) {
            move_in_place(step, old_keys, pair, route)?;
        } else {
            check_prefix(pair, route)?;
            if attempt.accepts_effects() && !step.converts() {
                check_references_arrive(
                    step,
                    pair,
                    attempt.before.model.syntax(),
                    route,
                    &by_old_key,
                )?;
            }
            disregard(step, pair, route);
        }
    }
    pair.moves.extend(routes);
    Ok(())
}

/// Once all keys are moved, since one string may read several.
pub fn let_readers_follow(step: &Move, syntax: &Syntax, pair: &mut DocumentPair<'_>) {
    let routes = std::mem::take(&mut pair.moves);
    if !step.keeps_old {
        allow_following(pair, syntax, &routes);
    }
    deckhand::allow_following(pair, &routes);
}

/// Moves the document's own value. One that only reads or inherits the key has nothing to move.
fn move_in_place(
    step: &Move,
    old_keys: &OldKeys<'_>,
    pair: &mut DocumentPair<'_>,
    route: &KeyMove,
) -> Result<(), String> {
    let from = pair.locate(&route.from);
    let Some(value) = pair.expected.get(&from).cloned() else { return Ok(()) };
    old_keys.targets.require(pair.doc, &route.from)?;
    if !step.keeps_old {
        pair.expected.take(&from);
        plain_data::prune_parents(&mut pair.expected, &from);
        pair.vacate(from);
    }
    let to = pair.locate(&route.to);
    if !merge(step, &mut pair.expected, &to, meaning::converted(step, value)) {
        return Err(meaning::disagreement(route));
    }
    Ok(())
}

/// Returns false if the value disagrees with what is there.
fn merge(step: &Move, data: &mut IndexedValue<'_>, key: &Key, value: Value) -> bool {
    match (data.get(key), value) {
        (Some(Value::Map(_)), Value::Map(entries)) => entries
            .into_iter()
            .all(|(name, value)| merge(step, data, &key.child(name.plain()), value)),
        (Some(there), value) if *there != Value::NULL => meaning::agrees(step, &value, there),
        (_, value) => {
            data.put(key, value);
            true
        }
    }
}

/// No view shows a new `=` until some later layer sets the key.
fn check_prefix(pair: &DocumentPair<'_>, route: &KeyMove) -> Result<(), String> {
    let is_constant = |document: &Document, key: &Key| {
        let entry = document.written_entry(key);
        entry.is_some_and(|entry| entry.prefix == Prefix::Constant)
    };
    let was_constant = is_constant(pair.old, &route.from) || is_constant(pair.old, &route.to);
    if is_constant(pair.new, &route.to) && !was_constant {
        return Err(format!("`{}` would become a constant", route.to));
    }
    Ok(())
}

/// With accepted effects, the views prove nothing of a value that has a reference. So each such
/// string must be at the new key as it was, or with its references followed.
fn check_references_arrive(
    step: &Move,
    pair: &DocumentPair<'_>,
    syntax: &Syntax,
    route: &KeyMove,
    all: &MovesByOldKey<'_>,
) -> Result<(), String> {
    let strings_at = |document: &Document, key: &Key| {
        let mut strings = BTreeSet::new();
        if let Some(value) = document.written(key) {
            value.each_template(&mut |_, template| {
                strings.insert(template.text.to_string());
            });
        }
        strings
    };
    let mut new = strings_at(pair.new, &route.to);
    if !step.keeps_old {
        new.append(&mut strings_at(pair.new, &route.from));
    }
    for old in strings_at(pair.old, &route.from) {
        if !new.contains(&old) && !new.contains(&meaning::followed(syntax, &old, all)) {
            return Err(format!("a reference in `{}` would be lost", route.from));
        }
    }
    Ok(())
}

/// Leaves out of the comparison what the views have proven. An old key that stays must be as it was.
fn disregard(step: &Move, pair: &mut DocumentPair<'_>, route: &KeyMove) {
    let is_gone = pair.new.written(&route.from).is_none();
    if !step.keeps_old && (is_gone || route.to.starts_with(&route.from)) {
        pair.disregard(&route.from);
    }
    let Some(flag) = step.spread else {
        return pair.disregard(&route.to);
    };
    let blocks = pair.new.written(&route.to).map_or(&[][..], |node| node.entries());
    for block in blocks {
        pair.disregard(&route.to.child(block.name).child(flag));
    }
}

/// A string may differ only in that its references to the old keys have followed them.
fn allow_following(pair: &mut DocumentPair<'_>, syntax: &Syntax, routes: &[KeyMove]) {
    let routes = meaning::by_old_key(routes);
    let actual = &pair.actual;
    pair.expected.whole_mut().each_scalar(&mut Key::default(), &mut |key, scalar| {
        let Some(old) = scalar.as_str() else { return };
        let new = meaning::followed(syntax, old, &routes);
        if new != old && actual.get(key).and_then(Value::as_str) == Some(&new) {
            *scalar = Scalar::Text(new.into());
        }
    });
}
