//! `diff`: what each node and document gets in two states of a model.

mod subjects;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

use crate::analysis::effects::{self, Effects, ResolvedView};
use crate::base::data::{Difference, Name};
use crate::resolve::{Hierarchy, ModelChange, Resolved, View};

#[derive(Default)]
pub struct Comparison {
    pub broken: Vec<BrokenView>,
    pub mended: Vec<Name>,
    pub added: Vec<Name>,
    pub removed: Vec<Name>,
    pub effects: Effects,
    /// How many nodes and documents both states have.
    pub compared: usize,
}

/// A node or a document that fails now, and did not before.
pub struct BrokenView {
    pub name: Name,
    /// The message of its first fault, after that fault's place.
    pub fault: String,
}

impl Comparison {
    fn record(&mut self, name: Name, difference: ViewDifference) {
        match difference {
            ViewDifference::Broken(fault) => self.broken.push(BrokenView { name, fault }),
            ViewDifference::Mended => self.mended.push(name),
            ViewDifference::Data(data) => self.effects.add(name, data),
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
enum ViewDifference {
    /// With the fault.
    Broken(String),
    Mended,
    Data(Vec<Difference>),
}

/// The differences of a large model are grouped after this many views, before they pile up.
const VIEWS_PER_BATCH: usize = 256;

pub fn compare(old: &Hierarchy, new: &Hierarchy) -> Comparison {
    let before = subjects::by_name(old);
    let after = subjects::by_name(new);
    let mut comparison = Comparison::default();
    for &name in before.keys() {
        if !after.contains_key(&name) {
            comparison.removed.push(name);
        }
    }

    let mut views = Vec::new();
    for (name, new_view) in after {
        let old_view = before.get(&name).copied();
        match old_view {
            Some(_) => comparison.compared += 1,
            None => comparison.added.push(name),
        }
        views.push(ComparedView { name, old_view, new_view });
    }

    let change = ModelChange::new(old, &new.model);
    for batch in views.chunks(VIEWS_PER_BATCH) {
        let differences: Vec<Option<ViewDifference>> =
            batch.par_iter().map(|view| difference(old, new, &change, view)).collect();
        for (view, difference) in batch.iter().zip(differences) {
            if let Some(difference) = difference {
                comparison.record(view.name, difference);
            }
        }
    }
    comparison
}

/// `None` if nothing about the view can have changed, or if it is new and sound.
fn difference(
    old: &Hierarchy,
    new: &Hierarchy,
    change: &ModelChange<'_>,
    view: &ComparedView<'_>,
) -> Option<ViewDifference> {
    let new_view = view.new_view;
    let Some(old_view) = view.old_view else {
        let fault = certain_fault(new, new_view, &new.resolve(new_view))?;
        return Some(ViewDifference::Broken(fault));
    };
    if !change.may_change_result(old_view, new_view.root) {
        return None;
    }
    Some(compare_views(old, old_view, new, new_view))
}

fn compare_views(
    old: &Hierarchy,
    old_view: &View,
    new: &Hierarchy,
    new_view: &View,
) -> ViewDifference {
    let before = old.resolve(old_view);
    let after = new.resolve(new_view);
    match (certain_fault(old, old_view, &before), certain_fault(new, new_view, &after)) {
        (None, Some(fault)) => ViewDifference::Broken(fault),
        (Some(_), None) => ViewDifference::Mended,
        _ => ViewDifference::Data(effects::between(
            ResolvedView { model: &old.model, view: old_view, resolved: &before },
            ResolvedView { model: &new.model, view: new_view, resolved: &after },
        )),
    }
}

/// The first one, with its place.
fn certain_fault(hierarchy: &Hierarchy, view: &View, resolved: &Resolved) -> Option<String> {
    let fault = resolved.faults.iter().find(|fault| hierarchy.is_certain(view, fault))?;
    Some(format!("{}: {}", hierarchy.model.locate_in(fault.place), fault.message()))
}
