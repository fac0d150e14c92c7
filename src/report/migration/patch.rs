//! A migration as a patch for `git apply`.

use super::Migrated;
use super::overview::{all_notices, all_tasks, all_warnings};

pub fn diff(models: &[Migrated]) -> String {
    let files = models.iter().flat_map(|model| &model.files);
    files.filter_map(|file| file.patch.as_deref()).collect()
}

/// What a patch has no room for, for standard error.
pub fn asides(models: &[Migrated]) -> Vec<String> {
    let mut asides = Vec::new();
    for task in all_tasks(models) {
        asides.push(format!("needs a person: {}: {}", task.place, task.message));
    }
    for warning in all_warnings(models) {
        asides.push(format!("warning: {}", warning.message));
    }
    for notice in all_notices(models) {
        asides.push(format!("notice: {notice}"));
    }
    asides
}
