//! Asks git what has become of the classes that are missing.

use std::collections::BTreeMap;
use std::path::PathBuf;

use camino::Utf8PathBuf;

use super::revisions::RevisionPair;
use crate::base::data::Name;
use crate::files::{self, git};
use crate::model::Model;

/// Each adds paths to a command line.
const MOST_CLASSES: usize = 200;
const FILE_ENDINGS: [&str; 4] = [".yml", "/init.yml", ".yaml", "/init.yaml"];

/// The new name of each of these classes whose file git shows as renamed.
pub(super) fn of_classes(
    model: &Model,
    missing: impl Iterator<Item = Name>,
    compared: Option<&RevisionPair>,
) -> BTreeMap<Name, Name> {
    let setup = &model.setup;
    let folder = files::normal(&setup.root.join(&setup.reclass.layout.classes));
    let mount = setup.project.mount.as_ref().map(|mount| format!("{mount}."));
    let mut classes: BTreeMap<PathBuf, Name> = BTreeMap::new();
    for class in missing {
        if let Some(name) = class.as_str().strip_prefix(mount.as_deref().unwrap_or(""))
            && classes.len() < MOST_CLASSES * FILE_ENDINGS.len()
        {
            let stem = name.replace('.', "/");
            classes.extend(FILE_ENDINGS.map(|ending| (folder.join(stem.clone() + ending), class)));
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
