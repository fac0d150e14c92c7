//! Renders the sites of an Airship repo as Deckhand does, and goes on after a fault.
//!
//! A site is rendered as a whole, since one document can change another: see `heap`.
//!
//! 1. `site` gathers the documents, and `parents` finds the parent of each.
//! 2. `order` puts each document after its parent and its sources.
//! 3. `actions` and then `substitutions` make its data, with `lookup` to find and set keys.
//!    `missing` says what it means that a source is not there.
//! 4. `member` gives each document that counts a view.
//!
//! `provenance` says which definitions of a key can count, and `writers` which ones did.
//! `size` holds the data to the limits.

mod actions;
mod heap;
mod lookup;
mod member;
mod missing;
mod order;
mod parents;
pub(super) mod provenance;
mod site;
mod size;
mod substitutions;
pub(super) mod writers;

pub(super) use heap::{CellWriter, DestinationId};
pub use member::SiteMember;
pub(super) use member::views;
pub use site::{MissingSecrets, RenderedSite};
