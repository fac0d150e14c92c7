//! The record of a write in progress, and the file operations that it can undo.

use std::collections::BTreeSet;
use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::files;

pub const NAME: &str = ".reclint-journal";

#[derive(Default, Serialize, Deserialize)]
pub struct Journal {
    pub entries: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    /// More than one if the file has hard links.
    pub paths: Vec<String>,
    pub moves_to: Option<String>,
    pub before: String,
    pub after: String,
}

/// Hidden, and without the ending that would make it a class.
fn temporary(path: &Path) -> PathBuf {
    path.with_file_name(format!(
        ".{}.reclint",
        path.file_name().unwrap_or_default().to_string_lossy()
    ))
}

fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if path.symlink_metadata().is_ok() => Err(Error::io(path)(error)),
        _ => Ok(()),
    }
}

/// Never follows a link, and is private until it gets its mode.
fn create(path: &Path, bytes: &[u8]) -> io::Result<File> {
    let mut file = OpenOptions::new().write(true).create_new(true).mode(0o600).open(path)?;
    file.write_all(bytes)?;
    Ok(file)
}

/// Writes `text` beside each of `targets`, as one file with the mode and owner of `like`.
fn stage(targets: &[PathBuf], text: &str, like: &Path) -> Result<()> {
    let Some((first, others)) = targets.split_first() else { return Ok(()) };
    targets.iter().try_for_each(|target| remove(&temporary(target)))?;
    let write = || {
        let old = like.metadata()?;
        first.parent().map(fs::create_dir_all).transpose()?;
        let file = create(&temporary(first), text.as_bytes())?;
        let new = file.metadata()?;
        if (new.uid(), new.gid()) != (old.uid(), old.gid()) {
            fchown(&file, Some(old.uid()), Some(old.gid()))
                .map_err(|error| io::Error::other(format!("its owner cannot be kept ({error})")))?;
        }
        file.set_permissions(old.permissions())?;
        file.sync_all()?;
        others.iter().try_for_each(|other| fs::hard_link(temporary(first), temporary(other)))
    };
    write().map_err(Error::io(first))
}

fn install(targets: &[PathBuf]) -> Result<()> {
    targets
        .iter()
        .try_for_each(|target| fs::rename(temporary(target), target).map_err(Error::io(target)))
}

/// Removes the folders above a file that has gone, as far as they are empty.
fn remove_empty_folders(root: &Path, file: &Path) {
    for folder in file.ancestors().skip(1).take_while(|folder| *folder != root) {
        if fs::remove_dir(folder).is_err_and(|error| error.kind() != ErrorKind::NotFound) {
            break;
        }
    }
}

impl Entry {
    fn sources(&self, root: &Path) -> Vec<PathBuf> {
        self.paths.iter().map(|path| root.join(path)).collect()
    }

    fn targets(&self, root: &Path) -> Vec<PathBuf> {
        self.moves_to.as_ref().map_or_else(|| self.sources(root), |path| vec![root.join(path)])
    }

    /// Returns whether the file is as it was. One that someone has changed since is left alone.
    fn undo(&self, root: &Path) -> Result<bool> {
        let (sources, targets) = (self.sources(root), self.targets(root));
        let holds =
            |path: &Path, text: &str| fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes());
        let intact = sources.iter().all(|source| holds(source, &self.before));
        let written = targets.iter().find(|target| holds(target, &self.after));
        let ours = |source: &PathBuf| {
            holds(source, &self.before)
                || holds(source, &self.after)
                || (self.moves_to.is_some() && !source.exists())
        };
        let restores = written.filter(|_| !intact && sources.iter().all(ours));
        if let Some(like) = restores {
            stage(&sources, &self.before, like)?;
            install(&sources)?;
        }
        if self.moves_to.is_some() {
            written.map(|moved| remove(moved)).transpose()?;
            targets.iter().for_each(|target| remove_empty_folders(root, target));
        }
        Ok(intact || restores.is_some())
    }
}

impl Journal {
    /// One that does not parse was cut short itself, before any file was touched.
    pub fn read(root: &Path) -> Result<Option<Journal>> {
        let path = root.join(NAME);
        if !path.is_file() {
            return Ok(None);
        }
        let journal: Journal =
            serde_json::from_slice(&fs::read(&path).map_err(Error::io(&path))?).unwrap_or_default();
        journal.check_paths(root).map_err(|error| {
            Error::Refused(format!("{}: {error}; delete this journal", path.display()))
        })?;
        Ok(Some(journal))
    }

    fn paths(&self) -> impl Iterator<Item = &String> {
        self.entries.iter().flat_map(|entry| entry.paths.iter().chain(&entry.moves_to))
    }

    pub fn check_paths(&self, root: &Path) -> Result<()> {
        match self.paths().find(|path| {
            !files::is_inside(root, path) || path.split('/').any(|part| part == ".git")
        }) {
            Some(path) => Err(Error::Refused(format!("{path} is outside the model"))),
            None => Ok(()),
        }
    }

    pub fn write(&self, root: &Path) -> Result<()> {
        let path = root.join(NAME);
        let write = || {
            create(&path, &serde_json::to_vec(self)?)?.sync_all()?;
            File::open(root)?.sync_all()
        };
        write().map_err(Error::io(&path))
    }

    pub fn stage(&self, root: &Path) -> Result<()> {
        let stage = |entry: &Entry| match entry
            .moves_to
            .as_ref()
            .filter(|path| files::is_taken(root, path))
        {
            Some(path) => Err(Error::Refused(format!("something is in the way at {path}"))),
            None => entry
                .sources(root)
                .first()
                .map_or(Ok(()), |like| stage(&entry.targets(root), &entry.after, like)),
        };
        self.entries.par_iter().map(stage).collect::<Vec<_>>().into_iter().collect()
    }

    pub fn install(&self, root: &Path) -> Result<()> {
        self.entries.iter().try_for_each(|entry| install(&entry.targets(root)))?;
        for source in self
            .entries
            .iter()
            .filter(|entry| entry.moves_to.is_some())
            .flat_map(|entry| entry.sources(root))
        {
            remove(&source)?;
            remove_empty_folders(root, &source);
        }
        self.close(root)
    }

    /// Returns the files that someone else has changed in the meantime.
    pub fn undo(&self, root: &Path) -> Result<Vec<String>> {
        self.paths().try_for_each(|path| remove(&temporary(&root.join(path))))?;
        let mut touched = Vec::new();
        for entry in &self.entries {
            if !entry.undo(root)? {
                touched.extend(entry.paths.first().cloned());
            }
        }
        self.close(root).map(|()| touched)
    }

    /// The renames must be on disk before the journal goes.
    fn close(&self, root: &Path) -> Result<()> {
        let folders: BTreeSet<PathBuf> = self
            .paths()
            .filter_map(|path| Some(root.join(path).parent()?.to_owned()))
            .filter(|folder| folder.is_dir())
            .collect();
        folders.par_iter().try_for_each(|folder| {
            File::open(folder).and_then(|folder| folder.sync_all()).map_err(Error::io(folder))
        })?;
        remove(&root.join(NAME))
    }
}
