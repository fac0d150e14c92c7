//! Compares the files on disk with a journal, to see how far its write got and who came after.

use std::path::Path;

use super::journal::{Journal, JournalEntry};
use super::operations::{has_text, is_absent};

#[derive(PartialEq)]
pub struct SurveyedFile {
    /// From the model's root.
    pub path: String,
    pub state: WriteState,
    /// The position of its entry in the journal.
    pub(super) entry: usize,
}

/// What has become of a path of a journal.
#[derive(Clone, PartialEq)]
pub enum WriteState {
    /// It has its old text.
    Unchanged,
    /// It has its new text.
    Rewritten,
    /// It is the new path of a file, whose old one has gone.
    Moved { from: String },
    /// It is the new path of a file that is still at its old one too.
    Copied,
    /// It is a file that the write has made.
    Created,
    /// It holds something that the write has not put there.
    Edited,
    /// It has gone, and the write has not taken it.
    Missing,
}

impl WriteState {
    /// Whether an undo would change the file.
    pub fn is_written(&self) -> bool {
        matches!(
            self,
            WriteState::Rewritten
                | WriteState::Moved { .. }
                | WriteState::Copied
                | WriteState::Created
        )
    }

    /// Whether an undo would destroy someone's work, or leave the model half written.
    pub fn blocks_undo(&self) -> bool {
        matches!(self, WriteState::Edited | WriteState::Missing)
    }
}

/// In the order of the journal. A path that is rightly absent is left out.
pub fn survey(root: &Path, journal: &Journal) -> Vec<SurveyedFile> {
    let mut files = Vec::new();
    for (position, entry) in journal.entries.iter().enumerate() {
        let mut note = |path: &str, state: WriteState| {
            files.push(SurveyedFile { path: path.to_owned(), state, entry: position });
        };
        match &entry.moves_to {
            Some(target) if !is_absent(&root.join(target)) => {
                survey_move(root, entry, target, &mut note);
            }
            _ => {
                for path in &entry.paths {
                    note(path, state_of_source(&root.join(path), entry));
                }
            }
        }
    }
    files
}

/// For a move with something at its new path.
fn survey_move(
    root: &Path,
    entry: &JournalEntry,
    target: &str,
    note: &mut impl FnMut(&str, WriteState),
) {
    let mut vacated = Vec::new();
    for path in &entry.paths {
        match state_of_source(&root.join(path), entry) {
            WriteState::Missing => vacated.push(path.clone()),
            state => note(path, state),
        }
    }
    if !has_text(&root.join(target), &entry.after) {
        note(target, WriteState::Edited);
    } else if entry.paths.is_empty() {
        note(target, WriteState::Created);
    } else if vacated.is_empty() {
        note(target, WriteState::Copied);
    } else {
        for from in vacated {
            note(target, WriteState::Moved { from });
        }
    }
}

fn state_of_source(path: &Path, entry: &JournalEntry) -> WriteState {
    if has_text(path, &entry.before) {
        WriteState::Unchanged
    } else if entry.moves_to.is_none() && has_text(path, &entry.after) {
        WriteState::Rewritten
    } else if is_absent(path) {
        WriteState::Missing
    } else {
        WriteState::Edited
    }
}
