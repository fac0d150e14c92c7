//! What every step needs while it is planned: where it applies, and a record of what it decides.

use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashSet};

use super::when::{WhenCache, WhenVerdict};
use super::{DocKey, MOST_NAMED, templates};
use crate::analysis::conditions::Truth;
use crate::analysis::index::Site;
use crate::base::data::Name;
use crate::base::key::{Captures, Key, Pattern};
use crate::base::span::{DocId, DocSpan};
use crate::base::wording;
use crate::change::lookups::Lookups;
use crate::change::{
    Address, Blocking, Change, Operation, Origin, PathFilter, Plan, SecondName, Skip, Tie, Warning,
};
use crate::model::Model;
use crate::resolve::{Hierarchy, View, ViewId};
use crate::rules::Step;

pub struct Planner<'m> {
    hierarchy: &'m Hierarchy,
    lookups: &'m Lookups,
    rule: Name,
    step: &'m Step,
    paths: PathFilter<'m>,
    when: WhenCache<'m>,
    plan: Plan,
    /// Where `plan.changes` has the change for a key in a document.
    positions: HashMap<DocKey, usize>,
    blocked: HashSet<DocKey>,
    /// Where `when` is judged in other views than those that have the document.
    judges: HashMap<DocKey, Vec<ViewId>>,
}

