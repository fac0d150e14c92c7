//! `move-class`: the classes get their new names, every list of classes follows, and each view
//! gets what it got before, from the same files. Only an accepted renaming of a cluster may change
//! values, and then each view still has the same files and no new fault.

mod cluster;
mod stored;

use foldhash::HashMap;

use self::cluster::ClusterNames;
use super::class_lists::items_of;
use super::class_names::renamed;
use crate::base::data::{Name, Value};
use crate::base::fault::Cause;
use crate::base::key::{Captures, Key, Segment};
use crate::base::span::{DocId, DocSpan};
use crate::change::prove::Failure;
use crate::change::prove::attempt::Attempt;
use crate::change::prove::class_steps::ClassSteps;
use crate::change::prove::contract::Contract;
use crate::change::prove::documents::DocumentPair;
use crate::change::prove::plain_data::first_discrepancy;
use crate::change::prove::views::{KeyMove, Mismatch, ViewPair};
use crate::model::salt::storage::class_lists;
use crate::model::{Document, is_open};
use crate::resolve::View;
use crate::rules::MoveClass;

pub struct MoveClassContract<'a> {
    attempt: &'a Attempt<'a>,
    steps: ClassSteps<'a, &'a MoveClass>,
    /// The old and the new name of each class that has really moved.
    new_names: HashMap<Name, Name>,
    clusters: ClusterNames,
    /// A cluster is renamed, and the user accepts what that changes.
    may_change_values: bool,
}

impl<'a> MoveClassContract<'a> {
    pub fn new(
        attempt: &'a Attempt<'a>,
        steps: ClassSteps<'a, &'a MoveClass>,
    ) -> MoveClassContract<'a> {
        let mut new_names = HashMap::default();
        for file in attempt.edited_files() {
            let (old, new) = (attempt.before.model[file].name, attempt.after.model[file].name);
            if old != new {
                new_names.insert(old, new);
            }
        }
        // A step that may rename a cluster is alone.
        let clusters = ClusterNames::new(&steps.first().scope, steps.first().action);
        let may_change_values = attempt.accepts_effects() && !clusters.is_empty();
        MoveClassContract { attempt, steps, new_names, clusters, may_change_values }
    }

    /// The name that the step gives to a class. A folder moves with its `init.yml`, whose name is
    /// the prefix itself.
    fn due_name(&self, class: Name) -> Option<Name> {
        renamed(&self.steps.for_class(class).action.renaming, class).map(|name| Name::new(&name))
    }

    /// What an item of a list must be after the edit, where it has become `actual`. A computed name
    /// may stay or have the step applied to its text; the views show which is right.
    fn due_item(&self, old: Name, actual: Option<Name>) -> Name {
        if let Some(&new) = self.new_names.get(&old) {
            return new;
        }
        let is_computed = is_open(old.as_str(), self.attempt.before.model.syntax());
        actual.filter(|&actual| is_computed && self.due_name(old) == Some(actual)).unwrap_or(old)
    }

    /// A computed name that found no class before finds none under the new name either.
    fn carry_missing_classes(&self, pair: &mut ViewPair<'_>) {
        for fault in &pair.expected.faults {
            if let Cause::ClassNotFound(old) = fault.cause
                && let Some(new) = self.due_name(old)
            {
                pair.moves.push(KeyMove { from: Key::of(&[old]), to: Key::of(&[new]) });
            }
        }
    }

    /// Whatever the names have become, they lead to the same files in the same order. Accepted
    /// effects do not lift that.
    fn require_same_files(&self, pair: &ViewPair<'_>) -> Result<(), Mismatch> {
        let files = |view: &View| Vec::from_iter(view.docs().filter_map(DocId::file));
        if files(pair.old_view) == files(pair.new_view) {
            return Ok(());
        }
        // A class that is no longer found is the plainer reason, and so is a wrong value.
        pair.require_no_new_fault()?;
        let message = match first_discrepancy(
            &pair.expected.parameters.whole(),
            &pair.actual.parameters.whole(),
        ) {
            Some(found) if !self.may_change_values => found.message,
            _ => "the classes, applications or environment would change".to_owned(),
        };
        Err(Mismatch::new(message))
    }

    fn check_names(&self) -> Result<(), Failure> {
        let attempt = self.attempt;
        let key = Key::default();
        for (id, old) in attempt.before.model.iter() {
            let new = &attempt.after.model[id];
            let doc = DocId::first(id);
            let due = if old.is_class() { self.due_name(old.name) } else { None };
            let scope = &self.steps.for_class(old.name).scope;
            let exclusion = || scope.exclusion(DocSpan::start_of(doc), &Captures::default());
            if old.path() == new.path() {
                if due.is_some() && exclusion().is_none() && !attempt.is_excused(doc, &key) {
                    return Err(attempt.missed(doc, &key));
                }
            } else if due != Some(new.name) {
                let reason = format!("`{}` would become `{}`", old.name, new.name);
                return Err(attempt.failure_in(id, &reason));
            } else if let Some(exclusion) = exclusion() {
                return Err(scope.trespass(doc, &key, exclusion));
            }
        }
        Ok(())
    }

    /// No view shows the lists of a template, or those of a read-only class that nothing includes.
    fn check_old_names_are_gone(&self) -> Result<(), Failure> {
        let attempt = self.attempt;
        let model = &attempt.after.model;
        for doc in model.iter().flat_map(|(file, _)| model.documents(file)) {
            // A node lacks a view only in a check of some paths, which writes no move.
            if model[doc].kind.is_node() && attempt.after.own_view(doc).is_none() {
                continue;
            }
            for list in class_lists(&model[doc]) {
                let items = items_of(&model[doc], &list);
                if items.iter().any(|item| self.new_names.contains_key(&item.class)) {
                    return Err(attempt.missed(doc, &list.key));
                }
            }
        }
        Ok(())
    }
}

