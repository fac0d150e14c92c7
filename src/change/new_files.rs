//! The files that a rule may make: a class for `hoist`, and a replacement in an Airship site for
//! `move`. Each is put into the model as an empty file before the run, so that it is planned, edited
//! and proven like any other. It is written only if a step uses it.

use camino::Utf8PathBuf;
use indexmap::IndexSet;
use rayon::prelude::*;

use super::new_classes;
use crate::base::data::Name;
use crate::base::fault::DocumentName;
use crate::base::key::Pattern;
use crate::base::span::FileId;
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

/// Where a site gets a new replacement of a document.
pub fn replacement_path(site: Name, document: DocumentName) -> Utf8PathBuf {
    let mut stem = format!("{}-{}", document.schema, document.name)
        .replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_', "-");
    stem.truncate(LONGEST_FILE_STEM);
    format!("{SITES_FOLDER}/{site}/replacements/{stem}.yaml").into()
}

/// One in each site, for each document that may copy a block around an old key.
fn possible_replacements(model: &Model, from: &Pattern) -> Vec<Utf8PathBuf> {
    let mut paths = Vec::new();
    for site in deckhand::sites(model) {
        let in_file = |&file: &FileId| copying_documents(model, file, from);
        let documents: Vec<DocumentName> = site.files.par_iter().flat_map_iter(in_file).collect();
        for document in documents {
            let path = replacement_path(site.name, document);
            if new_classes::check_is_free(model, &path).is_ok() {
                paths.push(path);
            }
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
