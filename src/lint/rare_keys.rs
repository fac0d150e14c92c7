//! The keys that few files set, among which two lints look for slips.

use foldhash::HashSet;

use super::own_files::own_files;
use crate::analysis::index::{KeyTree, RareKey, mentions};
use crate::base::key::Key;
use crate::base::span::FileId;
use crate::lint::diagnostic::Diagnostic;
use crate::model::{Model, commodore};
use crate::resolve::Hierarchy;

/// The rare keys in the files to lint, each before those below it. More files may turn out to set
/// them when the tree is completed.
pub fn find<'m>(hierarchy: &Hierarchy, tree: &KeyTree<'m>) -> Vec<RareKey<'m>> {
    let model = &hierarchy.model;
    let mut files: HashSet<FileId> = own_files(hierarchy).into_iter().map(|(id, _)| id).collect();
    files.retain(|&id| !commodore::declares_keys(model, &model[id]));
    tree.rare_keys().filter(|key| files.contains(&key.file)).collect()
}

/// A key that a reference reads is meant to be as it is. So is one in a map that a reference reads
/// whole, if `maps_that_count` gives that map for the key.
pub fn without_those_read(
    model: &Model,
    mut found: Vec<Diagnostic>,
    maps_that_count: impl Fn(&Key) -> Vec<Key>,
) -> Vec<Diagnostic> {
    let keys: Vec<Key> = found.iter().filter_map(|finding| finding.key.clone()).collect();
    let maps: Vec<Key> = keys.iter().flat_map(&maps_that_count).collect();
    let read = mentions::read_by_references(model, &keys, &maps);
    let is_read = |key: &Key| {
        read.keys.contains(key) || maps_that_count(key).iter().any(|map| read.maps.contains(map))
    };
    found.retain(|finding| !finding.key.as_ref().is_some_and(is_read));
    found
}
