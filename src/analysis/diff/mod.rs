//! `diff`: what each node and document gets in two states of a model.

mod caused_effects;
mod causes;
mod changed_document;
mod changed_file;
mod key_filter;
mod subjects;
#[cfg(test)]
mod tests;

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use rayon::prelude::*;

pub use self::caused_effects::{GroupedEffects, grouped};
use self::causes::EngineSide;
use self::changed_file::FileBlame;
pub use self::key_filter::may_concern;
pub use self::subjects::by_name as subjects;
use crate::analysis::effects::{Effects, ResolvedView};
use crate::analysis::open_references::newly_open;
use crate::analysis::question::KeyQuestion;
use crate::base::data::{Difference, Name};
use crate::base::fault::{Cause, Fault};
use crate::base::key::Key;
use crate::model::Model;
use crate::resolve::{Hierarchy, ModelChange, View};

/// What a comparison is limited to.
#[derive(Default)]
pub struct ComparedPart {
    /// `None` for all.
    pub names: Option<BTreeSet<&'static str>>,
    /// With none, all keys count.
    pub keys: Vec<KeyQuestion>,
}

impl ComparedPart {
    pub fn admits(&self, name: Name) -> bool {
        self.names.as_ref().is_none_or(|names| names.contains(name.as_str()))
    }
}

#[derive(Default)]
pub struct Comparison {
    pub broken: Vec<BrokenView>,
    /// The references that are newly open in views, unless those start failing for certain.
    pub opened: BTreeMap<Key, OpenedReference>,
    pub mended: Vec<Name>,
    /// How many views fail on both of two engines.
    pub failing_on_both: usize,
    pub added: Vec<Name>,
    pub removed: Vec<Name>,
    /// With their causes, for `grouped`.
    pub effects: Effects,
    /// How many nodes and documents both states have.
    pub compared: usize,
}

/// A node or a document that fails now, and did not before.
pub struct BrokenView {
    pub name: Name,
    /// The message of its first fault, after that fault's place.
    pub fault: String,
    /// The class that it does not find, if that is the fault.
    pub missing_class: Option<Name>,
}

/// A key that nothing in sight defines any more, or that is newly read.
pub struct OpenedReference {
    /// `path:line` of one reference to it.
    pub reader: String,
    pub views: Vec<Name>,
}

impl Comparison {
    fn record(&mut self, model: &Model, name: Name, difference: ViewDifference) {
        if difference.fails_on_both_engines {
            self.failing_on_both += 1;
        }
        match difference.change {
            ViewChange::Broken(fault) => {
                let missing_class = match fault.cause {
                    Cause::ClassNotFound(class) => Some(class),
                    _ => None,
                };
                let fault = format!("{}: {}", model.locate_in(fault.place), fault.message());
                self.broken.push(BrokenView { name, fault, missing_class });
            }
            ViewChange::Mended => self.mended.push(name),
            ViewChange::Data(data) => {
                for CausedDifference { difference, cause } in data {
                    self.effects.add_with_cause(name, difference, cause);
                }
            }
        }
        for fault in difference.opened {
            let Some(key) = fault.missing_key() else { continue };
            let reference = self.opened.entry(key.clone()).or_insert_with(|| OpenedReference {
                reader: model.locate_in(fault.place),
                views: Vec::new(),
            });
            reference.views.push(name);
        }
    }
}

/// A view of the new state, and the one that has its name in the old state.
struct ComparedView<'a> {
    name: Name,
    old_view: Option<&'a View>,
    new_view: &'a View,
}

/// How one view differs between the two states.
struct ViewDifference {
    change: ViewChange,
    /// The references that are newly open.
    opened: Vec<Fault>,
    fails_on_both_engines: bool,
}

enum ViewChange {
    /// With its first fault.
    Broken(Fault),
    Mended,
    Data(Vec<CausedDifference>),
}

struct CausedDifference {
    difference: Difference,
    /// Between two engines the `path:line` that they read differently, and else the edited file.
    cause: Option<String>,
}

/// The differences of a large model are grouped after this many views, before they pile up.
const VIEWS_PER_BATCH: usize = 256;

