//! The sentences with which every report of a migration starts.

use std::collections::BTreeSet;

use super::{EditKind, Migrated};
use crate::app::WriteMode;
use crate::base::wording::count;
use crate::report::{Noun, unseen};

const UNSEEN_SHOWN: usize = 5;

pub fn verdict(models: &[Migrated], mode: WriteMode) -> String {
    let dry_run = matches!(mode, WriteMode::DryRun);
    let has_edits = models.iter().any(Migrated::has_edits);
    let tasks: usize = models.iter().map(|model| model.tasks().len()).sum();
    let declined: usize = models.iter().map(|model| model.declined).sum();

    let mut sentences = Vec::new();
    if dry_run {
        sentences.push("Dry run.".to_owned());
    }

    if has_edits {
        let verb = if dry_run { "Would change" } else { "Changed" };
        sentences.push(format!("{verb} {} and {}.", changed_files(models), changed_nodes(models)));
    } else if tasks > 0 {
        sentences.push("Nothing can be changed yet.".to_owned());
    } else {
        sentences.push("Nothing to change.".to_owned());
    }

    match tasks {
        0 if has_edits => sentences.push("Nothing needs a person.".to_owned()),
        0 => {}
        1 => sentences.push("1 place needs a person.".to_owned()),
        _ => sentences.push(format!("{tasks} places need a person.")),
    }

    sentences.extend(warnings(models));
    sentences.extend(failing_nodes(models));
    if declined > 0 {
        sentences.push(format!("You declined {}.", count(declined, "edit")));
    }
    let unseen = unseen::distinct(models.iter().flat_map(|model| &model.unseen));
    sentences.extend(unseen.iter().take(UNSEEN_SHOWN).map(|part| part.sentence()));
    if unseen.len() > UNSEEN_SHOWN {
        let more = count(unseen.len() - UNSEEN_SHOWN, "more part");
        sentences.push(format!("Not seen: {more}, which --format json lists."));
    }
    sentences.join(" ")
}

/// "Read 2 warnings about 3 nodes."
fn warnings(models: &[Migrated]) -> Option<String> {
    let mut warnings = 0;
    let mut nodes = 0;
    for model in models {
        warnings += model.warnings.len();
        let names: BTreeSet<_> = model.warnings.iter().flat_map(|own| &own.nodes).collect();
        nodes += names.len();
    }
    match (warnings, nodes) {
        (0, _) => None,
        (_, 0) => Some(format!("Read {}.", count(warnings, "warning"))),
        _ => Some(format!("Read {} about {}.", count(warnings, "warning"), count(nodes, "node"))),
    }
}

fn failing_nodes(models: &[Migrated]) -> Option<String> {
    let failing: usize = models.iter().map(|model| model.failing.len()).sum();
    let engine = models.iter().find(|model| !model.failing.is_empty())?.engine;
    Some(format!("The edits also reach {} that {engine} fails on.", count(failing, "node")))
}

/// "4 files in 1 of 3 models (2 rewritten, 2 inherited)"
fn changed_files(models: &[Migrated]) -> String {
    let files: Vec<_> = models.iter().flat_map(|model| &model.files).collect();
    let mut phrase = count(files.len(), "file");
    if models.len() > 1 {
        let edited = models.iter().filter(|model| model.has_edits()).count();
        phrase += &format!(" in {edited} of {}", count(models.len(), "model"));
    }

    let mut kinds = Vec::new();
    for kind in EditKind::ALL {
        let number: usize = files.iter().map(|file| file.count_edits(kind)).sum();
        if number > 0 {
            kinds.push(format!("{number} {kind}"));
        }
    }
    format!("{phrase} ({})", kinds.join(", "))
}

fn changed_nodes(models: &[Migrated]) -> String {
    let first_with_effects = models.iter().find(|model| !model.effects.is_empty());
    let noun = first_with_effects.map_or(Noun::Node, |model| model.noun);
    noun.count(models.iter().map(Migrated::count_changed_nodes).sum())
}
