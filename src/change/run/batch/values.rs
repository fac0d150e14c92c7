//! Whether a step for keys, for an item or for a text can join a batch, and in which stage it is proven.
//!
//! No step may write a key that another has a plan for or reads. Only the steps for the items of one
//! list share that list, and those for texts a list that they search.

use foldhash::HashMap;

use super::items::UsedLists;
use super::layout::DocumentLayout;
use super::plain_edits::{self, may_be_code};
use super::used_keys::{self, UsedKeys};
use super::used_names::UsedNames;
use super::{BatchStep, keys, texts};
use crate::analysis::section::NameList;
use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::change::key_set::KeySet;
use crate::change::run::screen::SkippedKeys;
use crate::change::run::state::RunState;
use crate::rules::{Action, Footprint, ItemFootprint, ItemList, Step, StepKind};

/// The steps of a batch that one proof is about.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Keys(StepKind),
    Items { accepts_effects: bool },
    Applications { accepts_effects: bool },
    Texts,
}

/// The steps of a batch so far.
pub struct ValueIndependence<'a> {
    state: &'a RunState<'a>,
    skipped_keys: &'a SkippedKeys,
    keys: UsedKeys,
    names: UsedNames,
    lists: UsedLists,
    /// The parents that come, go or become maps in some document, which decides where a new key or item is put.
    reshaped: KeySet,
    /// A value may be code that reads keys, and may have come, gone or changed its line.
    has_touched_code: bool,
    stages: Vec<Stage>,
    needs_one_stage: bool,
    layouts: HashMap<DocId, DocumentLayout>,
}

pub fn is_for_values(step: &Step) -> bool {
    step.footprint().is_some() || step.item_footprint().is_some() || step.text_footprint().is_some()
}

/// Tells from the steps alone that they are worth a closer look.
pub fn seem_apart(steps: &[&Step]) -> bool {
    let mut written = KeySet::default();
    for step in steps.iter().filter(|step| step.action.edits()) {
        if step.item_footprint().is_some() || step.text_footprint().is_some() {
            continue;
        }
        let Some(footprint) = step.footprint() else { return false };
        if footprint.written().any(|key| written.overlaps(key)) {
            return false;
        }
        footprint.written().for_each(|key| written.insert(key));
    }
    true
}

impl<'a> ValueIndependence<'a> {
    pub fn new(state: &'a RunState<'a>, skipped_keys: &'a SkippedKeys) -> ValueIndependence<'a> {
        ValueIndependence {
            state,
            skipped_keys,
            keys: UsedKeys::default(),
            names: UsedNames::default(),
            lists: UsedLists::default(),
            reshaped: KeySet::default(),
            has_touched_code: false,
            stages: Vec::new(),
            needs_one_stage: false,
            layouts: HashMap::default(),
        }
    }

    /// Adds the next step, or returns `None` and is of no further use.
    pub fn admit(&mut self, member: &BatchStep<'_>) -> Option<Stage> {
        let (model, step) = (&self.state.hierarchy().model, member.prepared.step);
        let is_plain = plain_edits::is_plain_step(model, self.skipped_keys, member);
        let item = step
            .item_footprint()
            .filter(|own| is_plain && self.lists.fits(self.state, member, own));
        let stage = match (item, step.footprint()) {
            (Some(footprint), _) => self.admit_item(member, footprint)?,
            (None, Some(footprint)) => self.admit_keys(member, &footprint)?,
            (None, None) if is_plain => self.admit_text(member)?,
            (None, None) => return None,
        };
        if member.has_changes() && !self.stages.contains(&stage) {
            self.stages.push(stage);
        }
        (self.goes_with_others(stage) && self.admit_edits(member)).then_some(stage)
    }

    fn admit_keys(&mut self, member: &BatchStep<'_>, footprint: &Footprint<'_>) -> Option<Stage> {
        let prepared = &member.prepared;
        if !keys::is_confined(&self.state.hierarchy().model, self.skipped_keys, prepared, footprint)
        {
            return None;
        }
        let read = keys::read_by(self.state, prepared, footprint)?;
        let adds = matches!(
            prepared.step.action,
            Action::Add(_) | Action::Put(_) | Action::Append(_) | Action::Hoist(_)
        );
        let written: Vec<Key> = footprint.written().cloned().collect();
        if !self.keys.admit(self.state, &written, &read)
            || (adds && self.reshaped.overlaps(&footprint.key))
            || (self.has_touched_code && !prepared.verdicts.is_empty())
        {
            return None;
        }
        self.has_touched_code |= footprint.values.iter().any(|value| may_be_code(&value.python()))
            || footprint.written().any(|key| may_be_code(&key.to_string()));
        // The place of a new key can be proven only among the keys of steps of its own kind. And
        // another kind could empty the class of a `hoist`, which may then be included anew.
        self.needs_one_stage |= member.has_changes()
            && (footprint.position.is_some() || footprint.kind.class.is_some());
        Some(Stage::Keys(footprint.kind))
    }

    fn admit_item(&mut self, member: &BatchStep<'_>, footprint: ItemFootprint) -> Option<Stage> {
        let (step, accepts_effects) = (member.prepared.step, member.prepared.step.accepts_effects);
        let mut read = used_keys::asked_by(self.state, step)?;
        let mut written = Vec::new();
        let stage = match &footprint.list {
            ItemList::Applications => {
                let name = Name::new(footprint.item.as_str()?);
                if !self.names.admit_asked(&step.when)
                    || !self.names.admit_changed(NameList::Applications, name)
                {
                    return None;
                }
                Stage::Applications { accepts_effects }
            }
            ItemList::Key(key) if self.reshaped.overlaps(key) => return None,
            ItemList::Key(key) => {
                // The first step for a list takes it for all.
                if !self.lists.has(key) {
                    written.push(key.clone());
                    read.extend(used_keys::with_those_read_by_items(self.state, key)?);
                }
                let paths = self.state.hierarchy().model.syntax().paths_in(&footprint.item);
                let read_by_item = used_keys::with_those_read_in_views(self.state, paths)?;
                if read_by_item.iter().any(|own| own.overlaps(key)) {
                    return None;
                }
                read.extend(read_by_item);
                Stage::Items { accepts_effects }
            }
        };
        (self.keys.admit(self.state, &written, &read) && self.lists.admit(member, footprint))
            .then_some(stage)
    }

    fn admit_text(&mut self, member: &BatchStep<'_>) -> Option<Stage> {
        member.prepared.step.text_footprint()?;
        let written = texts::written_by(&self.state.hierarchy().model, member)?;
        let asked = used_keys::asked_by(self.state, member.prepared.step)?;
        self.keys.admit(self.state, &written, &asked).then_some(Stage::Texts)
    }

    fn goes_with_others(&self, stage: Stage) -> bool {
        // The applications decide which formulas read a key, and any `when` may ask about them. So
        // their steps go with no others, not even with idle ones.
        let is_for_applications = |own: &Stage| matches!(own, Stage::Applications { .. });
        let is_alike = |other: &Stage| is_for_applications(other) == is_for_applications(&stage);
        self.stages.iter().all(is_alike) && (!self.needs_one_stage || self.stages.len() == 1)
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
            for key in parents.reshaped.iter().chain(&parents.replaced) {
                self.reshaped.insert(&in_data(key));
            }
            parents.replaced.iter().for_each(|key| self.keys.written.insert(&in_data(key)));
        }
        true
    }
}
