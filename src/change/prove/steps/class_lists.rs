//! The contract of the steps that edit lists of classes: each list is the old one with the step
//! applied, and nothing else in its file changes. A claim names a list from the root of its file.
//!
//! It may be for several steps that change different classes. Each is then applied to its own items,
//! and to those beside which it may put one.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::{Mutex, PoisonError};

use foldhash::{HashMap, HashSet};

use crate::base::data::{Name, Value};
use crate::base::key::{Captures, Key, Segment};
use crate::base::span::{DocId, DocSpan};
use crate::change::prove::Failure;
use crate::change::prove::attempt::Attempt;
use crate::change::prove::class_steps::{ClassStep, ClassSteps};
use crate::change::prove::contract::Contract;
use crate::change::prove::documents::DocumentPair;
use crate::change::prove::targets::{Targets, not_of_this_step};
use crate::change::prove::views::{Mismatch, ViewPair};
use crate::change::prove::written::Reshaping;
use crate::model::salt::storage::{ClassList, class_lists};
use crate::model::{Document, File, Model, absolute_name};
use crate::resolve::View;

/// What one step does to a list of classes.
pub trait ListStep: Sync {
    /// Changes the list. Returns the old index of the first item that asks for a change, which
    /// is where an inline ignore counts, or `None` if the list stays as it is.
    fn apply(&self, items: &mut Vec<ListedClass>, holder: &ListHolder<'_>) -> Option<usize>;

    /// Whether it is for one end of the `classes` of some files, which may still have to be made.
    fn is_for_end(&self) -> bool {
        false
    }

    /// Whether the step is about a list of this file.
    fn is_about(&self, _: &File, _: &ClassList<'_>) -> bool {
        true
    }

    /// Whether its new item goes before those that earlier steps have put at the same place.
    fn leads(&self) -> bool {
        false
    }

    /// Whether an item that goes may take its comments along.
    fn removes(&self) -> bool {
        false
    }
}

/// Where a list stands.
pub struct ListHolder<'a> {
    model: &'a Model,
    /// `None` for a list that is data, and so includes nothing in its own document.
    includer: Option<DocId>,
    layers: &'a LayersOfClasses,
}

/// The layers of each class that was asked about.
type LayersOfClasses = Mutex<HashMap<Name, HashSet<DocId>>>;

impl ListHolder<'_> {
    /// Whether the class would come to include itself through this list.
    pub fn is_part_of(&self, class: Name) -> bool {
        let (Some(includer), Some(root)) = (self.includer, self.model.class(class)) else {
            return false;
        };
        let mut layers = self.layers.lock().unwrap_or_else(PoisonError::into_inner);
        let find_layers = || View::new(self.model, root).docs().collect();
        layers.entry(class).or_insert_with(find_layers).contains(&includer)
    }
}

#[derive(Clone)]
pub struct ListedClass {
    pub written: Value,
    /// The class that it names, in full even if it is written with leading dots.
    pub class: Name,
    /// An inline ignore keeps the step from changing it.
    pub is_ignored: bool,
    /// In the whole old list. A new item has that of the one which it replaces or stands beside.
    pub position: usize,
    pub side: IncludeSide,
}

/// Where an item stands from the old one of its position.
#[derive(Clone, Copy)]
pub enum IncludeSide {
    Before,
    At,
    After,
}

impl ListedClass {
    pub fn new(class: &str, position: usize) -> ListedClass {
        let (written, class) = (Value::text(class), Name::new(class));
        ListedClass { written, class, is_ignored: false, position, side: IncludeSide::At }
    }
}

pub fn items_of(document: &Document, list: &ClassList<'_>) -> Vec<ListedClass> {
    // Only reclass itself reads a name as relative, and only in a `classes` section.
    let is_data = list.stored || document.is_standalone();
    let mut items = Vec::new();
    for (position, item) in list.items.iter().enumerate() {
        let written = item.as_str().unwrap_or("");
        let class = if is_data {
            Name::new(written.trim_start_matches('.'))
        } else {
            absolute_name(written, document.anchor)
        };
        let written = item.to_value();
        items.push(ListedClass {
            written,
            class,
            is_ignored: false,
            position,
            side: IncludeSide::At,
        });
    }
    items
}

