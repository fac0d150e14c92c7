//! The files that a rule may make: a class for `hoist`, and a replacement in an Airship site for
//! `move`. Each is put into the model as an empty file before the run, so that it is planned, edited
//! and proven like any other. It is written only if a step uses it.

use camino::{Utf8Path, Utf8PathBuf};
use indexmap::IndexSet;
use rayon::prelude::*;

use super::new_classes;
use crate::base::data::Name;
use crate::base::fault::DocumentName;
use crate::base::key::Pattern;
use crate::base::span::FileId;
use crate::files::LinkTarget;
use crate::files::airship::SITES_FOLDER;
use crate::model::deckhand::{self, Substitution, is_secret_schema};
use crate::model::{FileChange, Model};
use crate::rules::{Action, Rule};

/// File systems take 255 bytes, and a name gets longer while its file is written.
const LONGEST_FILE_STEM: usize = 150;

/// `None` if the rules can make no file.
pub fn reserved(model: &Model, rules: &[&Rule]) -> Option<Model> {
    let mut paths = IndexSet::new();
    for step in rules.iter().flat_map(|rule| &rule.steps) {
        match &step.action {
            Action::Hoist(hoist) if model.class(hoist.class).is_none() => {
                paths.extend(new_classes::path_for(model, hoist.class));
            }
            Action::Move(action) if !step.accepts_effects => {
                paths.extend(possible_replacements(model, &action.from));
            }
            _ => {}
        }
    }
    if paths.is_empty() {
        return None;
    }
    Some(model.apply(paths.into_iter().map(|path| FileChange::Reserve { path }).collect()))
}

pub fn check_is_free(model: &Model, path: &Utf8Path) -> Result<(), String> {
    let setup = &model.setup;
    let surroundings = &model.snapshot().surroundings;
    if !surroundings.is_inside(path) {
        return Err(format!("{} is behind a link that leaves the model", setup.show(path)));
    }
    if let Some(owner) = setup.ownership.of_target(path, &surroundings.target_of(path)) {
        return Err(format!("{} is {}", setup.show(path), owner.describe()));
    }
    // The proof would see the file under one name only.
    for other in surroundings.other_paths(path) {
        if model.snapshot().selection.contains(&other) {
            let (path, other) = (setup.show(path), setup.show(&other));
            return Err(format!("through a link, {path} would also be {other}"));
        }
    }
    if model.snapshot().is_taken(path) {
        return Err(format!("something is in the way at {}", setup.show(path)));
    }
    Ok(())
}

/// Where a site gets a new replacement of a document, or why it cannot. Two names that differ only
/// in case or in punctuation may give one path.
pub fn replacement_path(
    model: &Model,
    site: Name,
    document: DocumentName,
) -> Result<Utf8PathBuf, String> {
    let mut stem = String::new();
    for letter in format!("{}-{}", document.schema, document.name).to_lowercase().chars() {
        let is_plain =
            letter.is_alphanumeric() || letter == '_' || (letter == '.' && !stem.is_empty());
        if stem.len() < LONGEST_FILE_STEM {
            stem.push(if is_plain { letter } else { '-' });
        }
    }
    let path = Utf8PathBuf::from(format!("{SITES_FOLDER}/{site}/replacements/{stem}.yaml"));
    // Another site may have the same folder.
    if model.snapshot().surroundings.target_of(&path) != LinkTarget::Direct {
        return Err(format!("{} is behind a link", model.setup.show(&path)));
    }
    check_is_free(model, &path)?;
    Ok(path)
}

/// One in each site, for each document that may copy a block around an old key.
fn possible_replacements(model: &Model, from: &Pattern) -> Vec<Utf8PathBuf> {
    let mut paths = Vec::new();
    for site in deckhand::sites(model) {
        let in_file = |&file: &FileId| copying_documents(model, file, from);
        let documents: Vec<DocumentName> = site.files.par_iter().flat_map_iter(in_file).collect();
        for document in documents {
            paths.extend(replacement_path(model, site.name, document));
        }
    }
    paths
}

fn copying_documents(model: &Model, file: FileId, from: &Pattern) -> Vec<DocumentName> {
    let may_copy = |substitution: &Substitution| {
        !is_secret_schema(substitution.source.schema)
            && substitution.path.key().is_some_and(|read| from.may_overlap(read))
    };
    let mut names = Vec::new();
    for header in model.documents(file).filter_map(|doc| model[doc].deckhand.as_ref()) {
        if header.substitutions.iter().any(may_copy) {
            names.push(header.name);
        }
    }
    names
}
