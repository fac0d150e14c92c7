//! `infer`: where no layer in sight has either key, takes the value that a block beside it implies.
//!
//! With `net:engine` going to `net:cnis` as a list, and `from-child: {calico: calico}`:
//!
//! ```yaml
//! # before                   # after
//! net:                       net:
//!   calico: {mtu: 1500}        calico: {mtu: 1500}
//!                              cnis: [calico]
//! ```

use foldhash::HashSet;

use super::conversion::convert;
use crate::analysis::index::{Site, sites};
use crate::base::data::{Name, Value};
use crate::base::key::{Captures, Key, Level, Segment};
use crate::base::span::DocSpan;
use crate::change::plan::{DocKey, Planner};
use crate::change::{Change, Operation, Origin};
use crate::model::Owner;
use crate::resolve::{Hierarchy, View};
use crate::rules::{ImpliedValue, Infer, Move};

pub fn plan(planner: &mut Planner<'_>, step: &Move, infer: &Infer) {
    let Some(&Level::Name(name)) = step.from.levels.last() else { return };
    let hierarchy = planner.hierarchy();
    let mut inference = Inference { hierarchy, step, infer, name, inferred: HashSet::default() };

    let mut seen = HashSet::default();
    let mut candidates = inference.candidates();
    candidates.retain(|InferCandidate { place, from, .. }| {
        seen.insert(DocKey::new(place.doc, from)) && planner.may_edit(place.doc)
    });
    for candidate in &candidates {
        inference.try_candidate(planner, candidate);
    }
    for candidate in &candidates {
        inference.warn_of_nodes_left_out(planner, candidate);
    }
}

/// A writable document that might get an inferred value.
struct InferCandidate<'a> {
    place: DocSpan,
    /// The view whose root the document is.
    view: &'a View,
    from: Key,
    to: Key,
    captures: Captures,
}

struct Inference<'a> {
    hierarchy: &'a Hierarchy,
    step: &'a Move,
    infer: &'a Infer,
    /// The last name of the old key.
    name: Name,
    /// The documents that get a value, each with the old key that the value stands for.
    inferred: HashSet<DocKey>,
}

