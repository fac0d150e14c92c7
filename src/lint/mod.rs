//! What `check` finds: the faults of views, the lints, and what the rules would change or forbid.
//!
//! `lints` holds one file for each lint, and `rules` turns rules into findings. `run` starts all of
//! them, and `findings` decides what is reported, and in which order. Nothing here changes a model.

mod blind_spots;
mod causes;
mod consequences;
mod definition;
pub mod diagnostic;
mod faults;
mod findings;
mod lints;
mod own_files;
mod params;
mod rare_keys;
mod removal;
mod renamed;
mod rules;
mod run;
mod similar_names;
mod since;
#[cfg(test)]
mod tests;
mod untracked;

pub use blind_spots::BlindSpot;
pub use definition::{Example, Lint};
pub use findings::{Findings, fixes};
pub use lints::LINTS;
pub use renamed::{missing_classes, suggest_renamed};
pub use run::{CheckRequest, check, scope};
pub use since::{Baseline, check_since};
pub use untracked::add_untracked_includes;

/// What the file of a lint needs.
mod prelude {
    pub(super) use crate::base::severity::Severity;
    pub(super) use crate::lint::definition::{Check, Lint, LintedDocument, ReportedFault, example};
    pub(super) use crate::lint::diagnostic::{Diagnostic, Help};
}
