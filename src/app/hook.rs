//! What pre-commit does not tell a hook. It names no deleted file, no link and no submodule, and it
//! leaves files in the working tree that the commit will lack.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::Unseen;
use super::roots::{LocatedPath, RootFinder};
use crate::base::error::Result;
use crate::base::span::FileId;
use crate::files::git::{StagedChange, StagingArea};
use crate::files::{self, discover};
use crate::model::Model;

#[derive(Clone, Copy, PartialEq)]
pub enum Hook {
    Check,
    Migrate,
}

/// What the next commit adds to the given paths. `here` is the working folder.
pub(super) fn further_paths(
    hook: Hook,
    finder: &RootFinder<'_>,
    here: &Path,
) -> Result<Vec<LocatedPath>> {
    let mut located = Vec::new();
    for change in StagingArea::around(here)?.changes()? {
        let path = &change.path;
        let own_roots = || if path.starts_with(here) { finder.roots_of(path) } else { Vec::new() };
        match hook {
            Hook::Check if may_break_any_file(&change) => {
                let mut roots = own_roots();
                // A model may reach it through a link.
                if roots.is_empty() && change.is_link_or_submodule {
                    roots = finder.roots_of(here);
                }
                for root in roots {
                    located.push(LocatedPath { path: root.clone(), roots: vec![root] });
                }
            }
            Hook::Migrate if change.is_link_or_submodule && discover::is_file(path) => {
                located.push(LocatedPath { path: path.clone(), roots: own_roots() });
            }
            Hook::Check | Hook::Migrate => {}
        }
    }
    Ok(located)
}

fn may_break_any_file(change: &StagedChange) -> bool {
    let name = change.path.file_name().unwrap_or_default().to_string_lossy();
    // The ending of a template comes after these.
    let may_be_of_model =
        (name.contains(".yml") || name.contains(".yaml")) && !name.starts_with('.');
    change.is_link_or_submodule
        || (change.is_deletion && may_be_of_model)
        || name == ".gitignore"
        || name == ".gitmodules"
}

/// The files of a model that the commit will lack.
pub(super) fn untracked_files(model: &Model) -> Result<Vec<FileId>> {
    let root = &model.setup.root;
    let untracked: HashSet<PathBuf> =
        StagingArea::around(&model.snapshot().git_folder())?.untracked()?.into_iter().collect();
    Ok(model.ids(|file| untracked.contains(&files::normal(&root.join(file.path())))))
}

/// The submodules that are checked out at another commit than the one that is staged.
pub(super) fn unseen_pins(model: &Model) -> Result<Vec<Unseen>> {
    let root = &model.setup.root;
    let submodules = &model.snapshot().surroundings.submodules;
    if submodules.is_empty() {
        return Ok(Vec::new());
    }
    let unstaged = StagingArea::around(&model.snapshot().git_folder())?.unstaged()?;
    let differing = submodules.iter().filter(|folder| unstaged.contains(&root.join(folder)));
    Ok(differing.map(|folder| Unseen::StagedPin(model.setup.show(folder))).collect())
}
