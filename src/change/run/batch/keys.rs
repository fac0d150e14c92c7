//! Whether a step for keys has the plan that it would have once the earlier steps of its batch are made.
//!
//! A plan depends on the keys of its step, on those that `when` asks about, and on all that their
//! values read. No other step may write any of those, and it may write nothing that they read.

use foldhash::{HashMap, HashSet};

use super::BatchStep;
use super::layout::DocumentLayout;
use super::plain_edits;
use super::texts::{may_be_code, replaces_plain_text};
use super::used_keys::{self, UsedKeys};
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::change::key_set::KeySet;
use crate::change::run::prepared::PreparedStep;
use crate::change::run::screen::SkippedKeys;
use crate::change::run::state::RunState;
use crate::config::Ecosystem;
use crate::model::salt::storage;
use crate::readers::KAPITAN_KEY;
use crate::rules::{Action, Footprint, Step, StepKind};

/// The steps of a batch so far.
pub struct KeyIndependence<'a> {
    state: &'a RunState<'a>,
    skipped_keys: &'a SkippedKeys,
    keys: UsedKeys,
    /// The parents that come or go in some document, which decides where a new key is put.
    reshaped: KeySet,
    /// A value may be code that reads keys, and may have come, gone or changed its line.
    has_touched_code: bool,
    /// Of the steps that have changes.
    kinds: Vec<StepKind>,
    needs_one_kind: bool,
    layouts: HashMap<DocId, DocumentLayout>,
}

/// Tells from the steps alone that they are worth a closer look.
pub fn seem_apart(steps: &[&Step]) -> bool {
    let mut written = KeySet::default();
    for step in steps.iter().filter(|step| step.action.edits()) {
        let Some(footprint) = step.footprint() else { return false };
        if footprint.written().any(|key| written.overlaps(key)) {
            return false;
        }
        footprint.written().for_each(|key| written.insert(key));
    }
    true
}

impl<'a> KeyIndependence<'a> {
    pub fn new(state: &'a RunState<'a>, skipped_keys: &'a SkippedKeys) -> KeyIndependence<'a> {
        KeyIndependence {
            state,
            skipped_keys,
            keys: UsedKeys::default(),
            reshaped: KeySet::default(),
            has_touched_code: false,
            kinds: Vec::new(),
            needs_one_kind: false,
            layouts: HashMap::default(),
        }
    }

    /// Adds the next step, or returns false and is of no further use.
    pub fn admit(&mut self, member: &BatchStep<'_>) -> bool {
        let (prepared, step) = (&member.prepared, member.prepared.step);
        let Some(footprint) = step.footprint().filter(|own| self.is_plain(prepared, own)) else {
            return false;
        };
        let Some(read) = self.keys_read(prepared, &footprint) else { return false };
        let adds = matches!(
            step.action,
            Action::Add(_) | Action::Put(_) | Action::Append(_) | Action::Hoist(_)
        );
        let written: Vec<Key> = footprint.written().cloned().collect();
        if !self.keys.admit(self.state, &written, &read)
            || (adds && self.reshaped.overlaps(&footprint.key))
            || (self.has_touched_code && !prepared.verdicts.is_empty())
        {
            return false;
        }
        self.has_touched_code |= footprint.values.iter().any(|value| may_be_code(&value.python()))
            || footprint.written().any(|key| may_be_code(&key.to_string()));
        !member.has_changes() || (self.admit_kind(&footprint) && self.admit_edits(member))
    }

    /// The place of a new key can be proven only among the keys of steps of its own kind. And
    /// another kind could empty the class of a `hoist`, which may then be included anew.
    fn admit_kind(&mut self, footprint: &Footprint<'_>) -> bool {
        if !self.kinds.contains(&footprint.kind) {
            self.kinds.push(footprint.kind);
        }
        self.needs_one_kind |= footprint.position.is_some() || footprint.kind.class.is_some();
        !self.needs_one_kind || self.kinds.len() == 1
    }

    /// Whether all of the plan lies in classes and nodes and under the step's own key.
    fn is_plain(&self, prepared: &PreparedStep<'_>, footprint: &Footprint<'_>) -> bool {
        let (model, plan) = (&self.state.hierarchy().model, &prepared.plan);
        plan.skips.iter().all(|skip| skip.key.starts_with(&footprint.key))
            && plan.second_names.is_empty()
            // `step_order` may put such a step later, and a batch relies on the order of the queue.
            && !footprint.written().any(|key| key.overlaps(&storage::root_key()))
            && plan.changes.iter().all(|change| {
                change.key.starts_with(&footprint.key)
                    && match prepared.step.action {
                        Action::Replace(_) => replaces_plain_text(model, change),
                        _ => !change.key.enters_list(),
                    }
                    && plain_edits::is_plain_change(model, self.skipped_keys, change)
            })
    }

    /// With the step's own keys. `None` if they are too many, or not known.
    fn keys_read(
        &self,
        prepared: &PreparedStep<'_>,
        footprint: &Footprint<'_>,
    ) -> Option<HashSet<Key>> {
        let hierarchy = self.state.hierarchy();
        let model = &hierarchy.model;
        let mut pending: Vec<Key> = footprint.written().chain(&footprint.asked).cloned().collect();
        let own_count = pending.len();
        for &value in &footprint.values {
            value.clone().each_scalar(&mut Key::default(), &mut |_, scalar| {
                let references = model.syntax().references(scalar.as_str().unwrap_or(""));
                pending.extend(references.iter().map(|reference| Key::of(&reference.path())));
            });
        }
        // A wildcard may fill in a part of a path.
        if pending.len() > own_count && prepared.step.action.matched_key()?.wildcards() > 0 {
            return None;
        }
        // `kapitan:` names the code that reads the model, so the verdicts depend on it.
        if !prepared.verdicts.is_empty()
            && matches!(model.reclass().ecosystem, Ecosystem::Kapitan(_))
        {
            pending.push(Key::parse(KAPITAN_KEY));
        }

        let is_used = |doc| !hierarchy.view_ids(doc).is_empty();
        let mut read = used_keys::with_those_read(self.state, pending, is_used)?;
        read.extend(prepared.plan.also_read.iter().cloned());
        if prepared.plan.depends_on_whole_model {
            // The empty key overlaps every other.
            read.insert(Key::default());
        }
        Some(read)
    }

    fn admit_edits(&mut self, member: &BatchStep<'_>) -> bool {
        let model = &self.state.hierarchy().model;
        for (doc, operations) in member.operations_by_document() {
            if !self.layouts.contains_key(&doc) {
                self.has_touched_code |= may_be_code(model.text(doc));
            }
            let layout = self.layouts.entry(doc).or_default();
            let Some(parents) = layout.admit(model.file(doc), &operations) else { return false };
            let in_data = |key: &Key| key.get(model[doc].base.len()..).unwrap_or_default().to_vec();
            parents.reshaped.iter().for_each(|key| self.reshaped.insert(&in_data(key)));
            parents.replaced.iter().for_each(|key| self.keys.written.insert(&in_data(key)));
        }
        true
    }
}
