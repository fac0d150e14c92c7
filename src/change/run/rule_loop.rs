//! Takes the steps of one rule in order, so that a key is carried through all of them or none.
//!
//! If one step moves `a` to `b` and a later step has to skip `b`, the model would be left with a
//! key that nothing reads. So the move of `a` in that file is rolled back.

use foldhash::{HashMap, HashSet};

use super::match_notices::MatchNotices;
use super::screen::SkippedKeys;
use super::state::RunState;
use super::{AppliedChange, ReportedSkip, readers, step_order};
use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::span::{DocSpan, FileId};
use crate::change::prove::Intent;
use crate::change::{Blocking, Certainty, Plan, Skip, plan};
use crate::model::Model;
use crate::rules::{Rule, Step};

#[derive(PartialEq, Eq, Hash)]
struct KeyInFile {
    file: FileId,
    key: Key,
}

impl KeyInFile {
    fn new(model: &Model, place: DocSpan, key: &Key) -> KeyInFile {
        KeyInFile { file: model.file_of(place.doc), key: key.clone() }
    }
}

/// The changes that each rule must not make, with the message of the skip that shows why.
#[derive(Default)]
pub struct Rollbacks {
    by_rule: HashMap<Name, HashMap<KeyInFile, String>>,
}

impl Rollbacks {
    pub fn count(&self) -> usize {
        self.by_rule.values().map(HashMap::len).sum()
    }

    fn add(&mut self, rule: Name, change: KeyInFile, reason: &str) {
        self.by_rule.entry(rule).or_default().entry(change).or_insert_with(|| reason.to_owned());
    }

    /// Adds a skip that blocks each such change of the plan.
    fn block_in(&self, plan: &mut Plan, rule: Name, model: &Model) {
        let Some(reasons) = self.by_rule.get(&rule) else { return };
        for change in &plan.changes {
            let key = &change.key;
            let Some(reason) = reasons.get(&KeyInFile::new(model, change.place, key)) else {
                continue;
            };
            let message = format!(
                "`{key}` is left as it is, because the rule could not be finished: {reason}"
            );
            let skip = Skip::new(change.place, key, message);
            plan.skips.push(Skip { blocking: Blocking::RelatedChanges, ..skip });
        }
    }
}

/// Adds to `rollbacks` what turns out to need one. The state is then of no further use.
pub fn apply_rule(
    state: &mut RunState<'_>,
    rule: &Rule,
    later_rules: &[&Rule],
    rollbacks: &mut Rollbacks,
) {
    let start = &state.start().model;
    let mut skipped_keys = SkippedKeys::default();
    // For each key that an earlier step has put in place, the key that it had before.
    let mut old_keys: HashMap<KeyInFile, Key> = HashMap::default();
    let mut has_changed = false;
    let mut notices = MatchNotices::new(rule, state.purpose());

    let mut steps: Vec<&Step> = rule.steps.iter().collect();
    while let Some(step) = step_order::take_next(state.hierarchy(), &mut steps) {
        let mut plan = plan::plan(state.hierarchy(), rule.id, step, state.paths());
        notices.add_step(state.hierarchy(), step, &plan);
        rollbacks.block_in(&mut plan, rule.id, &state.hierarchy().model);
        let mut verdicts = Vec::new();
        if let Some(formulas) = state.formulas() {
            let mut later = steps.clone();
            later.extend(later_rules.iter().flat_map(|rule| &rule.steps));
            verdicts = readers::heed(state.hierarchy(), formulas, step, &later, &mut plan);
        }
        let destinations = std::mem::take(&mut plan.destinations);
        let intent = Intent::Step { rule: rule.id, step };
        let recorded =
            state.apply_plan(rule.id, rule.notice.as_deref(), intent, plan, &skipped_keys);

        for ReportedSkip { skip, .. } in recorded.skipped {
            let skipped = KeyInFile::new(start, skip.place, &skip.key);
            if let Some(old_key) = old_keys.get(&skipped) {
                rollbacks.add(rule.id, KeyInFile::new(start, skip.place, old_key), &skip.message);
            }
            if skip.certainty == Certainty::Certain {
                skipped_keys.add(skipped.file, skipped.key);
            }
        }
        let mut changed_keys = HashSet::default();
        for AppliedChange { change, .. } in recorded.applied {
            has_changed = true;
            changed_keys.insert(change.key.clone());
            if let Some(new_key) = destinations.get(&change.key) {
                old_keys.insert(KeyInFile::new(start, change.place, new_key), change.key.clone());
            }
        }
        for verdict in verdicts {
            let is_changed = changed_keys.contains(&verdict.key);
            state.record_readers(rule.id, verdict, is_changed);
        }
    }

    if has_changed && let Some(notice) = &rule.notice {
        state.record_notice(rule.id, notice);
    }
    for notice in notices.finish() {
        state.record_unmatched(rule.id, notice);
    }
}
