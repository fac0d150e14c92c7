//! Resolves views exactly as reclass does, and goes on after a fault.
//!
//! - Which views there are: `hierarchy`, made by `build` within a `scope`, with nodes from `salt`
//!   and `commodore`. `view_index` finds those that have a document.
//! - The layers of one: `view` and `layering`, and its `applications`; `provenance` finds those that set a key.
//! - Its values: `results` starts a `resolver` in a `mode`. That works on the tree of `merge`, with
//!   `fold`, `references` and their `spelling`, `queries` over the `inventory`, `size` and `extract`.
//!   `trace` does the same, and tells what became of each layer. `written` and `long_lists` spare that work.
//! - The views of Airship's sites, which are resolved as Deckhand does it: `deckhand`.
//! - Which views can be left out: `dependencies`, and `alike`.

mod alike;
mod applications;
mod build;
mod commodore;
mod deckhand;
mod dependencies;
mod extract;
mod fold;
mod hierarchy;
mod include_graph;
mod inventory;
mod layering;
mod long_lists;
mod merge;
mod mode;
pub mod provenance;
mod queries;
mod references;
mod resolver;
mod results;
mod salt;
mod scope;
mod size;
mod spelling;
pub mod trace;
mod view;
mod view_index;
pub mod written;

pub use deckhand::{MissingSecrets, RenderedSite, SiteMember};
pub use dependencies::{ModelChange, affected_views, revised_views};
pub use fold::MergeRule;
pub use hierarchy::{Hierarchy, ViewId};
pub use long_lists::ViewList;
pub use resolver::Resolver;
pub use results::{MatchedValue, Resolved, ViewFaults};
pub use salt::{cluster_of, cluster_of_class, cluster_of_node, describes_nodes};
pub use scope::Scope;
pub use view::{DerivedHost, Via, View};

#[cfg(test)]
pub mod samples;
#[cfg(test)]
mod shortcut_tests;
#[cfg(test)]
mod tests;
