//! Joins what a policy finds in each view into one finding for each place and objection.

use std::collections::BTreeMap;

use super::objection::Objection;
use crate::analysis::origin::EditableOrigin;
use crate::base::data::Name;
use crate::base::span::{FileId, Place};
use crate::lint::diagnostic::{Diagnostic, note_node};
use crate::lint::rules::finding;
use crate::model::Model;
use crate::resolve::View;
use crate::rules::{Policy, Rule};

pub struct Violation {
    pub place: Place,
    pub objection: Objection,
    /// The read-only definition that comes in at `place`.
    pub inherited_from: Option<Place>,
    /// Where another node gets the same value.
    pub twin: Option<Place>,
}

impl Violation {
    pub fn at(place: Place, objection: Objection) -> Violation {
        Violation { place, objection, inherited_from: None, twin: None }
    }

    pub fn at_origin(model: &Model, origin: &EditableOrigin, objection: Objection) -> Violation {
        let inherited_from = origin.read_only.map(|source| model.place(source));
        Violation { inherited_from, ..Violation::at(model.place(origin.place), objection) }
    }
}

#[derive(Default)]
pub struct Violations {
    groups: BTreeMap<ViolationIdentity, ViolationGroup>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ViolationIdentity {
    place: Place,
    objection: Objection,
    source_file: Option<FileId>,
}

struct ViolationGroup {
    inherited_from: Option<Place>,
    twin: Option<Place>,
    nodes: Vec<Name>,
}

impl Violations {
    pub fn add(&mut self, view: &View, violation: Violation) {
        let Violation { place, objection, inherited_from, twin } = violation;
        let source_file = inherited_from.map(|source| source.file);
        let identity = ViolationIdentity { place, objection, source_file };
        let empty = ViolationGroup { inherited_from, twin, nodes: Vec::new() };
        let group = self.groups.entry(identity).or_insert(empty);
        note_node(&mut group.nodes, view);
    }

    pub fn describe(self, model: &Model, rule: &Rule, policy: &Policy) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        for (identity, group) in self.groups {
            let mut message = identity.objection.message(policy);
            if let Some(advice) = &policy.message {
                message = format!("{message}: {advice}");
            }

            let mut diagnostic = match group.inherited_from {
                None => finding(rule, identity.place, message),
                Some(source) => {
                    let message =
                        format!("{message} (inherited from {})", model.shown(source.file));
                    finding(rule, identity.place, message)
                        .related(source, "the value comes from here")
                }
            };
            if let Some(twin) = group.twin {
                diagnostic = diagnostic.related(twin, "the same value is set here");
            }
            let is_about_nodes =
                matches!(identity.objection, Objection::Missing(_) | Objection::Stated(_));
            found.push(Diagnostic { nodes: group.nodes, is_about_nodes, ..diagnostic });
        }
        found
    }
}
