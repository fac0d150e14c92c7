//! `remove` with `item`: each list of the step loses that item, and keeps the others in their order.

use std::collections::BTreeSet;

use crate::base::data::Value;
use crate::base::key::{Key, Segment};
use crate::base::span::{DocId, DocSpan};
use crate::change::prove::contract::Contract;
use crate::change::prove::documents::DocumentPair;
use crate::change::prove::scope::StepScope;
use crate::change::prove::targets::{Targets, certain_sites};
use crate::change::prove::views::{Mismatch, ViewPair};
use crate::change::prove::written::Reshaping;
use crate::change::prove::{Failure, Fallback};
use crate::rules::RemoveItem;

pub struct RemoveItemContract<'a> {
    scope: StepScope<'a>,
    step: &'a RemoveItem,
    /// The lists that have the item.
    targets: Targets,
}

impl<'a> RemoveItemContract<'a> {
    pub fn new(scope: StepScope<'a>, step: &'a RemoveItem) -> RemoveItemContract<'a> {
        let mut targets = Targets::default();
        for site in certain_sites(&scope, &step.key) {
            let mut places = Vec::new();
            for index in scope.attempt.before.model.item_positions(site.hit.node, &step.item) {
                places.push(DocSpan { doc: site.doc, span: site.hit.node.items()[index].span });
            }
            // One item with no inline ignore is enough for the list to change.
            if let Some(&place) = places.iter().min_by_key(|place| scope.is_ignored(**place)) {
                targets.add(&scope, place, site.hit.key, &site.hit.captures);
            }
        }
        RemoveItemContract { scope, step, targets }
    }

    /// The keys of the items that go from a list, the last first.
    fn leaving(&self, doc: DocId, list: &Key) -> Vec<Key> {
        let model = &self.scope.attempt.before.model;
        let Some(written) = model[doc].written(list) else { return Vec::new() };
        let mut keys = Vec::new();
        for index in model.item_positions(written, &self.step.item).into_iter().rev() {
            if !self.scope.is_ignored(DocSpan { doc, span: written.items()[index].span }) {
                keys.push(list.join(&[Segment::Index(index)]));
            }
        }
        keys
    }
}

impl Contract for RemoveItemContract<'_> {
    fn check_faults(&self, pair: &ViewPair<'_>) -> Result<(), Mismatch> {
        pair.require_no_new_fault()
    }

    fn apply_to_view(&self, pair: &mut ViewPair<'_>) -> Result<Vec<Fallback>, Mismatch> {
        let lists: BTreeSet<Key> = pair.keys.iter().map(|key| key.up_to_list()).collect();
        for key in lists {
            if matches!(pair.expected.parameters.get(&key), Some(Value::List(_)))
                && pair.actual.parameters.get(&key).is_none()
            {
                return Err(Mismatch::about(&key, format!("`{key}` would go as a whole")));
            }
            pair.admit(&key);
        }
        Ok(Vec::new())
    }

    fn check_view(&self, pair: ViewPair<'_>) -> Result<(), Mismatch> {
        pair.require_only_readers_differ()
    }

    fn apply_to_document(&self, pair: &mut DocumentPair<'_>) -> Result<(), String> {
        for key in pair.keys.clone() {
            self.targets.require(pair.doc, key)?;
            for item in self.leaving(pair.doc, key) {
                let located = pair.locate(&item);
                pair.expected.take(&located);
                pair.vacate(located);
            }
        }
        Ok(())
    }

    fn reshaping(&self, doc: DocId) -> Reshaping {
        let attempt = self.scope.attempt;
        let base = &attempt.before.model[doc].base;
        let items = attempt.claims_in(doc).flat_map(|list| self.leaving(doc, list));
        Reshaping { removed: items.map(|item| base.join(&item)).collect(), ..Reshaping::default() }
    }

    fn check_coverage(&self) -> Result<(), Failure> {
        self.targets.check(&self.scope)
    }
}
