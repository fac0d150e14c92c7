//! Writes a model's proven edits, all or none.
//!
//! A journal with the old and new text of each file is made durable first. Each new text is then
//! written beside its file, and all are renamed into place. A failure undoes that from the journal
//! at once; after a kill, the next run that writes does.

mod journal;
mod operations;

use std::fs::{self, TryLockError};
use std::path::{Path, PathBuf};

use camino::Utf8Path;
use foldhash::HashMap;
pub use journal::NAME as JOURNAL;
use journal::{Journal, JournalEntry};
use rayon::prelude::*;

use crate::base::error::{Error, Result};
use crate::files::{Inode, read};

/// The files to write together. Only `Verified::write` makes one, so only proven edits reach the disk.
pub struct Transaction<'a> {
    pub files: Vec<FileWrite<'a>>,
    /// Every file that the proof has read. Nothing is written if one has changed since.
    pub premises: Vec<Premise<'a>>,
}

pub struct FileWrite<'a> {
    pub before: Premise<'a>,
    /// Where the file really is, if it is reached through a link.
    pub real_path: &'a Utf8Path,
    pub inode: Option<Inode>,
    pub moves_to: Option<&'a Utf8Path>,
    pub text: &'a str,
}

/// A file as it was read.
#[derive(Clone, Copy)]
pub struct Premise<'a> {
    pub path: &'a Utf8Path,
    pub text: &'a str,
}

/// The right to write in a model. The lock is on its folder, so it leaves no file behind.
pub struct Lock {
    root: PathBuf,
    _held: fs::File,
}

/// What may happen while a lock is taken.
pub enum LockEvent {
    /// Another run holds the lock.
    Waiting,
    /// The write of a run that was killed has been undone.
    Undone,
    /// This file of that write has been changed since, so it is left as it is.
    LeftAlone { path: String },
}

impl Lock {
    /// Waits for any other run, and then undoes one that was killed. `tell` hears of both.
    pub fn take(root: &Path, tell: impl Fn(LockEvent)) -> Result<Lock> {
        let held = fs::File::open(root).map_err(Error::io(root))?;
        match held.try_lock() {
            Ok(()) => {}
            Err(TryLockError::Error(error)) => return Err(Error::io(root)(error)),
            Err(TryLockError::WouldBlock) => {
                tell(LockEvent::Waiting);
                held.lock().map_err(Error::io(root))?;
            }
        }
        if let Some(journal) = Journal::read(root)? {
            let changed_by_others = journal.undo(root)?;
            tell(LockEvent::Undone);
            for path in changed_by_others {
                tell(LockEvent::LeftAlone { path });
            }
        }
        Ok(Lock { root: root.to_owned(), _held: held })
    }

    pub fn commit(&self, transaction: &Transaction<'_>) -> Result<()> {
        let journal = journal_of(transaction);
        if journal.entries.is_empty() {
            return Ok(());
        }
        check_unchanged(&self.root, &transaction.premises)?;
        journal.check_paths(&self.root)?;
        let Err(error) = self.carry_out(&journal, transaction) else { return Ok(()) };
        let message = match journal.undo(&self.root) {
            Ok(_) => format!("{error}; nothing was changed"),
            Err(again) => {
                format!("{error}; undoing failed too ({again}), so the next run will do that")
            }
        };
        Err(Error::Refused(message))
    }

    fn carry_out(&self, journal: &Journal, transaction: &Transaction<'_>) -> Result<()> {
        journal.write(&self.root)?;
        journal.stage(&self.root)?;
        // Staging takes time, in which someone may have saved one of the files.
        let replaced: Vec<Premise<'_>> = transaction.files.iter().map(|file| file.before).collect();
        check_unchanged(&self.root, &replaced)?;
        journal.install(&self.root)
    }
}

/// Whether a write is under way in the model at `root`, or was cut short.
pub fn is_unfinished(root: &Path) -> bool {
    root.join(JOURNAL).exists()
}

/// One entry for each file, whatever number of names it has.
fn journal_of(transaction: &Transaction<'_>) -> Journal {
    let mut entries: Vec<JournalEntry> = Vec::new();
    let mut positions: HashMap<Inode, usize> = HashMap::default();
    for file in &transaction.files {
        let path = file.real_path.to_string();
        if let Some(&position) = file.inode.and_then(|inode| positions.get(&inode)) {
            let paths = &mut entries[position].paths;
            if !paths.contains(&path) {
                paths.push(path);
            }
            continue;
        }
        if let Some(inode) = file.inode {
            positions.insert(inode, entries.len());
        }
        entries.push(JournalEntry {
            paths: vec![path],
            moves_to: file.moves_to.map(Utf8Path::to_string),
            before: file.before.text.to_owned(),
            after: file.text.to_owned(),
        });
    }
    Journal { entries }
}

fn check_unchanged(root: &Path, files: &[Premise<'_>]) -> Result<()> {
    let changed = files.par_iter().find_first(|file| {
        let now = read::read(&root.join(file.path));
        now.failure.is_some() || now.text != file.text
    });
    let Some(file) = changed else { return Ok(()) };
    Err(Error::Refused(format!("{} has changed since it was read; run again", file.path)))
}
