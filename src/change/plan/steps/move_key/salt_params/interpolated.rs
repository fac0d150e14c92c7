//! With `interpolate`, the value of an entry under `repeat` is the name of a parameter. The master
//! fills in the count, and writes a reference to that name. No such reference is there to follow.

use crate::base::key::Key;
use crate::change::plan::Planner;
use crate::change::plan::steps::move_key::route::Route;
use crate::change::salt::{self, EntrySite};
use crate::model::salt::storage::{self, ParamKind};
use crate::syntax::yaml::Node;

pub fn warn(planner: &mut Planner<'_>, routes: &[Route<'_>]) {
    let mut routes: Vec<&Route<'_>> = routes.iter().collect();
    routes.retain(|route| route.from.parent() == storage::params_key() && route.has_changes());
    if routes.is_empty() || !planner.has_changes_under_paths() {
        return;
    }
    let hierarchy = planner.hierarchy();
    let mut entries = salt::written_entries(hierarchy);
    entries.retain(|own| {
        own.entry.kind == ParamKind::Filled
            && storage::is_interpolated(&own.site.hit.node.to_value())
    });

    for route in routes {
        let mut places = Vec::new();
        for EntrySite { site, .. } in &entries {
            if may_name(site.hit.node, &route.from) {
                places.push(site.place);
            }
        }
        if !places.is_empty() {
            let message = format!(
                "nodes that the Salt master makes may still read `{}`, since `interpolate` puts \
                 that name together at {}; change the `value` there by hand",
                route.from,
                planner.some_places(&places)
            );
            planner.warn(message, Vec::new());
        }
    }
}

fn may_name(entry: &Node, param: &Key) -> bool {
    let (Some(text), Some(name)) = (entry.field("value"), param.last()) else { return false };
    salt::after_counted(&text.value.to_value().python(), &name.to_string()) == Some("")
}
