//! Asks the `git` program, without touching the working tree or the index.

mod blobs;
mod checkout;
mod command;
mod history;
mod staged;
mod tree;

pub(super) use checkout::{Checkout, declared_submodules};
pub use history::{commit_of, merge_base, renames, renames_between};
pub use staged::{StagedChange, StagingArea};
pub use tree::Pin;
pub(super) use tree::{Blob, GitTree};
