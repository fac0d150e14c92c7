//! No view may gain a fault. Those that it had before do not count against an edit.

use foldhash::HashSet;

use super::views::{Mismatch, ViewPair};
use crate::base::fault::{Cause, Fault};
use crate::base::key::Key;

/// What makes a fault the same one after an edit, when its line may have changed.
#[derive(PartialEq, Eq, Hash)]
struct FaultIdentity {
    lint: &'static str,
    subject: Key,
}

fn identity(fault: &Fault) -> FaultIdentity {
    let subject = match &fault.cause {
        Cause::Unresolved { path, .. } => path.clone(),
        Cause::ClassNotFound(name) => Key::of(&[*name]),
        _ => fault.key.clone(),
    };
    FaultIdentity { lint: fault.lint_id(), subject }
}

impl ViewPair<'_> {
    /// For a step that is meant to change values. Where a part of the model is out of sight, it may
    /// refer to something there, but it may not take away what a reference has read.
    pub fn require_no_new_fault(&self) -> Result<(), Mismatch> {
        self.require_no_new_fault_or(|path| self.expected.parameters.get(path).is_some())
    }

    /// The same, where `worked_before` tells which newly open references used to have a value.
    pub fn require_no_new_fault_or(
        &self,
        worked_before: impl Fn(&Key) -> bool,
    ) -> Result<(), Mismatch> {
        // A class that is part of a larger view may leave it to that one to define a key.
        let is_top = self.attempt.after.is_top(self.new_view);
        match self.first_new_fault(|path| is_top && worked_before(path)) {
            Some(fault) => Err(Mismatch::new(self.describe(fault))),
            None => Ok(()),
        }
    }

    /// For a step that only rearranges: every newly open reference counts, in any view.
    pub(super) fn require_no_new_open_reference(&self) -> Result<(), Mismatch> {
        let Some(fault) = self.first_new_fault(|_| true) else { return Ok(()) };
        let key = self.keys_related_to(&identity(fault).subject).first().copied().cloned();
        Err(Mismatch { key, message: self.describe(fault) })
    }

    /// `counts_if_open` judges an open reference that something out of sight might define.
    fn first_new_fault(&self, counts_if_open: impl Fn(&Key) -> bool) -> Option<&Fault> {
        let mut known = HashSet::default();
        for fault in &self.expected.faults {
            let old = identity(fault);
            known.insert(FaultIdentity { lint: old.lint, subject: self.moved(&old.subject) });
            known.insert(old);
        }
        let counts = |fault: &Fault| {
            self.attempt.after.is_certain(self.new_view, fault)
                || matches!(&fault.cause, Cause::Unresolved { path, .. } if counts_if_open(path))
        };
        self.actual.faults.iter().find(|fault| !known.contains(&identity(fault)) && counts(fault))
    }

    /// It gives no line, since that would be one of the edited text.
    fn describe(&self, fault: &Fault) -> String {
        let model = &self.attempt.after.model;
        let path = model.shown(model.file_of(fault.place.doc));
        let place = if fault.key.is_empty() { path } else { format!("`{}` in {path}", fault.key) };
        format!("{place} would fail: {}", fault.message())
    }
}
