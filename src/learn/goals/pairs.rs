//! Tells which new keys are old ones that have moved.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::Situation;
use crate::base::data::{Name, Scalar, Value};
use crate::base::key::{Key, last_name};
use crate::base::slices;
use crate::base::span::DocId;
use crate::learn::details::{Detail, DetailKind, DocPart, node_at};
use crate::learn::words;
use crate::model::{Model, PARAM};
use crate::resolve::provenance;
use crate::syntax::yaml::Node;

/// A text or a number that is shorter than this may well be in two unrelated keys.
const TELLING_LENGTH: usize = 4;

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MovedKey {
    pub from: Key,
    pub to: Key,
    /// The value has become an item of a list.
    pub wraps: bool,
}

pub struct KeyPair<'a> {
    pub moved: MovedKey,
    /// The old key goes; or, if the file only inherits it, the new one comes.
    pub detail: &'a Detail,
}

struct PairCandidate<'a> {
    old: &'a Detail,
    new: &'a Detail,
    moved: MovedKey,
}

pub fn find<'a>(situation: &'a Situation<'a>) -> Vec<KeyPair<'a>> {
    let removed: Vec<&Detail> = situation.of_kind(DocPart::Data, DetailKind::Removed).collect();
    let added: Vec<&Detail> = situation.of_kind(DocPart::Data, DetailKind::Added).collect();
    let followed = followed_references(situation);

    let mut candidates = Vec::new();
    for &old in &removed {
        for &new in added.iter().filter(|new| new.doc == old.doc) {
            if let Some(moved) = as_move(situation, old, new, &followed) {
                candidates.push(PairCandidate { old, new, moved });
            }
        }
    }
    candidates.sort_by_cached_key(|pair| Reverse(closeness(situation, pair.old, pair.new)));

    let mut paired = BTreeSet::new();
    let mut pairs = Vec::new();
    for PairCandidate { old, new, moved } in candidates {
        if !paired.contains(&old.identity) && !paired.contains(&new.identity) {
            paired.extend([&old.identity, &new.identity]);
            pairs.push(KeyPair { moved, detail: old });
        }
    }
    pairs.sort_by_key(|pair| (pair.detail.doc, pair.detail.line));

    let known: BTreeSet<MovedKey> = pairs.iter().map(|pair| pair.moved.clone()).collect();
    for detail in added.into_iter().filter(|detail| !paired.contains(&detail.identity)) {
        let moved = known.iter().find_map(|known| inherited_move(situation, known, detail));
        let moved = moved.or_else(|| wrapped_neighbour(situation, detail));
        pairs.extend(moved.map(|moved| KeyPair { moved, detail }));
    }
    pairs
}

/// The keys that references have been changed from and to.
fn followed_references(situation: &Situation<'_>) -> BTreeSet<MovedKey> {
    let syntax = situation.model().syntax();
    let mut followed = BTreeSet::new();
    for detail in situation.of_kind(DocPart::Data, DetailKind::Changed) {
        let (Some(old), Some(new)) = (detail.old_text(), detail.new_text()) else { continue };
        for (before, after) in syntax.references(old).iter().zip(syntax.references(new)) {
            followed.insert(MovedKey {
                from: Key::of(&before.path()),
                to: Key::of(&after.path()),
                wraps: false,
            });
        }
    }
    followed
}

fn as_move(
    situation: &Situation<'_>,
    old: &Detail,
    new: &Detail,
    followed: &BTreeSet<MovedKey>,
) -> Option<MovedKey> {
    let (from, to) = (old.key.clone(), new.key.clone());
    let (before, after) = (old.old.as_ref()?, new.new.as_ref()?);
    let plain = MovedKey { from, to, wraps: false };
    if followed.contains(&plain) {
        return Some(plain);
    }
    let has_same_name = last_name(&old.key) == last_name(&new.key);
    let change = ValueChange::of(before, after);
    let is_same_entry = has_same_name && is_in_same_place(situation, old, new);
    let is_move = if change == ValueChange::Other {
        // The references in it may have followed another move.
        is_same_entry && before.template().is_some() && after.template().is_some()
    } else {
        let has_same_top = old.key.first() == new.key.first();
        let has_same_parent = old.key.parent() == new.key.parent();
        let is_renamed = has_same_parent && is_in_same_place(situation, old, new);
        let has_similar_name = (has_same_top || has_same_parent) && ends_alike(&old.key, &new.key);
        is_telling(before) || is_same_entry || is_renamed || has_similar_name
    };
    if is_move { Some(MovedKey { wraps: change == ValueChange::Wrapped, ..plain }) } else { None }
}

#[derive(Clone, Copy, PartialEq)]
pub enum ValueChange {
    Same,
    /// A scalar has become an item of a list.
    Wrapped,
    Other,
}

impl ValueChange {
    pub fn of(old: &Node, new: &Node) -> ValueChange {
        let old = old.to_value();
        if old == new.to_value() {
            ValueChange::Same
        } else if old.scalar().is_some() && new.items().iter().any(|item| item.to_value() == old) {
            ValueChange::Wrapped
        } else {
            ValueChange::Other
        }
    }
}

