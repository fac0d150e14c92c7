//! A Salt master makes parameters for its nodes from entries under `reclass:storage`. The pattern of
//! a move does not match those entries, so they keep the old name.

use foldhash::HashMap;

use super::route::Route;
use crate::analysis::index::{Site, sites};
use crate::base::key::{Key, Level};
use crate::base::wording;
use crate::change::plan::Planner;
use crate::model::salt::storage;
use crate::rules::Move;

pub fn check(planner: &mut Planner<'_>, step: &Move, routes: &[Route<'_>]) {
    if let Some(&Level::Name(name)) = step.from.levels.first()
        && !storage::is_node_param(&Key::of(&[name]))
    {
        return;
    }
    let hierarchy = planner.hierarchy();
    let has_derived_nodes = hierarchy.model.derived_nodes().next().is_some();
    let routes: HashMap<&Key, &Route<'_>> =
        routes.iter().map(|route| (&route.from, route)).collect();

    let mut places = Vec::new();
    for site in storage::PARAMS.iter().flat_map(|pattern| sites(hierarchy, pattern)) {
        let param = storage::node_param_from(&site.hit.key);
        let mut covering =
            [&param, &param.parent()].map(|key| routes.get(key).copied()).into_iter().flatten();
        let Some(route) = covering.find(|route| route.has_changes()) else {
            skip_if_meant(planner, step, &site, &param);
            continue;
        };
        if has_derived_nodes {
            planner.block(site.place, &route.from, advice(&site, &param));
            planner.make_indivisible(&route.from);
        } else {
            places.push(hierarchy.model.locate_in(site.place));
        }
    }

    if !places.is_empty() && planner.has_changes_under_paths() {
        let message = format!(
            "nodes that the Salt master makes anew would still get the old name, from {}",
            wording::some_of(&places, 5)
        );
        planner.warn(message, Vec::new());
    }
}

/// No file that the step edits sets the parameter, so nothing else would tell of this entry.
fn skip_if_meant(planner: &mut Planner<'_>, step: &Move, site: &Site<'_>, param: &Key) {
    let Some(captures) = step.from.captures(param) else { return };
    // With `**`, the pattern matches the entry itself too.
    if step.from.captures(&site.hit.key).is_some() {
        return;
    }
    let is_meant = if planner.model()[site.doc].is_writable() {
        planner.applies_at(site.place, param, &captures)
    } else {
        planner.is_in_scope(site.place, &captures)
    };
    if is_meant {
        let message = format!("`{param}` is left as it is: {}", advice(site, param));
        planner.skip(site.place, param, message);
    }
}

fn advice(site: &Site<'_>, param: &Key) -> String {
    format!(
        "the Salt master makes `{param}` for nodes from this entry; move `{}` in the same rule \
         first, or by hand",
        site.hit.key
    )
}
