//! Compares what a view gets with what the step promises.
//!
//! A step edits only its own keys, so anything else can change only by reading them: through a
//! reference, a query, a substitution or a computed include, or as a node that a master describes.
//! Accepted effects let such changes pass, and no others.

use super::attempt::Intent;
use super::related_keys::RelatedKeys;
use super::views::{Mismatch, ViewPair};
use super::{faults, plain_data};
use crate::base::data::{Difference, Value, differences};
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::change::indexed::IndexedValue;
use crate::resolve::View;

pub const ADVICE: &str = "; if that is meant, go on with --accept-changes";

impl ViewPair<'_> {
    /// The view gets exactly what is expected, from the same classes, and has no new fault.
    pub fn require_same(&self) -> Result<(), Mismatch> {
        faults::check_rearranged(self)?;
        if self.attempt.accepts_effects() || !self.opened.borrow().is_empty() {
            return self.require_only_readers_differ();
        }
        self.require_same_values()?;
        if self.has_same_classes() && self.has_same_applications_and_environment() {
            return Ok(());
        }
        let message = "the classes, applications or environment would change";
        Err(Mismatch::new(format!("{message}{}", self.advice())))
    }

    /// The same for the parameters and the exports alone.
    pub fn require_same_values(&self) -> Result<(), Mismatch> {
        let (expected, actual) = (&self.expected, &self.actual);
        if let Some(mut mismatch) = self.first_mismatch(&expected.parameters.whole()) {
            let advice = self.advice();
            mismatch.message += advice;
            for other in &mut mismatch.further {
                other.message += advice;
            }
            return Err(mismatch);
        }
        match plain_data::first_discrepancy(&expected.exports, &actual.exports) {
            Some(found) => {
                Err(Mismatch::new(format!("the export {}{}", found.message, self.advice())))
            }
            None => Ok(()),
        }
    }

    /// For a step that is meant to change its keys, once `expected` has their new values.
    pub fn require_only_readers_differ(&self) -> Result<(), Mismatch> {
        if !self.has_same_classes() && self.may_choose_classes_by_value() {
            return Ok(());
        }
        let found = self.differences();
        let syntax = self.attempt.before.model.syntax();
        let mut expected = IndexedValue::new(self.expected.parameters.whole().into_owned(), syntax);
        for difference in found {
            let key = difference.key.up_to_list();
            if !self.is_read_from_elsewhere(&key) {
                continue;
            }
            match self.actual.parameters.get(&key) {
                Some(actual) => expected.put(&key, actual.clone()),
                None => drop(expected.take(&key)),
            }
        }
        if let Some(mismatch) = self.first_mismatch(&expected.into_whole()) {
            return Err(mismatch);
        }
        if self.has_same_classes() {
            return Ok(());
        }
        Err(Mismatch::new("the classes would change".to_owned()))
    }

    /// Where the parameters are not as expected so far.
    pub fn differences(&self) -> Vec<Difference> {
        differences(&self.expected.parameters.whole(), &self.actual.parameters.whole())
    }

    /// Names the flag only if it would lift the refusal.
    fn advice(&self) -> &'static str {
        let is_step = matches!(self.attempt.intent, Intent::Step { .. });
        if is_step && self.require_only_readers_differ().is_ok() { ADVICE } else { "" }
    }

    fn first_mismatch(&self, expected: &Value) -> Option<Mismatch> {
        let found = plain_data::first_discrepancy(expected, &self.actual.parameters.whole())?;
        let related = RelatedKeys::of(self);
        let blamed = match related.all(&found.key)[..] {
            [only] => vec![only],
            // Without a key to blame, all changes to the view go, which ends the attempts.
            [] if !self.attempt.blames_many => related.read_by(self, &found.key),
            _ => Vec::new(),
        };
        let Some((first, others)) = blamed.split_first() else {
            return Some(Mismatch::new(found.message));
        };
        let further = others.iter().map(|key| Mismatch::about(key, found.message.clone()));
        Some(Mismatch { further: further.collect(), ..Mismatch::about(first, found.message) })
    }

    pub fn is_read_from_elsewhere(&self, key: &Key) -> bool {
        (self.reads)(key)
    }

    fn may_choose_classes_by_value(&self) -> bool {
        let (old, new) = (self.old_view, self.new_view);
        !old.computed.is_empty() || !new.computed.is_empty() || old.root.file().is_none()
    }

    pub fn has_same_classes(&self) -> bool {
        // The id of a derived node does not hold across an edit, so the root is left out.
        let classes =
            |view: &View| -> Vec<DocId> { view.docs().filter(|&doc| doc != view.root).collect() };
        classes(self.old_view) == classes(self.new_view)
    }

    pub fn has_same_applications_and_environment(&self) -> bool {
        let (before, after) = (&self.attempt.before.model, &self.attempt.after.model);
        self.old_view.applications(before) == self.new_view.applications(after)
            && self.old_view.environment(before) == self.new_view.environment(after)
    }

    /// Takes the view's new value at a key for the expected one, whatever it is.
    pub fn admit(&mut self, key: &Key) {
        match self.actual.parameters.get(key) {
            Some(actual) => self.expected.parameters.put(key, actual.clone()),
            None => self.disregard(key),
        }
    }
}
