//! An alias of a Commodore component overrides only what is below that component's key.

use super::route::Route;
use crate::analysis::index;
use crate::change::plan::Planner;
use crate::rules::Move;

pub fn block_stranded_aliases(planner: &mut Planner<'_>, step: &Move, routes: &[Route<'_>]) {
    let Some(pattern) = &step.stranded_aliases else { return };
    for site in index::sites(planner.hierarchy(), pattern) {
        let key = &site.hit.key;
        for route in routes.iter().filter(|route| route.from.get(1..) == key.get(1..)) {
            let message = format!(
                "`{key}` overrides `{}` for an alias, and could not override `{}`",
                route.from, route.to
            );
            planner.make_indivisible(&route.from);
            planner.block(site.place, &route.from, message);
        }
    }
}
