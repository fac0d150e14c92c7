//! Writes new texts out of sight, and then renames them into place.
//!
//! No file is ever written in place, so each is whole at all times, and its other hard links keep
//! their text.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rayon::prelude::*;

use super::journal::Journal;
use super::operations;
use super::scratch::Scratch;
use crate::base::error::{Error, Result};

const READ_AND_WRITE: u32 = 0o666;

/// A text for one file.
pub struct FileText<'a> {
    /// The names of the file, in the order in which they are replaced.
    pub targets: Vec<PathBuf>,
    pub text: &'a str,
    /// The file whose mode and owner it gets. A new file takes its mode from a folder.
    pub like: PathBuf,
}

/// Texts that are ready to be put in place.
pub struct StagedTexts<'a> {
    scratch: &'a Scratch,
    /// The position of each gives its name in `scratch`.
    texts: Vec<FileText<'a>>,
    staged: Vec<usize>,
    /// Those whose group only their own folder may be able to give them, by its setgid bit.
    put_off: Vec<usize>,
    began: SystemTime,
}

impl<'a> StagedTexts<'a> {
    /// Changes nothing outside `scratch`, which must be prepared.
    pub fn stage(scratch: &'a Scratch, texts: Vec<FileText<'a>>) -> Result<StagedTexts<'a>> {
        let began = operations::modified(scratch.path()).map_err(Error::io(scratch.path()))?;
        let stage = |(number, text): (usize, &FileText<'_>)| text.stage(scratch, number).map(drop);
        // All results are gathered, so that the error is the same in every run.
        let results: Vec<io::Result<()>> = texts.par_iter().enumerate().map(stage).collect();

        let mut staged = Vec::new();
        let mut put_off = Vec::new();
        for (number, result) in results.into_iter().enumerate() {
            match result {
                Ok(()) => staged.push(number),
                Err(error) if error.kind() == ErrorKind::PermissionDenied => put_off.push(number),
                Err(error) => return Err(Error::io(&texts[number].like)(error)),
            }
        }
        Ok(StagedTexts { scratch, texts, staged, put_off, began })
    }

    /// A journal must list the files by now, since it leads to whatever a kill leaves beside them.
    pub fn install(&self) -> Result<()> {
        // These are the likeliest to fail, so they go first.
        for &number in &self.put_off {
            self.install_from_nearby(&self.texts[number])?;
        }
        for &number in &self.staged {
            let text = &self.texts[number];
            match text.install(self.scratch, number) {
                Ok(()) => {}
                Err(error) if error.kind() == ErrorKind::CrossesDevices => {
                    self.install_from_nearby(text)?;
                }
                Err(error) => return Err(Error::io(&text.like)(error)),
            }
        }
        Ok(())
    }

    fn install_from_nearby(&self, text: &FileText<'_>) -> Result<()> {
        let Some(folder) = text.targets.first().and_then(|target| target.parent()) else {
            return Ok(());
        };
        fs::create_dir_all(folder).map_err(Error::io(folder))?;
        let nearby = Scratch::nearby(folder);
        nearby.prepare()?;
        let replace = || -> io::Result<()> {
            // A file that is newer than the journal would count as someone else's.
            text.stage(&nearby, 0)?.set_modified(self.began)?;
            text.install(&nearby, 0)
        };
        let replaced = replace().map_err(Error::io(&text.like));
        replaced.and(nearby.tidy())
    }
}

impl FileText<'_> {
    /// Makes one file, with a name in `scratch` for each target.
    fn stage(&self, scratch: &Scratch, number: usize) -> io::Result<File> {
        let first = draft(scratch, number, 0);
        let file = write_like(&first, self.text, &self.like)?;
        for link in 1..self.targets.len() {
            fs::hard_link(&first, draft(scratch, number, link))?;
        }
        Ok(file)
    }

    fn install(&self, scratch: &Scratch, number: usize) -> io::Result<()> {
        for (link, target) in self.targets.iter().enumerate() {
            if let Some(folder) = target.parent()
                && !folder.is_dir()
            {
                fs::create_dir_all(folder)?;
            }
            fs::rename(draft(scratch, number, link), target)?;
        }
        Ok(())
    }
}

/// Removes what a kill has left in the folders of a journal's files.
pub fn remove_nearby_drafts(root: &Path, journal: &Journal) -> Result<()> {
    let folders: BTreeSet<&Path> =
        journal.paths().filter_map(|path| Path::new(path).parent()).collect();
    folders.iter().try_for_each(|folder| Scratch::nearby(&root.join(folder)).tidy())
}

fn draft(scratch: &Scratch, number: usize, link: usize) -> PathBuf {
    scratch.draft(&format!("{number}-{link}"))
}

fn write_like(path: &Path, text: &str, like: &Path) -> io::Result<File> {
    let old = like.metadata()?;
    let file = operations::create(path, text.as_bytes())?;
    let new = file.metadata()?;
    let mut permissions = old.permissions();
    if old.is_dir() {
        permissions.set_mode(old.mode() & READ_AND_WRITE);
    } else if new.uid() != old.uid() || new.gid() != old.gid() {
        fchown(&file, Some(old.uid()), Some(old.gid())).map_err(|error| {
            io::Error::new(error.kind(), format!("its owner cannot be kept ({error})"))
        })?;
    }
    file.set_permissions(permissions)?;
    file.sync_all()?;
    Ok(file)
}