/// Whether only their place suggests that two keys are one.
pub fn is_doubtful(old: &Detail, new: &Detail) -> bool {
    let [from, to] = [old, new].map(|detail| last_name(&detail.key).map_or("", Name::as_str));
    let has_word = |word: &&str| word.starts_with(char::is_alphanumeric) && words::has(to, word);
    !old.old.as_ref().is_some_and(is_telling) && !words::pieces(from).iter().any(has_word)
}

pub fn is_telling(node: &Node) -> bool {
    match node.to_value() {
        Value::Scalar(Scalar::Null | Scalar::Bool(_)) => false,
        Value::Scalar(scalar) => scalar.to_string().len() >= TELLING_LENGTH,
        collection => !collection.items().is_empty(),
    }
}

fn ends_alike(old: &Key, new: &Key) -> bool {
    let last_word = |key: &Key| words::pieces(last_name(key)?.as_str()).pop();
    last_word(old) == last_word(new)
}

/// Whether the two keys part in one map, at entries that follow the same one of those that stay.
fn is_in_same_place(situation: &Situation<'_>, old: &Detail, new: &Detail) -> bool {
    let depth = slices::common_start(&old.key, &new.key);
    let (before, after) = (situation.model(), situation.lesson.target);
    match (old.key.get(..=depth), new.key.get(..=depth)) {
        (Some(from), Some(to)) => {
            let (from, to) = (Key(from.to_vec()), Key(to.to_vec()));
            staying_before(before, after, old.doc, &from)
                == staying_before(after, before, old.doc, &to)
        }
        _ => true,
    }
}

/// The nearest entry before a key that `other` has too.
fn staying_before(model: &Model, other: &Model, doc: DocId, key: &Key) -> Option<Name> {
    let parent = key.parent();
    let names = node_at(model, doc, &parent)?.entries().iter().map(|entry| entry.name);
    let earlier = names.take_while(|&name| Some(name) != last_name(key));
    earlier.filter(|&name| node_at(other, doc, &parent.child(name)).is_some()).last()
}

/// Of several keys with one value, the closest are paired first.
fn closeness(situation: &Situation<'_>, old: &Detail, new: &Detail) -> usize {
    let [from, to] = [old, new].map(|detail| detail.key.unquoted());
    let shared_words = slices::common_end(&words::pieces(&from), &words::pieces(&to));
    let shared_levels =
        slices::common_start(&old.key, &new.key) + slices::common_end(&old.key, &new.key);
    2 * shared_levels + shared_words + usize::from(is_in_same_place(situation, old, new))
}

/// A new key whose value the file inherits at the old key of a known move, or at one that differs
/// from it in one level, as `app:db:port` does from `app:web:port`.
fn inherited_move(situation: &Situation<'_>, known: &MovedKey, added: &Detail) -> Option<MovedKey> {
    if added.key.len() != known.to.len() {
        return None;
    }
    let mut from = known.from.clone();
    let differing: Vec<usize> =
        (0..known.to.len()).filter(|&level| known.to[level] != added.key[level]).collect();
    match differing[..] {
        [] => {}
        [level] => *from.iter_mut().find(|own| **own == known.to[level])? = added.key[level],
        _ => return None,
    }
    let hierarchy = situation.current;
    let view = &hierarchy[hierarchy.own_view(added.doc)?];
    let inherited = provenance::direct(&hierarchy.model, view, &from).pop()?;
    let wanted = if known.wraps { ValueChange::Wrapped } else { ValueChange::Same };
    if inherited.doc == added.doc
        || ValueChange::of(&inherited.entry.value, added.new.as_ref()?) != wanted
    {
        return None;
    }
    Some(MovedKey { from, to: added.key.clone(), wraps: known.wraps })
}

/// A new list of just the value that the file inherits for one key beside it. The file could not
/// take that key away, so nothing else shows the move.
fn wrapped_neighbour(situation: &Situation<'_>, added: &Detail) -> Option<MovedKey> {
    let [item] = added.new.as_ref()?.items() else { return None };
    let (hierarchy, parent) = (situation.current, added.key.parent());
    let view = &hierarchy[hierarchy.own_view(added.doc)?];
    let in_force = |key: &Key| provenance::direct(&hierarchy.model, view, key).pop();
    if item.is_collection()
        || !is_telling(item)
        || in_force(&added.key).is_some()
        || parent == Key::parse(PARAM)
    {
        return None;
    }
    let mut sources = BTreeSet::new();
    for map in provenance::direct(&hierarchy.model, view, &parent) {
        for entry in map.entry.value.entries() {
            let key = parent.child(entry.name);
            if let Some(last) = in_force(&key)
                && !hierarchy.model[last.doc].is_writable()
                && last.entry.value.to_value() == item.to_value()
            {
                sources.insert(key);
            }
        }
    }
    if sources.len() > 1 {
        return None;
    }
    Some(MovedKey { from: sources.pop_first()?, to: added.key.clone(), wraps: true })
}
