//! Finds the journal of a write that was cut short, and decides who may undo it.
//!
//! A journal is an order to rewrite files, and anyone can put one into a repository. So a run obeys
//! it unasked only if this checkout wrote it, and all others wait for `reclint recover`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use super::journal::{DecodedJournal, Journal, JournalEntry, JournalFault};
use super::scratch::{self, Scratch};
use super::signals::HeldSignals;
use super::survey::{SurveyedFile, WriteState, survey};
use super::{Lock, LockEvent, bounds, operations, undo};
use crate::base::error::{Error, Result};
use crate::base::{limits, wording};
use crate::files::discover::is_present;

/// How many files a refusal names.
const FILES_NAMED: usize = 10;

/// A write whose journal is sound, and names only files of the model.
pub struct InterruptedWrite {
    /// What to delete in order to be rid of the journal, from the working folder.
    pub shown: String,
    pub files: Vec<SurveyedFile>,
    journal: Journal,
    place: JournalPlace,
    /// When the journal was written, if that was in this checkout.
    written_here: Option<SystemTime>,
}

#[derive(Clone, Copy, PartialEq)]
enum JournalPlace {
    Scratch,
    /// Where release 0.1.0 keeps it.
    Root,
}

/// The file or folder in `root` that shows a write that is under way, or was cut short.
pub fn unfinished(root: &Path) -> Option<&'static str> {
    JournalPlace::find(root).map(JournalPlace::name)
}

impl JournalPlace {
    /// No write begins while the root has a journal, so of two, that one is the later.
    fn find(root: &Path) -> Option<JournalPlace> {
        if is_present(&root.join(scratch::OLD_JOURNAL)) {
            return Some(JournalPlace::Root);
        }
        Scratch::of_model(root).has_journal().then_some(JournalPlace::Scratch)
    }

    fn name(self) -> &'static str {
        match self {
            JournalPlace::Scratch => scratch::FOLDER,
            JournalPlace::Root => scratch::OLD_JOURNAL,
        }
    }

    fn file(self, root: &Path) -> PathBuf {
        match self {
            JournalPlace::Scratch => Scratch::of_model(root).journal(),
            JournalPlace::Root => root.join(scratch::OLD_JOURNAL),
        }
    }
}

impl InterruptedWrite {
    pub fn entry_of(&self, file: &SurveyedFile) -> &JournalEntry {
        &self.journal.entries[file.entry]
    }

    pub fn count_written(&self) -> usize {
        self.files.iter().filter(|file| file.state.is_written()).count()
    }

    /// Refuses if a file has been changed since the write.
    pub fn check_undoable(&self) -> Result<()> {
        let blocking = self.files.iter().filter(|file| file.state.blocks_undo());
        let paths: Vec<&str> = blocking.map(|file| file.path.as_str()).collect();
        if paths.is_empty() {
            return Ok(());
        }
        Err(Error::Refused(format!(
            "{journal} records an interrupted write, but to undo it would lose later changes to {}. \
             Nothing was changed. Take those changes back and run `reclint recover`; or delete \
             {journal} to keep the files as they are, and run `reclint check`.",
            wording::some_of(&paths, FILES_NAMED),
            journal = self.shown,
        )))
    }

    /// Refuses unless a run may undo the write, or keep it, without being asked to.
    pub fn check_needs_no_person(&self, root: &Path) -> Result<()> {
        self.check_undoable()?;
        let Some(journal_time) = self.written_here else {
            return Err(self.leave_to_person(match self.place {
                JournalPlace::Root => "it is from reclint 0.1.0, or came with a clone",
                JournalPlace::Scratch => "it was not written in this checkout",
            }));
        };
        if !self.is_complete()
            && let Some(file) = self.written_by_others(root, journal_time)
        {
            let reason = format!("{} has been saved or checked out since", file.path);
            return Err(self.leave_to_person(&reason));
        }
        Ok(())
    }

    fn is_complete(&self) -> bool {
        let is_done = |state: &WriteState| state.is_written() && *state != WriteState::Copied;
        // A file that is still to be made is not among those that were found.
        let found: BTreeSet<usize> = self.files.iter().map(|file| file.entry).collect();
        found.len() == self.journal.entries.len()
            && self.files.iter().all(|file| is_done(&file.state))
    }

