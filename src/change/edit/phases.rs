//! The order in which operations are made. Each is addressed in the terms of the text that its
//! phase sees: a value changes under its old key, and gets its `~` under the new one.

use std::cmp::Reverse;

use super::aliases::SortedSets;
use super::rounds::Editor;
use super::tasks::{self, EmptyParent, StrayComments, Task};
use super::{Refusal, aliases};
use crate::change::Operation;

/// In the order in which they run.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// Edits that name bytes of the original text, and so must come before any other.
    Spans,
    /// Keys are added that later phases may change.
    Additions,
    /// Values change where they are.
    Values,
    /// Lists get new items, once every value that is to be a list is one. A key loses its
    /// `~` here, since the addresses of the values may spell it.
    Items,
    /// Keys leave their places, and then those that move arrive at their new ones.
    Removals,
    Insertions,
    Prefixes,
}

impl Phase {
    /// `None` for an operation that leaves the text as it is.
    fn of(operation: &Operation) -> Option<Phase> {
        match operation {
            Operation::RewriteSource { .. } | Operation::RemoveDuplicate { .. } => {
                Some(Phase::Spans)
            }
            Operation::InsertAt { .. } => Some(Phase::Additions),
            Operation::RewriteString { .. }
            | Operation::Set { .. }
            | Operation::Restate { .. }
            | Operation::WrapInList { .. } => Some(Phase::Values),
            Operation::InsertItems { .. } | Operation::UnmarkOverride { .. } => Some(Phase::Items),
            Operation::Remove { .. } | Operation::MoveKey { .. } => Some(Phase::Removals),
            Operation::Insert { .. } => Some(Phase::Insertions),
            Operation::MarkOverride { .. } => Some(Phase::Prefixes),
            Operation::MoveFile { .. } => None,
        }
    }

    /// The tasks of this phase, for the text as it is now.
    fn tasks<'a>(
        self,
        editor: &Editor<'_>,
        operations: &[&'a Operation],
    ) -> Result<Vec<Task<'a>>, Refusal> {
        let text = editor.text();
        let mut own = operations.to_vec();
        own.retain(|operation| Phase::of(operation) == Some(self));

        let SortedSets { kept, overrides: mut found } = aliases::sort_out_sets(&text, own)?;
        for operation in kept {
            tasks::split(&text, operation, &mut found)?;
        }
        aliases::check(&text, found.iter().filter_map(Task::operation))?;
        Ok(found)
    }
}

/// The first phase. Spans hold for one round only, so an edit that overlaps another is left out.
pub fn edit_by_span(editor: &mut Editor<'_>, operations: &[&Operation]) -> Result<(), Refusal> {
    match editor.round(Phase::Spans.tasks(editor, operations)?)?.blocked_by {
        Some(refusal) => Err(refusal),
        None => Ok(()),
    }
}

/// All other phases.
pub fn edit_by_key(editor: &mut Editor<'_>, operations: &[&Operation]) -> Result<(), Refusal> {
    editor.complete(Phase::Additions.tasks(editor, operations)?)?;
    change_values(editor, Phase::Values.tasks(editor, operations)?)?;
    editor.complete(Phase::Items.tasks(editor, operations)?)?;

    let mut removals = Phase::Removals.tasks(editor, operations)?;
    let parents = EmptyParent::candidates(&removals, operations);
    // Inner keys and later list items go first, so that the keys of the others still hold.
    removals.sort_by(|a, b| b.key().cmp(a.key()));
    editor.complete(removals)?;
    put_moved_entries(editor)?;

    editor.complete(Phase::Insertions.tasks(editor, operations)?)?;
    editor.complete(Phase::Prefixes.tasks(editor, operations)?)?;

    // A parent may be empty only once those below it are gone, so each depth has its own rounds.
    for same_depth in parents.chunk_by(|a, b| a.address.key.len() == b.address.key.len()) {
        editor.complete(same_depth.iter().map(Task::Prune).collect())?;
    }
    let comments = StrayComments::by_heir(editor.take_stray_comments());
    editor.complete(comments.iter().map(Task::HandOver).collect())
}

/// A collection gains and loses members last, and after those inside it, since that changes indexes.
fn change_values(editor: &mut Editor<'_>, tasks: Vec<Task<'_>>) -> Result<(), Refusal> {
    let (mut collections, values): (Vec<_>, Vec<_>) =
        tasks.into_iter().partition(|task| matches!(task, Task::Rearrange(_)));
    editor.complete(values)?;
    collections.sort_by_key(|task| Reverse(task.key().len()));
    while let Some(depth) = collections.first().map(|task| task.key().len()) {
        let count = collections.partition_point(|task| task.key().len() == depth);
        editor.complete(collections.drain(..count).collect())?;
    }
    Ok(())
}

/// Entries that arrive in one map keep the order that they had in the file.
fn put_moved_entries(editor: &mut Editor<'_>) -> Result<(), Refusal> {
    let mut entries = editor.take_moved_entries();
    entries.sort_by_key(|entry| entry.written.original);
    editor.complete(entries.iter().map(Task::Arrive).collect())
}
