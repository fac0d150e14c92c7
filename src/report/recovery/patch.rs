//! An undo as a patch for `git apply`.

use super::Recovered;
use crate::files;
use crate::files::write::{InterruptedWrite, SurveyedFile, WriteState};
use crate::report::patch::{PatchSide, git_deletion, git_patch};

pub fn diff(models: &[Recovered]) -> String {
    let mut patch = String::new();
    for model in models.iter().filter(|model| model.error.is_none()) {
        let Some(write) = &model.write else { continue };
        for file in &write.files {
            patch += &file_patch(&model.root_in_patch, write, file);
        }
    }
    patch
}

fn file_patch(root: &str, write: &InterruptedWrite, file: &SurveyedFile) -> String {
    let entry = write.entry_of(file);
    let written = PatchSide { path: &files::join(root, &file.path), text: &entry.after };
    match &file.state {
        WriteState::Rewritten => git_patch(written, PatchSide { text: &entry.before, ..written }),
        WriteState::Moved { from } => {
            git_patch(written, PatchSide { path: &files::join(root, from), text: &entry.before })
        }
        WriteState::Copied | WriteState::Created => git_deletion(written),
        WriteState::Unchanged | WriteState::Edited | WriteState::Missing => String::new(),
    }
}
