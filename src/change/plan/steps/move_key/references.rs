//! References follow a moved key. One that cannot blocks the move.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::route::Route;
use crate::analysis::index::{KeyUse, sites, uses_of};
use crate::base::key::Key;
use crate::base::span::{DocId, FileId};
use crate::base::wording;
use crate::change::plan::Planner;
use crate::change::{Address, Operation, Rewrite};
use crate::model::salt::storage;
use crate::resolve::{Hierarchy, ViewId};
use crate::rules::Move;
use crate::syntax::reference::{PathReplacement, ReferenceKind, Syntax};

type RoutesByOldKey<'r> = HashMap<&'r Key, &'r Route<'r>>;

pub fn follow(planner: &mut Planner<'_>, step: &Move, routes: &[Route<'_>]) {
    let changing = routes.iter().filter(|route| route.has_changes());
    let routes: RoutesByOldKey<'_> = changing.map(|route| (&route.from, route)).collect();
    if routes.is_empty() {
        return;
    }

    let hierarchy = planner.hierarchy();
    let uses = stale_uses(hierarchy, step, &routes);
    let mut views_by_key: HashMap<&Key, RouteViews> = HashMap::default();
    for in_one_string in uses.chunk_by(|a, b| a.place == b.place && a.holder == b.holder) {
        // One operation rewrites all the references to one key that a string has.
        let keys: BTreeSet<&Key> = in_one_string.iter().map(|found| &found.key).collect();
        for key in keys {
            let route = routes[key];
            let views = views_by_key.entry(key).or_insert_with(|| RouteViews::of(hierarchy, route));
            follow_in_string(planner, route, views, &in_one_string[0]);
        }
    }
    check_salt_params(planner, &routes);
}

/// The references that read an old key, or something below it.
fn stale_uses(hierarchy: &Hierarchy, step: &Move, routes: &RoutesByOldKey<'_>) -> Vec<KeyUse> {
    let mut files: Vec<FileId> = Vec::new();
    for (id, file) in hierarchy.model.iter() {
        // A class that nothing includes yet would break later, so a rename looks at it too.
        if hierarchy.is_used(id) || (file.is_class() && !step.converts()) {
            files.push(id);
        }
    }

    let mut uses = uses_of(&hierarchy.model, &files, routes.keys().copied());
    uses.retain(|found| {
        let route = routes[&found.key];
        found.kind == ReferenceKind::Value && is_stale(&found.path, &route.from, &route.to)
    });
    uses
}

/// Where a key moves into a child of its own, a path through that child is right already.
fn is_stale(path: &Key, from: &Key, to: &Key) -> bool {
    let has_arrived = to.starts_with(from) && path.starts_with(to);
    path.starts_with(from) && !has_arrived
}

/// What a route does to the views.
struct RouteViews {
    have_old_key: HashSet<ViewId>,
    /// One of their layers loses the old key.
    lose_old_key: HashSet<ViewId>,
    gain_new_key: HashSet<ViewId>,
}

impl RouteViews {
    fn of(hierarchy: &Hierarchy, route: &Route<'_>) -> RouteViews {
        RouteViews {
            have_old_key: views_with(hierarchy, &route.setters),
            lose_old_key: views_with(hierarchy, &route.moved),
            gain_new_key: views_with(hierarchy, route.moved.union(&route.inheriting)),
        }
    }
}

fn views_with<'a>(
    hierarchy: &Hierarchy,
    docs: impl IntoIterator<Item = &'a DocId>,
) -> HashSet<ViewId> {
    docs.into_iter().flat_map(|doc| hierarchy.view_ids(*doc)).copied().collect()
}

/// `reader` is any of the uses in the string.
fn follow_in_string(
    planner: &mut Planner<'_>,
    route: &Route<'_>,
    views: &RouteViews,
    reader: &KeyUse,
) {
    let Route { from, to, .. } = route;
    let hierarchy = planner.hierarchy();
    let doc = reader.place.doc;
    let is_in_any =
        |ids: &HashSet<ViewId>| hierarchy.view_ids(doc).iter().any(|id| ids.contains(id));
    let sees_definition = is_in_any(&views.have_old_key);

    if let Some(obstacle) = obstacle(planner, route.step, doc) {
        // No node shows what this document is combined with, so it may meet any definition.
        let may_meet_any = !sees_definition && !hierarchy.is_covered(doc);
        let may_break = is_in_any(&views.lose_old_key) || (may_meet_any && !route.moved.is_empty());
        if !may_break {
            return;
        }
        let message = format!("this reference to `{from}` cannot follow it to `{to}`: {obstacle}");
        planner.block(reader.place, from, message);
    } else {
        // If its views keep the old key and do not get the new one, the reference is still right.
        if sees_definition && !is_in_any(&views.gain_new_key) {
            return;
        }
        let target = Address { document: doc.position(), key: reader.holder.clone() };
        let rewrite = redirect(hierarchy.model.syntax(), route);
        let summary = format!("references to `{from}` follow it to `{to}`");
        planner.rewrite(reader.place, from, summary, Operation::RewriteString { target, rewrite });
    }

    // No view ties this reference to one definition, so it depends on all of them.
    if !sees_definition && !hierarchy.model[doc].is_standalone() {
        planner.make_indivisible(from);
    }
}

/// Why the references in a document cannot follow.
fn obstacle(planner: &Planner<'_>, step: &Move, doc: DocId) -> Option<String> {
    let document = &planner.model()[doc];
    if let Some(owner) = document.owner {
        Some(format!("this file is {}", owner.describe()))
    } else if document.is_standalone() {
        Some("references in a document are not rewritten".to_owned())
    } else if step.converts() {
        Some("its value changes on the way".to_owned())
    } else if !planner.may_edit(doc) {
        Some("the step leaves this file out".to_owned())
    } else {
        None
    }
}

fn redirect(syntax: &Syntax, route: &Route<'_>) -> Rewrite {
    let syntax = syntax.clone();
    let from = route.from.clone();
    let to = route.to.clone();
    Arc::new(move |text| {
        syntax.rewrite_paths(text, |path| {
            if !is_stale(&Key::of(path), &from, &to) {
                return None;
            }
            Some(PathReplacement { names: from.len(), text: syntax.join_path(to.iter()) })
        })
    })
}

/// A Salt master makes parameters for its nodes from entries that keep the old name.
fn check_salt_params(planner: &mut Planner<'_>, routes: &RoutesByOldKey<'_>) {
    if !routes.keys().any(|key| storage::is_node_param(key)) {
        return;
    }
    let hierarchy = planner.hierarchy();
    let has_derived_nodes = hierarchy.model.derived_nodes().next().is_some();

    let mut places = Vec::new();
    for site in storage::PARAMS.iter().flat_map(|pattern| sites(hierarchy, pattern)) {
        let entry = &site.hit.key;
        let param = storage::node_param_from(entry);
        if !routes.contains_key(&param) {
            continue;
        }
        if has_derived_nodes {
            let message = format!(
                "the Salt master makes `{param}` for nodes from this entry; move `{entry}` in the \
                 same rule first, or by hand"
            );
            planner.block(site.place, &param, message);
            planner.make_indivisible(&param);
        } else {
            places.push(hierarchy.model.locate_in(site.place));
        }
    }

    if !places.is_empty() {
        let message = format!(
            "nodes that the Salt master makes anew would still get the old name, from {}",
            wording::some_of(&places, 5)
        );
        planner.warn(message, Vec::new());
    }
}
