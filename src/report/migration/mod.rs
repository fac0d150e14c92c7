//! The report of `migrate` and `mv`, in each format.

mod chain;
mod files;
mod html;
mod human;
mod markdown;
mod migrated;
mod overview;
mod patch;
mod proof;
mod proposal;
mod verdict;

pub(super) use files::{ChangedFile, EditKind, LocatedEdit};
pub use html::html;
pub use human::human;
pub use markdown::markdown;
pub use migrated::Migrated;
pub use patch::{asides, diff};
pub use proposal::proposal;

pub use super::wire::migrate::json;
pub(super) use verdict::verdict;
