//! Where a key moves into a child or up into a parent, its old and its new shape are merged with
//! each other. This warns of the layers that keep the old one, or may.

use std::collections::BTreeSet;

use super::route::Route;
use crate::base::span::DocSpan;
use crate::base::wording;
use crate::change::plan::{MOST_NAMED, Planner, read_only};

pub fn warn(planner: &mut Planner<'_>, route: &Route<'_>) {
    warn_of_read_only(planner, route);
    warn_of_absent(planner, route);
}

fn warn_of_read_only(planner: &mut Planner<'_>, route: &Route<'_>) {
    let model = planner.model();
    let mut places = Vec::new();
    for &doc in &route.setters {
        let document = &model[doc];
        let entry = document.written_entry(&route.from);
        if let Some(entry) = entry
            && !document.is_writable()
            && !document.is_derived()
        {
            places.push(DocSpan { doc, span: entry.key_span });
        }
    }
    let what = format!("`{}` keeps its old shape", route.from);
    read_only::warn_in_scope(planner, &places, &route.captures, &what);
}

fn warn_of_absent(planner: &mut Planner<'_>, route: &Route<'_>) {
    let hierarchy = planner.hierarchy();
    let changed = route.moved.union(&route.inheriting).copied();
    let mut folders = BTreeSet::new();
    let mut nodes = Vec::new();
    for id in hierarchy.touched_by(changed.filter(|&doc| planner.is_under_paths(doc))) {
        let view = &hierarchy[id];
        for layer in &view.absent {
            folders.insert(hierarchy.model.setup.show(layer.folder.as_str()));
        }
        if view.is_node() && !view.absent.is_empty() {
            nodes.push(view.name);
        }
    }
    if folders.is_empty() {
        return;
    }

    let folders: Vec<String> = folders.into_iter().collect();
    let message = format!(
        "an absent layer ({}) may set `{}` in its old shape, which may not merge with the new \
         one; put that layer in place and run `reclint check`",
        wording::some_of(&folders, MOST_NAMED),
        route.step.from
    );
    planner.warn(message, nodes);
}
