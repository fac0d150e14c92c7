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

/// A key that a reference reads is meant to be as it is.
pub fn without_those_read(model: &Model, found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let keys: Vec<&Key> = found.iter().filter_map(|finding| finding.key.as_ref()).collect();
    let read = mentions::referred_to(model, &keys);
    let is_unread =
        |finding: &&Diagnostic| !finding.key.as_ref().is_some_and(|key| read.contains(key));
    found.iter().filter(is_unread).cloned().collect()
}
