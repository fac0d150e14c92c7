//! Works through tasks in rounds. In a round, every task looks at the same text, and the edits of
//! those that do not overlap are made at once. The others try again in the text that results.

use foldhash::HashSet;

use super::tasks::{MovedEntry, NewParents, Progress, Task};
use super::text::{SourceText, first_line_end};
use super::text_edit::DisjointEdits;
use super::{FileEdits, OffsetMap, Refusal, TextEdit, splice};
use crate::base::fault::Cause;
use crate::base::key::Segment;
use crate::change::Address;
use crate::model::{File, Flaw};

/// A file that is being edited.
pub struct Editor<'a> {
    original: &'a File,
    edited: Option<File>,
    offsets: OffsetMap,
    /// That of the original, since a round may leave no line to tell it from.
    line_end: &'static str,
    new_parents: NewParents,
    /// The entries that are cut out and not yet put in again.
    moved_entries: Vec<MovedEntry>,
}

impl<'a> Editor<'a> {
    pub fn new(original: &'a File) -> Editor<'a> {
        Editor {
            original,
            edited: None,
            offsets: OffsetMap::identity(),
            line_end: first_line_end(original.text()),
            new_parents: NewParents::default(),
            moved_entries: Vec::new(),
        }
    }

    /// The text as it is now.
    pub fn text(&self) -> SourceText<'_> {
        SourceText::new(self.file(), &self.offsets, self.line_end)
    }

    fn file(&self) -> &File {
        self.edited.as_ref().unwrap_or(self.original)
    }

    pub fn take_moved_entries(&mut self) -> Vec<MovedEntry> {
        std::mem::take(&mut self.moved_entries)
    }

    /// Takes as many rounds as the tasks need.
    pub fn complete(&mut self, mut tasks: Vec<Task<'_>>) -> Result<(), Refusal> {
        while !tasks.is_empty() {
            let count = tasks.len();
            tasks = self.round(tasks)?;
            if tasks.len() == count {
                return Err(Refusal::OverlappingEdits);
            }
        }
        Ok(())
    }

    /// Returns the tasks that have to wait.
    pub fn round<'t>(&mut self, tasks: Vec<Task<'t>>) -> Result<Vec<Task<'t>>, Refusal> {
        self.new_parents.begin_round();
        let file = self.edited.as_ref().unwrap_or(self.original);
        let text = SourceText::new(file, &self.offsets, self.line_end);

        let mut edits = DisjointEdits::default();
        let mut waiting = Vec::new();
        // If a later task went ahead in such a list, the index of the waiting one would not hold.
        let mut waiting_lists = HashSet::default();
        for task in tasks {
            let list = task.target().and_then(enclosing_list);
            if list.as_ref().is_some_and(|list| waiting_lists.contains(list)) {
                waiting.push(task);
                continue;
            }

            let is_done = match task.progress(&text, &mut self.new_parents)? {
                Progress::Done(own) => edits.try_add(own),
                Progress::CutOut { edits: own, entry } => {
                    let is_cut_out = edits.try_add(own);
                    if is_cut_out {
                        self.moved_entries.push(*entry);
                    }
                    is_cut_out
                }
                Progress::Wait => false,
            };
            if !is_done {
                waiting.push(task);
                if let Some(list) = list {
                    waiting_lists.insert(list);
                }
            }
        }

        self.make_checked(&edits.into_ascending())?;
        Ok(waiting)
    }

    fn make_checked(&mut self, edits: &[TextEdit]) -> Result<(), Refusal> {
        if edits.is_empty() {
            return Ok(());
        }
        self.make(edits);
        if let Some(Flaw { cause: Cause::Syntax(message), .. }) = self.file().parse_error() {
            return Err(Refusal::ResultDoesNotParse(message.clone()));
        }
        Ok(())
    }

    /// Makes edits that are ascending and do not overlap.
    pub fn make(&mut self, edits: &[TextEdit]) {
        let file = self.file();
        self.edited = Some(file.trial(splice(file.text(), edits)));
        self.offsets = self.offsets.after(edits);
    }

    pub fn finish(self) -> FileEdits {
        let edits = self.offsets.edits(self.file().text());
        FileEdits { edits, offsets: self.offsets }
    }
}

/// The address of the list, if the target is an item of one.
fn enclosing_list(target: &Address) -> Option<Address> {
    match target.key.last() {
        Some(Segment::Index(_)) => Some(target.with_key(target.key.parent())),
        _ => None,
    }
}
