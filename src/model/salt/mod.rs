//! What a Salt master adds to reclass.

pub mod storage;

use crate::files::FORMULA_LAYER;

/// The marks around a value that a Salt master fills in for each node, as in `<<node_cluster>>`.
pub const PLACEHOLDER_OPEN: &str = "<<";
pub const PLACEHOLDER_CLOSE: &str = ">>";

/// The formula that brings a class such as `service.nginx.server`.
pub fn formula_of(class: &str) -> Option<&str> {
    class.strip_prefix(FORMULA_LAYER)?.strip_prefix('.')?.split('.').next()
}