#[derive(Clone, Default)]
struct IncludeSlot {
    before: VecDeque<Value>,
    at: VecDeque<Value>,
    after: VecDeque<Value>,
}

struct AppliedList {
    items: Vec<ListedClass>,
    /// The position of the first item that asks for a change.
    first_changed: Option<usize>,
}

pub struct ClassListContract<'a> {
    whole: &'a Attempt<'a>,
    steps: ClassSteps<'a, &'a dyn ListStep>,
    /// For each of the steps.
    targets: Vec<Targets>,
    /// The numbers of those that are for an end. The steps of one group have the same `paths`.
    end_groups: Vec<Vec<usize>>,
    removes: bool,
    layers: LayersOfClasses,
}

/// Globs are costly, so consecutive steps with the same `paths` are asked about a file as one.
fn end_groups(steps: &[ClassStep<'_, &dyn ListStep>]) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (number, step) in steps.iter().enumerate() {
        if !step.action.is_for_end() {
            continue;
        }
        match groups.last_mut() {
            Some(group) if steps[group[0]].scope.has_paths_of(&step.scope) => group.push(number),
            _ => groups.push(vec![number]),
        }
    }
    groups
}

impl<'a> ClassListContract<'a> {
    pub fn new(
        whole: &'a Attempt<'a>,
        steps: ClassSteps<'a, &'a dyn ListStep>,
    ) -> ClassListContract<'a> {
        let before = whole.before;
        let targets = steps.all().iter().map(|_| Targets::default()).collect();
        let end_groups = end_groups(steps.all());
        let removes = steps.all().iter().any(|step| step.action.removes());
        let mut contract = ClassListContract {
            whole,
            steps,
            targets,
            end_groups,
            removes,
            layers: Mutex::default(),
        };
        let used = before.model.iter().filter(|(file, _)| before.is_used(*file));
        for doc in used.flat_map(|(file, _)| before.model.documents(file)) {
            for list in contract.lists(doc) {
                contract.find_targets(doc, &list);
            }
        }
        contract
    }

    fn lists(&self, doc: DocId) -> Vec<ClassList<'a>> {
        let mut lists = class_lists(&self.whole.before.model[doc]);
        if !self.end_groups.is_empty() && lists.iter().all(|list| list.stored) {
            lists.push(ClassList { key: Key::parse("classes"), items: &[], stored: false });
        }
        lists
    }

    fn find_targets(&mut self, doc: DocId, list: &ClassList<'_>) {
        for (step, items) in self.divide(doc, list) {
            let Some(position) = self.applied(step, doc, list, items).first_changed else {
                continue;
            };
            let place = match list.items.get(position) {
                Some(item) => DocSpan { doc, span: item.span },
                None => DocSpan::start_of(doc),
            };
            let scope = &self.steps.all()[step].scope;
            self.targets[step].add(scope, place, list.key.clone(), &Captures::default());
        }
    }

    /// The items by the numbers of the steps that look at them. The first step is there even if the
    /// list is empty, and so are those that may add at one of its ends.
    fn divide(&self, doc: DocId, list: &ClassList<'_>) -> BTreeMap<usize, Vec<ListedClass>> {
        let file = self.whole.before.model.file(doc);
        let mut for_ends: Vec<usize> = Vec::new();
        for group in &self.end_groups {
            let ClassStep { scope, action } = &self.steps.all()[group[0]];
            if action.is_about(file, list) && scope.covers(doc) {
                for_ends.extend(group);
            }
        }
        let mut by_step = BTreeMap::from([(0, Vec::new())]);
        by_step.extend(for_ends.iter().map(|&step| (step, Vec::new())));
        for item in items_of(&self.whole.before.model[doc], list) {
            let mut steps = BTreeSet::from([self.steps.step_number(item.class)]);
            steps.extend(self.steps.anchored_at(item.class));
            if [0, list.items.len() - 1].contains(&item.position) {
                steps.extend(&for_ends);
            }
            for step in steps {
                by_step.entry(step).or_default().push(item.clone());
            }
        }
        by_step
    }

    /// Applies a step to the items that have no inline ignore. If only those with one ask for a
    /// change, it is applied to them, so that the list counts as a place that must be left alone.
    fn applied(
        &self,
        step: usize,
        doc: DocId,
        list: &ClassList<'_>,
        mut items: Vec<ListedClass>,
    ) -> AppliedList {
        let ClassStep { scope, action } = &self.steps.all()[step];
        let includer = Some(doc).filter(|_| !list.stored);
        let holder = ListHolder { model: &self.whole.before.model, includer, layers: &self.layers };
        if !action.is_about(holder.model.file(doc), list) {
            return AppliedList { items, first_changed: None };
        }
        let apply = |old: &[ListedClass]| {
            let mut items = old.to_vec();
            let first = action.apply(&mut items, &holder);
            let first_changed = first.map(|index| old.get(index).map_or(0, |item| item.position));
            AppliedList { items, first_changed }
        };
        let to_all = apply(&items);
        if to_all.first_changed.is_none() {
            return to_all;
        }
        for item in &mut items {
            item.is_ignored =
                scope.is_ignored(DocSpan { doc, span: list.items[item.position].span });
        }
        let to_some = apply(&items);
        if to_some.first_changed.is_some() { to_some } else { to_all }
    }

    /// What a list must be once the steps that claim it are applied.
    fn due_items(&self, doc: DocId, list: &ClassList<'_>) -> Result<Vec<Value>, String> {
        let old = items_of(&self.whole.before.model[doc], list);
        // What stands for each old item. An empty list has one for its new items.
        let mut slots = vec![IncludeSlot::default(); old.len().max(1)];
        for (step, mut items) in self.divide(doc, list) {
            let ClassStep { scope, action } = &self.steps.all()[step];
            if scope.attempt.is_claimed(doc, &list.key) {
                self.targets[step].require(doc, &list.key)?;
                items = self.applied(step, doc, list, items).items;
            }
            for ListedClass { written, position, side, .. } in items {
                let slot = &mut slots[position];
                let beside = match side {
                    IncludeSide::Before => &mut slot.before,
                    IncludeSide::After => &mut slot.after,
                    // Other steps only look at it.
                    IncludeSide::At if self.steps.step_number(old[position].class) != step => {
                        continue;
                    }
                    IncludeSide::At => &mut slot.at,
                };
                if action.leads() {
                    beside.push_front(written);
                } else {
                    beside.push_back(written);
                }
            }
        }
        let mut items = Vec::new();
        for slot in slots {
            items.extend(slot.before);
            items.extend(slot.at);
            items.extend(slot.after);
        }
        Ok(items)
    }
}

