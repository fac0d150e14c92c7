//! The old names that live on outside the model: in whatever bootstraps a master, and in the
//! overrides that a deployed master has written.

use std::collections::BTreeSet;

use super::HostMove;
use crate::analysis::index::uses_of;
use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::span::{DocId, DocSpan, FileId};
use crate::base::wording;
use crate::change::plan::steps::move_key::route::Route;
use crate::change::plan::{MOST_NAMED, Planner};
use crate::model::salt::storage::{self, ParamKind};
use crate::resolve::{Hierarchy, View, provenance};

struct GivenMaster<'m> {
    view: &'m View,
    /// The file that it is derived from.
    class: DocId,
}

/// The derived masters that are given the old key from outside.
fn masters_given<'m>(hierarchy: &'m Hierarchy, route: &Route<'_>) -> Vec<GivenMaster<'m>> {
    let mut masters = Vec::new();
    for &doc in &route.setters {
        let Some(node) = hierarchy.model.derived_node(doc) else { continue };
        let is_moved = |name: &Name| storage::params_key().child(*name).starts_with(&route.from);
        if node.given.iter().any(is_moved)
            && let Some(id) = hierarchy.own_view(doc)
        {
            masters.push(GivenMaster { view: &hierarchy[id], class: DocId::first(node.master) });
        }
    }
    masters
}

/// The value of such a fact is a made-up sample, so it is never written. The move is made only
/// where the classes give the master the same value without it.
pub fn check_given_facts(planner: &mut Planner<'_>, route: &Route<'_>) {
    let Route { from, to, .. } = route;
    let hierarchy = planner.hierarchy();
    let mut nodes = Vec::new();
    for master in masters_given(hierarchy, route) {
        let has_change = master.view.docs().any(|doc| planner.has_change(doc, from));
        let has_new_key = !provenance::direct(&hierarchy.model, master.view, to).is_empty();
        let is_meant = !has_new_key && planner.is_about(master.view, &route.captures);
        if !has_change && !is_meant {
            continue;
        }
        if master.view.docs().any(|doc| planner.is_under_paths(doc)) {
            nodes.push(master.view.name);
        }
        if (has_change || reads(hierarchy, master.view, from))
            && !is_set_alike(hierarchy, &master, from)
        {
            planner.block(DocSpan::start_of(master.class), from, refusal(route, master.view));
        }
    }

    if !nodes.is_empty() {
        let message = format!(
            "the Salt master is given `{from}` from outside the model: whatever bootstraps the \
             master still gives the old name, and must be changed to give `{to}`"
        );
        planner.warn(message, nodes);
    }
}

fn reads(hierarchy: &Hierarchy, view: &View, key: &Key) -> bool {
    let files: Vec<FileId> = view.docs().filter_map(DocId::file).collect();
    !uses_of(&hierarchy.model, &files, [key]).is_empty()
}

fn is_set_alike(hierarchy: &Hierarchy, master: &GivenMaster<'_>, key: &Key) -> bool {
    let classes = View::new(&hierarchy.model, master.class);
    hierarchy.value(&classes, key) == hierarchy.value(master.view, key)
}

fn refusal(route: &Route<'_>, master: &View) -> String {
    format!(
        "`{}` cannot become `{}`: the master `{}` is given it from outside, by whatever \
         bootstraps it, and its classes alone would not give it the same value; commit the \
         master's node file, which shows the real value, and run this again",
        route.from, route.to, master.name
    )
}

/// `moves` are those of the entries that get the new name.
pub(super) fn warn_of_overrides(planner: &mut Planner<'_>, moves: &[&HostMove<'_>]) {
    let hierarchy = planner.hierarchy();
    let mut params = BTreeSet::new();
    let mut masters = BTreeSet::new();
    for own in moves.iter().filter(|own| own.entry.kind == ParamKind::ForCluster) {
        let master = &hierarchy[own.host.master];
        let key = &own.entry.key;
        if master.docs().any(|doc| planner.has_change(doc, key) && planner.is_under_paths(doc)) {
            params.insert(format!("`{}`", own.moved.from));
            if master.is_node() {
                masters.insert(master.name);
            }
        }
    }

    if !params.is_empty() {
        let message = format!(
            "a deployed Salt master has already written the old name of {} into its overrides, \
             from a `cluster_param`; it must be renamed there too",
            wording::some_of(&Vec::from_iter(params), MOST_NAMED)
        );
        planner.warn(message, masters.into_iter().collect());
    }
}
