//! `diff --format json`

use schemars::JsonSchema;
use serde::Serialize;

use super::change::Change;
use super::{VERSION, Version, encode};
use crate::report::comparison::Compared;
use crate::report::nodes::names;

/// The output of `reclint diff --format json`. Documents count as nodes, and so do the top classes
/// of a model without nodes.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "reclint diff")]
pub(super) struct Report<'a> {
    version: Version,
    /// The nodes that reclass fails on now, and did not before.
    start_failing: Vec<FailingNode<'a>>,
    /// What the comparison could not see.
    caveats: &'a [String],
    /// The nodes that reclass failed on before, and does not now.
    stop_failing: Vec<&'static str>,
    /// The nodes that only the new revision has.
    added: Vec<&'static str>,
    /// The nodes that only the old revision has.
    removed: Vec<&'static str>,
    /// What nodes get differently, in the order of the keys.
    changes: Vec<Change<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct FailingNode<'a> {
    /// The node's name.
    node: &'a str,
    /// The place and the message of its first error.
    message: &'a str,
}

pub fn json(compared: &Compared) -> String {
    let mut start_failing = Vec::new();
    for view in &compared.broken {
        start_failing.push(FailingNode { node: view.name.as_str(), message: &view.fault });
    }
    encode(&Report {
        version: VERSION,
        start_failing,
        caveats: &compared.caveats,
        stop_failing: names(&compared.mended),
        added: names(&compared.added),
        removed: names(&compared.removed),
        changes: compared.effects.iter().map(Change::new).collect(),
    })
}
