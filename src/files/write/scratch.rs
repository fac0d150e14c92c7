//! The folder that holds a write's journal and its new texts, and that git never sees.
//!
//! A clone may bring anything under its name, so no link is followed here, and only the files that
//! a write makes are removed.

use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::operations::{self, has_text, is_absent};
use crate::base::error::{Error, Result};
use crate::files::discover::is_present;

/// In the model's root.
pub const FOLDER: &str = ".reclint-write";
/// Beside a file whose text cannot be staged in the root.
const NEARBY_FOLDER: &str = ".reclint-staged";
/// The journal of release 0.1.0, a file in the model's root.
pub const OLD_JOURNAL: &str = ".reclint-journal";
pub const RESERVED_NAMES: [&str; 3] = [FOLDER, NEARBY_FOLDER, OLD_JOURNAL];

const JOURNAL: &str = "journal";
/// Of a file that is yet to be renamed. It does not make a class.
const DRAFT_ENDING: &str = ".new";
const IGNORE_FILE: &str = ".gitignore";
const IGNORE_ALL: &str = "*\n";
/// A kill may leave a file empty, and an empty `.gitignore` does not hide itself. So it is written
/// under the one name that git never adds, and then renamed.
const IGNORE_DRAFT: &str = ".git";

pub struct Scratch {
    path: PathBuf,
}

/// What tells a folder from each copy of it. No program can choose an inode number or the time of
/// an inode's last change, so a clone, an archive or `cp -a` cannot bring them along.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stamp {
    /// The inode number of the folder.
    folder: u64,
    /// The inode number of its `.gitignore`, whose last change the other fields date.
    file: u64,
    seconds: i64,
    nanoseconds: i64,
}

impl Scratch {
    pub fn of_model(root: &Path) -> Scratch {
        Scratch { path: root.join(FOLDER) }
    }

    pub fn nearby(folder: &Path) -> Scratch {
        Scratch { path: folder.join(NEARBY_FOLDER) }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn journal(&self) -> PathBuf {
        self.path.join(JOURNAL)
    }

    pub fn draft(&self, name: &str) -> PathBuf {
        self.path.join(format!("{name}{DRAFT_ENDING}"))
    }

    pub fn has_journal(&self) -> bool {
        self.is_folder() && !is_absent(&self.journal())
    }

    /// Makes the folder, or clears it of drafts, and hides it from git.
    pub fn prepare(&self) -> Result<()> {
        if is_absent(&self.path) {
            // The texts may be secret.
            DirBuilder::new().mode(0o700).create(&self.path).map_err(Error::io(&self.path))?;
        } else {
            self.remove_drafts()?;
        }
        if !self.ignores_itself() {
            self.put(&self.path.join(IGNORE_DRAFT), IGNORE_FILE, IGNORE_ALL.as_bytes())?;
        }
        Ok(())
    }

    pub fn stamp(&self) -> io::Result<Stamp> {
        let folder = self.path.symlink_metadata()?;
        let file = self.path.join(IGNORE_FILE).symlink_metadata()?;
        Ok(Stamp {
            folder: folder.ino(),
            file: file.ino(),
            seconds: file.ctime(),
            nanoseconds: file.ctime_nsec(),
        })
    }

    /// The journal appears whole or not at all, so one that does not parse has been damaged.
    pub fn store_journal(&self, bytes: &[u8]) -> Result<()> {
        self.put(&self.draft(JOURNAL), JOURNAL, bytes)?;
        operations::sync_folder(&self.path)
    }

    pub fn remove_journal(&self) -> Result<()> {
        if self.has_journal() { operations::remove(&self.journal()) } else { Ok(()) }
    }

    /// Removes the drafts, and the folder too unless it has a journal.
    pub fn tidy(&self) -> Result<()> {
        if !is_present(&self.path) {
            return Ok(());
        }
        self.remove_drafts()?;
        if self.has_journal() {
            return Ok(());
        }
        operations::remove(&self.path.join(IGNORE_FILE))?;
        fs::remove_dir(&self.path).map_err(Error::io(&self.path))
    }

    fn is_folder(&self) -> bool {
        self.path.symlink_metadata().is_ok_and(|found| found.is_dir())
    }

    fn ignores_itself(&self) -> bool {
        has_text(&self.path.join(IGNORE_FILE), IGNORE_ALL)
    }

    fn put(&self, draft: &Path, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.path.join(name);
        let write = || -> io::Result<()> {
            operations::create(draft, bytes)?.sync_all()?;
            fs::rename(draft, &path)
        };
        write().map_err(Error::io(&path))
    }

    /// Removes nothing if the folder has something that no write has put there.
    fn remove_drafts(&self) -> Result<()> {
        if !self.is_folder() {
            return Err(in_the_way(&self.path));
        }
        let mut drafts = Vec::new();
        for entry in fs::read_dir(&self.path).map_err(Error::io(&self.path))? {
            let path = entry.map_err(Error::io(&self.path))?.path();
            let file = path.symlink_metadata().map_err(Error::io(&path))?;
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            match name.as_ref() {
                _ if !file.is_file() => return Err(in_the_way(&path)),
                JOURNAL => {}
                IGNORE_FILE if self.ignores_itself() || self.has_journal() => {}
                // The `.git` of a submodule is longer.
                IGNORE_DRAFT if file.len() <= IGNORE_ALL.len() as u64 => drafts.push(path),
                name if name.ends_with(DRAFT_ENDING) => drafts.push(path),
                _ => return Err(in_the_way(&path)),
            }
        }
        drafts.iter().try_for_each(|draft| operations::remove(draft))
    }
}

fn in_the_way(path: &Path) -> Error {
    Error::Refused(format!(
        "{} is where reclint keeps a write in progress, and reclint did not put it there; move it \
         or delete it",
        path.display()
    ))
}
