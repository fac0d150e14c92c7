//! Proves many steps for classes, texts or items at once. Their keys do not tell them apart, as they do
//! in `together`, so each has an account of its own.
//!
//! It shows that each file is the old one with all steps applied, that no step would have found more
//! to do after another, and that no view gains a fault. It does not show that the views were sound
//! between the steps, which nothing that is written depends on.

use super::attempt::{Account, Attempt, Intent};
use super::contract::Contract;
use super::relied_on::ReliedOn;
use super::steps::many_items::ManyItemsContract;
use super::steps::replace::many::ManyTextsContract;
use super::{Failure, Proof, class_steps, refusal};
use crate::resolve::Hierarchy;

/// What the proof is told of one step among many.
pub struct StepAccount<'a> {
    pub intent: Intent<'a>,
    pub account: Account,
}

/// `others` are the steps of the batch that have proofs of their own.
pub fn prove_by_accounts(
    before: &Hierarchy,
    after: &Hierarchy,
    steps: Vec<StepAccount<'_>>,
    others: &[StepAccount<'_>],
) -> Result<Proof, Vec<Failure>> {
    let mut all = Account::default();
    let mut own = Vec::new();
    let mut shares = Vec::new();
    for StepAccount { intent, account } in steps {
        if let Intent::Step { step, .. } = intent {
            own.push(step);
        }
        all.add(account.clone());
        shares.push(Attempt::of_share(before, after, intent, account));
    }
    let first = shares.first().ok_or_else(|| refusal("there is no step"))?;
    let mut whole = Attempt::new(before, after, first.intent, all);
    whole.relied_on = Some(ReliedOn::of(before.model.syntax(), own.into_iter(), others));
    let contract = joint_contract(&whole, &shares);
    super::check(&whole, &*contract.ok_or_else(|| refusal("the steps depend on each other"))?)
}

fn joint_contract<'a>(
    whole: &'a Attempt<'a>,
    shares: &'a [Attempt<'a>],
) -> Option<Box<dyn Contract + 'a>> {
    if let Some(contract) = ManyTextsContract::new(whole, shares) {
        return Some(Box::new(contract));
    }
    if let Some(contract) = ManyItemsContract::new(whole, shares) {
        return Some(Box::new(contract));
    }
    class_steps::joint_contract(whole, shares)
}
