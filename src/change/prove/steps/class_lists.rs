//! The contract of the steps that edit lists of classes: each list is the old one with the step
//! applied, and nothing else in its file changes. A claim names a list from the root of its file.

use crate::base::data::{Name, Value};
use crate::base::key::{Captures, Segment};
use crate::base::span::{DocId, DocSpan};
use crate::change::prove::contract::Contract;
use crate::change::prove::documents::DocumentPair;
use crate::change::prove::scope::StepScope;
use crate::change::prove::targets::Targets;
use crate::change::prove::views::{Mismatch, ViewPair};
use crate::change::prove::written::Reshaping;
use crate::change::prove::{Failure, Fallback};
use crate::model::salt::storage::{ClassList, class_lists};
use crate::model::{Document, absolute_name};
use crate::rules::{ClassPattern, Renaming};

/// What one step does to a list of classes.
pub trait ListStep: Sync {
    /// Changes the list. Returns the old position of the first item that asks for a change, which
    /// is where an inline ignore counts, or `None` if the list stays as it is.
    fn apply(&self, items: &mut Vec<ListedClass>) -> Option<usize>;

    /// Whether an item that goes may take its comments along.
    fn removes(&self) -> bool {
        false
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

/// Whether a pattern names a class: `a.*` names all below `a`.
pub fn is_named(pattern: &ClassPattern, class: Name) -> bool {
    if pattern.prefix { is_below(class, &pattern.name) } else { class.as_str() == pattern.name }
}

fn is_below(class: Name, prefix: &str) -> bool {
    class.as_str().strip_prefix(prefix).is_some_and(|rest| rest.starts_with('.'))
}

/// The new name of a class that `renaming.from` covers.
pub fn renamed(renaming: &Renaming, class: Name) -> Option<String> {
    let Renaming { from, to } = renaming;
    // With `a.*` going to `a.b.*`, the classes `a.b` and `a.b.x` have arrived already.
    let has_arrived = is_named(to, class) || class.as_str() == to.name;
    if has_arrived && is_below(Name::new(&to.name), &from.name) {
        return None;
    }
    let rest = class.as_str().strip_prefix(&from.name)?;
    Some(format!("{}{rest}", to.name))
}

struct AppliedList {
    items: Vec<ListedClass>,
    first_changed: Option<usize>,
}

/// Applies a step to the items that have no inline ignore. If only those with one ask for a change,
/// it is applied to them, so that the list counts as a place that must be left alone.
fn applied(
    scope: &StepScope<'_>,
    step: &dyn ListStep,
    doc: DocId,
    list: &ClassList<'_>,
) -> AppliedList {
    let document = &scope.attempt.before.model[doc];
    let mut all = items_of(document, list);
    let first_of_all = step.apply(&mut all);
    if first_of_all.is_some() {
        let mut items = items_of(document, list);
        for (item, node) in items.iter_mut().zip(list.items) {
            item.is_ignored = scope.is_ignored(DocSpan { doc, span: node.span });
        }
        let first_changed = step.apply(&mut items);
        if first_changed.is_some() {
            return AppliedList { items, first_changed };
        }
    }
    AppliedList { items: all, first_changed: first_of_all }
}

pub struct ClassListContract<'a> {
    scope: StepScope<'a>,
    step: &'a dyn ListStep,
    targets: Targets,
}

impl<'a> ClassListContract<'a> {
    pub fn new(scope: StepScope<'a>, step: &'a dyn ListStep) -> ClassListContract<'a> {
        let mut targets = Targets::default();
        for (doc, document) in scope.attempt.before.documents() {
            for list in class_lists(document) {
                if let Some(position) = applied(&scope, step, doc, &list).first_changed {
                    let place = DocSpan { doc, span: list.items[position].span };
                    targets.add(&scope, place, list.key, &Captures::default());
                }
            }
        }
        ClassListContract { scope, step, targets }
    }
}

impl Contract for ClassListContract<'_> {
    fn check_view(&self, pair: ViewPair<'_>) -> Result<Vec<Fallback>, Mismatch> {
        pair.require_no_new_fault()?;
        Ok(Vec::new())
    }

    fn apply_to_document(&self, pair: &mut DocumentPair<'_>) -> Result<(), String> {
        for key in &pair.keys {
            self.targets.require(pair.doc, key)?;
        }
        for list in class_lists(pair.old) {
            if !pair.keys.contains(&&list.key) {
                continue;
            }
            let items = applied(&self.scope, self.step, pair.doc, &list).items;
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
