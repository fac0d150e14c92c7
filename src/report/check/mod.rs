//! The report of `check`, in each format.

mod checked;
mod commands;
mod finding;
mod fingerprint;
mod github;
mod human;
mod junit;
mod summary;

pub use checked::{Checked, all_unseen};
pub(super) use checked::{RuleDescription, all_findings};
pub(super) use finding::Finding;
pub(super) use fingerprint::Fingerprints;
pub use github::github;
pub use human::{concise, human};
pub use junit::junit;

pub use super::wire::check::json;
pub use super::wire::gitlab::gitlab;
pub use super::wire::sarif::sarif;
