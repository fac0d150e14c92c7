//! `diff --format json`

use schemars::JsonSchema;
use serde::Serialize;

use super::change::Change;
use super::{Unseen, VERSION, Version, encode, unseen};
use crate::analysis::effects::Effect;
use crate::report::comparison::Compared;
use crate::report::comparison::upgrade::draft_rule;
use crate::report::nodes::names;

/// The output of `reclint diff --format json`. Documents count as nodes, and so do the top classes
/// of a model without nodes.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "reclint diff")]
pub(super) struct Report<'a> {
    version: Version,
    /// The nodes that reclass fails on now, and did not before.
    start_failing: Vec<FailingNode<'a>>,
    /// The nodes with a reference that is newly open, so that only something out of sight could
    /// keep them from failing.
    likely_to_fail: Vec<DoubtfulNode<'a>>,
    /// What the comparison could not see.
    unseen: Vec<Unseen<'a>>,
    /// Those of `unseen` that hide changes, and make the exit status 1.
    caveats: &'a [String],
    /// The nodes that reclass failed on before, and does not now.
    stop_failing: Vec<&'static str>,
    /// With `--switch-to`, how many nodes fail on both engines. Otherwise 0.
    failing_on_both: usize,
    /// The nodes that only the new revision has.
    added: Vec<&'static str>,
    /// The nodes that only the old revision has.
    removed: Vec<&'static str>,
    /// What nodes get differently, in the order of the keys.
    changes: Vec<CausedChange<'a>>,
    /// The files that cause those changes, the one that reaches the most nodes first.
    files: Vec<CausingFile<'a>>,
    /// Only with `--to-formulas`: the keys that the model sets, and that only the old formulas read.
    #[serde(skip_serializing_if = "Option::is_none")]
    stop_being_read: Option<Vec<StoppedKey<'a>>>,
    /// The text of a rule file for those of them that are only renamed, if there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    draft_rule: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct StoppedKey<'a> {
    /// With `*` for each name that the formula takes in a loop.
    key: &'a str,
    /// The `path:line` of old code that reads it.
    read_at: &'a str,
    /// The `path:line` of each definition.
    set_at: &'a [String],
    /// The nodes that have one of those definitions.
    nodes: Vec<&'static str>,
    /// The key that probably takes its place, with `$1`, `$2` for the wildcards.
    successor: Option<&'a str>,
    /// The `path:line` of new code that reads that key.
    successor_read_at: Option<&'a str>,
}

#[derive(Serialize, JsonSchema)]
struct CausedChange<'a> {
    #[serde(flatten)]
    change: Change<'a>,
    /// Only where two engines are compared: the `path:line` that they read differently.
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<&'a str>,
    /// The key is a list whose named items are in another order. What differs in those items has
    /// changes of its own.
    reordered: bool,
}

#[derive(Serialize, JsonSchema)]
struct CausingFile<'a> {
    /// From the working folder. It is null for the changes that no single file explains.
    path: Option<&'a str>,
    /// The keys of the changes that it causes.
    keys: Vec<String>,
    /// The nodes that have one of them.
    nodes: Vec<&'static str>,
}

#[derive(Serialize, JsonSchema)]
struct FailingNode<'a> {
    /// The node's name.
    node: &'a str,
    /// The place and the message of its first error.
    message: &'a str,
}

#[derive(Serialize, JsonSchema)]
struct DoubtfulNode<'a> {
    /// The node's name.
    node: &'a str,
    /// The place and the key of each newly open reference, one to a line.
    message: String,
}

pub fn json(compared: &Compared) -> String {
    let mut start_failing = Vec::new();
    for view in &compared.broken {
        start_failing.push(FailingNode { node: view.name.as_str(), message: &view.fault });
    }
    let mut likely_to_fail = Vec::new();
    for (node, messages) in compared.likely_to_fail() {
        likely_to_fail.push(DoubtfulNode { node: node.as_str(), message: messages.join("\n") });
    }
    let mut changes = Vec::new();
    for effect in &compared.effects {
        changes.push(CausedChange {
            change: Change::new(effect),
            cause: effect.cause.as_deref(),
            reordered: is_reordering(effect),
        });
    }
    let mut files = Vec::new();
    for file in &compared.files {
        let keys = file.keys.iter().map(ToString::to_string).collect();
        files.push(CausingFile { path: file.path.as_deref(), keys, nodes: names(&file.nodes) });
    }
    let mut stopped = Vec::new();
    for key in compared.stopped_keys() {
        stopped.push(StoppedKey {
            key: &key.key,
            read_at: &key.read_at,
            set_at: &key.set_at,
            nodes: names(&key.nodes),
            successor: key.successor.as_ref().map(|successor| successor.key.as_str()),
            successor_read_at: key.successor.as_ref().map(|successor| successor.read_at.as_str()),
        });
    }
    encode(&Report {
        version: VERSION,
        start_failing,
        likely_to_fail,
        unseen: unseen(&compared.unseen),
        caveats: &compared.caveats,
        stop_failing: names(&compared.mended),
        failing_on_both: compared.failing_on_both,
        added: names(&compared.added),
        removed: names(&compared.removed),
        changes,
        files,
        stop_being_read: compared.stopped.is_some().then_some(stopped),
        draft_rule: draft_rule(compared.stopped_keys()).map(|lines| lines.join("\n") + "\n"),
    })
}

fn is_reordering(effect: &Effect) -> bool {
    let (Some(old), Some(new)) = (&effect.before, &effect.after) else { return false };
    old.names_shared_with(new) != new.names_shared_with(old)
}
