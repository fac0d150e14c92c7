//! What pre-commit does not tell a hook: it names no deleted file, no link and no submodule.

use std::path::{Path, PathBuf};

use camino::Utf8Path;

use crate::analysis::index;
use crate::base::error::Result;
use crate::base::span::DocId;
use crate::files::{self, discover, git};
use crate::model::{Filling, Model, may_be};

/// Those of the next commit, at or below the working folder. They are absolute.
pub(super) fn unnamed_paths(here: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = git::staged_paths(here)?;
    paths.retain(|path| path.starts_with(here) && !discover::is_plain_file(path));
    Ok(paths)
}

/// The files that include a class which is or was at or below one of these paths. All paths are
/// from the model's root.
pub(super) fn includers(model: &Model, paths: &[String]) -> Vec<String> {
    let mut classes = Vec::new();
    let mut folders = Vec::new();
    for path in paths {
        match model.class_name_at(Utf8Path::new(path)) {
            Some(class) => classes.push(class),
            None => {
                folders.extend(model.class_name_at(Utf8Path::new(&files::join(path, "init.yml"))))
            }
        }
    }
    if classes.is_empty() && folders.is_empty() {
        return Vec::new();
    }
    let is_concerned = |name: &str| {
        let lies_in = |folder: &str| {
            name.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        folders.iter().any(|folder| lies_in(folder.as_str()))
            || classes
                .iter()
                .any(|class| may_be(name, model.syntax(), class.as_str(), Filling::OnePart))
    };

    let mut includers = Vec::new();
    for (id, file) in model.iter().filter(|(_, file)| !file.is_standalone()) {
        let lists = index::class_references_in(model, DocId::first(id));
        if lists.iter().flat_map(|list| &list.names).any(|name| is_concerned(name.as_str())) {
            includers.push(file.path().to_string());
        }
    }
    includers
}
