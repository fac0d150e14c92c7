//! What `move` and `remove` share: an old key must leave each view.

use std::collections::BTreeSet;

use foldhash::HashSet;

use crate::base::data::Value;
use crate::base::key::{Captures, Key, Pattern};
use crate::change::prove::scope::StepScope;
use crate::change::prove::targets::{Targets, not_of_this_step};
use crate::change::prove::views::{Mismatch, ViewPair};
use crate::change::prove::{Fallback, plain_data};
use crate::resolve::provenance::{self, Definition};

pub struct OldKeys<'a> {
    pub scope: StepScope<'a>,
    pub pattern: &'a Pattern,
    /// The definitions of the old keys.
    pub targets: Targets,
}

/// A key that the step's pattern matches.
pub struct OldKey {
    pub key: Key,
    pub captures: Captures,
}

/// A view's list is made of several files' lists, so an index means something in one file only.
/// A view with only such claims is checked for new faults, and the rest is left to its documents.
pub fn has_only_claims_in_lists(pair: &ViewPair<'_>) -> bool {
    !pair.keys.is_empty() && pair.keys.iter().all(|key| key.enters_list())
}

/// Beside other claims, those lists alone are left out of the comparison.
pub fn disregard_claimed_lists(pair: &mut ViewPair<'_>) {
    let lists: BTreeSet<Key> = pair.keys.iter().filter_map(|key| key.outermost_list()).collect();
    for list in lists {
        let moved = pair.moved(&list);
        pair.disregard(&list);
        pair.disregard(&moved);
    }
}

/// The parents that the old keys leave empty may go or stay.
pub fn prune_parents(pair: &mut ViewPair<'_>, old_keys: &[OldKey]) {
    for old in old_keys {
        plain_data::prune_parents(&mut pair.expected.parameters, &old.key);
        plain_data::prune_parents(&mut pair.actual.parameters, &old.key);
    }
}

impl OldKeys<'_> {
    /// The keys that must leave a view. Where `when` rules the view out, a claim counts for nothing.
    pub fn in_view(&self, pair: &ViewPair<'_>) -> Result<Vec<OldKey>, Mismatch> {
        self.among(pair, &pair.keys)
    }

    /// The same, with `keys` in the place of the view's claims.
    pub fn among(&self, pair: &ViewPair<'_>, keys: &[&Key]) -> Result<Vec<OldKey>, Mismatch> {
        let mut found = Vec::new();
        for &key in keys.iter().filter(|key| !key.enters_list()) {
            let Some(captures) = self.pattern.captures(key) else {
                return Err(Mismatch::new(not_of_this_step(key)));
            };
            found.push(OldKey { key: key.clone(), captures });
        }
        // A copy of a block, made by reference, follows that block with no edit of its own.
        let model = &pair.attempt.before.model;
        let claimed: HashSet<&Key> = keys.iter().copied().collect();
        for &lost in &pair.lost_keys {
            if let Some(captures) = self.pattern.captures(lost)
                && !lost.enters_list()
                && !claimed.contains(lost)
                && provenance::direct(model, pair.old_view, lost).is_empty()
            {
                found.push(OldKey { key: lost.clone(), captures });
            }
        }
        found.retain(|old| !self.scope.rules_out(pair.id, &old.captures));
        Ok(found)
    }

    /// Takes what is left of an old key out of the actual result. It may remain only as files give
    /// it that the step leaves alone, such as a read-only class whose value was overridden.
    pub fn take_remainder(
        &self,
        pair: &mut ViewPair<'_>,
        key: &Key,
        before: Option<&Value>,
    ) -> Result<Option<Fallback>, Mismatch> {
        let Some(after) = pair.actual.parameters.take(key) else { return Ok(None) };
        let model = &pair.attempt.after.model;
        let mut layers = provenance::live(model, pair.new_view, key);
        // A reference higher up may or may not hold the key. It is to blame if nothing else does.
        if layers.iter().any(|layer| layer.beyond == 0) {
            layers.retain(|layer| layer.beyond == 0);
        }
        if let Some(layer) = layers.iter().find(|layer| self.should_have_gone(layer, key)) {
            let path = model.shown_doc(layer.doc);
            return Err(Mismatch::about(key, format!("{path} would still set `{key}`")));
        }
        let (Some(before), Some(last)) = (before, layers.last()) else {
            return Err(Mismatch::about(key, format!("`{key}` would appear")));
        };
        if *before == after {
            return Ok(None);
        }
        let source = last.place(model);
        Ok(Some(Fallback { key: key.clone(), source, before: before.clone(), after }))
    }

    fn should_have_gone(&self, layer: &Definition<'_>, key: &Key) -> bool {
        self.scope.covers(layer.doc) && self.targets.exclusion(layer.doc, key).is_none()
    }
}
