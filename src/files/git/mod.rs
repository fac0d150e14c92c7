//! Asks the `git` program, without touching the working tree or the index.

mod blobs;
mod checkout;
mod command;
mod history;
mod tree;

pub(super) use checkout::{Checkout, declared_submodules};
pub use history::{merge_base, renames, staged_paths};
pub use tree::Pin;
pub(super) use tree::{Blob, GitTree};
