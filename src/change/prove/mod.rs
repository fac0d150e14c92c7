//! The proof: a second opinion on one step's edits, before anything is written.
//!
//! It sees the model before and after the edit, and the step. It uses nothing of `plan` or `edit`.
//! Each step has a `Contract` in `steps/`, which is checked in three stages:
//!
//! 1. Every view that the edit can reach is resolved again, and gets what the step promises.
//! 2. Every edited document holds its old data with the step applied, and nothing else. Its
//!    comments, tags, anchors and aliases are with their keys.
//! 3. The step was applied wherever it must be, and nowhere that it may not be.
//!
//! A stage runs only if those before it pass, so a refusal gives the plainest reason.

mod aliases;
mod attempt;
mod by_accounts;
mod class_steps;
mod contract;
mod deckhand;
mod documents;
mod faults;
mod files;
mod placement;
mod plain_data;
mod recipients;
mod related_keys;
mod relied_on;
mod sameness;
mod scope;
mod setters;
mod steps;
mod targets;
mod templates;
#[cfg(test)]
mod tests;
mod together;
mod views;
mod written;

use rayon::prelude::*;

pub use attempt::{Account, Attempt, Claim, Excuse, Intent};
pub use by_accounts::{StepAccount, prove_by_accounts};
use contract::Contract;
pub use together::{JointAttempt, prove_together};
pub use views::check_new_nodes;

use crate::base::data::{Difference, Value};
use crate::base::key::Key;
use crate::base::span::{DocSpan, FileId};
use crate::resolve::ViewId;

/// The views for which an edit was proven, in the order of their ids.
#[derive(Default)]
pub struct Proof {
    pub views: Vec<ProvenView>,
}

pub struct ProvenView {
    /// Among the views before the edit.
    pub view: ViewId,
    /// What it gets differently. Empty for a class that is part of a larger view.
    pub effects: Vec<Difference>,
    /// It is a node that reclass can render neither before the edit nor after it.
    pub keeps_failing: bool,
    pub fallbacks: Vec<Fallback>,
    /// For a class: the keys that its references no longer find in its own view.
    pub opened: Vec<Key>,
    /// What it gains because it copies the block around a moved key.
    pub second_names: Vec<Key>,
}

/// An old key that now has the value of a file that keeps it.
pub struct Fallback {
    pub key: Key,
    /// The definition that comes into force, in the model after the edit.
    pub source: DocSpan,
    pub before: Value,
    pub after: Value,
}

/// Why an edit is refused.
#[derive(Default)]
pub struct Failure {
    /// The edits of these files are to blame. If there are none, any edit may be.
    pub files: Vec<FileId>,
    /// If this is known, only the edits for this key are to blame.
    pub key: Option<Key>,
    pub message: String,
    /// The view that would gain a fault at `key`, or in a reference to it.
    pub faulty_view: Option<ViewId>,
}

/// A refusal has at least one failure.
pub fn prove(attempt: &Attempt<'_>) -> Result<Proof, Vec<Failure>> {
    check(attempt, &*contract::of(attempt))
}

fn check(attempt: &Attempt<'_>, contract: &dyn Contract) -> Result<Proof, Vec<Failure>> {
    let edited = attempt.edited_files();

    let mut failures: Vec<Failure> =
        edited.par_iter().filter_map(|&file| files::check(attempt, contract, file).err()).collect();
    let mut proof = Proof::default();
    let mut further = Vec::new();
    for result in views::check_all(attempt, contract) {
        match result {
            Ok(proven) => proof.views.push(proven),
            Err(own) => {
                let mut own = own.into_iter();
                failures.extend(own.next());
                further.extend(own.enumerate());
            }
        }
    }
    failures.extend(views::check_new_nodes(attempt));
    failures.extend(deckhand::check(attempt));
    // The second failures of all views come before the third, as they would in later attempts.
    further.sort_by_key(|(rank, _)| *rank);
    failures.extend(further.into_iter().map(|(_, failure)| failure));
    refuse_if_any(failures)?;

    let check = |&file: &FileId| {
        let of_data = documents::check(attempt, contract, file);
        of_data.and_then(|()| written::check(attempt, contract, file)).err()
    };
    refuse_if_any(edited.par_iter().filter_map(check).collect())?;

    contract.check_coverage().map_err(|failure| vec![failure])?;
    Ok(proof)
}

fn refusal(message: &str) -> Vec<Failure> {
    vec![Failure { message: message.to_owned(), ..Failure::default() }]
}

fn refuse_if_any(failures: Vec<Failure>) -> Result<(), Vec<Failure>> {
    if failures.is_empty() { Ok(()) } else { Err(failures) }
}