/// Spells each list of classes in `data` with full names. `rename` gets each with its key.
fn spell_out(
    pair: &DocumentPair<'_>,
    document: &Document,
    mut data: Value,
    rename: impl Fn(&Key, Name) -> Name,
) -> Value {
    for list in class_lists(document).iter().filter(|list| !list.items.is_empty()) {
        let located = pair.locate_from_root(&list.key);
        let mut names = Vec::new();
        for (index, item) in items_of(document, list).into_iter().enumerate() {
            let key = located.join(&[Segment::Index(index)]);
            names.push(match item.written.as_str() {
                Some(_) => Value::text(rename(&key, item.class).as_str()),
                None => item.written,
            });
        }
        data.put(&located, Value::List(names));
    }
    data
}

impl Contract for MoveClassContract<'_> {
    fn check_view(&self, mut pair: ViewPair<'_>) -> Result<(), Mismatch> {
        self.carry_missing_classes(&mut pair);
        stored::rename(&mut pair, |old, actual| self.due_item(old, actual));
        self.require_same_files(&pair)?;
        if self.may_change_values {
            pair.require_no_new_fault()?;
        } else {
            pair.require_same()?;
        }
        Ok(())
    }

    /// A relative name may stay or be written out, so the lists are compared by full names.
    fn apply_to_document(&self, pair: &mut DocumentPair<'_>) -> Result<(), String> {
        *pair.actual.whole_mut() =
            spell_out(pair, pair.new, pair.actual.whole().into_owned(), |_, class| class);
        let follow = |key: &Key, class: Name| {
            self.due_item(class, pair.actual.get(key).and_then(Value::as_str).map(Name::new))
        };
        *pair.expected.whole_mut() =
            spell_out(pair, pair.old, pair.expected.whole().into_owned(), follow);
        if self.may_change_values {
            self.clusters.apply_to_document(pair);
        }
        Ok(())
    }

    fn check_coverage(&self) -> Result<(), Failure> {
        self.check_names()?;
        self.check_old_names_are_gone()?;
        stored::require_same_classes(self.attempt)?;
        self.clusters.check_coverage(self.attempt)
    }

    fn moves_files(&self) -> bool {
        true
    }
}
