//! `nodes --format json`

use schemars::JsonSchema;
use serde::Serialize;

use super::{Unseen, VERSION, Version, encode, unseen};
use crate::app::FoundNodes;
use crate::report::unseen::{UnseenPart, describe};

/// The output of `reclint nodes --format json`.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "reclint nodes")]
pub(super) struct Report<'a> {
    version: Version,
    /// In the order of their names.
    nodes: Vec<Node<'a>>,
    /// What may hide further nodes, or further classes of a node.
    unseen: Vec<Unseen<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Node<'a> {
    /// The node's name.
    name: &'a str,
    /// It has no file, and a Salt master or Commodore would make it.
    derived: bool,
    /// The path of its file, or the `path:line` that it is derived from.
    source: &'a str,
}

pub fn json(found: &FoundNodes) -> String {
    let mut nodes = Vec::new();
    for node in &found.nodes {
        nodes.push(Node {
            name: node.name.as_str(),
            derived: node.is_derived,
            source: &node.source,
        });
    }
    let parts: Vec<UnseenPart> = found.unseen.iter().map(describe).collect();
    encode(&Report { version: VERSION, nodes, unseen: unseen(&parts) })
}
