//! The report of `diff`: what changes, once for each set of nodes that it changes for.

mod human;
mod markdown;
mod outline;

use std::cmp::Reverse;
use std::collections::BTreeMap;

pub use human::human;
pub use markdown::markdown;
use outline::{OutlineLine, outline};

use super::nodes::{Noun, count_affected, counted_names};
pub use super::wire::diff::json;
use super::{Cleared, Gate, OutputOptions, notices};
use crate::analysis::diff::{BrokenView, Comparison};
use crate::analysis::effects::Effect;
use crate::app::{ComparedViews, RevisionDiff, SecretSources};
use crate::base::data::Name;

/// How many of its nodes the title of an outline names.
const NODES_IN_TITLE: usize = 8;

/// All that `diff` has to say.
pub struct Compared {
    pub(super) broken: Vec<FailingView>,
    pub(super) mended: Vec<Name>,
    pub(super) added: Vec<Name>,
    pub(super) removed: Vec<Name>,
    pub(super) effects: Cleared<Vec<Effect>>,
    /// How many nodes and documents both revisions have.
    compared: usize,
    noun: Noun,
    /// What the comparison could not see.
    pub(super) caveats: Vec<String>,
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
        let caveats = diff.unread.iter().map(notices::unread_submodule).collect();
        let Comparison { broken, mended, added, removed, effects, compared } = diff.comparison;
        let effects = effects.finish();

        let mut sources = SecretSources::of_model(&diff.new, &[]);
        sources.add_state(&diff.old);
        let gate = Gate::new(SecretSources { effects: &effects, ..sources }, options);
        let failing =
            |BrokenView { name, fault }| FailingView { name, fault: gate.message(&fault) };
        let broken = broken.into_iter().map(failing).collect();
        let effects = gate.effects(&effects);
        Compared { broken, mended, added, removed, effects, compared, noun, caveats }
    }

    pub fn needs_attention(&self) -> bool {
        self.breaks_something() || !self.caveats.is_empty()
    }

    fn breaks_something(&self) -> bool {
        !self.broken.is_empty()
    }

    /// The first sentence of the report.
    fn verdict(&self) -> String {
        let counts = [
            (self.broken.len(), "newly failing"),
            (self.mended.len(), "no longer failing"),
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

        let compared = self.noun.count(self.compared);
        if differences.is_empty() {
            return format!("{compared} compared: no difference.");
        }
        format!("{compared} compared: {}.", differences.join(", "))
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
    fn outlines(&self) -> Vec<TitledOutline> {
        let mut by_nodes: BTreeMap<_, Vec<&Effect>> = BTreeMap::new();
        for effect in &self.effects {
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
