//! What the proof of a migration has covered, and what it has not.

use crate::base::wording;
use crate::change::run::Outcome;
use crate::model::DocKind;
use crate::report::Noun;
use crate::resolve::{Hierarchy, View};

const UNCOVERED_SHOWN: usize = 20;

/// The numbers are those of the views that were proven.
#[derive(Default)]
pub struct ProofSummary {
    pub nodes: usize,
    pub derived_nodes: usize,
    pub classes: usize,
    pub documents: usize,
    pub templates: usize,
    /// The paths of edited classes that no node includes.
    pub uncovered: Vec<String>,
}

impl ProofSummary {
    pub fn new(hierarchy: &Hierarchy, outcome: &Outcome) -> ProofSummary {
        let mut summary = ProofSummary {
            uncovered: outcome.uncovered.iter().map(|file| hierarchy.model.shown(*file)).collect(),
            ..ProofSummary::default()
        };
        for root in &outcome.proven {
            match root.kind {
                DocKind::Node => summary.nodes += 1,
                DocKind::Derived => summary.derived_nodes += 1,
                DocKind::Class => summary.classes += 1,
                DocKind::Plain => summary.documents += 1,
                DocKind::Template => summary.templates += 1,
            }
        }
        summary
    }

    /// What to call the views that a migration has an effect on.
    pub fn noun(&self, hierarchy: &Hierarchy) -> Noun {
        // An abstract document of a site is proven, but gets nothing.
        let has_standalone = self.documents + self.templates > 0
            && hierarchy.views().iter().any(View::is_standalone);
        let has_layered = self.classes + self.nodes > 0;
        if has_standalone && has_layered {
            Noun::View
        } else if has_standalone {
            Noun::Document
        } else if hierarchy.nodes().next().is_some() {
            Noun::Node
        } else {
            Noun::Class
        }
    }

    pub fn sentences(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        let resolved = self.resolved_views();
        if !resolved.is_empty() {
            sentences.push(format!(
                "Proven for {}: the edited text was parsed and resolved again, it changes only \
                 what the rule says, and nothing gains an error.",
                resolved.join(" and ")
            ));
        }
        if self.templates > 0 {
            sentences.push(format!(
                "{} checked for structure only, branch by branch, and not rendered.",
                Noun::Template.count(self.templates)
            ));
        }
        if !self.uncovered.is_empty() {
            sentences.push(format!(
                "No node covers these edits, which are proven for the class alone: {}.",
                wording::some_of(&self.uncovered, UNCOVERED_SHOWN)
            ));
        }
        sentences
    }

    /// "9 nodes", "6 classes"
    fn resolved_views(&self) -> Vec<String> {
        let counts = [
            (Noun::Node, self.nodes),
            (Noun::DerivedNode, self.derived_nodes),
            (Noun::Class, self.classes),
            (Noun::Document, self.documents),
        ];
        let mut phrases = Vec::new();
        for (noun, number) in counts {
            if number > 0 {
                phrases.push(noun.count(number));
            }
        }
        phrases
    }
}
