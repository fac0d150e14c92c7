//! Proves the edits of many steps of one kind at once, as if they were one step with many keys.
//!
//! Each step applies itself to the same expected data, which is compared once, and each checks its
//! own coverage. That says what a proof for each would say only if no step depends on another. So
//! their keys must lie apart, and nothing may change that a `when` asks about.

use std::collections::BTreeMap;
use std::mem::{replace, take};

use foldhash::HashMap;

use super::attempt::{Account, Attempt, Intent};
use super::contract::{self, Contract};
use super::documents::DocumentPair;
use super::relied_on::ReliedOn;
use super::views::{Mismatch, ViewPair};
use super::written::Reshaping;
use super::{Failure, Fallback, Proof, StepAccount, placement, refusal};
use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::change::key_set::KeySet;
use crate::resolve::Hierarchy;
use crate::rules::{Action, Position, Step, StepKind};

pub struct JointAttempt<'a> {
    pub before: &'a Hierarchy,
    pub after: &'a Hierarchy,
    /// With the ids of their rules.
    pub steps: &'a [(Name, &'a Step)],
    /// The steps of this kind are made. The others have edits and proofs before or after these.
    pub kind: StepKind,
    pub account: Account,
    /// The steps of the batch that are not for keys.
    pub others: &'a [StepAccount<'a>],
}

pub fn prove_together(attempt: JointAttempt<'_>) -> Result<Proof, Vec<Failure>> {
    let JointAttempt { before, after, steps, kind, account, others } = attempt;
    let shares =
        Shares::of(steps, kind).ok_or_else(|| refusal("the steps depend on each other"))?;

    let foreign = |key: &Key| refusal(&format!("`{key}` is not a key of these steps"));
    let mut own_accounts = vec![Account::default(); shares.intents.len()];
    for claim in &account.claims {
        // A claim in a list relaxes the check of the whole view, which would hide other steps' mistakes.
        if (claim.key.enters_list() && !shares.replaces) || before.model[claim.doc].is_standalone()
        {
            return Err(foreign(&claim.key));
        }
        let step = shares.step_of(&claim.key).ok_or_else(|| foreign(&claim.key))?;
        own_accounts[step].claims.push(claim.clone());
    }
    for excuse in &account.excuses {
        let step = shares.step_of(&excuse.key).ok_or_else(|| foreign(&excuse.key))?;
        own_accounts[step].excuses.push(excuse.clone());
    }
    let mut parts = Vec::new();
    for (&intent, own) in shares.intents.iter().zip(own_accounts) {
        parts.push(Attempt::of_share(before, after, intent, own));
    }
    let first = parts.first().ok_or_else(|| refusal("no step is of this kind"))?;
    let mut whole = Attempt::new(before, after, first.intent, account);
    whole.blames_many = true;
    let own = steps.iter().map(|&(_, step)| step);
    whole.relied_on = Some(ReliedOn::of(before.model.syntax(), own, others));
    let contracts = parts.iter().map(contract::of).collect();
    super::check(&whole, &JointContract { whole: &whole, shares: &shares, contracts })
}

/// Which keys belong to which step.
#[derive(Default)]
struct Shares<'a> {
    /// Of the steps that are made.
    intents: Vec<Intent<'a>>,
    /// For each of those.
    positions: Vec<Option<Position>>,
    /// Their verb is `replace`.
    replaces: bool,
    /// Positions in `intents`.
    by_key: HashMap<Key, usize>,
}

