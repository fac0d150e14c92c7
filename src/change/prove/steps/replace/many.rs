//! Many `replace` steps without `in`, in one proof. No value may have matches of two steps, before
//! the edit or after it, and no template tag may change.

use foldhash::HashMap;

use super::ReplaceContract;
use crate::analysis::index::TextIndex;
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::change::prove::Failure;
use crate::change::prove::attempt::{Attempt, Claim, Intent};
use crate::change::prove::contract::Contract;
use crate::change::prove::documents::DocumentPair;
use crate::change::prove::scope::StepScope;
use crate::change::prove::targets::not_of_this_step;
use crate::change::prove::views::{Mismatch, ViewPair};
use crate::rules::{Action, Replace};

pub struct ManyTextsContract<'a> {
    contracts: Vec<ReplaceContract<'a>>,
    /// For each claim, a position in `contracts`.
    claimants: HashMap<(DocId, Key), usize>,
}

struct TextStep<'a> {
    scope: StepScope<'a>,
    action: &'a Replace,
    /// What the index is asked for.
    text: &'a str,
}

impl<'a> ManyTextsContract<'a> {
    /// `None` unless the steps are of this kind, and independent of each other.
    pub fn new(whole: &Attempt<'_>, shares: &'a [Attempt<'a>]) -> Option<ManyTextsContract<'a>> {
        let mut steps = Vec::new();
        let mut claimants = HashMap::default();
        for (position, share) in shares.iter().enumerate() {
            let Intent::Step { rule, step } = share.intent else { return None };
            let (Action::Replace(action), Some(text)) = (&step.action, step.text_footprint())
            else {
                return None;
            };
            steps.push(TextStep { scope: StepScope::new(share, rule, step), action, text });
            for Claim { doc, key } in share.claims() {
                claimants.insert((doc, key), position);
            }
        }

        let texts: Vec<&str> = steps.iter().map(|step| step.text).collect();
        let before = TextIndex::of(whole.before, texts.clone())?;
        let after = TextIndex::of(whole.after, texts)?;
        let mut contracts = Vec::new();
        for (position, TextStep { scope, action, text }) in steps.into_iter().enumerate() {
            let holders = before.holders_of(text)?;
            for holder in holders.iter().chain(after.holders_of(text)?) {
                let claimant = claimants.get(&(holder.doc, holder.key.clone()));
                let is_match = || holder.node.spelling().is_some_and(|own| action.occurs_in(&own));
                if claimant.is_some_and(|&other| other != position) && is_match() {
                    return None;
                }
            }
            contracts.push(ReplaceContract::for_holders(scope, action, holders));
        }
        Some(ManyTextsContract { contracts, claimants })
    }
}

impl Contract for ManyTextsContract<'_> {
    /// It cannot tell which step has left a reference open, so each counts.
    fn check_view(&self, pair: ViewPair<'_>) -> Result<(), Mismatch> {
        pair.require_no_new_fault_or(|_| true)
    }

    fn apply_to_document(&self, pair: &mut DocumentPair<'_>) -> Result<(), String> {
        for key in std::mem::take(&mut pair.keys) {
            let step = self.claimants.get(&(pair.doc, key.clone()));
            pair.keys = vec![key];
            self.contracts[*step.ok_or_else(|| not_of_this_step(key))?].apply_to_document(pair)?;
        }
        Ok(())
    }

    fn check_coverage(&self) -> Result<(), Failure> {
        self.contracts.iter().try_for_each(Contract::check_coverage)
    }
}
