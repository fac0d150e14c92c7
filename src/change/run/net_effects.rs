//! What nodes get differently after several steps. Each proof saw one step, but what counts for a
//! node is where it ends up.

use std::collections::BTreeSet;

use rayon::prelude::*;

use crate::analysis::effects::{self, Effects, ResolvedView};
use crate::base::data::{Difference, Name};
use crate::resolve::{Hierarchy, View, affected_views};

/// Leaves out the `failing` nodes, which had no data to begin with.
pub fn between(start: &Hierarchy, end: &Hierarchy, failing: &BTreeSet<Name>) -> Effects {
    let mut views = Vec::new();
    for id in affected_views(start, end) {
        let view = &start[id];
        if effects::is_consumer(start, view) && !failing.contains(&view.name) {
            views.push(view);
        }
    }
    let found: Vec<Vec<Difference>> =
        views.par_iter().map(|view| differences(start, end, view)).collect();

    let mut effects = Effects::default();
    for (view, differences) in views.into_iter().zip(found) {
        effects.add(effects::label(start, view), differences);
    }
    effects
}

fn differences(start: &Hierarchy, end: &Hierarchy, view: &View) -> Vec<Difference> {
    let Some(counterpart) = end.counterpart(view) else { return Vec::new() };
    effects::between(
        ResolvedView { model: &start.model, view, resolved: &start.resolve(view) },
        ResolvedView { model: &end.model, view: counterpart, resolved: &end.resolve(counterpart) },
    )
}
