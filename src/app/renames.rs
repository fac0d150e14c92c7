//! Asks git what has become of the classes that are missing.

use std::collections::BTreeMap;
use std::path::PathBuf;

use camino::Utf8PathBuf;

use super::revisions::RevisionPair;
use crate::base::data::Name;
use crate::files::{self, git};
use crate::model::Model;

/// They all go on one command line.
const MOST_PATHS: usize = 800;

/// The new name of each of these classes whose file git shows as renamed.
pub(super) fn of_classes(
    model: &Model,
    missing: impl Iterator<Item = Name>,
    compared: Option<&RevisionPair>,
) -> BTreeMap<Name, Name> {
    let setup = &model.setup;
    let mut classes: BTreeMap<PathBuf, Name> = BTreeMap::new();
    for class in missing {
        if classes.len() >= MOST_PATHS {
            break;
        }
        for path in setup.class_paths(class) {
            classes.insert(files::normal(&setup.root.join(path)), class);
        }
    }

    let paths: Vec<PathBuf> = classes.keys().cloned().collect();
    let mut renamed = BTreeMap::new();
    let mut moves = git::renames(&paths);
    if let Some(RevisionPair { old, new: Some(new) }) = compared
        && !paths.is_empty()
    {
        moves.extend(git::renames_between(&model.snapshot().git_folder(), old, new));
    }
    for (old, new) in moves {
        let Some(&class) = classes.get(&old) else { continue };
        let path = Utf8PathBuf::from(files::relative(&new, &setup.root));
        if let Some(name) = model.class_name_at(&path).filter(|name| model.class(*name).is_some()) {
            renamed.insert(class, name);
        }
    }
    renamed
}