impl Contract for ClassListContract<'_> {
    fn check_view(&self, pair: ViewPair<'_>) -> Result<(), Mismatch> {
        pair.require_no_new_fault()
    }

    fn apply_to_document(&self, pair: &mut DocumentPair<'_>) -> Result<(), String> {
        let lists = self.lists(pair.doc);
        let by_key: HashMap<&Key, &ClassList<'_>> =
            lists.iter().map(|own| (&own.key, own)).collect();
        for key in pair.keys.clone() {
            let list = by_key.get(key).ok_or_else(|| not_of_this_step(key))?;
            let items = self.due_items(pair.doc, list)?;
            if pair.expected.get(key).is_some_and(|old| !matches!(old, Value::List(_))) {
                return Err(format!("`{key}` is no list"));
            }
            let located = pair.locate_from_root(key);
            pair.expected.put(&located, Value::List(items));
            pair.vacate(located.join(&[Segment::Index(0)]));
        }
        Ok(())
    }

    fn reshaping(&self, doc: DocId) -> Reshaping {
        let mut reshaping = Reshaping::default();
        if self.removes {
            reshaping.overwritten.extend(self.whole.claims_in(doc).cloned());
        }
        reshaping
    }

    fn check_coverage(&self) -> Result<(), Failure> {
        for (step, targets) in self.steps.all().iter().zip(&self.targets) {
            targets.check(&step.scope)?;
        }
        Ok(())
    }
}
