//! `hoist`: every node gets what it got before. The class gains the key; each other edited file loses
//! a copy of that very value, and may gain an include of the class.

use crate::base::data::Value;
use crate::base::key::{Captures, Key};
use crate::base::span::{DocId, DocSpan};
use crate::change::prove::contract::Contract;
use crate::change::prove::documents::DocumentPair;
use crate::change::prove::scope::StepScope;
use crate::change::prove::targets::{certain_sites, not_of_this_step};
use crate::change::prove::views::{Mismatch, ViewPair};
use crate::change::prove::written::Reshaping;
use crate::change::prove::{Failure, Fallback, faults, placement};
use crate::model::Model;
use crate::resolve::{View, provenance};
use crate::rules::Hoist;

pub struct HoistContract<'a> {
    scope: StepScope<'a>,
    step: &'a Hoist,
    key: Key,
    class: Option<DocId>,
}

impl<'a> HoistContract<'a> {
    pub fn new(scope: StepScope<'a>, step: &'a Hoist) -> HoistContract<'a> {
        let class = scope.attempt.before.model.class(step.class);
        HoistContract { scope, step, key: step.key(), class }
    }

    fn value_of_class(&self, model: &Model) -> Option<Value> {
        Some(model[self.class?].written(&self.key)?.to_value())
    }

    /// It must be the value that the step asks for, or else one that no other is commoner than.
    fn check_choice(&self, chosen: &Value) -> Result<(), String> {
        let model = &self.scope.attempt.before.model;
        let mut sites = certain_sites(&self.scope, &self.step.pattern);
        sites.retain(|site| self.scope.covers(site.doc) && !model[site.doc].is_standalone());
        let mut values: Vec<String> =
            sites.iter().map(|site| spelled(&site.hit.node.to_value())).collect();
        values.sort();
        let spelling = spelled(chosen);
        let count = values.iter().filter(|value| **value == spelling).count();
        let is_right = match &self.step.value {
            Some(asked) => asked.value == *chosen,
            None => values.chunk_by(String::eq).all(|equals| equals.len() <= count),
        };
        if is_right { Ok(()) } else { Err(format!("`{}` would get the wrong value", self.key)) }
    }

    fn must_stay_the_same(&self, pair: &ViewPair<'_>) -> bool {
        let is_class_itself = Some(pair.old_view.root) == self.class;
        !is_class_itself && !pair.is_part_of_nodes() && !pair.attempt.accepts_effects()
    }

    /// How many absent classes come after the last definition, and so could override it.
    fn later_gaps(&self, model: &Model, view: &View) -> usize {
        let Some(last) = provenance::live(model, view, &self.key).pop() else { return 0 };
        view.gaps.iter().filter(|&&gap| gap > last.layer).count()
    }

    /// The file may list the class once more, at any position.
    fn allow_include(&self, pair: &mut DocumentPair<'_>) {
        let section = Key::parse("classes");
        let class = Value::text(self.step.class.as_str());
        let mut items = pair.expected.get(&section).map_or(&[][..], Value::items).to_vec();
        let new_items = pair.actual.get(&section).map_or(&[][..], Value::items);
        if let Some(position) = new_items.iter().position(|item| *item == class)
            && position <= items.len()
            && !items.contains(&class)
        {
            items.insert(position, class);
            pair.expected.put(&section, Value::List(items));
        }
    }
}

/// Values have no order, so they are sorted by their spelling, in which text has quotes.
fn spelled(value: &Value) -> String {
    Value::List(vec![value.with_sorted_keys()]).python()
}

impl Contract for HoistContract<'_> {
    fn apply_to_view(&self, pair: &mut ViewPair<'_>) -> Result<Vec<Fallback>, Mismatch> {
        let (before, after) = (&pair.attempt.before.model, &pair.attempt.after.model);
        if self.must_stay_the_same(pair)
            && self.later_gaps(before, pair.old_view) != self.later_gaps(after, pair.new_view)
        {
            let message = format!("an absent class may decide `{}` otherwise", self.key);
            return Err(Mismatch::new(message));
        }
        Ok(Vec::new())
    }

    fn check_view(&self, pair: ViewPair<'_>) -> Result<(), Mismatch> {
        if !self.must_stay_the_same(&pair) {
            return pair.require_no_new_fault();
        }
        faults::check_rearranged(&pair)?;
        pair.require_same_values()?;
        if !pair.has_same_applications_and_environment() {
            return Err(Mismatch::new(
                "the applications or the environment would change".to_owned(),
            ));
        }
        Ok(())
    }

    fn apply_to_document(&self, pair: &mut DocumentPair<'_>) -> Result<(), String> {
        let after = &self.scope.attempt.after.model;
        for key in pair.keys.clone() {
            let Some(value) = self.value_of_class(after).filter(|_| *key == self.key) else {
                return Err(not_of_this_step(key));
            };
            let located = pair.locate(key);
            if Some(pair.doc) != self.class {
                if pair.expected.take(&located) != Some(value) {
                    return Err(format!("`{key}` is no copy of the hoisted value"));
                }
                pair.vacate(located);
                self.allow_include(pair);
            } else if pair.expected.get(&located).is_none() {
                self.check_choice(&value)?;
                placement::check(pair, after.file(pair.doc), key, &self.step.placement)?;
                pair.expected.put(&located, value);
            }
        }
        Ok(())
    }

    fn reshaping(&self, doc: DocId) -> Reshaping {
        let removed = self.scope.attempt.claims_from_root(doc).filter(|_| Some(doc) != self.class);
        Reshaping { removed: removed.collect(), ..Reshaping::default() }
    }

    /// A copy that stays does no harm, and the planner tells of it. `paths` is not about the class.
    fn check_coverage(&self) -> Result<(), Failure> {
        let model = &self.scope.attempt.before.model;
        for claim in
            self.scope.attempt.claims().into_iter().filter(|claim| Some(claim.doc) != self.class)
        {
            let entry = model[claim.doc].written_entry(&self.key);
            let place = DocSpan {
                doc: claim.doc,
                span: entry.map(|entry| entry.key_span).unwrap_or_default(),
            };
            if let Some(exclusion) = self.scope.exclusion(place, &Captures::default()) {
                return Err(self.scope.trespass(claim.doc, &claim.key, exclusion));
            }
        }
        Ok(())
    }
}
