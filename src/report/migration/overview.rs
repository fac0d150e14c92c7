//! What the reports of a migration say about all models together.

use std::collections::{BTreeMap, BTreeSet};

use super::Migrated;
use super::migrated::ManualTask;
use crate::base::wording;
use crate::change::Warning;
use crate::report::Noun;

const MODELS_NAMED: usize = 3;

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

/// " (3 nodes)", or nothing for a warning that is about none.
pub fn node_count(warning: &Warning) -> String {
    if warning.nodes.is_empty() {
        return String::new();
    }
    format!(" ({})", Noun::Node.count(warning.nodes.len()))
}

/// Each one once, however many models have it. What edits need comes before what matches nothing.
pub fn all_notices(models: &[Migrated]) -> Vec<String> {
    let needs: BTreeSet<&String> = models.iter().flat_map(|model| &model.notices).collect();
    let mut notices: Vec<String> = needs.into_iter().cloned().collect();

    let mut roots_by_notice: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for model in models {
        // Notices about two keys may read alike.
        for notice in BTreeSet::from_iter(model.unmatched.iter().map(|notice| notice.as_str())) {
            roots_by_notice.entry(notice).or_default().push(&model.root);
        }
    }
    for (notice, roots) in roots_by_notice {
        if roots.len() == models.len() {
            notices.push(notice.to_owned());
        } else {
            notices.push(format!("In {}: {notice}", wording::some_of(&roots, MODELS_NAMED)));
        }
    }
    notices
}

/// For the formats that wrap lines themselves.
pub fn unwrapped_notices(models: &[Migrated]) -> Vec<String> {
    all_notices(models).iter().map(|notice| notice.replace('\n', " ")).collect()
}
