//! `move`: each view is to have at the new key what it had at the old one.
//!
//! The pattern comes to one or more old keys, and each has a `Route`. The plan is made in this
//! order:
//!
//! | Module | What it plans |
//! |---|---|
//! | `definitions` | Each writable definition is rewritten where it stands. |
//! | `leaves` | Nothing. It finds where the layers of a view override or append to each other. |
//! | `inherited_values` | A value that a read-only class gives is copied into a writable one. |
//! | `list_overrides` | A list gets `~` where it would be appended to what it used to replace. |
//! | `flags` | With `spread`, this takes the place of the last three. |
//! | `references` | `${old}` becomes `${new}`. |
//! | `infer` | Where no layer sets either key, the value comes from a block beside the old one. |

mod conversion;
mod definitions;
mod flags;
mod infer;
mod inherited_values;
mod leaves;
mod leftovers;
mod list_overrides;
mod references;
mod route;

use foldhash::HashMap;
pub use leftovers::leftovers;
use route::Route;

use crate::change::plan::Planner;
use crate::rules::Move;

pub fn plan<'m>(planner: &mut Planner<'m>, step: &'m Move) {
    // A view with some of its layers moved would have the value split over both keys.
    planner.link_changes();

    let mut routes = definitions::rewrite_all(planner, step);
    // Layers never merge inside a list item, and no reference can read a key there.
    routes.retain(|route| !route.from.enters_list());

    for route in &mut routes {
        if let Some(flag) = step.spread {
            flags::plan(planner, route, flag);
        } else if !route.is_nested() {
            keep_merged_values(planner, route);
        }
    }
    references::follow(planner, step, &routes);
    if let Some(infer) = &step.infer {
        infer::plan(planner, step, infer);
    }
    note_destinations(planner, step);
}

/// Plans what it takes for the layers of each view to merge to the same value at the new key.
fn keep_merged_values<'m>(planner: &mut Planner<'m>, route: &mut Route<'m>) {
    let leaves = leaves::find(planner.hierarchy(), route);
    let copies = inherited_values::copy(planner, route, &leaves);
    list_overrides::mark_where_needed(planner, route, &leaves, &copies);
    route.inheriting.extend(copies.documents());
}

fn note_destinations(planner: &mut Planner<'_>, step: &Move) {
    let mut destinations = HashMap::default();
    for change in planner.changes() {
        if !destinations.contains_key(&change.key)
            && let Some(captures) = step.from.captures(&change.key)
            && let Some(to) = step.to.fill(&captures, &change.key)
        {
            destinations.insert(change.key.clone(), to);
        }
    }
    planner.set_destinations(destinations);
}
