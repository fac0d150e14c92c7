//! What a Salt master adds to reclass.

pub mod storage;

use crate::base::data::Name;
use crate::base::key::Segment;
use crate::files::FORMULA_LAYER;

/// The marks around a value that a Salt master fills in for each node, as in `<<node_cluster>>`.
pub const PLACEHOLDER_OPEN: &str = "<<";
pub const PLACEHOLDER_CLOSE: &str = ">>";

/// The formula that brings a class such as `service.nginx.server`.
pub fn formula_of(class: &str) -> Option<&str> {
    class.strip_prefix(FORMULA_LAYER)?.strip_prefix('.')?.split('.').next()
}

/// What the reclass formula writes into each node file, beside the name and the domain.
pub const NODE_FACTS: [(&str, &str); 2] = [("cluster", "default"), ("environment", "prd")];

/// What any formula may have right below its name, for the others to read.
pub const SHARED_KEYS: [&str; 2] = ["_support", "_orchestrate"];

/// Whether a key is one that formulas have by convention, for each other or for tools: the switch
/// of a role, `_support`, `_orchestrate`, and the facts of a node.
pub fn is_convention(key: &[Segment]) -> bool {
    let name = |level: usize| key[level].as_name().map_or("", Name::as_str);
    match key.len() {
        2 => SHARED_KEYS.contains(&name(1)),
        3 => {
            let is_of_system = name(0) == "linux" && name(1) == "system";
            let is_fact = is_of_system && NODE_FACTS.iter().any(|(fact, _)| *fact == name(2));
            is_fact || name(2) == "enabled"
        }
        _ => false,
    }
}
