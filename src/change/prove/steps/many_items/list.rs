//! What many steps make of one list, in a document and in a view.

use std::collections::VecDeque;

use foldhash::HashSet;

use crate::base::data::{Name, Value};
use crate::base::fault::{Cause, Fault};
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
    /// Each step's item is a scalar with no reference, so views have it just as it is written.
    has_only_literals: bool,
}

/// An item of the list in one view.
#[derive(PartialEq)]
struct ViewItem<'v> {
    value: &'v Value,
    /// As a step would name it.
    spelling: String,
}

pub struct ItemStep<'a> {
    pub share: &'a Attempt<'a>,
    pub contract: Box<dyn Contract + 'a>,
    pub action: &'a Action,
}

impl<'a> ListSteps<'a> {
    pub fn new(key: Key) -> ListSteps<'a> {
        ListSteps {
            key,
            steps: Vec::new(),
            added: HashSet::default(),
            removed: HashSet::default(),
            has_only_literals: true,
        }
    }

    /// Returns false if an earlier step is about its item or its neighbour.
    pub fn add(&mut self, step: ItemStep<'a>, footprint: ItemFootprint) -> bool {
        let item = footprint.item.spelling();
        let neighbour = footprint.neighbour.as_ref().map(Value::spelling);
        if self.is_of_step(&item) || neighbour.is_some_and(|own| self.is_of_step(&own)) {
            return false;
        }
        self.has_only_literals &= footprint.has_literal_scalar(step.share.before.model.syntax());
        let items = if footprint.adds { &mut self.added } else { &mut self.removed };
        items.insert(item);
        self.steps.push(step);
        true
    }

    fn is_of_step(&self, spelling: &str) -> bool {
        self.added.contains(spelling) || self.removed.contains(spelling)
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

    /// The step, if it is the only one and `check_gains` might not find its item.
    pub fn step_with_own_check(&self) -> Option<&ItemStep<'a>> {
        match &self.steps[..] {
            [only] if !self.has_only_literals => Some(only),
            _ => None,
        }
    }

    /// A fault that goes with an item of one step would excuse the one that comes with that of another.
    pub fn require_sound_items(&self, pair: &ViewPair<'_>) -> Result<(), String> {
        let may_be_of_item = |fault: &Fault| {
            let is_certain = || pair.attempt.after.is_certain(pair.new_view, fault);
            matches!(fault.cause, Cause::ReadTooEarly(_))
                || (fault.key.starts_with(&self.key) && is_certain())
        };
        if !self.has_only_literals && pair.actual.faults.iter().any(may_be_of_item) {
            return Err(format!("`{}` may have a faulty item", self.key));
        }
        Ok(())
    }

    /// Apart from the items that steps remove, the list is the old one with each item that its layers
    /// have gained, and none of those twice.
    pub fn check_gains(&self, pair: &ViewPair<'_>) -> Result<(), String> {
        let key = &self.key;
        let old_written = written_items(&pair.attempt.before.model, pair.old_view, key);
        let new_written = written_items(&pair.attempt.after.model, pair.new_view, key);
        let old = self.not_removed(pair.expected.parameters.get(key), &old_written)?;
        let new = self.not_removed(pair.actual.parameters.get(key), &new_written)?;
        let mut spellings: HashSet<String> = old.iter().map(|item| item.value.spelling()).collect();
        spellings.extend(old.iter().map(|item| item.spelling.clone()));
        let mut to_keep = old.iter().peekable();
        for item in &new {
            if to_keep.next_if(|kept| *kept == item).is_some() {
                continue;
            }
            if !self.added.contains(&item.spelling) || !spellings.insert(item.spelling.clone()) {
                return Err(format!("`{key}` would get a wrong item, or have one twice"));
            }
        }
        if to_keep.next().is_some() {
            return Err(format!("the other items of `{key}` would change"));
        }
        let staying =
            |all: &[String]| all.iter().filter(|own| !self.removed.contains(*own)).count();
        let gained = new.len() - old.len();
        if staying(&new_written) != staying(&old_written) + gained {
            return Err(format!("an item that is written would not be in `{key}`"));
        }
        Ok(())
    }

    /// A step names an item as it is written, so the two lists must line up where that may differ.
    fn not_removed<'v>(
        &self,
        list: Option<&'v Value>,
        written: &[String],
    ) -> Result<Vec<ViewItem<'v>>, String> {
        let values = list.map_or(&[][..], Value::items);
        if !self.has_only_literals && values.len() != written.len() {
            return Err(format!("`{}` has other items than those that are written", self.key));
        }
        let mut items = Vec::new();
        for (position, value) in values.iter().enumerate() {
            let resolved = value.spelling();
            let spelling = if self.has_only_literals { &resolved } else { &written[position] };
            if *spelling != resolved && self.is_of_step(spelling) && self.is_of_step(&resolved) {
                return Err(format!("`{spelling}` resolves to the item of another step"));
            }
            if !self.removed.contains(spelling) {
                items.push(ViewItem { value, spelling: spelling.clone() });
            }
        }
        Ok(items)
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

/// The spellings of the items in the layers that make up a view's list.
fn written_items(model: &Model, view: &View, key: &Key) -> Vec<String> {
    let items = lists_in_layers(model, view, key).into_iter().flat_map(Node::items);
    items.map(|item| item.to_value().spelling()).collect()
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
