//! Writes a model's proven edits, all or none.
//!
//! The new texts are staged in a folder that git ignores. A journal with the old and new text of
//! each file is made durable there, and the texts are then renamed into place. A failure undoes
//! that from the journal at once; after a kill, the next run that writes does, or `recover`.

mod bounds;
mod journal;
mod operations;
mod recovery;
mod scratch;
mod signals;
mod staging;
mod survey;
mod undo;

use std::fs::{self, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use camino::Utf8Path;
use foldhash::HashMap;
pub use journal::{Journal, JournalEntry};
use rayon::prelude::*;
pub use recovery::{InterruptedWrite, unfinished};
use scratch::Scratch;
use signals::HeldSignals;
use staging::{FileText, StagedTexts};
pub use survey::{SurveyedFile, WriteState};

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::files::{Inode, join, read};

/// The files to write together. Only `Verified::write` makes one, so only proven edits reach the disk.
pub struct Transaction<'a> {
    pub files: Vec<FileWrite<'a>>,
    /// Every file that the proof has read. Nothing is written if one has changed since.
    pub premises: Vec<Premise<'a>>,
}

pub struct FileWrite<'a> {
    /// `None` for a new file, whose path is `moves_to`.
    pub before: Option<Premise<'a>>,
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
    /// Canonical.
    root: PathBuf,
    /// The root, from the working folder.
    shown: String,
    _held: fs::File,
}

/// What may happen before a run can write.
pub enum LockEvent {
    /// Another run holds the lock.
    Waiting,
    /// A run was killed after it had written so many files, and those have been restored.
    Undone { files: usize },
    /// A run was killed after it had written all its files, and those stay.
    Kept,
}

impl Lock {
    /// If another run has the lock, calls `on_wait` and waits. `settle` must come before a write.
    pub fn take(root: &Path, shown: &str, on_wait: impl FnOnce()) -> Result<Lock> {
        let held = fs::File::open(root).map_err(Error::io(root))?;
        match held.try_lock() {
            Ok(()) => {}
            Err(TryLockError::Error(error)) => return Err(Error::io(root)(error)),
            Err(TryLockError::WouldBlock) => {
                on_wait();
                held.lock().map_err(Error::io(root))?;
            }
        }
        Ok(Lock { root: root.to_owned(), shown: shown.to_owned(), _held: held })
    }

    pub fn commit(&self, transaction: &Transaction<'_>) -> Result<()> {
        let journal = journal_of(transaction);
        if journal.entries.is_empty() {
            return Ok(());
        }
        check_unchanged(&self.root, &transaction.premises)?;
        bounds::check(&self.root, journal.paths())
            .map_err(|fault| Error::Refused(format!("{fault}; nothing was changed")))?;
        if let Some(name) = unfinished(&self.root) {
            let journal = self.show(name);
            return Err(Error::Refused(format!("{journal} has appeared in this run; run again")));
        }

        let signals = HeldSignals::hold()?;
        let scratch = Scratch::of_model(&self.root);
        let give_up = |cause: Error| self.give_up(&cause);
        let staged = self.stage(&scratch, &journal, transaction).map_err(give_up)?;
        signals.stop_if_caught().map_err(give_up)?;
        self.install(&staged, &journal)
    }

