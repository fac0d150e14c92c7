//! After a `move`, a document of a site may lose the keys that the proof of that move let it gain.
//! It is the same otherwise. For that, a layer may get new actions with the values that they take,
//! and a site may get a replacement, for which the replaced document may get a label.

use std::collections::BTreeSet;

use crate::base::data::{Name, Value};
use crate::base::key::{Key, Segment};
use crate::base::span::DocId;
use crate::change::GainedKeys;
use crate::change::prove::attempt::Attempt;
use crate::change::prove::contract::Contract;
use crate::change::prove::documents::DocumentPair;
use crate::change::prove::views::{Mismatch, ViewPair};
use crate::change::prove::{Failure, Fallback, faults};
use crate::model::deckhand::Header;
use crate::rules::Step;

pub struct SecondNamesContract<'a> {
    pub attempt: &'a Attempt<'a>,
    pub step: &'a Step,
    pub gains: &'a GainedKeys,
}

impl SecondNamesContract<'_> {
    fn gains_of(&self, view: Name) -> &[Key] {
        self.gains.get(&view).map_or(&[], Vec::as_slice)
    }

    /// Only then have the views shown what a new document renders.
    fn replaces_a_node(&self, doc: DocId) -> bool {
        let (before, after) = (self.attempt.before, self.attempt.after);
        let parent = after.own_view(doc).and_then(|id| after[id].layers.iter().nth_back(1));
        let mut replaced = parent.into_iter().flat_map(|parent| before.containing(parent.doc));
        replaced.any(|view| after.counterpart(view).is_some_and(|new| new.root == doc))
    }

    fn allow_deletions(&self, pair: &mut DocumentPair<'_>, old: &Header, new: &Header) {
        let views = self.attempt.before.containing(pair.doc);
        let gained: BTreeSet<&Key> = views.flat_map(|view| self.gains_of(view.name)).collect();
        for action in new.actions.iter().skip(old.actions.len()) {
            let Some(key) = action.path.key().filter(|key| gained.contains(key)) else { continue };
            pair.allow_next_item(&old.actions_key);
            pair.disregard(key);
        }
    }
}

impl Contract for SecondNamesContract<'_> {
    fn check_view(&self, mut pair: ViewPair<'_>) -> Result<Vec<Fallback>, Mismatch> {
        for key in self.gains_of(pair.old_view.name) {
            if pair.actual.parameters.get(key).is_none() {
                pair.expected.parameters.take(key);
            }
        }
        // The documents show what becomes of that.
        pair.disregard(&Key::parse("metadata"));
        faults::check_rearranged(&pair)?;
        pair.require_same_values()?;
        Ok(Vec::new())
    }

    fn apply_to_document(&self, pair: &mut DocumentPair<'_>) -> Result<(), String> {
        match (pair.old.deckhand.as_deref(), pair.new.deckhand.as_deref()) {
            (Some(old), Some(new)) => {
                self.allow_deletions(pair, old, new);
                allow_new_label(pair, old, new);
            }
            (None, Some(new)) if pair.old.root.is_none() => {
                if !self.replaces_a_node(pair.doc) || !new.substitutions.is_empty() {
                    return Err("the new document would not just replace another".to_owned());
                }
                pair.expected = pair.actual.clone();
            }
            _ => {}
        }
        Ok(())
    }

    /// A name that stays is reported, so no edit is missed.
    fn check_coverage(&self) -> Result<(), Failure> {
        for file in self.attempt.edited_files() {
            if !self.step.covers(self.attempt.before.model[file].path().as_str()) {
                return Err(self.attempt.failure_in(file, "the step may not edit this file"));
            }
        }
        Ok(())
    }
}

fn allow_new_label(pair: &mut DocumentPair<'_>, old: &Header, new: &Header) {
    let is_new = |(name, _): &&(Name, Value)| old.labels.get(&[Segment::Name(*name)]).is_none();
    if let Some((name, _)) = new.labels.entries().iter().find(is_new) {
        pair.disregard(&Key::parse("metadata:labels").child(*name));
    }
}
