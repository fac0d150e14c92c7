//! A bare repo holds manifests and the settings of other tools among its classes. An engine reads
//! a file only when it is included, so those are no part of the model.

use foldhash::HashSet;

use super::{File, Model, outline};
use crate::base::span::{DocId, FileId};

/// The files that are no class by their text, and that nothing may include.
pub(super) fn find(model: &Model) -> Vec<FileId> {
    let selection = &model.snapshot().selection;
    let is_suspect = |file: &File| {
        file.is_class() && selection.may_hold_other_yaml(file.path()) && !file.may_be_class()
    };
    let mut suspects: HashSet<FileId> = model.ids(is_suspect).into_iter().collect();
    if suspects.is_empty() {
        return Vec::new();
    }
    let mut unvisited = model.ids(|file| !file.is_standalone());
    unvisited.retain(|file| !suspects.contains(file));
    while let Some(file) = unvisited.pop() {
        let included = outline::possible_includes(model, DocId::first(file));
        unvisited.extend(
            included.into_iter().filter_map(DocId::file).filter(|class| suspects.remove(class)),
        );
    }
    suspects.into_iter().collect()
}
