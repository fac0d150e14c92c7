//! Whether a step for single classes can join a batch.
//!
//! A plan depends on the lists that name the step's classes. A proof of includes also depends on
//! all that those classes set and read. So each step must have all of that to itself, but for its anchor.

use foldhash::{HashMap, HashSet};

use super::BatchStep;
use super::layout::DocumentLayout;
use super::plain_edits;
use super::used_keys::{self, UsedKeys};
use super::used_names::UsedNames;
use crate::analysis::section::NameList;
use crate::base::data::Name;
use crate::base::key::{Key, Segment};
use crate::base::span::DocId;
use crate::change::Operation;
use crate::change::run::screen::SkippedKeys;
use crate::change::run::state::RunState;
use crate::model::salt::storage;
use crate::resolve::View;
use crate::rules::{Action, AddInclude, ClassStepKind, Step};
use crate::syntax::reference::Prefix;
use crate::syntax::yaml::Node;

/// The steps of a batch so far.
pub struct ClassIndependence<'a> {
    state: &'a RunState<'a>,
    skipped_keys: &'a SkippedKeys,
    layouts: HashMap<DocId, DocumentLayout>,
    kind: Option<ClassStepKind>,
    /// Those that come, go or move, and all that they include.
    classes: HashSet<Name>,
    /// The documents of those that come or go.
    layers: HashSet<DocId>,
    anchors: HashSet<Name>,
    /// The classes and nodes whose includes are edited.
    includers: HashSet<DocId>,
    keys: UsedKeys,
    names: UsedNames,
}

/// Tells from the steps alone that they are worth a closer look.
pub fn seem_apart(steps: &[&Step]) -> bool {
    let mut changed = HashSet::default();
    for step in steps.iter().filter(|step| step.action.edits()) {
        let Some(footprint) = step.class_footprint() else { return false };
        for class in footprint.changed {
            if !changed.insert(class) {
                return false;
            }
        }
    }
    true
}

