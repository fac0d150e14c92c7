//! Decides what one step of a rule changes, and what it must leave to a person. Nothing here
//! touches text, and nothing here is trusted: `verify` checks the result by other means.

mod add;

mod includes;
mod infer;
mod layers;
mod move_class;
mod readers;
mod relocate;
mod spread;
mod templates;
mod values;
mod when;

use foldhash::HashMap;

pub use relocate::leftovers;
use when::When;

use crate::analysis::index::Site;
use crate::base::data::Name;
use crate::base::key::{Captures, Key};
use crate::base::span::{DocId, DocSpan, Span};
use crate::base::wording;
use crate::change::{Address, Blocking, Certainty, Change, Operation, Origin, Plan, Skip, Warning};
use crate::model::Model;
use crate::resolve::{Hierarchy, View, ViewId};
use crate::rules::{Action, Step};
use crate::rules::{Add, AddInclude, MoveClass, Remove, Set};

pub fn plan(hierarchy: &Hierarchy, rule: Name, step: &Step) -> Plan {
    let mut planner = Planner::new(hierarchy, rule, step);
    match &step.action {
        Action::Move(relocation) => {
            planner.relocate(relocation);
            planner.note_destinations(relocation);
        }
        Action::Remove(Remove { key }) => planner.remove(key),
        Action::Set(Set { key, value, from }) => planner.set(key, value, from.as_ref()),
        Action::Add(Add { key, value }) => planner.add(key, value),
        Action::Replace(replace) => planner.replace(replace),
        Action::ReplaceInclude(_)
        | Action::AddInclude(AddInclude { .. })
        | Action::RemoveInclude(_) => planner.edit_includes(),
        Action::MoveClass(MoveClass { renaming }) => planner.move_class(renaming),
        Action::Policy(_) => {}
    }
    planner.plan
}

struct Planner<'m> {
    hierarchy: &'m Hierarchy,
    model: &'m Model,
    rule: Name,
    step: &'m Step,
    plan: Plan,
    index: HashMap<(DocId, Key), usize>,
    verdicts: when::Verdicts,
}

impl<'m> Planner<'m> {
    fn new(hierarchy: &'m Hierarchy, rule: Name, step: &'m Step) -> Planner<'m> {
        Planner {
            hierarchy,
            model: &hierarchy.model,
            rule,
            step,
            plan: Plan::default(),
            index: HashMap::default(),
            verdicts: Default::default(),
        }
    }

    fn may_edit(&self, doc: DocId) -> bool {
        self.step.may_edit(self.model, doc) && !self.model[doc].broken
    }

    /// Whether the step applies to a unit. If its views disagree, a person is told.
    fn admits(&mut self, doc: DocId, span: Span, key: &Key, captures: &Captures) -> bool {
        if !self.may_edit(doc) {
            return false;
        }
        let ignored = self.model[self.model.file_of(doc)].ignores(span, self.rule);
        let verdict = if ignored {
            When::No
        } else {
            self.verdicts.of(self.hierarchy, self.step, doc, captures)
        };
        if let When::Split(reason) = &verdict {
            self.hold(
                DocSpan { doc: doc, span },
                key,
                false,
                format!("`{key}` is left as it is here, because {reason}"),
            );
        }

        verdict == When::Yes
    }

    fn admits_site(&mut self, site: &Site<'_>) -> bool {
        self.admits(site.doc, site.place.span, &site.hit.key, &site.hit.captures)
    }

    fn hold(&mut self, place: DocSpan, key: &Key, blocks: bool, message: String) -> &mut Skip {
        let at = self.plan.skips.len();
        let blocking = if blocks { Blocking::RelatedChanges } else { Blocking::Nothing };
        self.plan.skips.push(Skip {
            place,
            key: key.clone(),
            message,
            blocking,
            certainty: Certainty::Certain,
        });
        &mut self.plan.skips[at]
    }

    /// The change for a key in a unit. The place, origin and summary count only for a new one.
    fn change(
        &mut self,
        doc: DocId,
        span: Span,
        key: &Key,
        origin: Origin,
        summary: impl FnOnce() -> String,
    ) -> &mut Change {
        let changes = &mut self.plan.changes;
        let at = *self.index.entry((doc, key.clone())).or_insert(changes.len());
        if at == changes.len() {
            let (place, key) = (DocSpan { doc: doc, span }, key.clone());
            changes.push(Change { place, key, origin, summary: summary(), operations: Vec::new() });
        }
        &mut changes[at]
    }

    /// A key from the root of its file.
    fn absolute(&self, doc: DocId, key: &Key) -> Key {
        self.model[doc].base.join(key)
    }

    fn address(&self, doc: DocId, key: &Key) -> Address {
        Address { document: doc.position(), key: self.absolute(doc, key) }
    }

    /// A change of one edit at a site.
    fn rewrite(&mut self, site: &Site<'_>, edit: Operation, summary: String) {
        self.change(site.doc, site.place.span, &site.hit.key, Origin::Rewritten, || summary)
            .operations
            .push(edit);
    }

    /// Tells of places in read-only files that the step would have changed.
    fn warn_read_only(&mut self, places: &[DocSpan], what: &str) {
        let mut places: Vec<DocSpan> = places
            .iter()
            .map(|at| self.model.place(*at))
            .map(|place| DocSpan { doc: DocId::first(place.file), span: place.span })
            .collect();
        places.sort();
        places.dedup();
        if !places.is_empty() {
            let located: Vec<String> =
                places.iter().map(|place| self.model.locate_in(*place)).collect();
            let message = format!("{what} in read-only files: {}", wording::some_of(&located, 5));
            self.plan.warnings.push(Warning {
                message,
                nodes: self.hierarchy.node_names(places.iter().map(|place| place.doc)),
            });
        }
    }

    /// Smaller views first, so that a class is settled before those that include it.
    fn bottom_up(&self, units: impl IntoIterator<Item = DocId>) -> Vec<ViewId> {
        let mut found: Vec<ViewId> = units
            .into_iter()
            .flat_map(|doc| self.hierarchy.view_ids(doc).iter().copied())
            .collect();
        found.sort_unstable_by_key(|&at| (self.hierarchy[at].layers.len(), at));
        found.dedup();
        found
    }

    /// The writable file that brings a read-only definition into a view, if the step applies to it.
    fn heir(
        &mut self,
        view: &View,
        from: DocSpan,
        key: &Key,
        captures: &Captures,
    ) -> Option<(DocSpan, Origin)> {
        let include = view.writable_includer(self.model, from.doc)?;
        let mut chain: Vec<DocSpan> = view
            .chain(from.doc)
            .take_while(|place| place.doc != include.doc)
            .chain([include])
            .collect();
        chain.reverse();
        self.admits(include.doc, include.span, key, captures)
            .then_some((include, Origin::Inherited { from, chain }))
    }
}
