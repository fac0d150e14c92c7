//! Resolves views exactly as reclass does, and goes on after a fault.

mod alike;
mod dependencies;
mod derive;
mod evaluate;
mod extract;
mod fold;
mod hierarchy;
mod inventory;
mod merge;
pub mod provenance;
mod references;
#[cfg(test)]
pub mod samples;
mod scope;
#[cfg(test)]
mod shortcut_tests;
mod size;
mod view;

pub use dependencies::{ModelChange, affected_views};
pub use derive::cluster_of;
pub use evaluate::Resolver;
pub use hierarchy::{Hierarchy, Resolved, ViewId};
pub use scope::Scope;
pub use view::{Via, View};

#[cfg(test)]
mod tests;
