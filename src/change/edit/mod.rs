//! The editor: turns the operations on one file into the fewest changed bytes.
//!
//! - `phases` puts the operations in order and splits them into tasks.
//! - `rounds` makes the edits of all tasks that do not overlap, parses the text again, and gives
//!   the other tasks their turn.
//! - `tasks/` finds the text edits of each kind of task, with what `text/` knows of the layout.
//! - `aliases` refuses an edit that an alias would carry to a key that is to stay as it is.
//! - `seams` keeps the lines around an edit from changing their meaning.
//! - `turns` orders the new keys of several steps.
//! - `offset_map` remembers where each part of the new text stood at the start.
//!
//! Nothing here is trusted: the proof reads the edited text again.

mod aliases;
mod final_line_break;
mod offset_map;
mod phases;
mod refusal;
mod rounds;
mod seams;
mod tasks;
#[cfg(test)]
mod tests;
mod text;
mod text_edit;
mod turns;

pub use offset_map::OffsetMap;
pub use refusal::Refusal;
use refusal::TemplateRefusal;
use rounds::Editor;
pub use text_edit::{TextEdit, splice};
pub use turns::Turns;

use super::Operation;
use crate::model::File;

/// How one file changes.
pub struct FileEdits {
    /// Their ranges are in the text as it was given. They are ascending and do not overlap.
    pub edits: Vec<TextEdit>,
    /// Leads from the text with the edits made back to the text as it was given.
    pub offsets: OffsetMap,
}

/// Finds the edits for all of the operations, or refuses all of them.
pub fn apply(file: &File, operations: &[&Operation]) -> Result<FileEdits, Refusal> {
    apply_in_turns(file, operations, &Turns::default())
}

/// The same for the operations of several steps.
pub fn apply_in_turns(
    file: &File,
    operations: &[&Operation],
    turns: &Turns,
) -> Result<FileEdits, Refusal> {
    if final_line_break::is_missing(file) {
        return final_line_break::edit_without(file, operations, turns);
    }
    let mut editor = Editor::new(file, turns);
    phases::edit_by_span(&mut editor, operations)?;
    phases::edit_by_key(&mut editor, operations)?;
    Ok(editor.finish())
}
