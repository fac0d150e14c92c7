//! `append`: a view that had the list without the item gets it once, and keeps the others in their
//! order. Nothing else changes, apart from what reads the list.

use std::collections::BTreeMap;

use crate::base::data::Value;
use crate::base::key::{Captures, Key};
use crate::base::span::DocId;
use crate::change::prove::contract::Contract;
use crate::change::prove::documents::DocumentPair;
use crate::change::prove::scope::StepScope;
use crate::change::prove::targets::{Targets, certain_sites, not_of_this_step};
use crate::change::prove::views::{Mismatch, ViewPair};
use crate::change::prove::{Failure, Fallback, recipients};
use crate::model::Model;
use crate::resolve::{Hierarchy, View, provenance, written};
use crate::rules::{Append, End, ItemPosition};
use crate::syntax::reference::Prefix;
use crate::syntax::yaml::Node;

pub struct AppendContract<'a> {
    scope: StepScope<'a>,
    step: &'a Append,
    /// The lists inside list items, which no other layer can add to.
    local: Targets,
    /// The others, with the documents that have them.
    layered: BTreeMap<Key, Vec<DocId>>,
}

impl<'a> AppendContract<'a> {
    pub fn new(scope: StepScope<'a>, step: &'a Append) -> AppendContract<'a> {
        let mut local = Targets::default();
        let mut layered: BTreeMap<Key, Vec<DocId>> = BTreeMap::new();
        for site in certain_sites(&scope, &step.key) {
            let item = step.item.for_match(&site.hit.captures).value;
            if !site.hit.key.enters_list() {
                layered.entry(site.hit.key).or_default().push(site.doc);
            } else if is_list_without(&scope.attempt.before.model, site.hit.node, &item) {
                local.add_site(&scope, &site);
            }
        }
        AppendContract { scope, step, local, layered }
    }

    fn captures(&self, key: &Key) -> Captures {
        self.step.key.captures(key).unwrap_or_default()
    }

    fn item_for(&self, key: &Key) -> Value {
        self.step.item.for_match(&self.captures(key)).value
    }

    /// How often the layers that make up a view's list have the item.
    fn count_in_layers(&self, hierarchy: &Hierarchy, view: &View, key: &Key) -> usize {
        let item = self.item_for(key);
        let lists = lists_in_layers(&hierarchy.model, view, key);
        lists.iter().map(|list| hierarchy.model.item_positions(list, &item).len()).sum()
    }

    fn has_item(&self, hierarchy: &Hierarchy, view: &View, key: &Key) -> bool {
        let item = self.item_for(key);
        self.count_in_layers(hierarchy, view, key) > 0
            || written::has_item(hierarchy, view, key, &item)
    }

    fn check_list(&self, pair: &ViewPair<'_>, key: &Key) -> Result<(), String> {
        let (before, after) = (pair.attempt.before, pair.attempt.after);
        let gained = self
            .count_in_layers(after, pair.new_view, key)
            .saturating_sub(self.count_in_layers(before, pair.old_view, key));
        if gained > 1 || (gained == 1 && self.has_item(before, pair.old_view, key)) {
            return Err(format!("`{key}` would have the item twice"));
        }
        let old = pair.expected.parameters.get(key).map_or(&[][..], Value::items);
        let new = pair.actual.parameters.get(key).map_or(&[][..], Value::items);
        let same_start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        if new.len() != old.len() + gained || old[same_start..] != new[same_start + gained..] {
            return Err(format!("the other items of `{key}` would change"));
        }
        Ok(())
    }

    fn check_none_missed(&self, key: &Key, docs: &[DocId]) -> Result<(), Failure> {
        let attempt = self.scope.attempt;
        let matched = (self.step.key.wildcards() > 0).then_some(docs);
        for recipient in recipients::of(&self.scope, key, &self.captures(key), matched) {
            if written::has_list(attempt.before, recipient.before, key)
                && !self.has_item(attempt.after, recipient.after, key)
                && !self.is_replaced_after(recipient.before, recipient.last_own, key)
            {
                return Err(attempt.missed(recipient.last_own, key));
            }
        }
        Ok(())
    }

    fn is_replaced_after(&self, view: &View, doc: DocId, key: &Key) -> bool {
        let model = &self.scope.attempt.before.model;
        let mut later = provenance::direct(model, view, key);
        later.retain(|definition| Some(definition.layer) > view.position(doc));
        provenance::is_discarded(model, view, doc, key)
            || later
                .iter()
                .any(|own| own.entry.prefix == Prefix::Override || own.entry.value.is_null())
    }
}

fn is_list_without(model: &Model, node: &Node, item: &Value) -> bool {
    node.list().is_some() && !model.has_item(node, item)
}

/// Those that make up a view's list.
pub(super) fn lists_in_layers<'m>(model: &'m Model, view: &View, key: &Key) -> Vec<&'m Node> {
    let mut lists = Vec::new();
    for definition in provenance::direct(model, view, key) {
        if definition.entry.prefix == Prefix::Override || definition.entry.value.is_null() {
            lists.clear();
        }
        lists.push(&definition.entry.value);
    }
    lists
}

fn items_before(items: &[Value], position: &ItemPosition) -> usize {
    let until =
        |neighbour: &Value| items.iter().take_while(|own| !own.resembles(neighbour)).count();
    match position {
        ItemPosition::End(End::First) => 0,
        ItemPosition::End(End::Last) => items.len(),
        ItemPosition::After(neighbour) => items.len().min(until(neighbour) + 1),
        ItemPosition::Before(neighbour) => until(neighbour),
    }
}

impl Contract for AppendContract<'_> {
    fn check_faults(&self, pair: &ViewPair<'_>) -> Result<(), Mismatch> {
        pair.require_no_new_fault()
    }

    fn apply_to_view(&self, pair: &mut ViewPair<'_>) -> Result<Vec<Fallback>, Mismatch> {
        for key in pair.keys.clone() {
            if !key.enters_list() {
                self.check_list(pair, key).map_err(|message| Mismatch::about(key, message))?;
            }
            pair.admit(&key.up_to_list());
        }
        Ok(Vec::new())
    }

    fn check_view(&self, pair: ViewPair<'_>) -> Result<(), Mismatch> {
        pair.require_only_readers_differ()
    }

    fn apply_to_document(&self, pair: &mut DocumentPair<'_>) -> Result<(), String> {
        for key in pair.keys.clone() {
            if key.enters_list() {
                self.local.require(pair.doc, key)?;
            } else if self.step.key.captures(key).is_none() {
                return Err(not_of_this_step(key));
            }
            let located = pair.locate(key);
            let mut items = match pair.expected.get(&located) {
                Some(Value::List(items)) => items.clone(),
                Some(other) if *other != Value::NULL => return Err(format!("`{key}` is no list")),
                _ => Vec::new(),
            };
            items.insert(items_before(&items, &self.step.position), self.item_for(key));
            pair.expected.put(&located, Value::List(items));
        }
        Ok(())
    }

    fn check_coverage(&self) -> Result<(), Failure> {
        self.scope.check_claims(|key| self.captures(key))?;
        self.local.check_none_missed(&self.scope)?;
        self.layered.iter().try_for_each(|(key, docs)| self.check_none_missed(key, docs))
    }
}