    /// A file with the new text that is newer than the journal, such as one that git has checked
    /// out. Someone may want that text.
    fn written_by_others(&self, root: &Path, journal_time: SystemTime) -> Option<&SurveyedFile> {
        self.files.iter().filter(|file| file.state.is_written()).find(|file| {
            !operations::modified(&root.join(&file.path)).is_ok_and(|time| time <= journal_time)
        })
    }

    fn leave_to_person(&self, reason: &str) -> Error {
        Error::Refused(format!(
            "{journal} records an interrupted write, but {reason}. Nothing was changed. Run \
             `reclint recover` in that model to undo the write (`--dry-run` lists its files), or \
             delete {journal} to keep the files as they are.",
            journal = self.shown,
        ))
    }
}

impl Lock {
    /// Clears the way for a write. Says what became of an earlier one that was cut short.
    pub fn settle(&self) -> Result<Option<LockEvent>> {
        let Some(write) = self.interrupted_write()? else {
            self.remove_leftovers()?;
            return Ok(None);
        };
        write.check_needs_no_person(&self.root)?;
        // The model is whole, and may have been committed long ago.
        if write.is_complete() {
            let _signals = HeldSignals::hold()?;
            self.finish(&write.journal)?;
            return Ok(Some(LockEvent::Kept));
        }
        self.undo(&write)?;
        Ok(Some(LockEvent::Undone { files: write.count_written() }))
    }

    /// Reads the journal, whoever wrote it, and changes nothing.
    pub fn interrupted_write(&self) -> Result<Option<InterruptedWrite>> {
        let Some(place) = JournalPlace::find(&self.root) else { return Ok(None) };
        let shown = self.show(place.name());
        let path = place.file(&self.root);
        let DecodedJournal { journal, stamp } = read(&self.root, &path).map_err(|fault| {
            Error::Refused(format!(
                "{shown} {fault}. Nothing was changed, and `reclint recover` cannot use this \
                 journal. The model may be half written: check its files, as with `git status`, \
                 and then delete {shown}."
            ))
        })?;

        let is_own = place == JournalPlace::Scratch
            && Scratch::of_model(&self.root).stamp().is_ok_and(|own| stamp == Some(own));
        let written_here = if is_own { operations::modified(&path).ok() } else { None };
        let files = survey(&self.root, &journal);
        Ok(Some(InterruptedWrite { shown, files, journal, place, written_here }))
    }

    /// Restores all files of the write and removes its journal, or changes nothing.
    pub fn undo(&self, write: &InterruptedWrite) -> Result<()> {
        write.check_undoable()?;
        let _signals = HeldSignals::hold()?;
        if let Err(error) = undo::restore(&self.root, &write.journal) {
            // The first error is the one to tell.
            let _ = self.remove_leftovers();
            let advice = "the journal is kept, so `reclint recover` can try again";
            return Err(Error::Refused(format!("{error}; {advice}")));
        }
        if write.place == JournalPlace::Root {
            undo::remove_old_drafts(&self.root, &write.journal)?;
        }
        operations::remove(&write.place.file(&self.root))?;
        self.remove_leftovers()
    }

    /// Removes what a kill has left before there was a journal, or after it had gone.
    pub fn remove_leftovers(&self) -> Result<()> {
        Scratch::of_model(&self.root).tidy()
    }
}

fn read(root: &Path, path: &Path) -> std::result::Result<DecodedJournal, JournalFault> {
    let unreadable = |error: io::Error| JournalFault::Unreadable(error.to_string());
    let file = path.symlink_metadata().map_err(unreadable)?;
    if !file.is_file() {
        return Err(JournalFault::NotAFile);
    }
    if file.len() > limits::JOURNAL_BYTES {
        return Err(JournalFault::TooLarge);
    }
    let decoded = Journal::decode(&fs::read(path).map_err(unreadable)?)?;
    bounds::check(root, decoded.journal.paths())?;
    Ok(decoded)
}
