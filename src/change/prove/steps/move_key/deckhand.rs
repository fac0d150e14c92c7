//! What a `move` may and must do in Deckhand's documents, besides moving definitions.

use foldhash::{HashMap, HashSet};

use super::meaning;
use crate::analysis::index::path_uses;
use crate::base::data::Value;
use crate::base::key::{Key, Level, Segment};
use crate::change::prove::documents::DocumentPair;
use crate::change::prove::scope::StepScope;
use crate::change::prove::targets::Targets;
use crate::change::prove::views::{KeyMove, ViewPair};
use crate::model::deckhand::{DataPath, Header, PathRole, Substitution};
use crate::rules::Move;

/// A substitution that sets an old key, or something below it, is a definition too.
pub fn add_destinations(scope: &StepScope<'_>, step: &Move, targets: &mut Targets) {
    if step.from.levels.iter().any(|level| matches!(level, Level::Select(..))) {
        return;
    }
    for found in path_uses(scope.attempt.before) {
        if found.path.role == PathRole::Destination
            && found.pattern.is_none()
            && let Some(key) = found.path.key()
            && let Some(route) =
                key.prefixes().find_map(|own| meaning::matched_route(step, &Key(own.to_vec())))
            && !(route.to.starts_with(&route.from) && key.starts_with(&route.to))
        {
            let captures = step.from.captures(&route.from).unwrap_or_default();
            targets.add(scope, found.place(), route.from, &captures);
        }
    }
}

/// The lists of actions and substitutions are left to `allow_following`.
pub fn disregard_lists(pair: &mut ViewPair<'_>) {
    let document = &pair.attempt.before.model[pair.old_view.root];
    if let Some(header) = &document.deckhand {
        for list in [&header.actions_key, &header.substitutions_key] {
            pair.disregard(&Key(list[document.base.len()..].to_vec()));
        }
    }
}

/// A document that copies the block around a moved key may get the new name, but not lose the old.
/// `routes` are those of all claims.
pub fn admit_second_names(step: &Move, pair: &mut ViewPair<'_>, routes: &[KeyMove]) {
    if pair.old_view.member.is_none() {
        return;
    }
    for gain in pair.differences() {
        if gain.before.is_some() || !pair.is_read_from_elsewhere(&gain.key) {
            continue;
        }
        for route in routes {
            let shared =
                route.from.iter().zip(route.to.iter()).take_while(|(old, new)| old == new).count();
            let (old_end, new_end) = (&route.from[shared..], &route.to[shared..]);
            // The gain may be a new parent of the new name.
            let levels = (1..=new_end.len()).find(|&levels| gain.key.ends_with(&new_end[..levels]));
            let Some(levels) = levels else { continue };
            let block = Key(gain.key[..gain.key.len() - levels].to_vec());
            let old_name = block.join(old_end);
            // A layer may have deleted the old name of a copy. But a key of the step itself must not
            // arrive in a view that never had it.
            let may_gain = pair.expected.parameters.get(&old_name).is_some()
                || step.from.captures(&old_name).is_none();
            if !old_end.is_empty() && may_gain && is_copy_of(pair, &block, &route.from[..shared]) {
                pair.admit(&block.join(new_end));
                pair.second_names.borrow_mut().push(gain.key.clone());
            }
        }
    }
}

/// Whether substitutions bring `original`, a key of some other document, to `block` in the old view.
fn is_copy_of(pair: &ViewPair<'_>, block: &Key, original: &[Segment]) -> bool {
    let before = pair.attempt.before;
    let mut followed = HashSet::default();
    let mut waiting = vec![(pair.old_view, block.clone())];
    while let Some((view, key)) = waiting.pop() {
        for doc in view.docs() {
            let headers = before.model[doc].deckhand.iter();
            for (substitution, destination) in headers.flat_map(|own| own.destinations()) {
                if let (Some(read), Some(written)) =
                    (substitution.path.key(), destination.path.key())
                    && let Some(rest) = key.strip_prefix(&written[..])
                    && let Some(source) = before.source_of(view, substitution.source)
                    && followed.insert((doc, destination.path.span))
                {
                    let in_source = read.join(rest);
                    if in_source[..] == *original {
                        return true;
                    }
                    waiting.push((source, in_source));
                }
            }
        }
    }
    false
}

/// An action or a substitution may differ only in a path that has followed an old key, and new ones
/// may come after the others. `prove/deckhand/` and the views find one that has stayed behind.
pub fn allow_following(pair: &mut DocumentPair<'_>, routes: &[KeyMove]) {
    let (Some(old), Some(new)) = (pair.old.deckhand.as_deref(), pair.new.deckhand.as_deref())
    else {
        return;
    };
    let new_paths: HashMap<&Key, &DataPath> = new.paths().map(|own| (&own.holder, own)).collect();
    for path in old.paths() {
        if let Some(successor) = new_paths.get(&path.holder)
            && routes.iter().any(|route| has_followed(path, successor, route))
        {
            pair.expected.put(&path.holder, Value::text(successor.text.as_str()));
        }
    }
    allow_new_items(pair, old, new, routes);
}

/// An action on a parent of the old key may go to the new key, if that was all that it took.
fn has_followed(old: &DataPath, new: &DataPath, route: &KeyMove) -> bool {
    let (Some(old_key), Some(new_key)) = (old.key(), new.key()) else { return false };
    match old_key.strip_prefix(&route.from[..]) {
        Some(rest) => *new_key == route.to.join(rest),
        None => {
            old.role == PathRole::Action && route.from.starts_with(old_key) && *new_key == route.to
        }
    }
}

/// A new action must take a new key, and a new substitution must keep the old name in a copy.
fn allow_new_items(pair: &mut DocumentPair<'_>, old: &Header, new: &Header, routes: &[KeyMove]) {
    for action in new.actions.iter().skip(old.actions.len()) {
        if routes.iter().any(|route| action.takes_just(&route.to)) {
            pair.allow_next_item(&old.actions_key);
        }
    }
    for added in new.substitutions.iter().skip(old.substitutions.len()) {
        if routes.iter().any(|route| keeps_old_name(old, added, route)) {
            pair.allow_next_item(&old.substitutions_key);
        }
    }
}

/// Whether it reads the new key, and puts it just where an old substitution put the old one.
fn keeps_old_name(old: &Header, added: &Substitution, route: &KeyMove) -> bool {
    let [kept] = &added.destinations[..] else { return false };
    if added.path.key() != Some(&route.to) || added.pattern.is_some() || kept.pattern.is_some() {
        return false;
    }
    old.destinations().any(|(copy, destination)| {
        copy.source == added.source
            && copy
                .copied_key(destination, &route.from)
                .is_some_and(|key| kept.path.key() == Some(&key))
    })
}
