//! The contract of the steps that edit lists of classes: each list is the old one with the step
//! applied, and nothing else in its file changes. A claim names a list from the root of its file.

use std::sync::{Mutex, PoisonError};

use foldhash::{HashMap, HashSet};

use crate::base::data::{Name, Value};
use crate::base::key::{Captures, Segment};
use crate::base::span::{DocId, DocSpan};
use crate::change::prove::Failure;
use crate::change::prove::contract::Contract;
use crate::change::prove::documents::DocumentPair;
use crate::change::prove::scope::StepScope;
use crate::change::prove::targets::Targets;
use crate::change::prove::views::{Mismatch, ViewPair};
use crate::change::prove::written::Reshaping;
use crate::model::salt::storage::{ClassList, class_lists};
use crate::model::{Document, Model, absolute_name};
use crate::resolve::View;
use crate::rules::{ClassPattern, NamePiece, Renaming};

/// What one step does to a list of classes.
pub trait ListStep: Sync {
    /// Changes the list. Returns the old position of the first item that asks for a change, which
    /// is where an inline ignore counts, or `None` if the list stays as it is.
    fn apply(&self, items: &mut Vec<ListedClass>, holder: &ListHolder<'_>) -> Option<usize>;

    /// The lists of a document that the step is about. One may still have to be made.
    fn lists<'m>(&self, model: &'m Model, doc: DocId) -> Vec<ClassList<'m>> {
        class_lists(&model[doc])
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

pub struct ListedClass {
    pub written: Value,
    /// The class that it names, in full even if it is written with leading dots.
    pub class: Name,
    /// An inline ignore keeps the step from changing it.
    pub is_ignored: bool,
}

impl ListedClass {
    pub fn new(class: &str) -> ListedClass {
        ListedClass { written: Value::text(class), class: Name::new(class), is_ignored: false }
    }
}

pub fn items_of(document: &Document, list: &ClassList<'_>) -> Vec<ListedClass> {
    // Only reclass itself reads a name as relative, and only in a `classes` section.
    let is_data = list.stored || document.is_standalone();
    let mut items = Vec::new();
    for item in list.items {
        let written = item.as_str().unwrap_or("");
        let class = if is_data {
            Name::new(written.trim_start_matches('.'))
        } else {
            absolute_name(written, document.anchor)
        };
        items.push(ListedClass { written: item.to_value(), class, is_ignored: false });
    }
    items
}

/// What each wildcard of a pattern stands for in a class. The `.*` of `a.*` is empty in `a` itself.
pub fn wildcards_in(pattern: &ClassPattern, class: Name) -> Option<Vec<String>> {
    let mut parts = class.as_str().split('.');
    let mut found = Vec::new();
    for wanted in pattern.name.split('.') {
        let part = parts.next().filter(|part| !part.is_empty())?;
        if wanted == "*" {
            found.push(part.to_owned());
        } else if wanted != part {
            return None;
        }
    }
    let rest: Vec<&str> = parts.collect();
    if pattern.prefix {
        found.push(rest.join("."));
    } else if !rest.is_empty() {
        return None;
    }
    Some(found)
}

/// Whether a pattern names a class: `a.*` names all below `a`.
pub fn is_named(pattern: &ClassPattern, class: Name) -> bool {
    let Some(found) = wildcards_in(pattern, class) else { return false };
    found.iter().all(|text| !text.is_empty())
}

/// The name that `new` gives for a class that `old` covers.
pub fn filled(old: &ClassPattern, new: &ClassPattern, class: Name) -> Option<String> {
    let found = wildcards_in(old, class)?;
    let mut texts = Vec::new();
    for piece in &new.pieces {
        match piece {
            NamePiece::Text(text) => texts.push(text.as_str()),
            NamePiece::Wildcard(position) => texts.push(found.get(*position)?),
        }
    }
    if new.prefix && is_named(old, class) {
        texts.extend([".", found.last()?]);
    }
    Some(texts.concat())
}

/// The new name of a class that `renaming.from` covers.
pub fn renamed(renaming: &Renaming, class: Name) -> Option<String> {
    // With `a.*` going to `a.b.*`, the classes `a.b` and `a.b.x` have arrived already.
    if renaming.stays_inside() && renaming.to.covers(class.as_str()) {
        return None;
    }
    filled(&renaming.from, &renaming.to, class).filter(|new| new != class.as_str())
}

struct AppliedList {
    items: Vec<ListedClass>,
    first_changed: Option<usize>,
}

pub struct ClassListContract<'a> {
    scope: StepScope<'a>,
    step: &'a dyn ListStep,
    targets: Targets,
    layers: LayersOfClasses,
}

