//! `add`: views that lack the key get it, those that have it keep their value, and nothing else in
//! a file changes. Which layer gets the key is the planner's choice.

use std::collections::BTreeMap;

use crate::base::data::Value;
use crate::base::key::{Captures, Key, Level};
use crate::base::span::DocId;
use crate::change::prove::contract::Contract;
use crate::change::prove::documents::DocumentPair;
use crate::change::prove::scope::{Exclusion, StepScope};
use crate::change::prove::targets::{Targets, certain_sites, not_of_this_step};
use crate::change::prove::views::{Mismatch, ViewPair};
use crate::change::prove::{Failure, Fallback, placement};
use crate::resolve::{View, ViewId, provenance, written};
use crate::rules::Add;

pub struct AddContract<'a> {
    scope: StepScope<'a>,
    step: &'a Add,
    /// Keys that no other layer can supply: those in list items and in standalone documents.
    local: Targets,
    /// The other keys, with their wildcards filled in.
    layered: BTreeMap<Key, LayeredKey>,
}

#[derive(Default)]
struct LayeredKey {
    captures: Captures,
    /// The documents that could take it: those that set its parent, or with no wildcards, all.
    candidates: Vec<DocId>,
}

impl<'a> AddContract<'a> {
    pub fn new(scope: StepScope<'a>, step: &'a Add) -> AddContract<'a> {
        let mut contract =
            AddContract { scope, step, local: Targets::default(), layered: BTreeMap::new() };
        contract.find_parents();
        let parents = certain_sites(&contract.scope, &step.key.parent());
        let names_item = parents.iter().any(|parent| parent.hit.key.enters_list());
        if step.key.is_fixed() && !names_item {
            let documents = contract.scope.attempt.before.documents();
            contract.layered.entry(step.key.fixed_start()).or_default().candidates =
                documents.map(|(doc, _)| doc).collect();
        }
        contract
    }

    fn find_parents(&mut self) {
        let Some(&Level::Name(name)) = self.step.key.levels.last() else { return };
        let attempt = self.scope.attempt;
        for site in certain_sites(&self.scope, &self.step.key.parent()) {
            let key = site.hit.key.child(name);
            let parent = site.hit.node;
            if attempt.is_excused(site.doc, &site.hit.key) {
                continue;
            }
            if key.enters_list() || attempt.before.model[site.doc].is_standalone() {
                if parent.map().is_some_and(|map| map.get(name).is_none()) {
                    self.local.add(&self.scope, site.place, key, &site.hit.captures);
                }
            } else if parent.map().is_some() || parent.is_null() {
                let layered = self.layered.entry(key).or_default();
                layered.captures = site.hit.captures;
                layered.candidates.push(site.doc);
            }
        }
    }

    fn lacks(&self, view: ViewId, key: &Key) -> bool {
        let before = self.scope.attempt.before;
        !written::has_key(before, &before[view], key)
    }

    /// Whether the edit leaves a view without the key. A view that has switched the key's parent
    /// off, with null or a scalar, discards the key and is meant to.
    fn still_lacks(&self, view: &View, key: &Key) -> bool {
        let after = self.scope.attempt.after;
        let Some(view) = after.counterpart(view) else { return false };
        let definitions = provenance::definitions(&after.model, view, key);
        if definitions.iter().any(|definition| definition.live) {
            return false;
        }
        let is_switched_off = |length: usize| {
            after.value(view, &key[..length]).is_some_and(|value| !matches!(value, Value::Map(_)))
        };
        definitions.is_empty() || !(1..key.len()).any(is_switched_off)
    }

    /// A layered key may go into a candidate, or into a document that includes one.
    fn may_take(&self, doc: DocId, key: &Key) -> bool {
        let before = self.scope.attempt.before;
        let (Some(layered), Some(view)) = (self.layered.get(key), before.own_view(doc)) else {
            return false;
        };
        let has_candidate =
            before[view].docs().any(|layer| layered.candidates.binary_search(&layer).is_ok());
        has_candidate && self.lacks(view, key)
    }

    /// Each view that stands for itself must get the key, if one of its layers could take it.
    fn check_none_missed(&self, key: &Key, layered: &LayeredKey) -> Result<(), Failure> {
        let attempt = self.scope.attempt;
        let before = attempt.before;
        for id in before.touched_by(layered.candidates.iter().copied()) {
            let view = &before[id];
            let needs_it = before.is_top(view)
                && self.scope.holds_in(id, &layered.captures)
                && !view.docs().any(|doc| attempt.is_excused(doc, key))
                && !view.docs().any(|doc| self.scope.ignores_key(doc, key))
                && self.still_lacks(view, key);
            if !needs_it {
                continue;
            }
            for doc in view.docs() {
                if layered.candidates.binary_search(&doc).is_ok()
                    && self.scope.exclusion_of_document(doc, &layered.captures).is_none()
                    && before.own_view(doc).is_some_and(|own| self.still_lacks(&before[own], key))
                {
                    return Err(attempt.missed(doc, key));
                }
            }
        }
        Ok(())
    }
}

impl Contract for AddContract<'_> {
    fn check_faults(&self, pair: &ViewPair<'_>) -> Result<(), Mismatch> {
        pair.require_no_new_fault()
    }

    fn apply_to_view(&self, pair: &mut ViewPair<'_>) -> Result<Vec<Fallback>, Mismatch> {
        for key in pair.keys.iter().filter(|key| !key.enters_list()) {
            let had = pair.expected.parameters.get(key);
            if had.is_some() && had != pair.actual.parameters.get(key) {
                let message = format!("`{key}` has a value already, which would change");
                return Err(Mismatch::about(key, message));
            }
        }
        Ok(Vec::new())
    }

    /// What reads a new key may change with it.
    fn check_view(&self, _pair: ViewPair<'_>) -> Result<(), Mismatch> {
        Ok(())
    }

    fn apply_to_document(&self, pair: &mut DocumentPair<'_>) -> Result<(), String> {
        for key in pair.keys.clone() {
            if self.local.require(pair.doc, key).is_err() && !self.may_take(pair.doc, key) {
                return Err(not_of_this_step(key));
            }
            let located = pair.locate(key);
            let captures = self.step.key.captures(key).unwrap_or_default();
            pair.expected.put(&located, self.step.value.for_match(&captures).value);
            let after = &self.scope.attempt.after.model;
            let placement = self.step.placement.for_match(&captures);
            placement::check(pair, after.file(pair.doc), key, &placement)?;
        }
        Ok(())
    }

    fn check_coverage(&self) -> Result<(), Failure> {
        for claim in self.scope.attempt.claims() {
            let exclusion = match self.layered.get(&claim.key) {
                Some(_) if self.scope.ignores_key(claim.doc, &claim.key) => {
                    Some(Exclusion::Ignored)
                }
                Some(layered) => self.scope.exclusion_of_document(claim.doc, &layered.captures),
                None => self.local.exclusion(claim.doc, &claim.key),
            };
            if let Some(exclusion) = exclusion {
                return Err(self.scope.trespass(claim.doc, &claim.key, exclusion));
            }
        }
        self.local.check_none_missed(&self.scope)?;
        for (key, layered) in &self.layered {
            self.check_none_missed(key, layered)?;
        }
        Ok(())
    }
}
