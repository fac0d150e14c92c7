//! A task is what is done in one go, within one round. This file says which code finds its edits.

mod cut;
mod entry_writer;
mod flow_insertion;
mod hand_over;
mod insert;
mod insertion;
mod items;
mod keys;
mod move_key;
mod open_up;
mod prune;
mod rearrange;
mod remove;
mod reservations;
mod spelled_value;
mod split;
mod split_set;
mod strings;
mod values;
mod wrap;

use std::borrow::Cow;

pub use cut::MovedEntry;
use entry_writer::EntryWriter;
pub use hand_over::StrayComments;
pub use prune::EmptyParent;
use rearrange::Rearrangement;
pub use reservations::Reservations;
use spelled_value::SpelledValue;
pub use split::split;

use super::text::SourceText;
use super::{Refusal, TextEdit};
use crate::base::key::Segment;
use crate::change::{Address, Operation};

pub enum Task<'a> {
    /// An operation, or its part for one key of a map that is merged into another.
    Operation(Cow<'a, Operation>),
    /// Replaces a value of which nothing stays.
    Replace(Address, SpelledValue<'a>),
    /// Writes a key into a map that has it only from a merge key.
    Override(&'a Address, SpelledValue<'a>),
    /// Gives a map or a list other members, some of which it has already.
    Rearrange(Rearrangement<'a>),
    /// Puts an entry that was cut out at its new place.
    Arrive(&'a MovedEntry),
    /// Removes a parent, if it is empty now.
    Prune(&'a EmptyParent),
    /// Puts comments whose key has gone above another.
    HandOver(&'a StrayComments),
}

/// What a task does in a round.
pub type Progress = Result<TaskEdits, Delay>;

#[derive(Default)]
pub struct TaskEdits {
    pub edits: Vec<TextEdit>,
    /// What the edits take out, for a later task to put in again.
    pub moved_entry: Option<Box<MovedEntry>>,
    pub stray_comments: Option<StrayComments>,
    /// They put a key first in its map, or right after a given one.
    pub leads: bool,
}

impl From<Vec<TextEdit>> for TaskEdits {
    fn from(edits: Vec<TextEdit>) -> TaskEdits {
        TaskEdits { edits, ..TaskEdits::default() }
    }
}

impl From<TextEdit> for TaskEdits {
    fn from(edit: TextEdit) -> TaskEdits {
        TaskEdits::from(vec![edit])
    }
}

/// Why a task is not done in this round.
pub enum Delay {
    /// These edits change no data, and give the text a layout in which the task can be done.
    Prepare(TaskEdits),
    /// It needs something that another task changes in this round.
    Wait,
    /// It is refused, unless another task removes the cause.
    Blocked(Refusal),
    Refused(Refusal),
}

impl From<Refusal> for Delay {
    fn from(refusal: Refusal) -> Delay {
        Delay::Refused(refusal)
    }
}

impl Task<'_> {
    pub fn operation(&self) -> Option<&Operation> {
        match self {
            Task::Operation(operation) => Some(operation),
            _ => None,
        }
    }

    /// `None` if it is not addressed by key.
    pub fn target(&self) -> Option<&Address> {
        match self {
            Task::Operation(operation) => operation.target(),
            Task::Replace(target, _) => Some(target),
            Task::Override(target, _) => Some(target),
            Task::Rearrange(rearrangement) => Some(&rearrangement.target),
            Task::Arrive(entry) => Some(&entry.destination),
            Task::Prune(parent) => Some(&parent.address),
            Task::HandOver(comments) => Some(&comments.heir),
        }
    }

    /// Empty if it is not addressed by key.
    pub fn key(&self) -> &[Segment] {
        self.target().map_or(&[], |target| &target.key)
    }

    pub fn progress(&self, text: &SourceText<'_>, reserved: &mut Reservations) -> Progress {
        match self {
            Task::Operation(operation) => progress_of(operation, text, reserved),
            Task::Replace(target, value) => values::set(text, target, *value),
            Task::Override(target, value) => {
                insert::override_merged(&EntryWriter::new(text, target, *value), target)
            }
            Task::Rearrange(rearrangement) => rearrangement.progress(text),
            Task::Arrive(entry) => {
                insert::insert(&EntryWriter::moved(text, entry), &entry.destination, reserved)
            }
            Task::Prune(parent) => parent.prune(text, reserved),
            Task::HandOver(comments) => comments.hand_over(text),
        }
    }
}

fn progress_of(
    operation: &Operation,
    text: &SourceText<'_>,
    reserved: &mut Reservations,
) -> Progress {
    match operation {
        Operation::RewriteString { target, rewrite } => strings::rewrite(text, target, rewrite),
        Operation::RewriteSource { span, rewrite } => {
            let edit = TextEdit::replace(span.range(), rewrite(text.of(*span)));
            Ok(edit.through_scalar_end(text).into())
        }
        Operation::Set { target, value } => values::set(text, target, value.into()),
        Operation::Restate { target, value } => values::restate(text, target, value.into()),
        Operation::WrapInList { target } => wrap::wrap(text, target),
        Operation::MarkOverride { target } => Ok(keys::mark_override(text, target).into()),
        Operation::UnmarkOverride { target } => Ok(keys::unmark_override(text, target).into()),
        Operation::InsertItems { before, items } => items::insert(text, before, items),
        Operation::Remove { target, comments } => remove::remove(text, target, comments, reserved),
        Operation::RemoveDuplicate { key_span } => remove::remove_duplicate(text, *key_span),
        Operation::MoveFile { .. } => Ok(TaskEdits::default()),
        Operation::Insert { target, value } => {
            insert::insert(&EntryWriter::new(text, target, value.into()), target, reserved)
        }
        Operation::InsertAt { target, value, placement } => {
            let writer = EntryWriter::new(text, target, value.into()).placed(placement);
            insert::insert(&writer, target, reserved)
        }
        Operation::MoveKey { target, to } => move_key::depart(text, target, to, reserved),
    }
}