impl<'a> ClassListContract<'a> {
    pub fn new(scope: StepScope<'a>, step: &'a dyn ListStep) -> ClassListContract<'a> {
        let before = scope.attempt.before;
        let (targets, layers) = (Targets::default(), Mutex::default());
        let mut contract = ClassListContract { scope, step, targets, layers };
        let used = before.model.iter().filter(|(file, _)| before.is_used(*file));
        for doc in used.flat_map(|(file, _)| before.model.documents(file)) {
            for list in step.lists(&before.model, doc) {
                let Some(position) = contract.applied(doc, &list).first_changed else { continue };
                let place = match list.items.get(position) {
                    Some(item) => DocSpan { doc, span: item.span },
                    None => DocSpan::start_of(doc),
                };
                contract.targets.add(&contract.scope, place, list.key, &Captures::default());
            }
        }
        contract
    }

    /// Applies the step to the items that have no inline ignore. If only those with one ask for a
    /// change, it is applied to them, so that the list counts as a place that must be left alone.
    fn applied(&self, doc: DocId, list: &ClassList<'_>) -> AppliedList {
        let model = &self.scope.attempt.before.model;
        let includer = Some(doc).filter(|_| !list.stored);
        let holder = ListHolder { model, includer, layers: &self.layers };
        let mut all = items_of(&model[doc], list);
        let first_of_all = self.step.apply(&mut all, &holder);
        if first_of_all.is_some() {
            let mut items = items_of(&model[doc], list);
            for (item, node) in items.iter_mut().zip(list.items) {
                item.is_ignored = self.scope.is_ignored(DocSpan { doc, span: node.span });
            }
            let first_changed = self.step.apply(&mut items, &holder);
            if first_changed.is_some() {
                return AppliedList { items, first_changed };
            }
        }
        AppliedList { items: all, first_changed: first_of_all }
    }
}

impl Contract for ClassListContract<'_> {
    fn check_view(&self, pair: ViewPair<'_>) -> Result<(), Mismatch> {
        pair.require_no_new_fault()
    }

    fn apply_to_document(&self, pair: &mut DocumentPair<'_>) -> Result<(), String> {
        for key in &pair.keys {
            self.targets.require(pair.doc, key)?;
        }
        for list in self.step.lists(&self.scope.attempt.before.model, pair.doc) {
            if !pair.keys.contains(&&list.key) {
                continue;
            }
            let items = self.applied(pair.doc, &list).items;
            if pair.expected.get(&list.key).is_some_and(|old| !matches!(old, Value::List(_))) {
                return Err(format!("`{}` is no list", list.key));
            }
            let located = pair.locate_from_root(&list.key);
            let written = items.into_iter().map(|item| item.written).collect();
            pair.expected.put(&located, Value::List(written));
            pair.vacate(located.join(&[Segment::Index(0)]));
        }
        Ok(())
    }

    fn reshaping(&self, doc: DocId) -> Reshaping {
        let mut reshaping = Reshaping::default();
        if self.step.removes() {
            reshaping.overwritten.extend(self.scope.attempt.claims_in(doc).cloned());
        }
        reshaping
    }

    fn check_coverage(&self) -> Result<(), Failure> {
        self.targets.check(&self.scope)
    }
}
