//! YAML as the engines read it, in a tree that knows the bytes of every key and value.
//!
//! What strings and keys mean beyond YAML is the caller's business: see `Markup`.

mod build;
#[cfg(any(fuzzing, test))]
pub mod compare;
pub mod emit;
mod expansion;
mod hints;
mod libyaml;
mod map;
mod markup;
mod node;
mod scalar;
pub mod search;
mod simple;
mod tags;
pub mod typing;

pub use build::{parse, parse_one};
pub(super) use expansion::Expansion;
pub use map::{Entry, Map};
pub use markup::{Flavor, Markup};
pub use node::{Kind, Node, Style};
