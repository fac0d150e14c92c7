//! Many steps that each add an item to one list, or that each remove one from it, in one proof. The
//! list may be that of the applications. Each step must have its item to itself.

use foldhash::{HashMap, HashSet};

use super::append::length_in_layers;
use crate::analysis::section::NameList;
use crate::base::data::{Name, Value};
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::change::prove::attempt::{Attempt, Intent};
use crate::change::prove::contract::{self, Contract};
use crate::change::prove::documents::DocumentPair;
use crate::change::prove::targets::not_of_this_step;
use crate::change::prove::views::{Mismatch, ViewPair};
use crate::change::prove::written::Reshaping;
use crate::change::prove::{Failure, Fallback};
use crate::rules::{Action, ApplicationEdit, ItemList, ItemStepKind};

pub struct ManyItemsContract<'a> {
    kind: ItemStepKind,
    /// What each claim names.
    key: Key,
    /// At least one.
    steps: Vec<ItemStep<'a>>,
    /// The spellings of their items.
    items: HashSet<String>,
}

struct ItemStep<'a> {
    share: &'a Attempt<'a>,
    contract: Box<dyn Contract + 'a>,
    /// What it writes into a document in which it removes nothing.
    new_item: Option<Value>,
}

impl<'a> ManyItemsContract<'a> {
    /// `None` unless the steps are of this kind, and independent of each other.
    pub fn new(shares: &'a [Attempt<'a>]) -> Option<ManyItemsContract<'a>> {
        let mut kind = None;
        let mut steps = Vec::new();
        let mut items = HashSet::default();
        for share in shares {
            let Intent::Step { step, .. } = share.intent else { return None };
            let footprint = step.item_footprint()?;
            let first = kind.get_or_insert_with(|| footprint.kind.clone());
            if *first != footprint.kind || !items.insert(footprint.item) {
                return None;
            }
            let new_item = new_item_of(&step.action);
            steps.push(ItemStep { share, contract: contract::of(share), new_item });
        }
        let kind = kind?;
        let key = match &kind.list {
            ItemList::Key(key) => key.clone(),
            ItemList::Applications => NameList::Applications.key(),
        };
        Some(ManyItemsContract { kind, key, steps, items })
    }

    fn claimants(&self, doc: DocId) -> impl Iterator<Item = &ItemStep<'a>> {
        self.steps.iter().filter(move |step| step.share.is_claimed(doc, &self.key))
    }

    fn add_item_of(&self, step: &ItemStep<'_>, list: Option<&mut Value>) -> Result<(), String> {
        let (Some(Value::List(items)), Some(item)) = (list, &step.new_item) else {
            return Err(not_of_this_step(&self.key));
        };
        // A removal writes `~name`, and only where that is not yet.
        if !self.kind.adds && items.contains(item) {
            return Err(format!("`{}` is there already", item.python()));
        }
        items.push(item.clone());
        Ok(())
    }

    /// The list is the old one, with each item that its layers have gained, and none of those twice.
    fn check_gains(&self, pair: &ViewPair<'_>) -> Result<(), String> {
        let key = &self.key;
        let old = pair.expected.parameters.get(key).map_or(&[][..], Value::items);
        let new = pair.actual.parameters.get(key).map_or(&[][..], Value::items);
        let mut spellings: HashSet<String> = old.iter().map(Value::python).collect();
        let mut to_keep = old.iter().peekable();
        for item in new {
            if to_keep.next_if(|kept| *kept == item).is_some() {
                continue;
            }
            let spelling = item.python();
            if !self.items.contains(&spelling) || !spellings.insert(spelling) {
                return Err(format!("`{key}` would get a wrong item, or have one twice"));
            }
        }
        if to_keep.next().is_some() {
            return Err(format!("the other items of `{key}` would change"));
        }
        let old_written = length_in_layers(&pair.attempt.before.model, pair.old_view, key);
        let new_written = length_in_layers(&pair.attempt.after.model, pair.new_view, key);
        let gained = new.len() - old.len();
        if new_written != old_written + gained {
            return Err(format!("an item that is written would not be in `{key}`"));
        }
        Ok(())
    }

    /// Only those of the steps come or go, and only in the direction of the steps.
    fn check_applications(&self, pair: &ViewPair<'_>) -> Result<(), Mismatch> {
        let old = HashSet::from_iter(pair.old_view.applications(&pair.attempt.before.model));
        let new = HashSet::from_iter(pair.new_view.applications(&pair.attempt.after.model));
        let is_meant = |name: &Name| {
            new.contains(name) == self.kind.adds && self.items.contains(name.as_str())
        };
        match old.symmetric_difference(&new).find(|name| !is_meant(name)) {
            Some(name) => Err(Mismatch::new(format!("the edit would be wrong for `{name}`"))),
            None => Ok(()),
        }
    }
}

