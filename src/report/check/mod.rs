//! The report of `check`, in each format.

mod checked;
mod commands;
mod finding;
mod github;
mod human;
mod junit;
mod summary;

pub use checked::Checked;
pub(super) use checked::all_findings;
pub(super) use finding::{Finding, RelatedLocation};
pub use github::github;
pub use human::{concise, human};
pub use junit::junit;

pub use super::wire::check::json;
pub use super::wire::sarif::sarif;
