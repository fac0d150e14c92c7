//! Many steps that each add an item to a list or remove one from it, in one proof. The lists lie
//! apart, or all steps are for the applications.

mod list;

use foldhash::HashMap;
use indexmap::IndexMap;

use super::application;
use crate::base::data::{Name, Value};
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::change::key_set::KeySet;
use crate::change::prove::attempt::{Attempt, Intent};
use crate::change::prove::contract::{self, Contract};
use crate::change::prove::documents::DocumentPair;
use crate::change::prove::targets::not_of_this_step;
use crate::change::prove::views::{Mismatch, ViewPair};
use crate::change::prove::written::Reshaping;
use crate::change::prove::{Failure, Fallback};
use crate::rules::{Action, ItemList};
use list::{ItemStep, ListSteps};

pub struct ManyItemsContract<'a> {
    whole: &'a Attempt<'a>,
    /// By the keys that claims name. There is at least one, and each has a step.
    lists: IndexMap<Key, ListSteps<'a>>,
    is_for_applications: bool,
}

impl<'a> ManyItemsContract<'a> {
    /// `None` unless the steps are of this kind, and independent of each other.
    pub fn new(whole: &'a Attempt<'a>, shares: &'a [Attempt<'a>]) -> Option<ManyItemsContract<'a>> {
        let mut lists = IndexMap::new();
        let mut keys = KeySet::default();
        let mut first_is_for_applications = None;
        for share in shares {
            let Intent::Step { step, .. } = share.intent else { return None };
            let footprint = step.item_footprint()?;
            let key = footprint.list.key();
            let is_for_applications = matches!(footprint.list, ItemList::Applications);
            if *first_is_for_applications.get_or_insert(is_for_applications) != is_for_applications
                || step.accepts_effects != whole.accepts_effects()
                || (!lists.contains_key(&key) && keys.overlaps(&key))
            {
                return None;
            }
            keys.insert(&key);
            let list = lists.entry(key.clone()).or_insert_with(|| ListSteps::new(key));
            let own = ItemStep { share, contract: contract::of(share), action: &step.action };
            if !list.add(own, footprint) {
                return None;
            }
        }
        Some(ManyItemsContract { whole, lists, is_for_applications: first_is_for_applications? })
    }

    fn list(&self, key: &Key) -> Result<&ListSteps<'a>, String> {
        self.lists.get(key).ok_or_else(|| not_of_this_step(key))
    }
}

fn plain_listers<'l>(
    action: &Action,
    listers: &'l HashMap<Name, Vec<DocId>>,
) -> Option<&'l [DocId]> {
    let Action::Application(edit) = action else { return None };
    edit.plain_listers(listers)
}

impl Contract for ManyItemsContract<'_> {
    fn check_faults(&self, pair: &ViewPair<'_>) -> Result<(), Mismatch> {
        pair.require_no_new_fault()
    }

    fn apply_to_view(&self, pair: &mut ViewPair<'_>) -> Result<Vec<Fallback>, Mismatch> {
        if self.is_for_applications {
            self.lists[0].check_applications(pair)?;
            return Ok(Vec::new());
        }
        let all_keys = std::mem::take(&mut pair.keys);
        for &key in &all_keys {
            let about_list = |message| Mismatch::about(key, message);
            let list = self.list(key).map_err(about_list)?;
            if let Some(step) = list.step_with_own_check() {
                pair.keys = vec![key];
                step.contract.apply_to_view(pair)?;
                continue;
            }
            list.require_sound_items(pair).map_err(about_list)?;
            list.check_gains(pair).map_err(about_list)?;
            pair.admit(key);
        }
        pair.keys = all_keys;
        Ok(Vec::new())
    }

    fn check_view(&self, pair: ViewPair<'_>) -> Result<(), Mismatch> {
        if !self.is_for_applications {
            return pair.require_only_readers_differ();
        }
        pair.require_no_new_fault()?;
        pair.require_same_values()
    }

    fn apply_to_document(&self, pair: &mut DocumentPair<'_>) -> Result<(), String> {
        for key in pair.keys.clone() {
            let list = self.list(key)?;
            let located = if self.is_for_applications {
                Key::parse(application::SECTION)
            } else {
                pair.locate(key)
            };
            let Some(Value::List(items)) = pair.expected.get_mut(&located) else {
                return Err(not_of_this_step(key));
            };
            *items = list.due_items(&self.whole.before.model, pair.doc, items)?;
        }
        Ok(())
    }

    fn reshaping(&self, doc: DocId) -> Reshaping {
        let lists = self.whole.claims_in(doc).filter_map(|key| self.lists.get(key));
        Reshaping {
            removed: lists.flat_map(|list| list.leaving(doc)).collect(),
            ..Reshaping::default()
        }
    }

    fn check_coverage(&self) -> Result<(), Failure> {
        let all_listers = self.whole.before.application_listers();
        let mut last_checked: HashMap<&[DocId], &Attempt<'_>> = HashMap::default();
        for ItemStep { share, contract, action } in self.lists.values().flat_map(|list| &list.steps)
        {
            // A view has such an application just if one of its layers has listed it or has gained it,
            // which the claims show. So two that are listed and claimed alike reach the same views.
            if let Some(listers) = plain_listers(action, &all_listers)
                && last_checked.insert(listers, share).is_some_and(|last| last.is_like(share))
            {
                continue;
            }
            contract.check_coverage()?;
        }
        Ok(())
    }
}
