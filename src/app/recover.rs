//! `recover`: undoes the interrupted write of each model, whichever checkout or release began it.
//!
//! It reads no file but those of the journal, so it works on a model in any state.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::migrate::patch_base;
use super::notice::{Notice, Observer};
use super::roots::RootFinder;
use super::target::show_root;
use super::{WriteMode, threads};
use crate::base::error::{Error, Result};
use crate::config::Project;
use crate::files::write::{self, InterruptedWrite, Lock, LockEvent};
use crate::files::{self, discover};

pub struct RecoverRequest<'a> {
    /// Empty for the working folder.
    pub paths: &'a [PathBuf],
    pub flags: &'a Project,
    pub mode: WriteMode,
}

/// What `recover` did in one model, or would do.
pub struct RecoveredModel<'a> {
    /// Canonical.
    pub root: &'a Path,
    /// The root, from the working folder.
    pub shown: &'a str,
    /// The working folder, canonical.
    pub here: &'a Path,
    /// The folder at which the paths in a patch must start.
    pub patch_base: &'a Path,
    /// As it was found. `None` if there is no journal, or none that can be used.
    pub write: Option<InterruptedWrite>,
    /// Why the write is not undone, or would not be.
    pub error: Option<Error>,
}

/// A failure in one model does not stop the others.
pub fn recover<Report>(
    request: &RecoverRequest<'_>,
    observer: &dyn Observer,
    to_report: impl Fn(RecoveredModel<'_>) -> Report,
) -> Result<Vec<Report>> {
    let here = &discover::working_folder()?;
    let pool = threads::pool(request.flags.jobs.unwrap_or(0))?;
    let mut reports = Vec::new();
    for root in &find_roots(request, here)? {
        let shown = &show_root(root, here);
        let patch_base = patch_base(here, root);
        let mut model = RecoveredModel { root, shown, here, patch_base, write: None, error: None };
        model.error = pool.install(|| recover_model(&mut model, request.mode, observer)).err();
        reports.push(to_report(model));
    }
    Ok(reports)
}

fn recover_model(
    model: &mut RecoveredModel<'_>,
    mode: WriteMode,
    observer: &dyn Observer,
) -> Result<()> {
    // A dry run waits too, or it would take a write that is under way for an interrupted one.
    let lock = Lock::take(model.root, model.shown, || {
        observer.notice(&Notice::Lock { root: model.shown.to_owned(), event: LockEvent::Waiting });
    })?;
    model.write = lock.interrupted_write()?;
    match (&model.write, mode) {
        (None, WriteMode::DryRun) => Ok(()),
        (None, WriteMode::Write) => lock.remove_leftovers(),
        (Some(write), WriteMode::DryRun) => write.check_undoable(),
        (Some(write), WriteMode::Write) => {
            lock.undo(write)?;
            // Release 0.1.0 may have begun its write on top of an interrupted one.
            if let Some(name) = write::unfinished(model.root) {
                let journal = files::relative(&model.root.join(name), model.here);
                observer.notice(&Notice::UnfinishedWrite { journal });
            }
            Ok(())
        }
    }
}

fn find_roots(request: &RecoverRequest<'_>, here: &Path) -> Result<BTreeSet<PathBuf>> {
    let finder = RootFinder::new(here, request.flags);
    let working_folder = [here.to_owned()];
    let paths = if request.paths.is_empty() { &working_folder } else { request.paths };

    let mut roots = BTreeSet::new();
    for given in paths {
        let path = discover::locate(given, here)?;
        let mut found = finder.roots_of(&path);
        let folder = path.ancestors().find(|folder| discover::is_folder(folder)).unwrap_or(&path);
        found.extend(unmarked_root(folder, &found));
        // The report then says that this folder has no journal.
        if found.is_empty() {
            found.push(folder.to_owned());
        }
        roots.extend(found);
    }
    Ok(roots)
}

/// Only its journal tells the root of a run with `--mount` or `--documents`. The search stays in
/// the repository, and in the `models` that `start` means.
fn unmarked_root(start: &Path, models: &[PathBuf]) -> Option<PathBuf> {
    for folder in discover::repository_folders(start) {
        let is_in_model = models.iter().any(|root| folder.starts_with(root));
        if !is_in_model && !models.is_empty() && folder != start {
            return None;
        }
        if write::unfinished(folder).is_some() {
            return Some(folder.to_owned());
        }
    }
    None
}
