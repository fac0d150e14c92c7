//! What the user has said to each change, so that a run that starts again asks nothing twice.

use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;

use super::Proposal;
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::change::Change;

#[derive(Default)]
pub struct Answers(Mutex<AnswerLog>);

#[derive(Default)]
struct AnswerLog {
    earlier: HashMap<AskedChange, bool>,
    /// Since the run last started. Two of its steps may propose the same words.
    latest: HashMap<AskedChange, bool>,
}

/// The place of a change depends on the edits before it, so it is left out.
#[derive(PartialEq, Eq, Hash)]
struct AskedChange {
    doc: DocId,
    key: Key,
    summary: String,
}

impl AskedChange {
    fn of(change: &Change) -> AskedChange {
        let (key, summary) = (change.key.clone(), change.summary.clone());
        AskedChange { doc: change.place.doc, key, summary }
    }
}

impl Answers {
    fn log(&self) -> MutexGuard<'_, AnswerLog> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get_or_ask(&self, proposal: &Proposal<'_>, ask: impl Fn(&Proposal<'_>) -> bool) -> bool {
        let changes: Vec<AskedChange> =
            proposal.changes.iter().map(|change| AskedChange::of(change)).collect();
        let known: Option<Vec<bool>> =
            changes.iter().map(|change| self.log().earlier.get(change).copied()).collect();
        let answer = match known {
            Some(answers) => !answers.contains(&false),
            None => ask(proposal),
        };
        self.log().latest.extend(changes.into_iter().map(|change| (change, answer)));
        answer
    }

    pub fn start_again(&self) {
        let mut log = self.log();
        let latest = std::mem::take(&mut log.latest);
        log.earlier.extend(latest);
    }

    pub fn has_refusal(&self) -> bool {
        let log = self.log();
        log.earlier.values().chain(log.latest.values()).any(|&answer| !answer)
    }
}