impl<'a> ClassIndependence<'a> {
    pub fn new(state: &'a RunState<'a>, skipped_keys: &'a SkippedKeys) -> ClassIndependence<'a> {
        ClassIndependence {
            state,
            skipped_keys,
            layouts: HashMap::default(),
            kind: None,
            classes: HashSet::default(),
            layers: HashSet::default(),
            anchors: HashSet::default(),
            includers: HashSet::default(),
            keys: UsedKeys::default(),
            names: UsedNames::default(),
        }
    }

    /// Adds the next step, or returns false and is of no further use.
    pub fn admit(&mut self, member: &BatchStep<'_>) -> bool {
        let Some(footprint) = member.prepared.step.class_footprint() else { return false };
        let has_wildcards = self.state.hierarchy().model.syntax().has_class_wildcards;
        if *self.kind.get_or_insert(footprint.kind) != footprint.kind
            || has_wildcards
            || !member.prepared.plan.also_read.is_empty()
            || member.prepared.plan.depends_on_whole_model
            || !self.names.admit_asked(&member.prepared.step.when)
            || !self.admit_edits(member)
        {
            return false;
        }
        let mut classes: HashSet<Name> = footprint.changed.iter().copied().collect();
        let is_apart = match &member.prepared.step.action {
            // No value changes, but a file may leave the paths on the command line.
            Action::MoveClass(_) => self.state.paths().admits_all(),
            Action::AddInclude(step) if step.anchor.is_none() => {
                self.has_same_ends(member, step)
                    && self.admit_layers(member, &footprint.changed, &mut classes)
            }
            _ => self.admit_layers(member, &footprint.changed, &mut classes),
        };
        if !is_apart
            || !classes.is_disjoint(&self.classes)
            || !classes.is_disjoint(&self.anchors)
            || footprint.anchor.is_some_and(|anchor| self.classes.contains(&anchor))
            || !classes.iter().all(|&class| self.names.admit_changed(NameList::Classes, class))
        {
            return false;
        }
        self.classes.extend(classes);
        self.anchors.extend(footprint.anchor);
        true
    }

    fn admit_edits(&mut self, member: &BatchStep<'_>) -> bool {
        let model = &self.state.hierarchy().model;
        for (doc, mut operations) in member.operations_by_document() {
            operations.retain(|own| !matches!(own, Operation::MoveFile { .. }));
            let layout = self.layouts.entry(doc).or_default();
            if !operations.is_empty() && layout.admit(model.file(doc), &operations).is_none() {
                return false;
            }
        }
        plain_edits::is_plain_step(model, self.skipped_keys, member)
    }

    /// Whether a step with `at` is still for the same lists after the earlier steps. A class that has
    /// come or gone is in other views than it was, and a new include would hide an inline ignore at that end.
    fn has_same_ends(&self, member: &BatchStep<'_>, action: &AddInclude) -> bool {
        let (model, step) = (&self.state.hierarchy().model, member.prepared.step);
        let is_ignored = |&doc: &DocId| {
            let end = action.end_of(&model[doc]);
            end.is_some_and(|item| model.file(doc).ignores(item.span, member.prepared.rule.id))
        };
        let files = self.state.lookups().files_for_include(model, step, action);
        !self.includers.iter().any(is_ignored)
            && !files.iter().any(|&file| self.layers.contains(&DocId::first(file)))
    }

    /// For a step whose `changed` classes come or go. All that those include is added to `classes`.
    fn admit_layers(
        &mut self,
        member: &BatchStep<'_>,
        changed: &[Name],
        classes: &mut HashSet<Name>,
    ) -> bool {
        let model = &self.state.hierarchy().model;
        let mut layers = HashSet::default();
        for root in changed.iter().filter_map(|&class| model.class(class)) {
            let view = View::new(model, root);
            classes.extend(view.looked_up_names(model));
            layers.extend(view.docs());
        }
        let mut written = Vec::new();
        for document in layers.iter().map(|&doc| &model[doc]) {
            if document.exports.is_some()
                || document.includes.iter().any(|include| include.computed.is_some())
            {
                return false;
            }
            for application in NameList::Applications.written_in(model, document) {
                if !self.names.admit_changed(NameList::Applications, application.name) {
                    return false;
                }
            }
            if let Some(data) = &document.data {
                add_leaves(data, &mut Key::default(), &mut written);
            }
        }

        for change in member.changes() {
            let includer = model[change.place.doc].name;
            // What a list for a Salt master names goes to other views.
            let is_stored = change.key != Key::parse("classes");
            if is_stored || self.classes.contains(&includer) {
                return false;
            }
            self.includers.insert(change.place.doc);
        }
        let is_shared =
            |key: &Key| key.overlaps(&storage::root_key()) || self.keys.written.overlaps(key);
        if written.iter().any(is_shared) || !layers.is_disjoint(&self.includers) {
            return false;
        }
        self.layers.extend(&layers);
        self.admit_keys(member.prepared.step, written, &layers)
    }

    /// The step may change what its `layers` set, and whether a view has a fault for what they read.
    fn admit_keys(&mut self, step: &Step, mut written: Vec<Key>, layers: &HashSet<DocId>) -> bool {
        let hierarchy = self.state.hierarchy();
        let references = self.state.lookups().references(&hierarchy.model);
        // A map may go with its last key.
        for key in &mut written {
            let whole = (1..key.len()).find(|&length| references.is_read_whole(&key[..length]));
            if let Some(length) = whole {
                key.truncate(length);
            }
        }
        let counts = |doc| layers.contains(&doc) || !hierarchy.view_ids(doc).is_empty();
        let Some(mut read) = used_keys::with_those_read(self.state, written, counts) else {
            return false;
        };
        let Some(asked) = used_keys::asked_by(self.state, step) else { return false };
        let written = Vec::from_iter(read.iter().cloned());
        read.extend(asked);
        self.keys.admit(self.state, &written, &read)
    }
}

/// The keys below a map at which it does more than add members.
fn add_leaves(map: &Node, key: &mut Key, leaves: &mut Vec<Key>) {
    for entry in map.entries() {
        key.push(Segment::Name(entry.name));
        if entry.prefix == Prefix::None && !entry.value.entries().is_empty() {
            add_leaves(&entry.value, key, leaves);
        } else {
            leaves.push(key.clone());
        }
        key.pop();
    }
}
