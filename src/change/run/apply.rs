//! Applies changes to the files of a model, in memory.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::links;
use crate::base::span::FileId;
use crate::change::edit::{self, FileEdits, OffsetMap, Refusal, Turns};
use crate::change::prove::Failure;
use crate::change::{Change, Operation};
use crate::files::FileChange;
use crate::model::{File, Model};

/// How many changes of a file are tried alone, to find the one that the editor refuses.
const MOST_CHANGES_TRIED_ALONE: usize = 50;

pub struct EditedModel {
    pub model: Model,
    /// For each file that has a change.
    pub offsets: BTreeMap<FileId, OffsetMap>,
}

pub struct NewTexts {
    pub texts: BTreeMap<FileId, String>,
    pub offsets: BTreeMap<FileId, OffsetMap>,
}

/// Gives a failure for each file that cannot be edited.
pub fn apply<'c>(
    model: &Model,
    changes: impl IntoIterator<Item = &'c Change>,
) -> Result<EditedModel, Vec<Failure>> {
    let mut by_file: BTreeMap<FileId, Vec<&Change>> = BTreeMap::new();
    for change in changes {
        by_file.entry(model.file_of(change.place.doc)).or_default().push(change);
    }
    let results: Vec<Result<FileEdits, Failure>> =
        by_file.par_iter().map(|(&id, changes)| edit_file(model, id, changes)).collect();

    let mut texts = BTreeMap::new();
    let mut offsets = BTreeMap::new();
    let mut failures = Vec::new();
    for (&id, result) in by_file.keys().zip(results) {
        match result {
            Ok(edited) => {
                texts.insert(id, edit::splice(model[id].text(), &edited.edits));
                offsets.insert(id, edited.offsets);
            }
            Err(failure) => failures.push(failure),
        }
    }
    if failures.is_empty() {
        failures = links::check(model, &texts);
    }
    if !failures.is_empty() {
        return Err(failures);
    }
    let after = model.apply(file_changes(texts, &by_file));
    keep_line_numbers(model, &after, &offsets);
    Ok(EditedModel { model: after, offsets })
}

/// The messages of later steps must name the lines that the user sees.
pub fn keep_line_numbers(before: &Model, after: &Model, offsets: &BTreeMap<FileId, OffsetMap>) {
    for (&file, map) in offsets {
        after[file].descend_from(&before[file], |offset| map.original(offset));
    }
}

/// The same for the changes of several steps, in their order. `None` if any file cannot be edited.
pub fn in_turns<'c>(
    model: &Model,
    changes: impl Iterator<Item = &'c Change>,
    turns: &Turns,
) -> Option<NewTexts> {
    let mut by_file: BTreeMap<FileId, Vec<&Operation>> = BTreeMap::new();
    for change in changes {
        by_file.entry(model.file_of(change.place.doc)).or_default().extend(&change.operations);
    }
    let results: Option<Vec<FileEdits>> = by_file
        .par_iter()
        .map(|(&id, operations)| edit::apply_in_turns(&model[id], operations, turns).ok())
        .collect();

    let mut edited = NewTexts { texts: BTreeMap::new(), offsets: BTreeMap::new() };
    for (&id, own) in by_file.keys().zip(results?) {
        edited.texts.insert(id, edit::splice(model[id].text(), &own.edits));
        edited.offsets.insert(id, own.offsets);
    }
    links::check(model, &edited.texts).is_empty().then_some(edited)
}

fn edit_file(model: &Model, id: FileId, changes: &[&Change]) -> Result<FileEdits, Failure> {
    let file = &model[id];
    let refusal = match edits_for(file, changes) {
        Ok(edits) => return Ok(edits),
        Err(refusal) => refusal,
    };

    // If one change is refused alone, the other keys of the file need not be skipped with it.
    let mut candidates = changes.iter().take(MOST_CHANGES_TRIED_ALONE);
    let refused = candidates.find(|change| edits_for(file, &[change]).is_err());
    Err(Failure {
        files: vec![id],
        key: refused.map(|change| change.key.clone()),
        message: format!("{} cannot be edited: {refusal}", model.shown(id)),
        ..Failure::default()
    })
}

fn edits_for(file: &File, changes: &[&Change]) -> Result<FileEdits, Refusal> {
    let operations: Vec<&Operation> = changes.iter().flat_map(|own| &own.operations).collect();
    edit::apply(file, &operations)
}

/// The new texts, and then the moves.
fn file_changes(
    texts: BTreeMap<FileId, String>,
    by_file: &BTreeMap<FileId, Vec<&Change>>,
) -> Vec<FileChange> {
    let mut file_changes = Vec::new();
    for (file, text) in texts {
        file_changes.push(FileChange::Edit { file, text });
    }
    for (&file, changes) in by_file {
        for operation in changes.iter().flat_map(|change| &change.operations) {
            if let Operation::MoveFile { to } = operation {
                file_changes.push(FileChange::Move { file, to: to.clone() });
            }
        }
    }
    file_changes
}
