//! The keys that one version of some formulas reads and the next does not, and what takes their
//! place.

use std::collections::{BTreeMap, BTreeSet};

use super::UnreadKey;
use super::hints::{HintSearch, KeyHint};
use crate::base::data::Name;
use crate::base::key::{Key, Segment};
use crate::base::span::DocSpan;
use crate::readers::tree::ReadTree;
use crate::readers::{CodeLine, CodeReaders, FormulaReads};
use crate::syntax::yaml::{Kind, Node};

/// A key that the model sets, and that stops being read.
pub struct DroppedKey {
    /// With `*` for each name that the old code takes in a loop.
    pub pattern: String,
    pub read_at: CodeLine,
    pub places: Vec<DocSpan>,
    pub nodes: Vec<Name>,
    pub successor: Option<SuccessorKey>,
}

pub struct SuccessorKey {
    /// With `$1`, `$2` for the wildcards of the old key.
    pub pattern: String,
    pub read_at: CodeLine,
    pub fit: SuccessorFit,
}

/// What a value needs in order to be read under the new name. The later ones need more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SuccessorFit {
    Rename,
    /// A single value becomes a list.
    List,
    /// Keys below it are not read there either.
    Reshaped,
    /// Another key has the same successor.
    Shared,
}

impl DroppedKey {
    fn destination(&self) -> Option<String> {
        self.successor.as_ref().map(|successor| successor.pattern.clone())
    }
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
    let successors: Vec<String> = dropped.iter().filter_map(DroppedKey::destination).collect();
    for key in &mut dropped {
        // Two keys cannot both be renamed to one.
        let rivals =
            successors.iter().filter(|other| Some(*other) == key.destination().as_ref()).count();
        if let Some(successor) = key.successor.as_mut().filter(|_| rivals > 1) {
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
    for (doc, document) in
        new.hierarchy.documents().filter(|(_, own)| !own.is_standalone() && !own.is_derived())
    {
        for top in document
            .data
            .iter()
            .flat_map(Node::entries)
            .filter(|top| new.formulas.is_judged(top.name))
        {
            top.value.walk(&mut vec![Segment::Name(top.name)], &mut |key, value| {
                let is_single = matches!(value.kind, Kind::Scalar(_)) && !value.is_null();
                let key = Key(key.to_vec());
                if is_single && is_map(&new.formulas.tree, &key) && !is_map(&old.tree, &key) {
                    found.push(UnreadKey { key, place: DocSpan { doc, span: value.span }, value });
                }
            });
        }
    }
    found
}

/// For a value that has turned into a map.
fn only_child(search: &HintSearch<'_>) -> Option<KeyHint> {
    let [child] = <[Key; 1]>::try_from(search.named_children(search.key)).ok()?;
    search.candidate(child)
}

/// The positions of the levels that are free names, or items of a list. The last is never one.
fn wildcard_levels(old: &ReadTree, key: &Key) -> Vec<usize> {
    let is_free = |level: &usize| {
        let first = old.matches(&key[..=*level]).first().copied();
        first.is_some_and(|id| old.get(id).name().is_none()) || key[*level].as_name().is_none()
    };
    (0..key.len() - 1).filter(is_free).collect()
}

/// `wildcard` is given a number from 1.
fn spell(key: &Key, wildcards: &[usize], wildcard: impl Fn(usize) -> String) -> String {
    let mut levels: Vec<String> = key.iter().map(Segment::to_string).collect();
    for (number, &position) in (1..).zip(wildcards) {
        levels[position] = wildcard(number);
    }
    levels.join(":")
}

fn successor(
    old: &ReadTree,
    new: &ReadTree,
    unread: &UnreadKey<'_>,
    wildcards: &[usize],
) -> Option<SuccessorKey> {
    let key = &unread.key;
    let fixed = wildcards.last().map_or(1, |last| last + 1);
    let may_be_meant = |other: &Key| {
        other.len() > fixed
            && other[..fixed] == key[..fixed]
            && old.reads_of(other).named.is_empty()
    };
    let search = HintSearch { tree: new, key, value: unread.value, may_be_meant: &may_be_meant };
    let mut ancestors = key.prefixes().rev().skip(2);
    let hint = only_child(&search)
        .or_else(|| search.other_depth())
        .or_else(|| search.similar_name())
        .or_else(|| ancestors.find_map(|start| search.same_name_below(&Key(start.to_vec()))))
        .or_else(|| in_its_place(old, &search))?;
    Some(SuccessorKey {
        pattern: spell(&hint.key, wildcards, |number| format!("${number}")),
        read_at: hint.line,
        fit: fit(old, new, unread, &hint.key),
    })
}

/// The new sibling that is read where the old key was, if that fits no other old key better.
fn in_its_place(old: &ReadTree, search: &HintSearch<'_>) -> Option<KeyHint> {
    let (new, parent) = (search.tree, search.key.parent());
    let closeness =
        |from: &Key, to: &Key| closeness(&old.reads_of(from).named, &new.reads_of(to).named);
    let siblings =
        search.named_children(&parent).into_iter().filter_map(|key| search.candidate(key));
    let best = siblings.max_by_key(|hint| closeness(search.key, &hint.key))?;
    let own = closeness(search.key, &best.key)?;

    let mut rivals = HintSearch { tree: old, ..*search }.named_children(&parent);
    rivals.retain(|key| key != search.key && new.reads_of(key).is_empty());
    rivals.iter().all(|rival| closeness(rival, &best.key) < Some(own)).then_some(best)
}

/// How many files read both, and then how near their lines are. `None` if no file does.
fn closeness(old: &[CodeLine], new: &[CodeLine]) -> Option<(usize, std::cmp::Reverse<usize>)> {
    // The two versions lie in different folders.
    let name_of = |line: &CodeLine| line.file.as_str().rsplit('/').next();
    let mut files = BTreeSet::new();
    let mut distances = Vec::new();
    for one in old {
        let in_file = new.iter().filter(|other| name_of(one) == name_of(other));
        if let Some(distance) = in_file.map(|other| one.line.abs_diff(other.line)).min() {
            files.insert(one.file);
            distances.push(distance);
        }
    }
    Some((files.len(), std::cmp::Reverse(distances.into_iter().min()?)))
}

fn fit(old: &ReadTree, new: &ReadTree, unread: &UnreadKey<'_>, to: &Key) -> SuccessorFit {
    let mut is_reshaped = false;
    unread.value.walk(&mut Vec::new(), &mut |below, _| {
        let was_read = !old.reads_of(&unread.key.join(below)).is_empty();
        is_reshaped |= was_read && !below.is_empty() && new.reads_of(&to.join(below)).is_empty();
    });
    let is_searched =
        |tree: &ReadTree, key: &Key| tree.matches(key).iter().any(|&id| tree.get(id).is_searched);
    if is_reshaped {
        SuccessorFit::Reshaped
    } else if !unread.value.is_collection()
        && is_searched(new, to)
        && !is_searched(old, &unread.key)
    {
        SuccessorFit::List
    } else {
        SuccessorFit::Rename
    }
}