impl<'a> Shares<'a> {
    /// `None` unless the steps lie apart.
    fn of(steps: &[(Name, &'a Step)], kind: StepKind) -> Option<Shares<'a>> {
        let mut shares = Shares::default();
        let mut written = KeySet::default();
        let mut asked = KeySet::default();
        let mut has_position = false;
        for &(rule, step) in steps {
            let footprint = step.footprint()?;
            if footprint.written().any(|key| written.overlaps(key) || asked.overlaps(key))
                || footprint.asked.iter().any(|key| written.overlaps(key))
            {
                return None;
            }
            footprint.written().for_each(|key| written.insert(key));
            footprint.asked.iter().for_each(|key| asked.insert(key));
            if footprint.kind == kind {
                shares.by_key.insert(footprint.key, shares.intents.len());
                shares.intents.push(Intent::Step { rule, step });
                shares.positions.push(footprint.position);
                shares.replaces = matches!(step.action, Action::Replace(_));
            }
            has_position |= footprint.position.is_some();
        }
        // A position can be checked only if all new keys are in this one proof.
        (!has_position || shares.intents.len() == steps.len()).then_some(shares)
    }

    fn step_of(&self, key: &Key) -> Option<usize> {
        key.prefixes().find_map(|start| self.by_key.get(start).copied())
    }

    /// A step checks the place of a new key among the old ones. Between it and what it is to stand
    /// beside may be only the keys of later steps. If the next is one that goes to the same side,
    /// its own check shows that for the rest.
    fn check_place(&self, pair: &DocumentPair<'_>, step: usize, key: &Key) -> Result<(), String> {
        let Some(position) = self.positions[step] else { return Ok(()) };
        for start in key.prefixes().filter(|start| pair.old.written(start).is_none()) {
            let start = Key(start.to_vec());
            let side_of = |position| placement::side(pair.old, &start.parent(), position);
            let is_promised =
                start == *key || placement::has_neighbour(pair.old, &start.parent(), position);
            let next = placement::new_key_beside(pair, &start, side_of(position));
            let Some(next) = next.filter(|_| is_promised) else { continue };
            let later = self.by_key.get(&next).filter(|&&other| other > step);
            if later.and_then(|&other| self.positions[other]).map(side_of)
                != Some(side_of(position))
            {
                return Err(format!("`{key}` would not stand where the step says"));
            }
        }
        Ok(())
    }

    /// The steps and the keys of each keep their order.
    fn divide<'k>(&self, keys: impl IntoIterator<Item = &'k Key>) -> BTreeMap<usize, Vec<&'k Key>> {
        let mut by_step: BTreeMap<usize, Vec<&Key>> = BTreeMap::new();
        for key in keys {
            if let Some(step) = self.step_of(key) {
                by_step.entry(step).or_default().push(key);
            }
        }
        by_step
    }
}

struct JointContract<'a> {
    whole: &'a Attempt<'a>,
    shares: &'a Shares<'a>,
    /// There is at least one. The first speaks for all where they promise the same.
    contracts: Vec<Box<dyn Contract + 'a>>,
}

impl Contract for JointContract<'_> {
    fn check_faults(&self, pair: &ViewPair<'_>) -> Result<(), Mismatch> {
        if !pair.has_same_classes() {
            return Err(Mismatch::new("the classes would change between the steps".to_owned()));
        }
        self.contracts[0].check_faults(pair)
    }

    fn apply_to_view(&self, pair: &mut ViewPair<'_>) -> Result<Vec<Fallback>, Mismatch> {
        let all_keys = take(&mut pair.keys);
        let mut claimed = self.shares.divide(all_keys.iter().copied());
        let mut lost = self.shares.divide(take(&mut pair.lost_keys));
        for &step in lost.keys() {
            claimed.entry(step).or_default();
        }
        let mut fallbacks = Vec::new();
        for (step, keys) in claimed {
            pair.keys = keys;
            pair.lost_keys = lost.remove(&step).unwrap_or_default();
            fallbacks.extend(self.contracts[step].apply_to_view(pair)?);
        }
        pair.keys = all_keys;
        Ok(fallbacks)
    }

    fn check_view(&self, pair: ViewPair<'_>) -> Result<(), Mismatch> {
        // Each such step would blame only the open references that it has made itself.
        if self.shares.replaces {
            return pair.require_no_new_fault_or(|_| true);
        }
        self.contracts[0].check_view(pair)
    }

    fn prepare_document(&self, pair: &mut DocumentPair<'_>) {
        self.contracts[0].prepare_document(pair);
    }

    fn apply_to_document(&self, pair: &mut DocumentPair<'_>) -> Result<(), String> {
        for (step, keys) in self.shares.divide(pair.keys.iter().copied()) {
            let all_keys = replace(&mut pair.keys, keys);
            self.contracts[step].apply_to_document(pair)?;
            for key in replace(&mut pair.keys, all_keys) {
                self.shares.check_place(pair, step, key)?;
            }
        }
        Ok(())
    }

    fn finish_document(&self, pair: &mut DocumentPair<'_>) {
        self.contracts[0].finish_document(pair);
    }

    fn reshaping(&self, doc: DocId) -> Reshaping {
        let mut all = Reshaping::default();
        for step in self.shares.divide(self.whole.claims_in(doc)).into_keys() {
            let Reshaping { moves, converts, removed, overwritten } =
                self.contracts[step].reshaping(doc);
            all.moves.extend(moves);
            all.converts |= converts;
            all.removed.extend(removed);
            all.overwritten.extend(overwritten);
        }
        all
    }

    fn check_coverage(&self) -> Result<(), Failure> {
        self.contracts.iter().try_for_each(|contract| contract.check_coverage())
    }
}