pub fn compare(old: &Hierarchy, new: &Hierarchy, part: &ComparedPart) -> Comparison {
    let before = subjects::by_name(old);
    let after = subjects::by_name(new);
    let mut comparison = Comparison::default();
    for &name in before.keys() {
        if part.admits(name) && !after.contains_key(&name) {
            comparison.removed.push(name);
        }
    }

    let mut views = Vec::new();
    for (&name, &new_view) in after.iter().filter(|(name, _)| part.admits(**name)) {
        let old_view = before.get(&name).copied();
        match old_view {
            Some(_) => comparison.compared += 1,
            None => comparison.added.push(name),
        }
        views.push(ComparedView { name, old_view, new_view });
    }

    let open_in_removed = LazyCell::new(|| {
        let removed = before.iter().filter(|(name, _)| !after.contains_key(name));
        let faults = removed.flat_map(|(_, view)| old.resolve(view).faults);
        faults.filter_map(|fault| fault.missing_key().cloned()).collect::<HashSet<Key>>()
    });
    let change = ModelChange::new(old, &new.model);
    for batch in views.chunks(VIEWS_PER_BATCH) {
        let differences: Vec<Option<ViewDifference>> =
            batch.par_iter().map(|view| difference(old, new, &change, view, &part.keys)).collect();
        for (view, difference) in batch.iter().zip(differences) {
            if let Some(mut difference) = difference {
                // A node that only has a new name brings its open references along.
                if view.old_view.is_none() {
                    let is_new = |key: &Key| !open_in_removed.contains(key);
                    difference.opened.retain(|fault| fault.missing_key().is_some_and(is_new));
                }
                comparison.record(&new.model, view.name, difference);
            }
        }
    }
    comparison
}

/// `None` if nothing about the view can have changed.
fn difference(
    old: &Hierarchy,
    new: &Hierarchy,
    change: &ModelChange<'_>,
    view: &ComparedView<'_>,
    keys: &[KeyQuestion],
) -> Option<ViewDifference> {
    let ComparedView { old_view, new_view, .. } = *view;
    if old_view.is_some_and(|old_view| !change.may_change_result(old_view, new_view.root)) {
        return None;
    }
    let old_result = old_view.map(|view| old.resolve(view));
    let new_result = new.resolve(new_view);
    let before = old_view.zip(old_result.as_ref()).map(|(view, resolved)| ResolvedView {
        model: &old.model,
        view,
        resolved,
    });
    let after = ResolvedView { model: &new.model, view: new_view, resolved: &new_result };

    let failed =
        before.is_some_and(|then| old.first_certain(then.view, &then.resolved.faults).is_some());
    let fault = new.first_certain(new_view, &new_result.faults);
    let mut opened = Vec::new();
    if fault.is_none() || failed {
        opened.extend(newly_open(before, after).into_iter().cloned());
    }
    let switches_engine = old.model.dialect() != new.model.dialect();
    let fails_on_both_engines = switches_engine && failed && fault.is_some();
    let change = match fault {
        Some(fault) if !failed => ViewChange::Broken(fault.clone()),
        None if failed => ViewChange::Mended,
        _ => {
            let data =
                before.map(|then| key_filter::between(then, after, keys)).unwrap_or_default();
            ViewChange::Data(match old_view {
                Some(old_view) if !data.is_empty() => {
                    with_causes([old, new], [old_view, new_view], data)
                }
                _ => Vec::new(),
            })
        }
    };
    Some(ViewDifference { change, opened, fails_on_both_engines })
}

/// Each pair is the old side and then the new one.
fn with_causes(
    sides: [&Hierarchy; 2],
    views: [&View; 2],
    data: Vec<Difference>,
) -> Vec<CausedDifference> {
    let mut caused = Vec::new();
    if views[1].member.is_some() {
        let old = changed_document::RevisedDocument { hierarchy: sides[0], view: views[0] };
        let new = changed_document::RevisedDocument { hierarchy: sides[1], view: views[1] };
        for difference in data {
            let cause = changed_document::of(old, new, &difference.key);
            caused.push(CausedDifference { difference, cause });
        }
        return caused;
    }
    if sides[0].model.dialect() == sides[1].model.dialect() {
        let mut blame = FileBlame::new(sides, views);
        for difference in data {
            caused.push(CausedDifference { cause: blame.of(&difference), difference });
        }
        return caused;
    }

    let [mut old, mut new] = [0, 1].map(|side| EngineSide::new(sides[side], views[side]));
    for difference in data {
        let cause = Some(causes::of(&mut old, &mut new, &difference));
        caused.push(CausedDifference { difference, cause });
    }
    caused
}
