//! `uses --format json`

use schemars::JsonSchema;
use serde::Serialize;

use super::{Unseen, VERSION, Version, encode, unseen};
use crate::analysis::usage::{UsageKind, UsageManner};
use crate::report::nodes::names;
use crate::report::usages::{ShownUsage, UsageReport};

/// The output of `reclint uses --format json`.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "reclint uses")]
pub(super) struct Report<'a> {
    version: Version,
    /// By kind and then by place, with code last.
    uses: Vec<Use<'a>>,
    /// What may hold further uses.
    unseen: Vec<Unseen<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Use<'a> {
    /// What the place does with the key or the class.
    kind: Kind,
    /// The file, from the working folder.
    path: &'a str,
    /// From 1.
    line: usize,
    /// From 1, in characters. It is always 1 in code.
    column: usize,
    /// The nodes that have this place, even if a later layer overrides it. Empty for code.
    nodes: Vec<&'static str>,
    /// The key or the class that the place names, with `*` for a computed part.
    name: &'a str,
    /// `direct`: by its name, or that of a key below it. `parent`: with all of a parent. `computed`:
    /// perhaps, by a name that is put together. `generated`: for nodes that a tool makes. `removal`:
    /// `~name` among the applications. `mapping`: by `class_mappings`, and the place is the node.
    how: How,
    /// The place is in code that reads the model, such as a formula.
    code: bool,
    /// For an include, the ways by which nodes come to its file.
    chains: Vec<Chain<'a>>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Sets,
    Reads,
    Includes,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum How {
    Direct,
    Parent,
    Computed,
    Generated,
    Removal,
    Mapping,
}

#[derive(Serialize, JsonSchema)]
struct Chain<'a> {
    /// From the outside in, the `path:line` of each include outside a node's own file, or
    /// `class_mappings`.
    through: &'a [String],
    /// The nodes that come this way.
    nodes: Vec<&'static str>,
}

pub fn json(report: &UsageReport) -> String {
    let uses = report.places.iter().map(of_place).collect();
    encode(&Report { version: VERSION, uses, unseen: unseen(&report.unseen) })
}

fn of_place(place: &ShownUsage) -> Use<'_> {
    let mut chains = Vec::new();
    for chain in &place.chains {
        chains.push(Chain { through: &chain.links, nodes: names(&chain.nodes) });
    }
    Use {
        kind: match place.kind {
            UsageKind::Sets => Kind::Sets,
            UsageKind::Reads => Kind::Reads,
            UsageKind::Includes => Kind::Includes,
        },
        path: &place.path,
        line: place.line,
        column: place.column,
        nodes: names(&place.nodes),
        name: &place.subject,
        how: match place.manner {
            UsageManner::Direct => How::Direct,
            UsageManner::Parent => How::Parent,
            UsageManner::Computed => How::Computed,
            UsageManner::Generated => How::Generated,
            UsageManner::Removal => How::Removal,
            UsageManner::Mapping => How::Mapping,
        },
        code: place.is_code(),
        chains,
    }
}