impl<'a> Inference<'a> {
    /// Smallest view first, so that a value in a class serves those that include it.
    fn candidates(&self) -> Vec<InferCandidate<'a>> {
        let mut candidates = Vec::new();
        for parent in sites(self.hierarchy, &self.step.from.parent()) {
            let from = parent.hit.key.child(self.name);
            let is_template = self.hierarchy.model[parent.doc].is_template();
            if is_template || parent.hit.node.map().is_none() || from.enters_list() {
                continue;
            }
            let captures = &parent.hit.captures;
            let Some(to) = self.step.to.fill(captures, &from) else { continue };

            for place in self.writable_places(&parent) {
                let Some(view) = self.hierarchy.own_view(place.doc) else { continue };
                candidates.push(InferCandidate {
                    place,
                    view: &self.hierarchy[view],
                    from: from.clone(),
                    to: to.clone(),
                    captures: captures.clone(),
                });
            }
        }
        candidates.sort_by_key(|candidate| candidate.view.layers.len());
        candidates
    }

    /// The definition of the old key's parent. For a read-only one that has a block to infer from,
    /// the includes that bring it in.
    fn writable_places(&self, parent: &Site<'_>) -> Vec<DocSpan> {
        let model = &self.hierarchy.model;
        if model[parent.doc].is_writable() {
            let span = parent.hit.entry.map_or(parent.place.span, |entry| entry.key_span);
            return vec![DocSpan { doc: parent.doc, span }];
        }

        let has_block =
            |implied: &ImpliedValue| parent.hit.node.get(&[Segment::Name(implied.child)]).is_some();
        if !self.infer.from_child.iter().any(has_block) {
            return Vec::new();
        }
        let views = self.hierarchy.containing(parent.doc);
        views.filter_map(|view| view.writable_includer(model, parent.doc)).collect()
    }

    fn try_candidate(&mut self, planner: &mut Planner<'_>, candidate: &InferCandidate<'_>) {
        let Some(implied) = self.implied_values(candidate.view, candidate) else { return };

        // The value reaches every view that has the document, so each must point to it alone.
        let mut all_agree = true;
        for view in self.hierarchy.containing(candidate.place.doc) {
            let Some(implied_there) = self.implied_values(view, candidate) else { return };
            if implied_there.len() != 1 {
                all_agree = false;
            }
        }

        match implied[..] {
            [only] if all_agree => self.insert(planner, candidate, only),
            _ => explain_no_value(planner, candidate, &implied),
        }
    }

    /// A value cannot go into a class that nodes with and without the key share.
    fn warn_of_nodes_left_out(&self, planner: &mut Planner<'_>, candidate: &InferCandidate<'_>) {
        let InferCandidate { place, view, to, captures, .. } = candidate;
        let needs_value = |view: &View| {
            self.implied_values(view, candidate).is_some_and(|found| found.len() == 1)
        };
        if !needs_value(view) || !planner.is_in_scope(*place, captures) {
            return;
        }
        let views = self.hierarchy.containing(place.doc);
        let nodes: Vec<Name> = views
            .filter(|view| {
                view.is_node() && planner.when_holds_in(view, captures) && needs_value(view)
            })
            .map(|view| view.name)
            .collect();
        if !nodes.is_empty() || self.hierarchy.nodes().next().is_none() {
            let message = format!(
                "{}: `{to}` is not inferred here, since the file is shared with a class or a \
                 node that must not get this value; set it by hand where it is needed",
                planner.model().locate_in(*place)
            );
            planner.warn(message, nodes);
        }
    }

    /// One block for each value that the blocks of a view imply. `None` if the view needs no value:
    /// it has one of the keys, is to get the new one, or uses a later schema.
    fn implied_values(
        &self,
        view: &View,
        candidate: &InferCandidate<'_>,
    ) -> Option<Vec<&'a ImpliedValue>> {
        let InferCandidate { from, to, .. } = candidate;
        if view.docs().any(|doc| self.inferred.contains(&DocKey::new(doc, from))) {
            return None;
        }
        let mut resolver = self.hierarchy.resolver(view);
        if resolver.get(from).is_some() || resolver.get(to).is_some() {
            return None;
        }

        let mut found: Vec<&ImpliedValue> = Vec::new();
        for implied in &self.infer.from_child {
            let Some(block) = resolver.get(&from.parent().child(implied.child)) else { continue };
            if self.infer.unless.is_some_and(|mark| block.field(mark.as_str()).is_some()) {
                return None;
            }
            let is_new_value = found.iter().all(|other| other.value != implied.value);
            if matches!(block, Value::Map(_)) && is_new_value {
                found.push(implied);
            }
        }
        Some(found)
    }

    fn insert(
        &mut self,
        planner: &mut Planner<'_>,
        candidate: &InferCandidate<'_>,
        implied: &ImpliedValue,
    ) {
        let InferCandidate { place, from, to, captures, .. } = candidate;
        if !planner.applies_at(*place, from, captures) {
            return;
        }
        let target = planner.address(place.doc, to);
        let value = convert(self.step, implied.value.clone().into());
        planner.record(Change {
            place: *place,
            key: from.clone(),
            origin: Origin::Inferred,
            summary: format!(
                "`{to}` is inferred from the block `{}`, since no layer in sight sets `{}`",
                implied.child, self.name
            ),
            operations: vec![Operation::Insert { target, value }],
        });
        self.inferred.insert(DocKey::new(place.doc, from));
    }
}

/// Tells the user if the value may be out of sight, or if the blocks point to several.
fn explain_no_value(
    planner: &mut Planner<'_>,
    candidate: &InferCandidate<'_>,
    implied: &[&ImpliedValue],
) {
    let InferCandidate { place, view, from, to, captures } = candidate;
    let model = planner.model();
    if !planner.is_under_paths(place.doc)
        || planner.is_ignored(*place)
        || planner.is_ruled_out(place.doc, captures)
    {
        return;
    }

    if let Some(submodule) = view.absent.iter().find(|layer| layer.owner == Owner::Submodule) {
        let folder = model.setup.show(submodule.folder.as_str());
        let message = format!(
            "`{from}` may be inherited from {folder}, which is not checked out; run \
             `git submodule update --init`"
        );
        planner.skip_as_doubtful(*place, from, message);
    } else if implied.len() > 1 {
        let blocks: Vec<&str> = implied.iter().map(|implied| implied.child.as_str()).collect();
        let message = format!(
            "{}: `{to}` is not set, and cannot be inferred from the blocks {}",
            model.locate_in(*place),
            blocks.join(" and ")
        );
        let nodes = planner.hierarchy().node_names([place.doc]);
        planner.warn(message, nodes);
    }
}
