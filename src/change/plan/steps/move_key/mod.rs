//! `move`: each view is to have at the new key what it had at the old one.
//!
//! The pattern comes to one or more old keys, and each has a `Route`. The plan is made in this
//! order:
//!
//! | Module | What it plans |
//! |---|---|
//! | `salt_params` | The entries from which a Salt master makes an old key count as old keys too. |
//! | `definitions` | Each writable definition is rewritten where it stands. |
//! | `copy` | For the step `copy`, it is written a second time instead. References then stay. |
//! | `crossings` | Nothing. It finds the keys that are only renamed, and need none of the next five. |
//! | `prefixes` | A key loses a `~` that would not mean the same in its new place. |
//! | `leaves` | Nothing. It finds where the layers of a view override or append to each other. |
//! | `inherited_values` | A value that a read-only class gives is copied into a writable one. |
//! | `list_overrides` | A list gets `~` where it would be appended to what it used to replace. |
//! | `corrections` | A view whose layers would still merge to another value gets a `~` or a copy. |
//! | `flags` | With `spread`, this takes the place of the last five. |
//! | `references` | `${old}` becomes `${new}`, in copies too. |
//! | `additions` | The copies and each `~` become operations. |
//! | `salt_params` | Each entry is tied to the changes in the layers of its nodes. |
//! | `infer` | Where no layer sets either key, the value comes from a block beside the old one. |
//! | `deckhand` | The paths of actions and substitutions follow. |

mod additions;
mod commodore;
mod conversion;
mod copy;
mod corrections;
mod crossings;
mod deckhand;
mod definitions;
mod flags;
mod infer;
mod inherited_values;
mod leaves;
mod leftovers;
mod list_overrides;
mod old_shape;
mod prefixes;
mod references;
mod route;
mod salt_params;

use additions::AdditionsByDoc;
use crossings::Crossings;
use foldhash::HashMap;
pub use leftovers::leftovers;
use references::ReferenceFollower;
use route::Route;

use crate::change::plan::Planner;
use crate::rules::Move;

pub fn plan<'m>(planner: &mut Planner<'m>, step: &'m Move) {
    // A view with some of its layers moved would have the value split over both keys.
    planner.link_changes();

    let mut sites = definitions::find(planner, step);
    let (stored, entries) = salt_params::find(planner, step);
    sites.extend(entries);
    let mut routes = definitions::rewrite_all(planner, step, sites);
    // Layers never merge inside a list item, and no reference can read a key there.
    routes.retain(|route| !route.from.enters_list());
    // A copy into its own source is refused by now.
    routes.retain(|route| !(step.keeps_old && route.is_nested()));

    let crossings = Crossings::of(planner.hierarchy(), &routes);
    let mut additions = Vec::new();
    for route in &mut routes {
        match step.spread {
            Some(flag) => flags::plan(planner, route, flag),
            None if crossings.only_renames(route) => additions.push(AdditionsByDoc::new()),
            None => additions.push(keep_merged_values(planner, route)),
        }
    }

    stored.extend_routes(planner, step, &mut routes);
    let mut follower = ReferenceFollower::new(step, &routes);
    follower.follow_in_files(planner);
    for (route, by_doc) in routes.iter().zip(additions) {
        for (doc, mut own) in by_doc {
            follower.follow_in_copies(planner, doc, &mut own);
            own.write(planner, route, doc);
        }
    }
    for route in &routes {
        salt_params::outside::check_given_facts(planner, route);
    }
    if !step.keeps_old {
        salt_params::interpolated::warn(planner, &routes);
    }
    stored.finish(planner, step, &routes);
    if let Some(infer) = &step.infer {
        infer::plan(planner, step, infer);
    }
    deckhand::follow(planner, step);
    commodore::block_stranded_aliases(planner, step, &routes);
    if !step.keeps_old {
        note_destinations(planner, step, &routes);
    }
}

/// Plans what it takes for the layers of each view to merge to the same value at the new key.
fn keep_merged_values<'m>(planner: &mut Planner<'m>, route: &mut Route<'m>) -> AdditionsByDoc {
    if !route.step.keeps_old {
        prefixes::drop_misplaced_overrides(planner, route);
    }
    let mut additions = AdditionsByDoc::new();
    if !route.is_nested() {
        let leaves = leaves::find(planner.hierarchy(), route);
        let copies = inherited_values::copy(planner, route, &leaves, &mut additions);
        list_overrides::mark_where_needed(planner, route, &leaves, &copies, &mut additions);
    }
    let additions = corrections::plan(planner, route, additions);
    for (&doc, own) in &additions {
        if own.has_values() {
            route.inheriting.insert(doc);
        }
    }
    if route.is_nested() {
        old_shape::warn(planner, route);
    }
    additions
}

fn note_destinations(planner: &mut Planner<'_>, step: &Move, routes: &[Route<'_>]) {
    let mut destinations = HashMap::default();
    for route in routes {
        destinations.insert(route.from.clone(), route.to.clone());
    }
    for change in planner.changes() {
        if !destinations.contains_key(&change.key)
            && let Some(to) = step.new_key(&change.key)
        {
            destinations.insert(change.key.clone(), to);
        }
    }
    planner.set_destinations(destinations);
}
