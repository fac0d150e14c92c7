//! The keys that one version of some formulas reads and the next does not.

use std::collections::BTreeMap;

use super::UnreadKey;
use super::successor::{SuccessorFit, SuccessorKey, spell, successor};
use crate::base::data::Name;
use crate::base::key::{Key, Segment};
use crate::base::span::DocSpan;
use crate::readers::tree::ReadTree;
use crate::readers::{CodeLine, CodeReaders, FormulaReads};
use crate::syntax::yaml::Kind;

/// A key that the model sets, and that stops being read.
pub struct DroppedKey {
    /// With `*` for each name that the old code takes in a loop.
    pub pattern: String,
    pub read_at: CodeLine,
    pub places: Vec<DocSpan>,
    pub nodes: Vec<Name>,
    pub successor: Option<SuccessorKey>,
}

/// `new` has the model as it is with the new formulas.
pub fn dropped_keys(old: &FormulaReads, new: &CodeReaders<'_>) -> Vec<DroppedKey> {
    let mut by_pattern: BTreeMap<String, DroppedKey> = BTreeMap::new();
    for unread in super::find(new).into_iter().chain(turned_into_maps(old, new)) {
        let Some(&read_at) = old.reads_of(&unread.key).lines().next() else { continue };
        let wildcards = wildcard_levels(&old.tree, &unread.key);
        let pattern = spell(&unread.key, &wildcards, |_| "*".to_owned());
        let successor = successor(&old.tree, &new.formulas.tree, &unread, &wildcards);
        let dropped = by_pattern.entry(pattern.clone()).or_insert(DroppedKey {
            pattern,
            read_at,
            places: Vec::new(),
            nodes: Vec::new(),
            successor: None,
        });
        dropped.places.push(unread.place);
        let fit_of = |successor: &Option<SuccessorKey>| successor.as_ref().map(|own| own.fit);
        if fit_of(&successor) > fit_of(&dropped.successor) {
            dropped.successor = successor;
        }
    }
    let mut dropped: Vec<DroppedKey> = by_pattern.into_values().collect();
    let mut claims: BTreeMap<String, usize> = BTreeMap::new();
    for successor in dropped.iter().filter_map(|key| key.successor.as_ref()) {
        *claims.entry(successor.pattern.clone()).or_default() += 1;
    }
    for key in &mut dropped {
        // Two keys cannot both be renamed to one.
        if let Some(successor) = key.successor.as_mut().filter(|own| claims[&own.pattern] > 1) {
            successor.fit = SuccessorFit::Shared;
        }
        key.nodes = new.hierarchy.node_names(key.places.iter().map(|place| place.doc));
    }
    dropped
}

/// The single values of which the new code takes only members, as in `ssl.enabled` for `ssl`.
fn turned_into_maps<'m>(old: &FormulaReads, new: &CodeReaders<'m>) -> Vec<UnreadKey<'m>> {
    let is_map = |tree: &ReadTree, key: &Key| {
        let matches = tree.matches(key);
        let has_members =
            matches.iter().any(|&id| !tree.get(id).named.is_empty() && !tree.get(id).is_searched);
        has_members && !tree.any_is_whole(&matches) && tree.reads_of(key).whole.is_empty()
    };
    let mut found = Vec::new();
    for (doc, top) in super::judged_entries(new) {
        top.value.walk(&mut vec![Segment::Name(top.name)], &mut |key, value| {
            let is_single = matches!(value.kind, Kind::Scalar(_)) && !value.is_null();
            let key = Key(key.to_vec());
            if is_single && is_map(&new.formulas.tree, &key) && !is_map(&old.tree, &key) {
                found.push(UnreadKey { key, place: DocSpan { doc, span: value.span }, value });
            }
        });
    }
    found
}

/// The positions of the levels that are free names, or items of a list. The last is never one.
fn wildcard_levels(old: &ReadTree, key: &Key) -> Vec<usize> {
    let is_free = |level: &usize| {
        let first = old.matches(&key[..=*level]).first().copied();
        first.is_some_and(|id| old.get(id).name().is_none()) || key[*level].as_name().is_none()
    };
    (0..key.len() - 1).filter(is_free).collect()
}
