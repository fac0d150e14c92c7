//! What a Salt master adds to reclass.

pub mod storage;

/// The marks around a value that a Salt master fills in for each node, as in `<<node_cluster>>`.
pub const PLACEHOLDER_OPEN: &str = "<<";
pub const PLACEHOLDER_CLOSE: &str = ">>";
