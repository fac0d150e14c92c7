//! Works through tasks in rounds. In a round, every task looks at the same text, and the edits of
//! those that do not overlap are made at once. The others try again in the text that results.

use foldhash::HashSet;

use super::tasks::{Delay, MovedEntry, Reservations, StrayComments, Task, TaskEdits};
use super::text::{SourceText, first_line_end};
use super::text_edit::DisjointEdits;
use super::{FileEdits, OffsetMap, Refusal, TextEdit, Turns, seams, splice};
use crate::base::fault::Cause;
use crate::base::key::Segment;
use crate::base::limits;
use crate::change::Address;
use crate::model::{File, Flaw};

/// A file that is being edited.
pub struct Editor<'a> {
    original: &'a File,
    turns: &'a Turns,
    edited: Option<File>,
    offsets: OffsetMap,
    /// That of the original, since a round may leave no line to tell it from.
    line_end: &'static str,
    reservations: Reservations,
    in_transit: InTransit,
}

/// What is cut out and not yet put in again.
#[derive(Default)]
struct InTransit {
    entries: Vec<MovedEntry>,
    comments: Vec<StrayComments>,
}

impl InTransit {
    /// Returns false if the edits overlap others.
    fn accept(&mut self, own: TaskEdits, rank: isize, edits: &mut DisjointEdits) -> bool {
        if !edits.try_add(own.edits, rank) {
            return false;
        }
        self.entries.extend(own.moved_entry.map(|entry| *entry));
        self.comments.extend(own.stray_comments);
        true
    }
}

/// What a round leaves for the next.
#[derive(Default)]
pub struct Leftover<'t> {
    tasks: Vec<Task<'t>>,
    /// What to tell if the tasks never get their turn.
    pub blocked_by: Option<Refusal>,
    has_edited: bool,
    /// The parents of what the tasks are about.
    parents: HashSet<Address>,
}

impl<'t> Leftover<'t> {
    fn add(&mut self, task: Task<'t>) {
        if let Some(target) = task.target() {
            self.parents.extend((0..target.key.len()).map(|length| target.first_levels(length)));
        }
        self.tasks.push(task);
    }

    /// If a parent left, or an item of a list on the way, the key of a waiting task would not hold.
    fn holds_back(&self, task: &Task<'_>) -> bool {
        let Some(target) = task.target().filter(|_| !self.parents.is_empty()) else { return false };
        match target.key.last() {
            Some(Segment::Index(_)) => self.parents.contains(&target.with_key(target.key.parent())),
            _ => self.parents.contains(target),
        }
    }
}

impl<'a> Editor<'a> {
    pub fn new(original: &'a File, turns: &'a Turns) -> Editor<'a> {
        Editor {
            original,
            turns,
            edited: None,
            offsets: OffsetMap::identity(),
            line_end: first_line_end(original.text()),
            reservations: Reservations::default(),
            in_transit: InTransit::default(),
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
        std::mem::take(&mut self.in_transit.entries)
    }

    pub fn take_stray_comments(&mut self) -> Vec<StrayComments> {
        std::mem::take(&mut self.in_transit.comments)
    }

    /// Takes as many rounds as the tasks need.
    pub fn complete(&mut self, mut tasks: Vec<Task<'_>>) -> Result<(), Refusal> {
        // A task may need a round for each level of flow style that it opens up.
        let mut preparing_rounds = 0;
        while !tasks.is_empty() {
            let count = tasks.len();
            let leftover = self.round(tasks)?;
            tasks = leftover.tasks;
            preparing_rounds = if tasks.len() == count { preparing_rounds + 1 } else { 0 };
            if preparing_rounds > limits::NESTING || (tasks.len() == count && !leftover.has_edited)
            {
                return Err(leftover.blocked_by.unwrap_or(Refusal::OverlappingEdits));
            }
        }
        Ok(())
    }

    pub fn round<'t>(&mut self, tasks: Vec<Task<'t>>) -> Result<Leftover<'t>, Refusal> {
        self.reservations.begin_round();
        let file = self.edited.as_ref().unwrap_or(self.original);
        let text = SourceText::new(file, &self.offsets, self.line_end);

        let mut edits = DisjointEdits::default();
        let mut leftover = Leftover::default();
        for task in tasks {
            if leftover.holds_back(&task) {
                leftover.add(task);
                continue;
            }
            match task.progress(&text, &mut self.reservations) {
                Ok(own) => {
                    let rank = self.turns.rank(task.key(), own.leads);
                    if self.in_transit.accept(own, rank, &mut edits) {
                        continue;
                    }
                }
                Err(Delay::Prepare(own)) => {
                    self.in_transit.accept(own, 0, &mut edits);
                }
                Err(Delay::Wait) => {}
                Err(Delay::Blocked(refusal)) => {
                    leftover.blocked_by.get_or_insert(refusal);
                }
                Err(Delay::Refused(refusal)) => return Err(refusal),
            }
            leftover.add(task);
        }

        let edits = edits.into_ascending();
        let seams = seams::find(&text, &edits);
        leftover.has_edited = !edits.is_empty();
        self.make_checked(&edits)?;
        self.make_checked(&seams::mend(&self.text(), &seams))?;
        Ok(leftover)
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
