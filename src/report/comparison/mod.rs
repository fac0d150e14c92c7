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
use super::{OutputOptions, notices};
use crate::analysis::diff::Comparison;
use crate::analysis::effects::Effect;
use crate::app::{ComparedViews, RevisionDiff};
use crate::base::data::Name;

/// How many of its nodes the title of an outline names.
const NODES_IN_TITLE: usize = 8;

/// All that `diff` has to say.
pub struct Compared {
    pub(super) comparison: Comparison,
    pub(super) effects: Vec<Effect>,
    noun: Noun,
    /// What the comparison could not see.
    pub(super) caveats: Vec<String>,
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
        let mut comparison = diff.comparison;
        let effects = std::mem::take(&mut comparison.effects).finish(options.show_secrets);
        Compared { comparison, effects, noun, caveats }
    }

    pub fn needs_attention(&self) -> bool {
        self.breaks_something() || !self.caveats.is_empty()
    }

    fn breaks_something(&self) -> bool {
        !self.comparison.broken.is_empty()
    }

    /// The first sentence of the report.
    fn verdict(&self) -> String {
        let comparison = &self.comparison;
        let counts = [
            (comparison.broken.len(), "newly failing"),
            (comparison.mended.len(), "no longer failing"),
            (comparison.added.len(), "added"),
            (comparison.removed.len(), "removed"),
            (count_affected(&self.effects), "changed"),
        ];
        let mut differences = Vec::new();
        for (number, what) in counts {
            if number > 0 {
                differences.push(format!("{number} {what}"));
            }
        }

        let compared = self.noun.count(comparison.compared);
        if differences.is_empty() {
            return format!("{compared} compared: no difference.");
        }
        format!("{compared} compared: {}.", differences.join(", "))
    }

    fn broken_nodes_by_fault(&self) -> BTreeMap<&str, Vec<Name>> {
        let mut by_fault: BTreeMap<&str, Vec<Name>> = BTreeMap::new();
        for view in &self.comparison.broken {
            by_fault.entry(&view.fault).or_default().push(view.name);
        }
        by_fault
    }

    /// The lists that are not empty.
    fn node_lists(&self) -> Vec<NodeList<'_>> {
        let mut lists = vec![
            NodeList { title: "Stop failing", nodes: &self.comparison.mended },
            NodeList { title: "Added", nodes: &self.comparison.added },
            NodeList { title: "Removed", nodes: &self.comparison.removed },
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
