//! The keys whose values must stay as they are in the proof of some steps of a batch. Otherwise the
//! result would depend on the order of the steps, which the proofs do not keep.

use super::attempt::Intent;
use super::by_accounts::StepAccount;
use crate::change::key_set::KeySet;
use crate::rules::Step;

/// What any `when` asks about, and what the `others` are about, which have proofs of their own.
pub fn keys<'a>(own: impl Iterator<Item = &'a Step>, others: &[StepAccount<'_>]) -> KeySet {
    let mut keys = Vec::new();
    for step in own {
        keys.extend(step.when.asked_keys());
    }
    for StepAccount { intent, account } in others {
        keys.extend(account.claims.iter().map(|claim| claim.key.up_to_list()));
        let Intent::Step { step, .. } = intent else { continue };
        keys.extend(step.when.asked_keys());
        if let Some(footprint) = step.footprint() {
            keys.extend(footprint.written().cloned());
        }
    }
    let mut set = KeySet::default();
    keys.iter().for_each(|key| set.insert(key));
    set
}
