//! Finds what is known to stand in the way of a group of changes, before any file is edited.

use foldhash::HashMap;

use super::groups::{Group, PlannedChange};
use crate::base::key::Key;
use crate::base::span::FileId;
use crate::change::key_set::KeySet;
use crate::change::{PathFilter, Skip};
use crate::model::Model;

/// The keys that the earlier steps of a rule had to leave as they are.
#[derive(Default)]
pub struct SkippedKeys {
    by_file: HashMap<FileId, KeySet>,
}

impl SkippedKeys {
    pub fn add(&mut self, file: FileId, key: &Key) {
        self.by_file.entry(file).or_default().insert(key);
    }

    pub fn overlap(&self, file: FileId, key: &Key) -> bool {
        self.by_file.get(&file).is_some_and(|keys| keys.overlaps(key))
    }
}

pub enum GroupObstacle<'a> {
    /// None of the changes is under the paths on the command line.
    AllOutsidePaths,
    /// The change in this file is not under the paths, although others are.
    PartlyOutsidePaths(FileId),
    Blocked(&'a Skip),
    /// An earlier step of the rule skipped the key in this file.
    EarlierStepSkipped(FileId),
}

pub fn obstacle<'a>(
    group: &Group<'a>,
    model: &Model,
    paths: PathFilter<'_>,
    skipped_keys: &SkippedKeys,
) -> Option<GroupObstacle<'a>> {
    let is_inside = |planned: &PlannedChange<'_>| paths.admits(&model[planned.file]);
    if !group.changes.iter().any(is_inside) {
        return Some(GroupObstacle::AllOutsidePaths);
    }
    if let Some(skip) = group.blocker {
        return Some(GroupObstacle::Blocked(skip));
    }
    if let Some(outside) = group.changes.iter().find(|planned| !is_inside(planned)) {
        return Some(GroupObstacle::PartlyOutsidePaths(outside.file));
    }
    let waiting = group
        .changes
        .iter()
        .find(|planned| skipped_keys.overlap(planned.file, &planned.change.key))?;
    Some(GroupObstacle::EarlierStepSkipped(waiting.file))
}
