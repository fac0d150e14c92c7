//! Lookups in what a Salt master says of its nodes. They know nothing of any step, and both the
//! planner and the proof use them.

mod descriptions;
mod entries;
mod hosts;

pub use descriptions::after_counted;
pub use entries::{EntrySite, sites_of_param, written_entries};
pub use hosts::{HostGroup, hosts};
