//! What a step makes of each key and item of a file, and so where their marks may be afterwards.

use foldhash::{HashMap, HashSet};

use super::marks::{Mark, MarkKind, MarkedFile};
use super::members::{ANY_ITEM, Member, MemberPath, without_indexes};
use crate::base::key::Key;

/// How a step rearranges one document. All keys start at its root.
#[derive(Default)]
pub struct Reshaping {
    /// The new key for each old one.
    pub moves: HashMap<Key, Key>,
    /// The values that move are written anew.
    pub converts: bool,
    pub removed: HashSet<Key>,
    /// Below these keys, only what the new value has too stays.
    pub overwritten: HashSet<Key>,
}

pub enum Successor {
    Stays,
    /// `merges` tells that the document has the new key already.
    Moves {
        to: Key,
        merges: bool,
    },
    Gone,
}

#[derive(PartialEq, Eq, Hash)]
struct DocumentPath<'a> {
    document: usize,
    path: &'a MemberPath,
}

pub struct Successors<'a> {
    old: &'a [Member<'a>],
    new: &'a [Member<'a>],
    /// For each document.
    reshapings: Vec<Reshaping>,
    old_paths: HashSet<DocumentPath<'a>>,
    new_paths: HashSet<DocumentPath<'a>>,
    /// The keys that something moves to, and those that are overwritten.
    heirs: HashSet<Key>,
    parents_of_heirs: HashSet<Key>,
}

impl<'a> Successors<'a> {
    pub fn new(
        old: &'a MarkedFile<'a>,
        new: &'a MarkedFile<'a>,
        reshapings: Vec<Reshaping>,
    ) -> Successors<'a> {
        let paths = |file: &'a MarkedFile<'a>| {
            file.members
                .iter()
                .map(|Member { document, path, .. }| DocumentPath { document: *document, path })
                .collect()
        };
        let mut heirs = HashSet::default();
        let mut parents_of_heirs = HashSet::default();
        for reshaping in &reshapings {
            heirs.extend(reshaping.overwritten.iter().map(|key| without_indexes(key)));
            for to in reshaping.moves.values() {
                heirs.insert(without_indexes(to));
                parents_of_heirs.extend(to.prefixes().map(without_indexes));
            }
        }
        let (old_paths, new_paths) = (paths(old), paths(new));
        let (old, new) = (&old.members, &new.members);
        Successors { old, new, reshapings, old_paths, new_paths, heirs, parents_of_heirs }
    }

    /// `member` is a position among the old members.
    pub fn of(&self, member: usize) -> Successor {
        let Member { document, key, path, .. } = &self.old[member];
        let Some(reshaping) = self.reshapings.get(*document) else { return Successor::Stays };
        for parent in key.prefixes().rev() {
            if let Some(to) = reshaping.moves.get(parent) {
                let below = if reshaping.converts { &[] } else { &key[parent.len()..] };
                let to = without_indexes(&to.join(below));
                let merges = self.had(*document, &MemberPath { key: to.clone(), ..path.clone() });
                return Successor::Moves { to, merges };
            }
            if reshaping.removed.contains(parent) {
                return Successor::Gone;
            }
        }
        // No name tells whether a map in a new list is one of the old list.
        let is_in_new_list = key.prefixes().any(|parent| {
            let mut below = key[parent.len()..].iter();
            reshaping.overwritten.contains(parent)
                && below.any(|segment| segment.as_name().is_none())
                && (path.item.is_none() || below.next().is_some())
        });
        if is_in_new_list || !self.new_paths.contains(&DocumentPath { document: *document, path }) {
            return Successor::Gone;
        }
        Successor::Stays
    }

    fn had(&self, document: usize, path: &MemberPath) -> bool {
        self.old_paths.contains(&DocumentPath { document, path })
    }

    /// Where the marks of a member are in their place. A dead copy of a moved key may stay behind.
    pub fn paths(&self, member: usize) -> Vec<MemberPath> {
        let own = self.old[member].path.clone();
        match self.of(member) {
            Successor::Stays => vec![own],
            Successor::Moves { to, .. } => vec![MemberPath { key: to, ..own.clone() }, own],
            Successor::Gone => Vec::new(),
        }
    }

    /// A value that is wrapped, converted or merged has its marks further down or further up.
    pub fn is_near_successor(&self, old: &Mark<'_>, new: &Mark<'_>) -> bool {
        old.owners.iter().any(|&owner| match self.of(owner) {
            Successor::Moves { to, .. } => {
                new.owners.iter().any(|&heir| self.new[heir].path.key.overlaps(&to))
            }
            Successor::Stays | Successor::Gone => false,
        })
    }

    /// Whether a comment may be this new one, if it had no owner or its owner is gone.
    pub fn may_inherit(&self, old: &Mark<'_>, new: &Mark<'_>) -> bool {
        let Some(&owner) = old.owners.first() else { return true };
        let owner = &self.old[owner];
        new.owners.is_empty()
            || new.owners.iter().any(|&heir| {
                let Member { document, path, .. } = &self.new[heir];
                // An item that gets another value may become one that the list has already.
                let is_fellow_item = path.key == owner.path.key
                    && path.key.last() == Some(&ANY_ITEM)
                    && !self.drops(owner.document);
                let is_twin = *path == owner.path;
                is_fellow_item
                    || is_twin
                    || !self.had(*document, path)
                    || self.heirs.contains(&path.key)
                    || self.parents_of_heirs.contains(&path.key)
            })
    }

    /// Whether the step may leave a mark out.
    pub fn may_drop(&self, mark: &Mark<'_>) -> bool {
        let Some(&owner) = mark.owners.first() else {
            // Such a comment may lie inside a block that goes.
            let next = self.old.partition_point(|member| member.span.range().start < mark.offset);
            return next.checked_sub(1).is_some_and(|previous| self.goes_with_marks(previous));
        };
        if mark.kind == MarkKind::Comment {
            return self.goes_with_marks(owner);
        }
        let Member { document, key, is_in_force, .. } = &self.old[owner];
        let Some(reshaping) = self.reshapings.get(*document) else { return false };
        match self.of(owner) {
            Successor::Stays => key.prefixes().any(|key| reshaping.overwritten.contains(key)),
            Successor::Moves { merges, .. } => merges || reshaping.converts || !is_in_force,
            Successor::Gone => true,
        }
    }

    fn goes_with_marks(&self, member: usize) -> bool {
        matches!(self.of(member), Successor::Gone) && self.drops(self.old[member].document)
    }

    fn drops(&self, document: usize) -> bool {
        let reshaping = self.reshapings.get(document);
        reshaping.is_some_and(|own| !own.removed.is_empty() || !own.overwritten.is_empty())
    }
}