fn plain_listers<'l>(
    share: &Attempt<'_>,
    listers: &'l HashMap<Name, Vec<DocId>>,
) -> Option<&'l [DocId]> {
    let Intent::Step { step, .. } = share.intent else { return None };
    let Action::Application(edit) = step.action else { return None };
    edit.plain_listers(listers)
}

fn new_item_of(action: &Action) -> Option<Value> {
    match action {
        Action::Append(step) => Some(step.item.written.value.clone()),
        Action::Application(ApplicationEdit::Add(name)) => Some(Value::text(name.as_str())),
        Action::Application(removal) => Some(Value::text(removal.negated().as_str())),
        _ => None,
    }
}

impl Contract for ManyItemsContract<'_> {
    fn check_faults(&self, pair: &ViewPair<'_>) -> Result<(), Mismatch> {
        pair.require_no_new_fault()
    }

    fn apply_to_view(&self, pair: &mut ViewPair<'_>) -> Result<Vec<Fallback>, Mismatch> {
        match self.kind.list {
            ItemList::Key(_) if self.kind.adds && !pair.keys.is_empty() => {
                self.check_gains(pair).map_err(|message| Mismatch::about(&self.key, message))?;
                pair.admit(&self.key);
                Ok(Vec::new())
            }
            // The other steps ask nothing here that depends on their item.
            _ => self.steps[0].contract.apply_to_view(pair),
        }
    }

    fn check_view(&self, pair: ViewPair<'_>) -> Result<(), Mismatch> {
        if self.kind.list == ItemList::Applications {
            self.check_applications(&pair)?;
        }
        // The first step's check is that of all, but for its own application, which is among those.
        self.steps[0].contract.check_view(pair)
    }

    fn apply_to_document(&self, pair: &mut DocumentPair<'_>) -> Result<(), String> {
        if let Some(other) = pair.keys.iter().find(|key| ***key != self.key) {
            return Err(not_of_this_step(other));
        }
        let list = match &self.kind.list {
            ItemList::Key(key) => pair.locate(key),
            ItemList::Applications => Key::parse(super::application::SECTION),
        };
        let mut leaving = Vec::new();
        for step in self.claimants(pair.doc) {
            let removed = step.contract.reshaping(pair.doc).removed;
            if removed.is_empty() {
                self.add_item_of(step, pair.expected.get_mut(&list))?;
            }
            leaving.extend(removed);
        }
        // The last first, so that the positions of the others hold.
        leaving.sort_unstable();
        for item in leaving.iter().rev() {
            pair.expected.take(&pair.locate_from_root(item));
        }
        Ok(())
    }

    fn reshaping(&self, doc: DocId) -> Reshaping {
        let removed = self.claimants(doc).flat_map(|step| step.contract.reshaping(doc).removed);
        Reshaping { removed: removed.collect(), ..Reshaping::default() }
    }

    fn check_coverage(&self) -> Result<(), Failure> {
        let all_listers = self.steps[0].share.before.application_listers();
        let mut last_checked: Option<(&Attempt<'_>, &[DocId])> = None;
        for ItemStep { share, contract, .. } in &self.steps {
            // A view has such an application just if one of its layers has listed it or has gained it,
            // which the claims show. So two that are listed and claimed alike reach the same views.
            if let Some(listers) = plain_listers(share, &all_listers) {
                if last_checked.is_some_and(|(last, own)| own == listers && last.is_like(share)) {
                    continue;
                }
                last_checked = Some((share, listers));
            }
            contract.check_coverage()?;
        }
        Ok(())
    }
}
