//! The models that a run works on, each with the parts of it that were asked for.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use camino::Utf8Path;
use foldhash::HashSet;

use super::hook::{self, Hook};
use super::notice::Notice;
use super::roots::{LocatedPath, RootFinder};
use crate::base::error::Result;
use crate::change::PathFilter;
use crate::config::{Project, RECLASS_FILES};
use crate::files::{self, discover};
use crate::model::Model;

#[derive(Clone)]
pub(super) struct TargetModel {
    /// Canonical.
    pub root: PathBuf,
    /// The root, from the working folder.
    pub shown: String,
    /// The parts of the model that were asked for, from its root, ascending. Empty for all of it.
    pub paths: Vec<String>,
    /// The roots of the run's other models that lie below this one.
    pub nested_roots: Vec<String>,
}

impl TargetModel {
    pub fn filter(&self) -> PathFilter<'_> {
        PathFilter::new(&self.paths)
    }

    pub fn whole(&self) -> TargetModel {
        TargetModel { paths: Vec::new(), ..self.clone() }
    }
}

/// What a run is to work on.
#[derive(Clone, Copy, Default)]
pub struct RequestedPaths<'a> {
    pub given: &'a [PathBuf],
    /// Set if they come from pre-commit, which leaves some of a commit out. So to give none does not mean
    /// the whole model.
    pub hook: Option<Hook>,
}

pub(super) struct FoundTargets {
    /// By their roots.
    pub targets: Vec<TargetModel>,
    pub paths: PathWatch,
}

/// The paths on the command line at which no model has had a file so far.
pub(super) struct PathWatch(Mutex<Vec<WatchedPath>>);

struct WatchedPath {
    absolute: PathBuf,
    /// From the working folder.
    shown: String,
}

impl PathWatch {
    /// A path that stands for a whole model needs no watching.
    fn new(located: &[LocatedPath], here: &Path) -> PathWatch {
        let mut watched = Vec::new();
        for LocatedPath { path, roots } in located {
            if roots.iter().all(|root| part_of(root, path).is_some()) {
                watched.push(WatchedPath { absolute: path.clone(), shown: show_root(path, here) });
            }
        }
        PathWatch(Mutex::new(watched))
    }

    pub fn look_at(&self, model: &Model) {
        let mut watched = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if watched.is_empty() {
            return;
        }
        let used: HashSet<&str> =
            model.iter().flat_map(|(_, file)| PathFilter::paths_that_admit(file)).collect();
        watched.retain(|path| {
            part_of(&model.setup.root, &path.absolute).is_none_or(|part| !used.contains(&*part))
        });
    }

    pub fn take_notice(&self) -> Option<Notice> {
        let mut watched = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let paths: Vec<String> = watched.drain(..).map(|path| path.shown).collect();
        if paths.is_empty() { None } else { Some(Notice::UnmatchedPaths(paths)) }
    }
}

/// The models that the given paths mean. `here` is the working folder.
pub(super) fn find(
    requested: RequestedPaths<'_>,
    here: &Path,
    flags: &Project,
) -> Result<FoundTargets> {
    let RequestedPaths { given, hook } = requested;
    let finder = RootFinder::new(here, flags);
    let mut located = Vec::new();
    if (given.is_empty() && hook.is_none()) || names_deleted_file(given, flags) {
        located.push(finder.locate_working_folder()?);
    } else {
        for path in given {
            located.push(finder.locate(path)?);
        }
    }
    let watch = PathWatch::new(&located, here);
    if let Some(hook) = hook {
        located.extend(hook::further_paths(hook, &finder, here)?);
    }

    let mut paths_by_root: BTreeMap<&Path, Vec<&Path>> = BTreeMap::new();
    for found in &located {
        for root in &found.roots {
            paths_by_root.entry(root).or_default().push(&found.path);
        }
    }

    let mut targets = Vec::new();
    for (root, paths) in &paths_by_root {
        let nested = paths_by_root.keys().filter(|other| other.starts_with(root));
        targets.push(TargetModel {
            root: root.to_path_buf(),
            shown: show_root(root, here),
            paths: parts_asked_for(root, paths),
            nested_roots: nested.filter_map(|other| part_of(root, other)).collect(),
        });
    }
    Ok(FoundTargets { targets, paths: watch })
}

/// A list of the files changed since a revision has deleted ones too, and what they break may be
/// anywhere.
fn names_deleted_file(given: &[PathBuf], flags: &Project) -> bool {
    flags.since.is_some() && given.iter().any(|path| !discover::is_present(path))
}

pub(super) fn show_root(root: &Path, here: &Path) -> String {
    let shown = files::relative(root, here);
    if shown.is_empty() { ".".to_owned() } else { shown }
}

/// Empty if one of the paths stands for the whole model.
fn parts_asked_for(root: &Path, paths: &[&Path]) -> Vec<String> {
    let mut parts = Vec::new();
    for path in paths {
        let Some(part) = part_of(root, path) else { return Vec::new() };
        parts.push(part);
    }
    parts.sort();
    parts
}

/// A path from the root, unless it stands for the whole model, as its settings do.
fn part_of(root: &Path, path: &Path) -> Option<String> {
    let part = files::relative(path, root);
    // Those of reclass may lie in an inventory below the root.
    let is_settings = files::is_settings_file(Utf8Path::new(&part))
        || RECLASS_FILES.iter().any(|name| path.ends_with(name));
    let is_whole = root.starts_with(path) || is_settings;
    if is_whole { None } else { Some(part) }
}
