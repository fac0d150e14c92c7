//! A task is what is done in one go, within one round. This file says which code finds its edits.

mod cut;
mod entry_writer;
mod insert;
mod insertion;
mod items;
mod keys;
mod move_key;
mod new_parents;
mod prune;
mod remove;
mod split;
mod strings;
mod values;
mod wrap;

use std::borrow::Cow;

pub use cut::MovedEntry;
use entry_writer::EntryWriter;
use move_key::KeyDeparture;
pub use new_parents::NewParents;
pub use prune::EmptyParent;
pub use split::split;

use super::text::SourceText;
use super::{Refusal, TextEdit};
use crate::base::key::{Key, Segment};
use crate::change::{Address, Operation};

pub enum Task<'a> {
    /// An operation, or its part for one key of a map that is merged into another.
    Operation(Cow<'a, Operation>),
    /// The first key that moves out of a merged map. It takes the comments of that map's key along.
    MoveFirstKey { target: Address, to: Key, merged_map: Key },
    /// Puts an entry that was cut out at its new place.
    Arrive(&'a MovedEntry),
    /// Removes a parent, if it is empty now.
    Prune(&'a EmptyParent),
}

/// What a task does in a round.
pub enum Progress {
    Done(Vec<TextEdit>),
    /// The edits take an entry out, and a later task puts it in again.
    CutOut {
        edits: Vec<TextEdit>,
        entry: Box<MovedEntry>,
    },
    /// It needs a parent that another task writes in this round.
    Wait,
}

impl Task<'_> {
    /// `None` if it is not addressed by key.
    pub fn target(&self) -> Option<&Address> {
        match self {
            Task::Operation(operation) => operation.target(),
            Task::MoveFirstKey { target, .. } => Some(target),
            Task::Arrive(entry) => Some(&entry.destination),
            Task::Prune(parent) => Some(&parent.address),
        }
    }

    /// Empty if it is not addressed by key.
    pub fn key(&self) -> &[Segment] {
        self.target().map_or(&[], |target| &target.key)
    }

    pub fn progress(
        &self,
        text: &SourceText<'_>,
        parents: &mut NewParents,
    ) -> Result<Progress, Refusal> {
        match self {
            Task::Operation(operation) => progress_of(operation, text, parents),
            Task::MoveFirstKey { target, to, merged_map } => {
                KeyDeparture { text, target, to, merged_map: Some(merged_map) }.progress(parents)
            }
            Task::Arrive(entry) => {
                insert::insert(&EntryWriter::moved(text, entry), &entry.destination, parents)
            }
            Task::Prune(parent) => Ok(Progress::Done(parent.prune(text)?)),
        }
    }
}

fn progress_of(
    operation: &Operation,
    text: &SourceText<'_>,
    parents: &mut NewParents,
) -> Result<Progress, Refusal> {
    let edits = match operation {
        Operation::RewriteString { target, rewrite } => strings::rewrite(text, target, rewrite)?,
        Operation::RewriteSource { span, rewrite } => {
            vec![TextEdit::replace(span.range(), rewrite(text.of(*span)))]
        }
        Operation::Set { target, value } => values::set(text, target, value)?,
        Operation::Restate { target, value } => values::restate(text, target, value)?,
        Operation::WrapInList { target } => wrap::wrap(text, target)?,
        Operation::MarkOverride { target } => keys::mark_override(text, target),
        Operation::InsertItems { before, items } => vec![items::insert(text, before, items)?],
        Operation::Remove { target, comments } => remove::remove(text, target, *comments)?,
        Operation::RemoveDuplicate { key_span } => remove::remove_duplicate(text, *key_span)?,
        Operation::MoveFile { .. } => Vec::new(),
        Operation::Insert { target, value } => {
            return insert::insert(&EntryWriter::new(text, &target.key, value), target, parents);
        }
        Operation::MoveKey { target, to } => {
            return KeyDeparture { text, target, to, merged_map: None }.progress(parents);
        }
    };
    Ok(Progress::Done(edits))
}
