//! Many steps that each add an item to one list or remove one from it, in one proof. The list may
//! be that of the applications. No step may be about the item or the neighbour of a later one.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::append::lists_in_layers;
use crate::analysis::section::NameList;
use crate::base::data::{Name, Value};
use crate::base::key::{Key, Segment};
use crate::base::span::DocId;
use crate::change::prove::attempt::{Attempt, Intent};
use crate::change::prove::contract::{self, Contract};
use crate::change::prove::documents::DocumentPair;
use crate::change::prove::targets::not_of_this_step;
use crate::change::prove::views::{Mismatch, ViewPair};
use crate::change::prove::written::Reshaping;
use crate::change::prove::{Failure, Fallback};
use crate::model::Model;
use crate::resolve::View;
use crate::rules::{
    Action, ApplicationEdit, End, ItemFootprint, ItemList, ItemPosition, ItemStepKind,
};
use crate::syntax::yaml::Node;

pub struct ManyItemsContract<'a> {
    kind: ItemStepKind,
    /// What each claim names.
    key: Key,
    /// At least one.
    steps: Vec<ItemStep<'a>>,
    /// The spellings of their items.
    added: HashSet<String>,
    removed: HashSet<String>,
}

struct ItemStep<'a> {
    share: &'a Attempt<'a>,
    contract: Box<dyn Contract + 'a>,
    action: &'a Action,
}

