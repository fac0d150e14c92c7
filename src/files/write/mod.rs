//! Writes a model's proven edits, all or none.
//!
//! A journal with the old and new text of each file is made durable first. Each new text is then
//! written beside its file, and all are renamed into place. A failure undoes that from the journal
//! at once; after a kill, the next run that writes does.

mod journal;

use std::fs::{self, TryLockError};
use std::path::{Path, PathBuf};

use foldhash::HashMap;
pub use journal::NAME as JOURNAL;
use journal::{Entry, Journal};
use rayon::prelude::*;

use crate::base::error::{Error, Result};
use crate::files::{self, Inode};

/// The files to write together. Only `Verified::write` makes one, so only proven edits reach the disk.
pub struct Transaction<'a> {
    pub files: Vec<FileWrite<'a>>,
    /// Every file that the proof has read. Nothing is written if one has changed since.
    pub premises: Vec<Premise<'a>>,
}

pub struct FileWrite<'a> {
    pub before: Premise<'a>,
    /// Where the file really is, if it is reached through a link.
    pub real_path: &'a str,
    pub inode: Option<Inode>,
    pub moves_to: Option<&'a str>,
    pub text: &'a str,
}

/// A file as it was read.
#[derive(Clone, Copy)]
pub struct Premise<'a> {
    pub path: &'a str,
    pub text: &'a str,
}

/// The right to write in a model. The lock is on its folder, so it leaves no file behind.
pub struct Lock {
    root: PathBuf,
    _held: fs::File,
}

impl Lock {
    /// Waits for any other run, and then undoes one that was killed. `tell` hears of both.
    pub fn take(root: &Path, tell: impl Fn(&str)) -> Result<Lock> {
        let held = fs::File::open(root).map_err(Error::io(root))?;
        match held.try_lock() {
            Ok(()) => {}
            Err(TryLockError::Error(error)) => return Err(Error::io(root)(error)),
            Err(TryLockError::WouldBlock) => {
                tell("waiting for another reclint run in this model");
                held.lock().map_err(Error::io(root))?;
            }
        }
        if let Some(journal) = Journal::read(root)? {
            let touched = journal.undo(root)?;
            tell("an earlier run was cut short while writing; its edits have been undone");
            touched.iter().for_each(|path| {
                tell(&format!("{path} has been changed since, and is left as it is"))
            });
        }
        Ok(Lock { root: root.to_owned(), _held: held })
    }

    pub fn commit(&self, transaction: &Transaction<'_>) -> Result<()> {
        let (root, journal) = (&self.root, journal_of(transaction));
        if journal.entries.is_empty() {
            return Ok(());
        }
        check_unchanged(root, &transaction.premises)?;
        journal.check_paths(root)?;
        let write = || {
            journal.write(root)?;
            journal.stage(root)?;
            check_unchanged(
                root,
                &transaction.files.iter().map(|file| file.before).collect::<Vec<_>>(),
            )?;
            journal.install(root)
        };
        write().map_err(|error| match journal.undo(root) {
            Ok(_) => Error::Refused(format!("{error}; nothing was changed")),
            Err(again) => Error::Refused(format!(
                "{error}; undoing failed too ({again}), so the next run will do that"
            )),
        })
    }
}

/// One entry for each file, whatever number of names it has.
fn journal_of(transaction: &Transaction<'_>) -> Journal {
    let (mut entries, mut positions): (Vec<Entry>, HashMap<_, usize>) = Default::default();
    for file in &transaction.files {
        let path = file.real_path.to_owned();
        let at = *positions.entry(file.inode).or_insert(entries.len());
        match entries.get_mut(at) {
            Some(entry) if entry.paths.contains(&path) => {}
            Some(entry) => entry.paths.push(path),
            None => entries.push(Entry {
                paths: vec![path],
                moves_to: file.moves_to.map(str::to_owned),
                before: file.before.text.to_owned(),
                after: file.text.to_owned(),
            }),
        }
    }
    Journal { entries }
}

fn check_unchanged(root: &Path, files: &[Premise<'_>]) -> Result<()> {
    let changed = files.par_iter().find_first(|file| {
        let now = files::read(&root.join(file.path));
        now.flaw.is_some() || now.text != file.text
    });
    changed.map_or(Ok(()), |file| {
        Err(Error::Refused(format!("{} has changed since it was read; run again", file.path)))
    })
}
