//! What many steps make of one list, in a document and in a view.

use std::collections::VecDeque;

use foldhash::HashSet;

use crate::base::data::{Name, Value};
use crate::base::key::{Key, Segment};
use crate::base::span::DocId;
use crate::change::prove::attempt::Attempt;
use crate::change::prove::contract::Contract;
use crate::change::prove::steps::append::lists_in_layers;
use crate::change::prove::views::{Mismatch, ViewPair};
use crate::model::Model;
use crate::resolve::View;
use crate::rules::{Action, ApplicationEdit, End, ItemFootprint, ItemPosition};
use crate::syntax::yaml::Node;

pub struct ListSteps<'a> {
    /// What each claim names.
    key: Key,
    /// In their order.
    pub steps: Vec<ItemStep<'a>>,
    /// The spellings of their items.
    added: HashSet<String>,
    removed: HashSet<String>,
}

pub struct ItemStep<'a> {
    pub share: &'a Attempt<'a>,
    pub contract: Box<dyn Contract + 'a>,
    pub action: &'a Action,
}

impl<'a> ListSteps<'a> {
    pub fn new(key: Key) -> ListSteps<'a> {
        ListSteps { key, steps: Vec::new(), added: HashSet::default(), removed: HashSet::default() }
    }

    /// Returns false if an earlier step is about its item or its neighbour.
    pub fn add(&mut self, step: ItemStep<'a>, footprint: ItemFootprint) -> bool {
        let is_taken = |item: &String| self.added.contains(item) || self.removed.contains(item);
        if is_taken(&footprint.item) || footprint.neighbour.as_ref().is_some_and(is_taken) {
            return false;
        }
        let items = if footprint.adds { &mut self.added } else { &mut self.removed };
        items.insert(footprint.item);
        self.steps.push(step);
        true
    }

    fn claimants(&self, doc: DocId) -> impl Iterator<Item = &ItemStep<'a>> {
        self.steps.iter().filter(move |step| step.share.is_claimed(doc, &self.key))
    }

    /// The keys of the items that go, from the root of the document.
    pub fn leaving(&self, doc: DocId) -> impl Iterator<Item = Key> {
        self.claimants(doc).flat_map(move |step| step.contract.reshaping(doc).removed)
    }

    /// The list of a document, once the steps that claim it are applied.
    pub fn due_items(
        &self,
        model: &Model,
        doc: DocId,
        old: &[Value],
    ) -> Result<Vec<Value>, String> {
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
    pub fn check_gains(&self, pair: &ViewPair<'_>) -> Result<(), String> {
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
    pub fn check_applications(&self, pair: &ViewPair<'_>) -> Result<(), Mismatch> {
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
