//! How reports count and list nodes, and the other views that stand in their place.

use std::collections::BTreeSet;

use crate::analysis::effects::Effect;
use crate::base::data::Name;
use crate::base::wording;

/// What a report calls the views that it counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Noun {
    #[default]
    Node,
    DerivedNode,
    Class,
    Document,
    Template,
    /// For several of the others together.
    View,
}

impl Noun {
    /// "1 node", "2 classes".
    pub fn count(self, number: usize) -> String {
        let word = match self {
            Noun::Node => "node",
            Noun::DerivedNode => "derived node",
            Noun::Class => "class",
            Noun::Document => "document",
            Noun::Template => "template",
            Noun::View => "view",
        };
        wording::count(number, word)
    }
}

pub fn names(nodes: &[Name]) -> Vec<&'static str> {
    nodes.iter().map(|name| name.as_str()).collect()
}

/// "a, b, c"
pub fn all_names(nodes: &[Name]) -> String {
    names(nodes).join(", ")
}

/// "a, b and 4 more"
pub fn some_names(nodes: &[Name], most: usize) -> String {
    wording::some_of(&names(nodes), most)
}

/// "6 nodes: a, b and 4 more"
pub fn counted_names(noun: Noun, nodes: &[Name], most: usize) -> String {
    format!("{}: {}", noun.count(nodes.len()), some_names(nodes, most))
}

/// How many nodes have at least one of the effects.
pub fn count_affected(effects: &[Effect]) -> usize {
    let nodes: BTreeSet<&Name> = effects.iter().flat_map(|effect| &effect.nodes).collect();
    nodes.len()
}
