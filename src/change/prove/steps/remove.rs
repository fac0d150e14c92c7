//! `remove`: each view loses the key, except as far as files give it that the step leaves alone.

use super::old_key::{self, OldKeys};
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::change::prove::contract::Contract;
use crate::change::prove::documents::DocumentPair;
use crate::change::prove::scope::{Exclusion, StepScope};
use crate::change::prove::targets::{Targets, certain_sites};
use crate::change::prove::views::{Mismatch, ViewPair};
use crate::change::prove::written::Reshaping;
use crate::change::prove::{Failure, Fallback};
use crate::rules::Remove;

pub struct RemoveContract<'a> {
    old_keys: OldKeys<'a>,
}

impl<'a> RemoveContract<'a> {
    pub fn new(scope: StepScope<'a>, step: &'a Remove) -> RemoveContract<'a> {
        let mut targets = Targets::default();
        for site in certain_sites(&scope, &step.key) {
            // With `**`, one match can lie inside another, and goes with it.
            let key = &site.hit.key;
            let goes_with_a_parent = (1..key.len())
                .any(|length| targets.must_change(site.doc, &Key(key[..length].to_vec())));
            if step.from.as_ref().is_some_and(|from| !site.hit.node.resembles(from)) {
                targets.add_judged(site.doc, key.clone(), Some(Exclusion::Value));
            } else if !key.is_empty() && !goes_with_a_parent {
                targets.add_site(&scope, &site);
            }
        }
        RemoveContract { old_keys: OldKeys { scope, pattern: &step.key, targets } }
    }
}

impl Contract for RemoveContract<'_> {
    fn apply_to_view(&self, pair: &mut ViewPair<'_>) -> Result<Vec<Fallback>, Mismatch> {
        let mut fallbacks = Vec::new();
        if old_key::has_only_claims_in_lists(pair) {
            return Ok(fallbacks);
        }
        let matches = self.old_keys.in_view(pair)?;
        for found in &matches {
            let value = pair.expected.parameters.take(&found.key);
            fallbacks.extend(self.old_keys.take_remainder(pair, &found.key, value.as_ref())?);
        }
        old_key::prune_parents(pair, &matches);
        Ok(fallbacks)
    }

    fn check_view(&self, mut pair: ViewPair<'_>) -> Result<(), Mismatch> {
        if old_key::has_only_claims_in_lists(&pair) {
            return pair.require_no_new_fault();
        }
        old_key::disregard_claimed_lists(&mut pair);
        pair.require_same()
    }

    fn apply_to_document(&self, pair: &mut DocumentPair<'_>) -> Result<(), String> {
        for key in pair.keys.clone() {
            self.old_keys.targets.require(pair.doc, key)?;
            let located = pair.locate(key);
            pair.expected.take(&located);
            pair.vacate(located);
        }
        Ok(())
    }

    fn reshaping(&self, doc: DocId) -> Reshaping {
        let removed = self.old_keys.scope.attempt.claims_from_root(doc).collect();
        Reshaping { removed, ..Reshaping::default() }
    }

    fn check_coverage(&self) -> Result<(), Failure> {
        self.old_keys.targets.check(&self.old_keys.scope)
    }
}
