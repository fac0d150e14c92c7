//! What a run did, as data for the reports.

use std::collections::BTreeSet;

use super::Verified;
use crate::analysis::effects::Effects;
use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::span::FileId;
use crate::change::{Change, Skip, Warning};
use crate::model::{DocKind, Model};
use crate::readers::ReaderGap;

/// Every `place` and `origin` in it is in the model as it was at the start of the run. The
/// operations of a change are in the terms of the step that made it.
#[derive(Default)]
pub struct Outcome {
    /// In the order of their files and places.
    pub applied: Vec<AppliedChange>,
    /// In the order of their files and places.
    pub skipped: Vec<ReportedSkip>,
    /// How many changes the user said no to.
    pub declined: usize,
    pub warnings: Vec<Warning>,
    /// What the edits need: a rule's own `notice`, or a version of reclass.
    pub notices: Vec<RuleNotice>,
    /// The globs, keys and conditions that match nothing.
    pub unmatched: Vec<RuleNotice>,
    /// Empty unless the options ask for it.
    pub effects: Effects,
    /// Nodes that the changes reach and that failed before them.
    pub failing: BTreeSet<Name>,
    pub proven: BTreeSet<ProvenRoot>,
    /// Edited classes that no node includes.
    pub uncovered: BTreeSet<FileId>,
    pub verified: Verified,
    /// Code that may read a key that was moved or removed, and that was not seen.
    pub reader_gaps: Vec<ReaderGap>,
    pub unwanted: Vec<UnwantedChange>,
    /// How often several steps were made at once.
    #[cfg(test)]
    pub batches: usize,
    #[cfg(test)]
    pub batched_changes: usize,
}

impl Outcome {
    /// `model` is that at the start of the run.
    pub fn located_skips(&self, model: &Model) -> Vec<LocatedMessage> {
        let mut skips = Vec::new();
        for ReportedSkip { skip, .. } in &self.skipped {
            let location = model.locate_in(skip.place);
            skips.push(LocatedMessage { location, message: skip.message.clone() });
        }
        skips
    }
}

/// A message that needs no model to say where it belongs.
pub struct LocatedMessage {
    /// `path:line`, or only a path.
    pub location: String,
    pub message: String,
}

/// A change, made or not, that the formulas in sight do not go along with.
pub struct UnwantedChange {
    pub rule: Name,
    pub key: Key,
    pub reason: String,
}

pub struct AppliedChange {
    pub rule: Name,
    pub change: Change,
    /// The nodes that include the changed document.
    pub nodes: Vec<Name>,
}

pub struct ReportedSkip {
    pub rule: Name,
    pub skip: Skip,
    /// The nodes that include the document that is left as it is.
    pub nodes: Vec<Name>,
}

/// Something to know about a rule.
pub struct RuleNotice {
    pub rule: Name,
    pub text: String,
}

/// The root of a view that was proven, in terms that hold from one step to the next.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct ProvenRoot {
    pub kind: DocKind,
    pub name: Name,
    /// `None` for a node, which its name identifies: a derived one has no file of its own.
    pub file: Option<FileId>,
}
