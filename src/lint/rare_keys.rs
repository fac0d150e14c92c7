//! The keys that few files set, among which two lints look for slips.

use super::own_files::own_files;
use crate::analysis::index::{KeyId, KeyTree, mentions};
use crate::base::key::Key;
use crate::base::span::{FileId, Place};
use crate::lint::diagnostic::Diagnostic;
use crate::model::{Model, commodore};
use crate::resolve::Hierarchy;
use crate::syntax::yaml::{Entry, Node};

/// A key in one file.
#[derive(Clone, Copy)]
pub struct RareKey<'m> {
    pub file: FileId,
    pub id: KeyId,
    pub entry: &'m Entry,
    /// The map that has the entry.
    pub map: &'m Node,
}

impl<'m> RareKey<'m> {
    pub fn place(self) -> Place {
        Place { file: self.file, span: self.entry.key_span }
    }

    pub fn children(self) -> &'m [Entry] {
        self.entry.value.entries()
    }
}

/// The keys that at most so many files of the tree set, each before those below it. More files may
/// turn out to set them when the tree is completed.
pub fn find<'m>(
    hierarchy: &'m Hierarchy,
    tree: &KeyTree<'_>,
    most_files: usize,
) -> Vec<RareKey<'m>> {
    let mut rare = Vec::new();
    for (file, document) in own_files(hierarchy) {
        let Some(data) = &document.data else { continue };
        if commodore::declares_keys(&hierarchy.model, &hierarchy.model[file]) {
            continue;
        }
        each_key(tree, file, KeyTree::ROOT, data, &mut |key| {
            if tree[key.id].files <= most_files {
                rare.push(key);
            }
        });
    }
    rare
}

fn each_key<'m>(
    tree: &KeyTree<'_>,
    file: FileId,
    parent: KeyId,
    map: &'m Node,
    visit: &mut impl FnMut(RareKey<'m>),
) {
    // The keys of an alias are written elsewhere.
    if map.alias {
        return;
    }
    for entry in map.entries() {
        if let Some(id) = tree.child(parent, entry.name) {
            visit(RareKey { file, id, entry, map });
            each_key(tree, file, id, &entry.value, visit);
        }
    }
}

/// A key that a reference reads is meant to be as it is.
pub fn without_those_read(model: &Model, found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let keys: Vec<&Key> = found.iter().filter_map(|finding| finding.key.as_ref()).collect();
    let read = mentions::referred_to(model, &keys);
    let is_unread =
        |finding: &&Diagnostic| !finding.key.as_ref().is_some_and(|key| read.contains(key));
    found.iter().filter(is_unread).cloned().collect()
}
