//! A migration as a patch for `git apply`.

use super::Migrated;
use super::overview::{all_notices, all_tasks, all_warnings, node_count};
use super::verdict::verdict;
use crate::app::WriteMode;

pub fn diff(models: &[Migrated]) -> String {
    let files = models.iter().flat_map(|model| &model.files);
    files.filter_map(|file| file.patch.as_deref()).collect()
}

/// What a patch has no room for, for standard error.
pub fn asides(models: &[Migrated], mode: WriteMode) -> Vec<String> {
    let mut asides = Vec::new();
    for task in all_tasks(models) {
        asides.push(format!("needs a person: {}: {}", task.place, task.message));
    }
    for warning in all_warnings(models) {
        asides.push(format!("warning: {}{}", warning.message, node_count(warning)));
    }
    for notice in all_notices(models) {
        asides.push(format!("notice: {notice}"));
    }
    // The verdict names what was not seen.
    if !asides.is_empty() || models.iter().any(|model| !model.unseen.is_empty()) {
        asides.insert(0, verdict(models, mode));
    }
    asides
}
