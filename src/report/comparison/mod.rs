//! The report of `diff`: what changes, by the file that causes it, and once for each set of nodes
//! that it changes for.

mod human;
mod markdown;
mod outline;
mod summary;
pub(super) mod upgrade;

use std::cmp::Reverse;
use std::collections::BTreeMap;

pub use human::human;
pub use markdown::markdown;
use outline::{OutlineLine, outline};
pub use summary::DiffDetail;
use summary::FileEffects;
use upgrade::StoppedKey;

use super::nodes::{Noun, count_affected, counted_names};
use super::unseen::{self, UnseenPart};
pub use super::wire::diff::json;
use super::{Cleared, Gate, OutputOptions};
use crate::analysis::diff::{BrokenView, GroupedEffects, grouped};
use crate::analysis::effects::Effect;
use crate::app::{ComparedViews, RevisionDiff, SecretSources, Unseen};
use crate::base::data::Name;
use crate::readers::ReaderGap;

/// How many of its nodes the title of an outline names.
const NODES_IN_TITLE: usize = 8;
/// A report with more lines than this opens with a summary.
const SCREEN_LINES: usize = 40;

/// All that `diff` has to say.
pub struct Compared {
    pub(super) broken: Vec<FailingView>,
    pub(super) opened: Vec<OpenedKey>,
    pub(super) mended: Vec<Name>,
    pub(super) added: Vec<Name>,
    pub(super) removed: Vec<Name>,
    pub(super) effects: Cleared<Vec<Effect>>,
    /// The same by their causes, the file that reaches the most nodes first.
    pub(super) files: Vec<FileEffects>,
    /// The words for `--node` and `--key`, to follow "12 nodes compared".
    limits: String,
    /// With `--to-formulas`, the keys that stop being read.
    pub(super) stopped: Option<Vec<StoppedKey>>,
    /// How many nodes and documents both revisions have.
    compared: usize,
    /// How many of them fail on both engines.
    pub(super) failing_on_both: usize,
    noun: Noun,
    /// The names of the old and the new engine, if they differ.
    engines: Option<[&'static str; 2]>,
    pub(super) unseen: Vec<UnseenPart>,
    /// Those of `unseen` that hide changes, and so need a person.
    pub(super) caveats: Vec<String>,
}

/// A key that references newly fail to find in all that is in sight.
pub(super) struct OpenedKey {
    pub message: Cleared<String>,
    pub nodes: Vec<Name>,
}

/// A node or a document that fails now, and did not before.
pub(super) struct FailingView {
    pub name: Name,
    pub fault: Cleared<String>,
}

/// Nodes that have been added, say.
struct NodeList<'a> {
    title: &'static str,
    nodes: &'a [Name],
}

/// All that changes for exactly one set of nodes.
struct TitledOutline {
    title: String,
    lines: Vec<OutlineLine>,
}

impl Compared {
    pub fn new(diff: RevisionDiff, options: OutputOptions) -> Compared {
        let noun = match diff.views {
            ComparedViews::Nodes => Noun::Node,
            ComparedViews::Classes => Noun::Class,
            ComparedViews::Documents => Noun::Document,
            ComparedViews::NodesAndDocuments => Noun::View,
        };
        let engines = [&diff.old, &diff.new].map(|side| side.model.dialect().name);
        let hides_changes = |part: &&Unseen| {
            matches!(
                part,
                Unseen::UnreadSubmodule { .. } | Unseen::Readers(ReaderGap::UnsureFormula(..))
            )
        };
        let caveats = diff.unseen.iter().filter(hides_changes);
        let caveats = caveats.map(|part| unseen::describe(part).sentence()).collect();
        let unseen = diff.unseen.iter().map(unseen::describe).collect();
        let comparison = diff.comparison;
        let GroupedEffects { all: effects, by_file } =
            grouped(comparison.effects, engines[0] != engines[1]);

        let sources = SecretSources::of_states(&diff.new, &diff.old);
        let gate = Gate::new(SecretSources { effects: &effects, ..sources }, options);
        let failing =
            |BrokenView { name, fault, .. }| FailingView { name, fault: gate.message(&fault) };
        let broken = comparison.broken.into_iter().map(failing).collect();
        let mut opened = Vec::new();
        for (key, reference) in comparison.opened {
            let message = format!("{}: nothing in sight defines `${{{key}}}`", reference.reader);
            opened.push(OpenedKey { message: gate.message(&message), nodes: reference.views });
        }
        let effects = gate.effects(&effects);
        let describe = |key| StoppedKey::new(&diff.new.model, key, &gate);
        let stopped = diff.dropped.map(|keys| keys.into_iter().map(describe).collect());
        Compared {
            broken,
            opened,
            mended: comparison.mended,
            added: comparison.added,
            removed: comparison.removed,
            effects,
            files: by_reach(by_file, &gate),
            limits: limits(&diff.only_nodes, &diff.only_keys),
            stopped,
            compared: comparison.compared,
            failing_on_both: comparison.failing_on_both,
            noun,
            engines: Some(engines).filter(|[old, new]| old != new),
            unseen,
            caveats,
        }
    }

