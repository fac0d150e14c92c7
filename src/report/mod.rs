//! Turns the results of the application into text. Nothing here prints, and users' text goes
//! through `escape` everywhere but in a patch and in the YAML of `render`, which must be exact.
//! Before that, it goes through the `gate`, which hides secrets.
//!
//! A command with several formats has one struct that holds all that its report says, such as
//! `Checked`, and a file for each format. The JSON formats are together in `wire`.

pub mod catalogue;
pub mod check;
pub mod comparison;
mod error;
pub mod escape;
mod excerpt;
pub mod explanation;
mod gate;
pub mod learning;
mod location;
mod markdown;
mod message;
pub mod migration;
pub mod node_names;
mod nodes;
pub mod notices;
mod options;
mod page;
mod patch;
pub mod recovery;
pub mod render;
pub mod rule_tests;
pub mod unseen;
pub mod usages;
pub mod values;
mod wire;

pub use error::{error, error_message};
use gate::{Cleared, Gate};
use nodes::Noun;
pub use options::OutputOptions;
use page::{Page, Tone};
