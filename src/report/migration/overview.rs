//! What the reports of a migration say about all models together.

use std::collections::BTreeSet;

use super::Migrated;
use super::migrated::ManualTask;
use crate::change::Warning;

/// The headings for `model_row`.
pub const COLUMNS: [&str; 6] = ["Model", "Files", "Edits", "Nodes", "Skipped", "Result"];

pub fn model_row(model: &Migrated) -> [String; 6] {
    let edits: usize = model.files.iter().map(|file| file.edits.len()).sum();
    [
        model.root.clone(),
        model.files.len().to_string(),
        edits.to_string(),
        model.count_changed_nodes().to_string(),
        model.skipped.len().to_string(),
        result(model),
    ]
}

fn result(model: &Migrated) -> String {
    if model.error.is_some() {
        "failed".to_owned()
    } else if let Some(skip) = model.skipped.first() {
        format!("needs a person: {}", skip.path)
    } else if !model.has_edits() {
        "nothing to do".to_owned()
    } else if model.written {
        "written".to_owned()
    } else {
        "ready".to_owned()
    }
}

pub fn all_tasks(models: &[Migrated]) -> Vec<ManualTask<'_>> {
    models.iter().flat_map(Migrated::tasks).collect()
}

pub fn all_warnings(models: &[Migrated]) -> Vec<&Warning> {
    models.iter().flat_map(|model| &model.warnings).collect()
}

/// Each one once, however many models have it.
pub fn all_notices(models: &[Migrated]) -> BTreeSet<&str> {
    models.iter().flat_map(|model| &model.notices).map(String::as_str).collect()
}

/// For the formats that wrap lines themselves.
pub fn unwrapped_notices(models: &[Migrated]) -> Vec<String> {
    all_notices(models).iter().map(|notice| notice.replace('\n', " ")).collect()
}