impl<'m> Planner<'m> {
    pub fn new(
        hierarchy: &'m Hierarchy,
        lookups: &'m Lookups,
        rule: Name,
        step: &'m Step,
        paths: PathFilter<'m>,
    ) -> Planner<'m> {
        Planner {
            hierarchy,
            lookups,
            rule,
            step,
            paths,
            when: WhenCache::new(hierarchy, &step.when),
            plan: Plan::default(),
            positions: HashMap::default(),
            blocked: HashSet::default(),
            judges: HashMap::default(),
        }
    }

    pub fn into_plan(self) -> Plan {
        self.plan
    }

    pub fn hierarchy(&self) -> &'m Hierarchy {
        self.hierarchy
    }

    pub fn rule(&self) -> Name {
        self.rule
    }

    pub fn step(&self) -> &'m Step {
        self.step
    }

    pub fn lookups(&self) -> &'m Lookups {
        self.lookups
    }

    pub fn model(&self) -> &'m Model {
        &self.hierarchy.model
    }

    /// The address of a key as rules write it, which in a class starts below `parameters`.
    pub fn address(&self, doc: DocId, key: &Key) -> Address {
        Address { document: doc.position(), key: self.model()[doc].base.join(key) }
    }

    /// Whether `paths` and `except` leave a file to the step, writable or not.
    pub fn covers(&self, path: &str) -> bool {
        self.step.covers(path)
    }

    pub fn accepts_effects(&self) -> bool {
        self.step.accepts_effects
    }

    /// Whether `paths` has the file of a document, and not just its folder.
    pub fn names(&self, doc: DocId) -> bool {
        self.step.names(self.model(), doc)
    }

    /// The same for a document that the step may edit.
    pub fn is_named(&self, doc: DocId) -> bool {
        self.names(doc) && self.may_edit(doc)
    }

    /// Whether `except` names the file of a document.
    pub fn is_excepted(&self, doc: DocId) -> bool {
        let model = self.model();
        self.step.except.matches(model.file(doc).path().as_str())
    }

    /// Whether a document is writable, parses, and is within `paths` and `except`.
    pub fn may_edit(&self, doc: DocId) -> bool {
        self.step.may_edit(self.model(), doc)
    }

    /// Whether a document is under the paths on the command line.
    pub fn is_under_paths(&self, doc: DocId) -> bool {
        self.paths.admits(self.model().file(doc))
    }

    /// Whether this run is about a view: it may edit one of its layers, and `when` holds.
    pub fn is_about(&self, view: &View, captures: &Captures) -> bool {
        view.docs().any(|doc| self.may_edit(doc) && self.is_under_paths(doc))
            && self.when_holds_in(view, captures)
    }

    /// Whether this run would be about a place if its file were writable.
    pub fn is_in_scope(&self, place: DocSpan, captures: &Captures) -> bool {
        let model = self.model();
        self.covers(model.file(place.doc).path().as_str())
            && self.is_under_paths(place.doc)
            && !self.is_ignored(place)
            && self.hierarchy.containing(place.doc).any(|view| self.when_holds_in(view, captures))
    }

    /// Whether a comment exempts the line from this rule.
    pub fn is_ignored(&self, place: DocSpan) -> bool {
        let model = self.model();
        model.file(place.doc).ignores(place.span, self.rule)
    }

    /// Rules most documents out, without a look at each of their lines.
    pub fn may_have_ignores(&self, doc: DocId) -> bool {
        self.lookups.may_have_ignores(self.model(), doc)
    }

    /// The matches of a pattern that a step may change. Steps use this and not `index::sites`,
    /// which gives matches in a template whose path is in doubt, and misses a key inside a macro
    /// without a word. Here both kinds are left out and recorded as skips, for a person to look at.
    pub fn sites(&mut self, pattern: &Pattern) -> Vec<Site<'m>> {
        templates::certain_sites(self, pattern)
    }

    pub fn when_holds_in(&self, view: &View, captures: &Captures) -> bool {
        self.step.when.hold_in(self.hierarchy, view, captures)
    }

    /// Whether the views that have a document agree that `when` holds.
    pub fn when_holds_for(&mut self, doc: DocId, captures: &Captures) -> bool {
        self.when.verdict(self.hierarchy.view_ids(doc), captures) == WhenVerdict::Holds
    }

    /// Whether `when` is known to fail in every view that has a document.
    pub fn is_ruled_out(&self, doc: DocId, captures: &Captures) -> bool {
        let truth = |view| self.step.when.evaluate(self.hierarchy, view, captures);
        self.hierarchy.containing(doc).all(|view| truth(view) == Truth::False)
    }

    /// Whether the step applies at a place: it may edit the document, no comment exempts the line,
    /// and `when` holds. Where `when` has no one answer, this records a skip.
    pub fn applies_at(&mut self, place: DocSpan, key: &Key, captures: &Captures) -> bool {
        let model = self.model();
        if !self.may_edit(place.doc) || self.is_ignored(place) {
            return false;
        }

        let hierarchy = self.hierarchy;
        let describe = |view: ViewId| hierarchy[view].describe(model);
        let views = match self.judges.get(&DocKey::new(place.doc, key)) {
            Some(judges) => judges,
            None => hierarchy.view_ids(place.doc),
        };
        let reason = match self.when.verdict(views, captures) {
            WhenVerdict::Holds => return true,
            WhenVerdict::Fails => return false,
            WhenVerdict::UnknownIn(view) => {
                format!("the value that `when` asks about is not known for {}", describe(view))
            }
            WhenVerdict::Split { holds_in, fails_in } => format!(
                "`when` holds for {} and not for {}, and they share this file",
                describe(holds_in),
                describe(fails_in)
            ),
        };
        self.skip(place, key, format!("`{key}` is left as it is here, because {reason}"));
        false
    }

    /// Says that an edit of a key in a document is for the sake of these views, so `when` is asked
    /// of them.
    pub fn judge_in(&mut self, doc: DocId, key: &Key, views: &[ViewId]) {
        self.judges.entry(DocKey::new(doc, key)).or_default().extend(views);
    }

    pub fn applies_to(&mut self, site: &Site<'_>) -> bool {
        self.applies_at(site.place, &site.hit.key, &site.hit.captures)
    }

    /// A document has one change for each key. If there is one already, it gains the operations,
    /// and keeps its own place, origin and summary.
    pub fn record(&mut self, change: Change) {
        let changes = &mut self.plan.changes;
        match self.positions.entry(DocKey::new(change.place.doc, &change.key)) {
            Entry::Occupied(position) => {
                changes[*position.get()].operations.extend(change.operations);
            }
            Entry::Vacant(position) => {
                position.insert(changes.len());
                changes.push(change);
            }
        }
    }

    /// Records one operation whose value is neither inherited nor inferred.
    pub fn rewrite(&mut self, place: DocSpan, key: &Key, summary: String, operation: Operation) {
        self.record(Change {
            place,
            key: key.clone(),
            origin: Origin::Rewritten,
            summary,
            operations: vec![operation],
        });
    }

    /// Records one operation that gives a document a key or an item.
    pub fn add(&mut self, place: DocSpan, key: &Key, summary: String, operation: Operation) {
        let operations = vec![operation];
        self.record(Change { place, key: key.clone(), origin: Origin::Added, summary, operations });
    }

    /// Empties the change for a key, so that other operations can take the place of its own.
    pub fn clear_operations(&mut self, doc: DocId, key: &Key) {
        if let Some(&position) = self.positions.get(&DocKey::new(doc, key)) {
            self.plan.changes[position].operations.clear();
        }
    }

    pub fn changes(&self) -> &[Change] {
        &self.plan.changes
    }

    pub fn has_change(&self, doc: DocId, key: &Key) -> bool {
        self.positions.contains_key(&DocKey::new(doc, key))
    }

    pub fn place_of_change(&self, doc: DocId, key: &Key) -> Option<DocSpan> {
        let position = *self.positions.get(&DocKey::new(doc, key))?;
        Some(self.plan.changes[position].place)
    }

    /// For each key, the documents that have a change for it or block one.
    pub fn docs_by_key(&self) -> HashMap<Key, Vec<DocId>> {
        let mut docs: HashMap<Key, Vec<DocId>> = HashMap::default();
        for change in &self.plan.changes {
            docs.entry(change.key.clone()).or_default().push(change.place.doc);
        }
        for skip in self.plan.skips.iter().filter(|skip| skip.blocking != Blocking::Nothing) {
            docs.entry(skip.key.clone()).or_default().push(skip.place.doc);
        }
        docs
    }

    pub fn has_changes_under_paths(&self) -> bool {
        self.plan.changes.iter().any(|change| self.is_under_paths(change.place.doc))
    }

    pub fn is_blocked(&self, doc: DocId, key: &Key) -> bool {
        !self.blocked.is_empty() && self.blocked.contains(&DocKey::new(doc, key))
    }

    /// Leaves a place to a person. The other changes are made all the same.
    pub fn skip(&mut self, place: DocSpan, key: &Key, message: String) {
        self.plan.skips.push(Skip::new(place, key, message));
    }

    /// Leaves a place to a person, and with it the changes to the key that depend on it.
    pub fn block(&mut self, place: DocSpan, key: &Key, message: String) {
        self.blocked.insert(DocKey::new(place.doc, key));
        self.plan.skips.push(Skip::blocking(place, key, message));
    }

    /// Leaves a place to a person that may or may not need a change.
    pub fn skip_as_doubtful(&mut self, place: DocSpan, key: &Key, message: String) {
        self.plan.skips.push(Skip::doubtful(place, key, message));
    }

    /// The first few as `path:line`, for a message.
    pub fn some_places(&self, places: &[DocSpan]) -> String {
        let located: Vec<String> =
            places.iter().map(|place| self.model().locate_in(*place)).collect();
        wording::some_of(&located, MOST_NAMED)
    }

    pub fn warn(&mut self, message: String, nodes: Vec<Name>) {
        self.plan.warnings.push(Warning { message, nodes });
    }

    pub fn note_second_name(&mut self, name: SecondName) {
        self.plan.second_names.push(name);
    }

    /// Says that changes to one key that meet in a view are right only together.
    pub fn link_changes(&mut self) {
        self.plan.linked = true;
    }

    /// Says that the changes to a key are right only all together.
    pub fn make_indivisible(&mut self, key: &Key) {
        self.plan.indivisible.insert(key.clone());
    }

    pub fn depend_on_whole_model(&mut self) {
        self.plan.depends_on_whole_model = true;
    }

    pub fn tie(&mut self, tie: Tie) {
        self.plan.ties.push(tie);
    }

    /// Says where the keys of the changes arrive.
    pub fn set_destinations(&mut self, destinations: HashMap<Key, Key>) {
        self.plan.destinations = destinations;
    }
}
