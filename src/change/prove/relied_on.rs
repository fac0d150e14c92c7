//! What must stay as it is in the proof of some steps of a batch. Otherwise the result would depend
//! on the order of the steps, which the proofs do not keep.

use foldhash::HashSet;

use super::attempt::Intent;
use super::by_accounts::StepAccount;
use crate::analysis::effects::ResolvedView;
use crate::analysis::section::NameList;
use crate::base::data::Difference;
use crate::change::asked_names::AskedNames;
use crate::change::key_set::KeySet;
use crate::rules::Step;
use crate::syntax::reference::Syntax;

#[derive(Default)]
pub struct ReliedOn {
    keys: KeySet,
    names: AskedNames,
}

impl ReliedOn {
    /// What any `when` asks about or an item of the `own` steps reads, and what the `others` are about, which have proofs
    /// of their own.
    pub fn of<'a>(
        syntax: &Syntax,
        own: impl Iterator<Item = &'a Step>,
        others: &[StepAccount<'_>],
    ) -> ReliedOn {
        let mut relied_on = ReliedOn::default();
        for step in own {
            relied_on.add_when(step);
            if let Some(footprint) = step.item_footprint() {
                syntax.paths_in(&footprint.item).iter().for_each(|key| relied_on.keys.insert(key));
            }
        }
        for StepAccount { intent, account } in others {
            for claim in &account.claims {
                relied_on.keys.insert(&claim.key.up_to_list());
            }
            let Intent::Step { step, .. } = intent else { continue };
            relied_on.add_when(step);
            if let Some(footprint) = step.footprint() {
                footprint.written().for_each(|key| relied_on.keys.insert(key));
            }
        }
        relied_on
    }

    fn add_when(&mut self, step: &Step) {
        for key in step.when.asked_keys() {
            self.keys.insert(&key);
        }
        for condition in step.when.on_names() {
            self.names.insert(condition);
        }
    }

    /// `effects` are the values that differ between the two.
    pub fn check(
        &self,
        before: ResolvedView<'_>,
        after: ResolvedView<'_>,
        effects: &[Difference],
    ) -> Result<(), String> {
        if !self.keys.is_empty()
            && let Some(Difference { key, .. }) =
                effects.iter().find(|effect| self.keys.overlaps(&effect.key.up_to_list()))
        {
            return Err(format!("a `when` or another step relies on `{key}`, which would change"));
        }
        if self.names.is_empty() {
            return Ok(());
        }
        for list in [NameList::Classes, NameList::Applications] {
            let old = HashSet::from_iter(list.asked_in(before.model, before.view));
            let new = HashSet::from_iter(list.asked_in(after.model, after.view));
            if let Some(name) =
                old.symmetric_difference(&new).find(|&&own| self.names.has(list, own))
            {
                return Err(format!("a `when` relies on `{name}`, which would come or go"));
            }
        }
        Ok(())
    }
}
