//! What reclass reads into strings and keys: `${…}`, `$[…]`, `~key` and `=key`.
//!
//! One scanner knows the marks and their escapes. `pieces` builds on it what the resolver
//! evaluates, and `uses` builds on it the places that the index and the editor need.

mod known;
mod marks;
mod pieces;
mod query;
mod scanner;
mod uses;

pub use marks::{KeyParts, Prefix, ReferencePath, Syntax};
pub use pieces::{Malformed, Piece, ReadPath, Template};
pub use query::{Operand, Query, QueryTest};
pub use uses::{PathReplacement, ReferenceKind};

#[cfg(test)]
mod tests;
