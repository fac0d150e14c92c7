//! What reclass reads into strings and keys: `${…}`, `$[…]`, `~key` and `=key`.
//!
//! One scanner knows the marks and their escapes. `pieces` builds on it what the resolver
//! evaluates, and `uses` builds on it the places that the index and the editor need.

mod marks;
mod pieces;
mod query;
mod scanner;
mod uses;

pub use marks::{KeyParts, Prefix, ReferencePath, Syntax};
pub use pieces::{Malformed, Piece, Template};
pub use query::{Operand, Query, QueryTest};
pub use uses::{PathEnd, PathName, PathReplacement, ReferenceKind, ReferenceUse};

/// OLD API: use `ReferencePath`.
pub use marks::ReferencePath as Path;
/// OLD API: use `QueryTest`.
pub use query::QueryTest as Test;

#[cfg(test)]
mod tests;