    pub fn needs_attention(&self) -> bool {
        self.breaks_something() || !self.caveats.is_empty()
    }

    fn breaks_something(&self) -> bool {
        !self.broken.is_empty() || !self.opened.is_empty() || !self.stopped_keys().is_empty()
    }

    pub(super) fn stopped_keys(&self) -> &[StoppedKey] {
        self.stopped.as_deref().unwrap_or_default()
    }

    /// The messages of the newly open references in each node.
    pub(super) fn likely_to_fail(&self) -> BTreeMap<Name, Vec<&str>> {
        let mut by_node: BTreeMap<Name, Vec<&str>> = BTreeMap::new();
        for key in &self.opened {
            for node in &key.nodes {
                by_node.entry(*node).or_default().push(&key.message);
            }
        }
        by_node
    }

    /// The start of the report.
    fn verdict(&self) -> String {
        let values = self.verdict_on_values();
        match self.stopped.as_ref().map(Vec::len) {
            None => values,
            Some(0) if !self.caveats.is_empty() => {
                format!("It is not known which keys stop being read. {values}")
            }
            Some(0) => format!("No key that the model sets stops being read. {values}"),
            Some(1) => format!("1 key that the model sets stops being read. {values}"),
            Some(keys) => format!("{keys} keys that the model sets stop being read. {values}"),
        }
    }

    fn verdict_on_values(&self) -> String {
        let counts = [
            (self.broken.len(), "newly failing"),
            (self.likely_to_fail().len(), "likely to fail"),
            (self.mended.len(), "no longer failing"),
            (self.failing_on_both, "failing on both"),
            (self.added.len(), "added"),
            (self.removed.len(), "removed"),
            (count_affected(&self.effects), "changed"),
        ];
        let mut differences = Vec::new();
        for (number, what) in counts {
            if number > 0 {
                differences.push(format!("{number} {what}"));
            }
        }

        let mut compared = format!("{} compared{}", self.noun.count(self.compared), self.limits);
        if let Some([old, new]) = self.engines {
            compared += &format!(", from {old} to {new}");
        }
        if differences.is_empty() {
            return format!("{compared}: no difference.");
        }
        format!("{compared}: {}.", differences.join(", "))
    }

    /// A comparison shows only the first fault of each node.
    fn advice(&self) -> Option<String> {
        let [_, new] = self.engines?;
        if self.broken.is_empty() && self.failing_on_both == 0 {
            return None;
        }
        Some(format!(
            "`reclint check --dialect {new}` lists every fault. Mend those, and compare again for the values."
        ))
    }

    fn broken_nodes_by_fault(&self) -> BTreeMap<&str, Vec<Name>> {
        let mut by_fault: BTreeMap<&str, Vec<Name>> = BTreeMap::new();
        for view in &self.broken {
            by_fault.entry(&view.fault).or_default().push(view.name);
        }
        by_fault
    }

    /// The lists that are not empty.
    fn node_lists(&self) -> Vec<NodeList<'_>> {
        let mut lists = vec![
            NodeList { title: "Stop failing", nodes: &self.mended },
            NodeList { title: "Added", nodes: &self.added },
            NodeList { title: "Removed", nodes: &self.removed },
        ];
        lists.retain(|list| !list.nodes.is_empty());
        lists
    }

    /// The largest set of nodes first.
    fn outlines(&self, file: &FileEffects) -> Vec<TitledOutline> {
        let mut by_nodes: BTreeMap<_, Vec<&Effect>> = BTreeMap::new();
        for effect in &file.effects {
            let largest_first = Reverse(effect.nodes.len());
            by_nodes.entry((largest_first, &effect.nodes)).or_default().push(effect);
        }

        let mut outlines = Vec::new();
        for ((_, nodes), effects) in by_nodes {
            let title = counted_names(self.noun, nodes, NODES_IN_TITLE);
            outlines.push(TitledOutline { title, lines: outline(&effects) });
        }
        outlines
    }
}

fn by_reach(by_file: BTreeMap<Option<String>, Vec<Effect>>, gate: &Gate<'_>) -> Vec<FileEffects> {
    let mut files = Vec::new();
    for (path, effects) in by_file {
        files.push(FileEffects::new(path, gate.effects(&effects)));
    }
    files.sort_by_key(|file| Reverse((file.nodes.len(), file.keys.len())));
    files
}

/// " (only `db*`; only in `a:b`, `c`)"
fn limits(nodes: &[String], keys: &[String]) -> String {
    let mut limits = Vec::new();
    for (start, words) in [("only", nodes), ("only in", keys)] {
        if !words.is_empty() {
            limits.push(format!("{start} `{}`", words.join("`, `")));
        }
    }
    if limits.is_empty() { String::new() } else { format!(" ({})", limits.join("; ")) }
}