impl<'a> ManyItemsContract<'a> {
    /// `None` unless the steps are of this kind, and independent of each other.
    pub fn new(shares: &'a [Attempt<'a>]) -> Option<ManyItemsContract<'a>> {
        let mut kind = None;
        let mut steps = Vec::new();
        let mut added = HashSet::default();
        let mut removed = HashSet::default();
        for share in shares {
            let Intent::Step { step, .. } = share.intent else { return None };
            let ItemFootprint { kind: own_kind, item, adds, neighbour } = step.item_footprint()?;
            let is_taken = |item: &String| added.contains(item) || removed.contains(item);
            if *kind.get_or_insert_with(|| own_kind.clone()) != own_kind
                || is_taken(&item)
                || neighbour.as_ref().is_some_and(is_taken)
            {
                return None;
            }
            if adds {
                added.insert(item);
            } else {
                removed.insert(item);
            }
            steps.push(ItemStep { share, contract: contract::of(share), action: &step.action });
        }
        let kind = kind?;
        let key = match &kind.list {
            ItemList::Key(key) => key.clone(),
            ItemList::Applications => NameList::Applications.key(),
        };
        Some(ManyItemsContract { kind, key, steps, added, removed })
    }

    fn claimants(&self, doc: DocId) -> impl Iterator<Item = &ItemStep<'a>> {
        self.steps.iter().filter(move |step| step.share.is_claimed(doc, &self.key))
    }

    /// The list of a document, once the steps that claim it are applied.
    fn due_items(&self, doc: DocId, old: &[Value]) -> Result<Vec<Value>, String> {
        let model = &self.steps[0].share.before.model;
        // The new items before each old one, and after the last.
        let mut gaps = vec![VecDeque::new(); old.len() + 1];
        let mut leaving = HashSet::default();
        for step in self.claimants(doc) {
            let removed = step.contract.reshaping(doc).removed;
            leaving.extend(removed.iter().filter_map(|item| item.last().copied()));
            if !removed.is_empty() {
                continue;
            }
            let item = new_item_of(model, doc, step.action)?;
            let place = ItemPlace::of(model, doc, step.action, &self.key);
            let gap = &mut gaps[place.gap.min(old.len())];
            if place.leads {
                gap.push_front(item);
            } else {
                gap.push_back(item);
            }
        }

        let mut items = Vec::new();
        for (index, gap) in gaps.into_iter().enumerate() {
            items.extend(gap);
            if !leaving.contains(&Segment::Index(index)) {
                items.extend(old.get(index).cloned());
            }
        }
        Ok(items)
    }

    /// Apart from the items that steps remove, the list is the old one with each item that its layers
    /// have gained, and none of those twice.
    fn check_gains(&self, pair: &ViewPair<'_>) -> Result<(), String> {
        let key = &self.key;
        let old = self.not_removed(pair.expected.parameters.get(key));
        let new = self.not_removed(pair.actual.parameters.get(key));
        let mut spellings: HashSet<String> = old.iter().map(|item| item.python()).collect();
        let mut to_keep = old.iter().peekable();
        for item in &new {
            if to_keep.next_if(|kept| *kept == item).is_some() {
                continue;
            }
            let spelling = item.python();
            if !self.added.contains(&spelling) || !spellings.insert(spelling) {
                return Err(format!("`{key}` would get a wrong item, or have one twice"));
            }
        }
        if to_keep.next().is_some() {
            return Err(format!("the other items of `{key}` would change"));
        }
        let old_written = self.count_written(&pair.attempt.before.model, pair.old_view);
        let new_written = self.count_written(&pair.attempt.after.model, pair.new_view);
        let gained = new.len() - old.len();
        if new_written != old_written + gained {
            return Err(format!("an item that is written would not be in `{key}`"));
        }
        Ok(())
    }

    fn not_removed<'v>(&self, list: Option<&'v Value>) -> Vec<&'v Value> {
        let items = list.map_or(&[][..], Value::items).iter();
        items.filter(|item| !self.removed.contains(&item.python())).collect()
    }

    /// How many items that no step removes are in the layers that make up a view's list.
    fn count_written(&self, model: &Model, view: &View) -> usize {
        let stays = |item: &&Node| item.spelling().is_none_or(|own| !self.removed.contains(&*own));
        let lists = lists_in_layers(model, view, &self.key);
        lists.into_iter().flat_map(Node::items).filter(stays).count()
    }

    /// Only those of the steps come or go, and each only in the direction of its step.
    fn check_applications(&self, pair: &ViewPair<'_>) -> Result<(), Mismatch> {
        let old = HashSet::from_iter(pair.old_view.applications(&pair.attempt.before.model));
        let new = HashSet::from_iter(pair.new_view.applications(&pair.attempt.after.model));
        let is_meant = |name: &Name| {
            let meant = if new.contains(name) { &self.added } else { &self.removed };
            meant.contains(name.as_str())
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

/// What a step writes into a document in which it removes nothing.
fn new_item_of(model: &Model, doc: DocId, action: &Action) -> Result<Value, String> {
    match action {
        Action::Append(step) => Ok(step.item.written.value.clone()),
        Action::Application(ApplicationEdit::Add(name)) => Ok(Value::text(name.as_str())),
        Action::Application(removal) if model[doc].applications.contains(&removal.negated()) => {
            Err(format!("`{}` is there already", removal.negated()))
        }
        Action::Application(removal) => Ok(Value::text(removal.negated().as_str())),
        _ => Err("the list lacks an item that is to be removed".to_owned()),
    }
}

/// Where a new item goes in the list of a document.
struct ItemPlace {
    /// How many of the old items precede it. It may be more than there are.
    gap: usize,
    /// It goes before those that earlier steps have put there.
    leads: bool,
}

impl ItemPlace {
    fn of(model: &Model, doc: DocId, action: &Action, key: &Key) -> ItemPlace {
        let last = ItemPlace { gap: usize::MAX, leads: false };
        let (Action::Append(step), Some(list)) = (action, model[doc].written(key)) else {
            return last;
        };
        let first_of = |neighbour| model.item_positions(list, neighbour).first().copied();
        let place = match &step.position {
            ItemPosition::End(End::First) => Some(ItemPlace { gap: 0, leads: true }),
            ItemPosition::End(End::Last) => None,
            ItemPosition::After(own) => {
                first_of(own).map(|at| ItemPlace { gap: at + 1, leads: true })
            }
            ItemPosition::Before(own) => first_of(own).map(|gap| ItemPlace { gap, leads: false }),
        };
        place.unwrap_or(last)
    }
}

impl Contract for ManyItemsContract<'_> {
    fn check_faults(&self, pair: &ViewPair<'_>) -> Result<(), Mismatch> {
        pair.require_no_new_fault()
    }

    fn apply_to_view(&self, pair: &mut ViewPair<'_>) -> Result<Vec<Fallback>, Mismatch> {
        match self.kind.list {
            ItemList::Key(_) if !self.added.is_empty() && !pair.keys.is_empty() => {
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
        if pair.keys.is_empty() {
            return Ok(());
        }
        let Some(Value::List(items)) = pair.expected.get_mut(&list) else {
            return Err(not_of_this_step(&self.key));
        };
        *items = self.due_items(pair.doc, items)?;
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
