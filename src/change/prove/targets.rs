//! The places that a step is about, as the proof finds them for itself.

use std::collections::BTreeMap;

use super::Failure;
use super::scope::{Exclusion, StepScope};
use crate::analysis::index::{self, Site};
use crate::base::key::{Captures, Key, Pattern};
use crate::base::span::{DocId, DocSpan};

/// What the step must do with each key that it matches in each document.
#[derive(Default)]
pub struct Targets(BTreeMap<DocId, BTreeMap<Key, Duty>>);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Duty {
    Change,
    Leave(Exclusion),
}

/// The definitions that a pattern is sure to match, however a template is rendered.
pub fn certain_sites<'a>(scope: &StepScope<'a>, pattern: &Pattern) -> Vec<Site<'a>> {
    let mut sites = index::sites(scope.attempt.before, pattern);
    sites.retain(|site| !site.hit.uncertain);
    sites
}

impl Targets {
    /// If a key is added twice, the first time counts.
    pub fn add(&mut self, scope: &StepScope<'_>, place: DocSpan, key: Key, captures: &Captures) {
        self.add_judged(place.doc, key, scope.exclusion(place, captures));
    }

    pub fn add_judged(&mut self, doc: DocId, key: Key, exclusion: Option<Exclusion>) {
        self.0.entry(doc).or_default().entry(key).or_insert(match exclusion {
            Some(exclusion) => Duty::Leave(exclusion),
            None => Duty::Change,
        });
    }

    pub fn add_site(&mut self, scope: &StepScope<'_>, site: &Site<'_>) {
        self.add(scope, site.place, site.hit.key.clone(), &site.hit.captures);
    }

    fn get(&self, doc: DocId, key: &Key) -> Option<Duty> {
        self.0.get(&doc)?.get(key).copied()
    }

    /// Refuses a claim for something that the step is not about.
    pub fn require(&self, doc: DocId, key: &Key) -> Result<(), String> {
        match self.get(doc, key) {
            Some(_) => Ok(()),
            None => Err(not_of_this_step(key)),
        }
    }

    pub fn must_change(&self, doc: DocId, key: &Key) -> bool {
        self.get(doc, key) == Some(Duty::Change)
    }

    pub fn exclusion(&self, doc: DocId, key: &Key) -> Option<Exclusion> {
        match self.get(doc, key)? {
            Duty::Leave(exclusion) => Some(exclusion),
            Duty::Change => None,
        }
    }

    /// For a step whose claims are exactly the targets that it has changed.
    pub fn check(&self, scope: &StepScope<'_>) -> Result<(), Failure> {
        for claim in scope.attempt.claims() {
            if let Some(exclusion) = self.exclusion(claim.doc, &claim.key) {
                return Err(scope.trespass(claim.doc, &claim.key, exclusion));
            }
        }
        self.check_none_missed(scope)
    }

    pub fn check_none_missed(&self, scope: &StepScope<'_>) -> Result<(), Failure> {
        let attempt = scope.attempt;
        for (&doc, keys) in &self.0 {
            for (key, &duty) in keys {
                let accounted_for = attempt.is_claimed(doc, key) || attempt.is_excused(doc, key);
                if duty == Duty::Change && !accounted_for {
                    return Err(attempt.missed(doc, key));
                }
            }
        }
        Ok(())
    }
}

pub fn not_of_this_step(key: &Key) -> String {
    format!("`{key}` is not a key of this step")
}
