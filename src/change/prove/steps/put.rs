//! `put`: the value is in force after the last layer that the step may edit. Nothing else changes,
//! apart from what reads the key. Which layer gets an override is the planner's choice.

use std::collections::BTreeMap;

use crate::base::data::Value;
use crate::base::key::{Captures, Key, Segment};
use crate::base::span::DocId;
use crate::change::prove::contract::Contract;
use crate::change::prove::documents::DocumentPair;
use crate::change::prove::recipients::{self, Recipient};
use crate::change::prove::sameness::ADVICE;
use crate::change::prove::scope::StepScope;
use crate::change::prove::targets::{Targets, certain_sites, not_of_this_step};
use crate::change::prove::views::{Mismatch, ViewPair};
use crate::change::prove::written::Reshaping;
use crate::change::prove::{Failure, Fallback, aliases, placement, plain_data};
use crate::resolve::provenance::{self, Definition};
use crate::resolve::{View, written};
use crate::rules::Put;
use crate::syntax::reference::Prefix;

pub struct PutContract<'a> {
    scope: StepScope<'a>,
    step: &'a Put,
    /// The definitions that have another value.
    targets: Targets,
    /// All that the pattern comes to, outside list items, with the documents where it matches.
    keys: BTreeMap<Key, Vec<DocId>>,
    /// No document has the key or its parent.
    is_all_new: bool,
}

impl<'a> PutContract<'a> {
    pub fn new(scope: StepScope<'a>, step: &'a Put) -> PutContract<'a> {
        let mut targets = Targets::default();
        let mut keys: BTreeMap<Key, Vec<DocId>> = BTreeMap::new();
        for site in certain_sites(&scope, &step.key) {
            if !site.hit.key.is_empty()
                && site.hit.node.to_value() != step.value.for_match(&site.hit.captures).value
            {
                targets.add_site(&scope, &site);
            }
            keys.entry(site.hit.key).or_default().push(site.doc);
        }
        if let Some(name) = step.added_name() {
            for parent in certain_sites(&scope, &step.key.parent()) {
                if parent.hit.node.map().is_some() || parent.hit.node.template().is_some() {
                    keys.entry(parent.hit.key.child(name)).or_default().push(parent.doc);
                }
            }
        }
        let is_all_new = keys.is_empty() && step.key.is_fixed();
        if is_all_new {
            keys.insert(step.key.fixed_start(), Vec::new());
        }
        keys.retain(|key, _| !key.is_empty() && !key.enters_list());
        PutContract { scope, step, targets, keys, is_all_new }
    }

    fn captures(&self, key: &Key) -> Captures {
        self.step.key.captures(key).unwrap_or_default()
    }

    fn value_for(&self, key: &Key) -> Value {
        self.step.value.for_match(&self.captures(key)).value
    }

    /// Where an edited layer has the last word, nothing of the earlier ones may be left in it.
    fn check_value(&self, pair: &ViewPair<'_>, key: &Key) -> Result<(), Mismatch> {
        let model = &pair.attempt.after.model;
        let definitions = provenance::definitions(model, pair.new_view, key);
        let Some(last) = definitions.iter().rfind(|definition| definition.live) else {
            return Ok(());
        };
        if !pair.attempt.is_claimed(last.doc, key) || last.beyond > 0 {
            return Ok(());
        }
        if !last.entry.value.inert {
            return check_list_is_not_joined(pair, key, &definitions);
        }
        let Some(value) = pair.actual.parameters.get(key) else {
            return Err(Mismatch::about(key, format!("`{key}` would have no value")));
        };
        let (mut wanted, mut actual) = (Value::NULL, Value::NULL);
        wanted.put(key, self.value_for(key));
        actual.put(key, value.clone());
        match plain_data::first_discrepancy(&wanted, &actual) {
            Some(found) => Err(Mismatch::about(key, found.message)),
            None => Ok(()),
        }
    }

    /// Whether an edited view has the value after the layer of `doc`, or may do without.
    fn is_served(&self, view: &View, doc: DocId, key: &Key) -> bool {
        let model = &self.scope.attempt.after.model;
        let layer = view.position(doc).unwrap_or(0);
        let definitions = provenance::live(model, view, key);
        match definitions.iter().rfind(|definition| definition.layer <= layer) {
            Some(last) if last.beyond > 0 => false,
            Some(last) if self.step.pins && self.scope.names(doc) => last.doc == doc,
            Some(last) if last.entry.value.to_value() == self.value_for(key) => true,
            // The targets show whether it is right that such a definition stays.
            Some(last) => {
                last.doc == doc
                    || (!self.scope.names(doc)
                        && (self.scope.covers(last.doc) || self.scope.is_excepted(last.doc)))
            }
            None => provenance::is_discarded(model, view, doc, key),
        }
    }

    fn has_parent(&self, view: &View, key: &Key) -> bool {
        key.len() == 1 || written::has_map(self.scope.attempt.before, view, &key.parent())
    }

    /// What a wildcard has found in some views must not be written for others.
    fn check_is_matched(&self, doc: DocId, key: &Key) -> Result<(), String> {
        let before = self.scope.attempt.before;
        let needed = if self.step.added_name().is_some() { key.parent() } else { key.clone() };
        let has_it =
            |view: &View| !provenance::definitions(&before.model, view, &needed).is_empty();
        if before.containing(doc).any(has_it) {
            return Ok(());
        }
        Err(format!("no view of this file has `{needed}`"))
    }

    fn is_meant_for(&self, recipient: &Recipient<'_>, key: &Key) -> bool {
        let has_wildcard = self.step.key.wildcards() > 0;
        if self.scope.names(recipient.last_own) {
            if self.scope.exclusion_of_document(recipient.last_own, &self.captures(key)).is_some() {
                return false;
            }
            if !has_wildcard {
                return true;
            }
        }
        let had_key = written::has_key(self.scope.attempt.before, recipient.before, key);
        if has_wildcard && self.step.added_name().is_none() {
            return had_key;
        }
        if recipient.is_unused && !had_key {
            return false;
        }
        self.is_all_new || self.has_parent(recipient.before, key)
    }

    fn check_none_missed(&self, key: &Key, docs: &[DocId]) -> Result<(), Failure> {
        let (attempt, captures) = (self.scope.attempt, self.captures(key));
        let matched = (self.step.key.wildcards() > 0).then_some(docs);
        for recipient in recipients::of(&self.scope, key, &captures, matched) {
            let doc = recipient.last_own;
            if !self.is_served(recipient.after, doc, key) && self.is_meant_for(&recipient, key) {
                return Err(attempt.missed(doc, key));
            }
        }
        Ok(())
    }
}

