//! What `recover` did or would do in one model, in words.

use crate::app::{RecoveredModel, WriteMode};
use crate::base::wording::count;
use crate::files;
use crate::files::write::{InterruptedWrite, WriteState};

pub struct Recovered {
    pub root: String,
    /// Why the write is not undone, or would not be.
    pub error: Option<String>,
    pub files: Vec<RecoveredFile>,
    pub(super) write: Option<InterruptedWrite>,
    pub(super) root_in_patch: String,
    mode: WriteMode,
}

/// Both its paths start at the working folder.
pub struct RecoveredFile {
    pub path: String,
    /// As it was found.
    pub state: WriteState,
}

impl Recovered {
    pub fn new(model: RecoveredModel<'_>, mode: WriteMode) -> Recovered {
        let show = |path: &str| files::relative(&model.root.join(path), model.here);
        let mut shown_files = Vec::new();
        for file in model.write.iter().flat_map(|write| &write.files) {
            let state = match &file.state {
                WriteState::Moved { from } => WriteState::Moved { from: show(from) },
                state => state.clone(),
            };
            shown_files.push(RecoveredFile { path: show(&file.path), state });
        }
        Recovered {
            root: model.shown.to_owned(),
            error: model.error.as_ref().map(ToString::to_string),
            files: shown_files,
            root_in_patch: files::relative(model.root, model.patch_base),
            write: model.write,
            mode,
        }
    }

    /// `None` if there is none that can be used.
    pub fn journal(&self) -> Option<&str> {
        self.write.as_ref().map(|write| write.shown.as_str())
    }

    /// Whether someone's later changes stand in the way of the undo.
    pub fn is_blocked(&self) -> bool {
        self.files.iter().any(|file| file.state.blocks_undo())
    }

    /// Whether a file of the model has been restored.
    pub fn is_written(&self) -> bool {
        matches!(self.mode, WriteMode::Write) && self.error.is_none() && self.count_written() > 0
    }

    pub fn verdict(&self) -> String {
        let root = if self.root == "." { "this folder" } else { &self.root };
        if self.error.is_some() {
            return format!("Cannot recover {root}.");
        }
        let Some(journal) = self.journal() else {
            return format!("Nothing to recover: there is no journal in {root}.");
        };
        let files = count(self.count_written(), "file");
        match (self.mode, self.count_written()) {
            (WriteMode::Write, 0) => {
                format!("All files are as before the interrupted write. Removed {journal}.")
            }
            (WriteMode::DryRun, 0) => {
                format!("All files are as before the interrupted write. Would remove {journal}.")
            }
            (WriteMode::Write, _) => {
                format!("The interrupted write is undone: restored {files}, and removed {journal}.")
            }
            (WriteMode::DryRun, _) => {
                format!("Would undo the interrupted write: restore {files}, and remove {journal}.")
            }
        }
    }

    /// What happens to a file; or after an error, what was found.
    pub(super) fn describe(&self, file: &RecoveredFile) -> String {
        match &file.state {
            WriteState::Unchanged => "is as before the write".to_owned(),
            WriteState::Edited => "has been edited or made since".to_owned(),
            WriteState::Missing => "has been deleted or moved since".to_owned(),
            _ if self.error.is_some() => "was found as the write left it".to_owned(),
            WriteState::Rewritten => "gets its old text back".to_owned(),
            WriteState::Moved { from } => format!("moves back to {from}"),
            WriteState::Created => "goes, as the write has made it".to_owned(),
            WriteState::Copied => "goes, as the file is still at its old path".to_owned(),
        }
    }

    fn count_written(&self) -> usize {
        self.files.iter().filter(|file| file.state.is_written()).count()
    }
}
