//! The key that new code probably reads in place of one that it no longer reads.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::UnreadKey;
use super::hints::{HintSearch, KeyHint};
use crate::base::key::{Key, Segment};
use crate::readers::CodeLine;
use crate::readers::tree::ReadTree;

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

/// `wildcard` is given a number from 1.
pub(super) fn spell(key: &Key, wildcards: &[usize], wildcard: impl Fn(usize) -> String) -> String {
    let mut levels: Vec<String> = key.iter().map(Segment::to_string).collect();
    for (number, &position) in (1..).zip(wildcards) {
        levels[position] = wildcard(number);
    }
    levels.join(":")
}

/// `wildcards` are the positions of the free names in the key.
pub(super) fn successor(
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

/// For a value that has turned into a map.
fn only_child(search: &HintSearch<'_>) -> Option<KeyHint> {
    let [child] = <[Key; 1]>::try_from(search.named_children(search.key)).ok()?;
    search.candidate(child)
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
fn closeness(old: &[CodeLine], new: &[CodeLine]) -> Option<(usize, Reverse<usize>)> {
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
    Some((files.len(), Reverse(distances.into_iter().min()?)))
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