/// Other keys may change with an anchored value, if the user has accepted that.
fn admit_aliases(pair: &mut ViewPair<'_>) -> Result<(), Mismatch> {
    let attempt = pair.attempt;
    let may_feed = |doc: DocId| {
        aliases::may_feed(&attempt.before.model[doc])
            || aliases::may_feed(&attempt.after.model[doc])
    };
    let mut edited: Vec<DocId> = pair.old_view.docs().collect();
    edited.retain(|&doc| attempt.is_edited(doc) && may_feed(doc));
    if edited.is_empty() {
        return Ok(());
    }
    for difference in pair.differences() {
        let key = difference.key.up_to_list();
        let is_fed = |&doc: &DocId| {
            aliases::feed(&attempt.before.model[doc], &key)
                || aliases::feed(&attempt.after.model[doc], &key)
        };
        if !edited.iter().any(is_fed) {
            continue;
        }
        if !attempt.accepts_effects() {
            return Err(Mismatch::new(format!(
                "`{key}` would change too, through an alias{ADVICE}"
            )));
        }
        pair.admit(&key);
    }
    Ok(())
}

/// What a reference gives is not known here. But if it is a list, it is added to any earlier one.
fn check_list_is_not_joined(
    pair: &ViewPair<'_>,
    key: &Key,
    definitions: &[Definition<'_>],
) -> Result<(), Mismatch> {
    let mut in_force = definitions.iter().rev().filter(|definition| definition.live);
    let replaces = in_force.next().is_none_or(|last| last.entry.prefix == Prefix::Override);
    if !replaces
        && in_force.next().is_some_and(|earlier| !earlier.entry.value.items().is_empty())
        && matches!(pair.actual.parameters.get(key), Some(Value::List(_)))
    {
        return Err(Mismatch::about(
            key,
            format!("`{key}` would keep the items of an earlier layer"),
        ));
    }
    Ok(())
}

impl Contract for PutContract<'_> {
    fn check_faults(&self, pair: &ViewPair<'_>) -> Result<(), Mismatch> {
        pair.require_no_new_fault()
    }

    fn apply_to_view(&self, pair: &mut ViewPair<'_>) -> Result<Vec<Fallback>, Mismatch> {
        for key in pair.keys.clone() {
            if !key.enters_list() {
                self.check_value(pair, key)?;
            }
            pair.admit(&key.up_to_list());
        }
        Ok(Vec::new())
    }

    fn check_view(&self, mut pair: ViewPair<'_>) -> Result<(), Mismatch> {
        admit_aliases(&mut pair)?;
        pair.require_only_readers_differ()
    }

    fn prepare_document(&self, pair: &mut DocumentPair<'_>) {
        aliases::follow(pair);
    }

    fn apply_to_document(&self, pair: &mut DocumentPair<'_>) -> Result<(), String> {
        let after = &self.scope.attempt.after.model;
        for key in pair.keys.clone() {
            if self.step.key.captures(key).is_none() {
                return Err(not_of_this_step(key));
            }
            let mut located = pair.locate(key);
            if pair.expected.get(&located).is_none() {
                if self.step.key.wildcards() > 0 && !key.enters_list() {
                    self.check_is_matched(pair.doc, key)?;
                }
                let placement = self.step.placement.for_match(&self.captures(key));
                placement::check(pair, after.file(pair.doc), key, &placement)?;
            }
            // The views have shown whether a new `~` is right.
            let new = pair.new.written_entry(key);
            if let Some(new) = new.filter(|new| new.prefix == Prefix::Override) {
                pair.expected.take(&located);
                located = located.parent().join(&[Segment::Name(new.key)]);
            }
            pair.expected.put(&located, self.value_for(key));
        }
        Ok(())
    }

    fn reshaping(&self, doc: DocId) -> Reshaping {
        let overwritten = self.scope.attempt.claims_from_root(doc).collect();
        Reshaping { overwritten, ..Reshaping::default() }
    }

    fn check_coverage(&self) -> Result<(), Failure> {
        self.scope.check_claims(|key| self.captures(key))?;
        self.targets.check_none_missed(&self.scope)?;
        self.keys.iter().try_for_each(|(key, docs)| self.check_none_missed(key, docs))
    }
}