    /// Gets all ready, and touches no file of the model.
    fn stage<'a>(
        &self,
        scratch: &'a Scratch,
        journal: &'a Journal,
        transaction: &Transaction<'_>,
    ) -> Result<StagedTexts<'a>> {
        scratch.prepare()?;
        let mut texts = Vec::new();
        for entry in &journal.entries {
            let like = entry.sources(&self.root).into_iter().next().unwrap_or(self.root.clone());
            texts.push(FileText { targets: entry.targets(&self.root), text: &entry.after, like });
        }
        let staged = StagedTexts::stage(scratch, texts)?;
        self.store(scratch, journal)?;

        // All this takes time, in which someone may have saved a file.
        let replaced: Vec<Premise<'_>> =
            transaction.files.iter().filter_map(|file| file.before).collect();
        check_unchanged(&self.root, &replaced)?;
        for path in journal.new_paths() {
            if operations::is_taken(&self.root.join(path)) {
                return Err(Error::Refused(format!("something is in the way at {path}")));
            }
        }
        Ok(staged)
    }

    /// Makes the journal durable.
    fn store(&self, scratch: &Scratch, journal: &Journal) -> Result<()> {
        let encode = || -> io::Result<Vec<u8>> { Ok(journal.encode(scratch.stamp()?)?) };
        let bytes = encode().map_err(Error::io(scratch.path()))?;
        if bytes.len() as u64 > limits::JOURNAL_BYTES {
            return Err(Error::Refused(format!(
                "the journal would be past the limit of {} MiB, so edit a part of the model at a time",
                limits::JOURNAL_BYTES >> 20
            )));
        }
        scratch.store_journal(&bytes)?;
        operations::sync_folder(&self.root)
    }

    /// Puts the staged texts in place. A failure takes them back.
    fn install(&self, staged: &StagedTexts<'_>, journal: &Journal) -> Result<()> {
        let Err(error) = staged.install().and_then(|()| self.finish(journal)) else {
            return Ok(());
        };
        match undo::restore(&self.root, journal) {
            Ok(()) => Err(self.give_up(&error)),
            Err(again) => Err(Error::Refused(format!(
                "{error}; undoing failed too ({again}), so the model is half written; run \
                 `reclint recover`"
            ))),
        }
    }

    /// Ends a write whose new texts are all in place.
    fn finish(&self, journal: &Journal) -> Result<()> {
        staging::remove_nearby_drafts(&self.root, journal)?;
        for entry in journal.entries.iter().filter(|entry| entry.moves_to.is_some()) {
            for source in entry.sources(&self.root) {
                operations::remove(&source)?;
                operations::remove_empty_folders(&self.root, &source);
            }
        }
        // The renames must be on disk before the journal goes.
        operations::sync_folders(&journal.folders(&self.root))?;
        Scratch::of_model(&self.root).remove_journal()?;
        // The write stands now. The next run removes what is left, or says why it cannot.
        let _ = self.remove_leftovers();
        Ok(())
    }

    /// Ends a write whose files are all as they were.
    fn give_up(&self, cause: &Error) -> Error {
        // A journal that stays has nothing to undo, and the next run removes it.
        let _ = Scratch::of_model(&self.root).remove_journal();
        let _ = self.remove_leftovers();
        Error::Refused(format!("{cause}; nothing was changed"))
    }

    /// A path in the root, from the working folder.
    fn show(&self, name: &str) -> String {
        if self.shown == "." { name.to_owned() } else { join(&self.shown, name) }
    }
}

/// One entry for each file, whatever number of names it has.
fn journal_of(transaction: &Transaction<'_>) -> Journal {
    let mut entries: Vec<JournalEntry> = Vec::new();
    let mut positions: HashMap<Inode, usize> = HashMap::default();
    for file in &transaction.files {
        let path = file.real_path.to_string();
        // An entry has room for one new path, so a name that moves cannot share it.
        let inode = file.inode.filter(|_| file.moves_to.is_none());
        if let Some(&position) = inode.and_then(|inode| positions.get(&inode)) {
            let paths = &mut entries[position].paths;
            if !paths.contains(&path) {
                paths.push(path);
            }
            continue;
        }
        if let Some(inode) = inode {
            positions.insert(inode, entries.len());
        }
        entries.push(JournalEntry {
            paths: if file.before.is_some() { vec![path] } else { Vec::new() },
            moves_to: file.moves_to.map(Utf8Path::to_string),
            before: file.before.map_or("", |before| before.text).to_owned(),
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
