//! Changes a model in memory: plan, edit, parse again, prove.
//!
//! The files beside this one hold the types that these stages hand to each other.

mod asked_names;
mod class_matches;
mod description;
pub mod edit;
mod indexed;
mod key_set;
mod lookups;
pub mod new_classes;
pub mod new_files;
mod operation;
mod path_filter;
pub mod plan;
mod planned;
pub mod prove;
pub mod run;
pub mod salt;
mod unmatched;

pub use description::{Change, GainedKeys, Needless, Origin, RemovalClaim};
pub use operation::{Address, Comments, Operation, Rewrite};
pub use path_filter::PathFilter;
pub use planned::{Blocking, Certainty, DocKey, Plan, SecondName, Skip, Tie, Warning};
