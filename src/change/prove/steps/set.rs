//! `set`: each definition of the key has the new value, and nothing else in its file changes but
//! what aliases and merge keys take from there.

use crate::base::span::DocId;
use crate::change::prove::contract::Contract;
use crate::change::prove::documents::DocumentPair;
use crate::change::prove::scope::StepScope;
use crate::change::prove::targets::{Targets, certain_sites};
use crate::change::prove::views::{Mismatch, ViewPair};
use crate::change::prove::written::Reshaping;
use crate::change::prove::{Failure, aliases};
use crate::rules::Set;

pub struct SetContract<'a> {
    scope: StepScope<'a>,
    step: &'a Set,
    targets: Targets,
}

impl<'a> SetContract<'a> {
    pub fn new(scope: StepScope<'a>, step: &'a Set) -> SetContract<'a> {
        let mut targets = Targets::default();
        for site in certain_sites(&scope, &step.key) {
            let old = site.hit.node.to_value();
            let passes_guard = step.from.as_ref().is_none_or(|from| old.resembles(from));
            if passes_guard && old != step.value.for_match(&site.hit.captures).value {
                targets.add_site(&scope, &site);
            }
        }
        SetContract { scope, step, targets }
    }
}

impl Contract for SetContract<'_> {
    fn check_view(&self, pair: ViewPair<'_>) -> Result<(), Mismatch> {
        pair.require_no_new_fault()
    }

    fn prepare_document(&self, pair: &mut DocumentPair<'_>) {
        aliases::follow(pair);
    }

    fn apply_to_document(&self, pair: &mut DocumentPair<'_>) -> Result<(), String> {
        for key in pair.keys.clone() {
            self.targets.require(pair.doc, key)?;
            let located = pair.locate(key);
            let captures = self.step.key.captures(key).unwrap_or_default();
            pair.expected.put(&located, self.step.value.for_match(&captures).value);
        }
        Ok(())
    }

    fn reshaping(&self, doc: DocId) -> Reshaping {
        let overwritten = self.scope.attempt.claims_from_root(doc).collect();
        Reshaping { overwritten, ..Reshaping::default() }
    }

    fn check_coverage(&self) -> Result<(), Failure> {
        self.targets.check(&self.scope)
    }
}
