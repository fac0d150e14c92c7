//! References, and the `self:` paths of queries, follow a moved key. One that cannot blocks the move.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::additions::Additions;
use super::route::{Route, is_stale};
use crate::analysis::index::KeyUse;
use crate::base::data::{Name, Scalar};
use crate::base::key::Key;
use crate::base::span::{DocId, DocSpan, FileId};
use crate::change::plan::Planner;
use crate::change::{Address, Change, Operation, Origin, Rewrite};
use crate::model::File;
use crate::resolve::{Hierarchy, ViewId};
use crate::rules::Move;
use crate::syntax::reference::{PathReplacement, Syntax};

type RoutesByOldKey<'r> = HashMap<&'r Key, &'r Route<'r>>;

pub struct ReferenceFollower<'r> {
    step: &'r Move,
    /// Those that change some document.
    routes: RoutesByOldKey<'r>,
    views_by_key: HashMap<&'r Key, RouteViews>,
}

impl<'r> ReferenceFollower<'r> {
    pub fn new(step: &'r Move, routes: &'r [Route<'r>]) -> ReferenceFollower<'r> {
        let changing = routes.iter().filter(|route| route.has_changes() && !step.keeps_old);
        let routes = changing.map(|route| (&route.from, route)).collect();
        ReferenceFollower { step, routes, views_by_key: HashMap::default() }
    }

    fn views(&mut self, hierarchy: &Hierarchy, route: &'r Route<'r>) -> &RouteViews {
        self.views_by_key.entry(&route.from).or_insert_with(|| RouteViews::of(hierarchy, route))
    }

    fn route_that_holds(&self, key: &Key) -> Option<&'r Route<'r>> {
        (1..=key.len()).find_map(|length| self.routes.get(&Key(key[..length].to_vec())).copied())
    }

    pub fn follow_in_files(&mut self, planner: &mut Planner<'_>) {
        if self.routes.is_empty() {
            return;
        }
        let hierarchy = planner.hierarchy();
        let uses = stale_uses(planner, self.step, &self.routes);
        self.warn_of_dead_copies(planner, &uses);
        for in_one_string in uses.chunk_by(|a, b| a.place == b.place && a.holder == b.holder) {
            if self.is_left_behind(hierarchy, in_one_string) {
                continue;
            }
            // One operation rewrites all the references to one key that a string has.
            let keys: BTreeSet<&Key> = in_one_string.iter().map(|found| &found.key).collect();
            for key in keys {
                let route = self.routes[key];
                follow_in_string(planner, route, self.views(hierarchy, route), &in_one_string[0]);
            }
        }
    }

    /// The earlier copy of a duplicate key has no effect, and is not edited. Copies that were equal
    /// then differ, which `check` reports as an error.
    fn warn_of_dead_copies(&self, planner: &mut Planner<'_>, uses: &[KeyUse]) {
        let model = planner.model();
        let docs: BTreeSet<DocId> = uses.iter().map(|found| found.place.doc).collect();
        let is_old = |path: &Key| {
            self.route_that_holds(path).is_some_and(|own| is_stale(path, &own.from, &own.to))
        };
        let mut places = Vec::new();
        for doc in docs.into_iter().filter(|&doc| model[doc].is_writable() && planner.may_edit(doc))
        {
            for dead in planner.lookups().dead_strings(model, doc).iter() {
                if dead.paths.iter().any(is_old) {
                    places.push(model.locate_in(DocSpan { doc, span: dead.span }));
                }
            }
        }
        if !places.is_empty() {
            let message = format!(
                "a copy of a duplicate key keeps the old reference, at {}; it has no effect, so \
                 remove it",
                places.join(", ")
            );
            planner.warn(message, Vec::new());
        }
    }

    /// A read-only string inside an old key stays there, and its copy follows. It does no harm as
    /// long as what it reads stays too.
    fn is_left_behind(&self, hierarchy: &Hierarchy, in_one_string: &[KeyUse]) -> bool {
        let model = &hierarchy.model;
        let KeyUse { place, holder, .. } = &in_one_string[0];
        let document = &model[place.doc];
        if document.is_writable() || self.step.converts() {
            return false;
        }
        let Some(in_data) = holder.strip_prefix(document.base.as_slice()) else { return false };
        let holder = model.syntax().key_as_read(in_data);
        if self.route_that_holds(&holder).is_none() {
            return false;
        }

        in_one_string.iter().all(|found| {
            let route = self.routes[&found.key];
            // There the new shape replaces the old one, with this string.
            route.enters_child()
                || hierarchy
                    .containing(place.doc)
                    .all(|view| route.leaves_a_source(model, view, &found.path))
        })
    }

    /// Rewrites the references in the values that a document gets from other layers.
    pub fn follow_in_copies(&mut self, planner: &mut Planner<'_>, doc: DocId, own: &mut Additions) {
        if self.step.converts() {
            return;
        }
        let syntax = planner.model().syntax();
        for value in own.values_mut() {
            value.each_scalar(&mut Key::default(), &mut |_, scalar| {
                let Some(text) = scalar.as_str().filter(|text| syntax.is_template(text)) else {
                    return;
                };
                let new = syntax.rewrite_paths(text, |path| self.follow_path(planner, doc, path));
                *scalar = Scalar::Text(new.into());
            });
        }
    }

    fn follow_path(
        &mut self,
        planner: &mut Planner<'_>,
        doc: DocId,
        path: &[Name],
    ) -> Option<PathReplacement> {
        let hierarchy = planner.hierarchy();
        let path = Key::of(path);
        let route = self.route_that_holds(&path)?;
        let Route { from, to, .. } = route;
        let gaining = &self.views(hierarchy, route).gain_new_key;
        let gains_new_key = hierarchy.view_ids(doc).iter().any(|id| gaining.contains(id))
            || route.given.gain_new_key.contains(&doc);
        if !is_stale(&path, from, to) || !gains_new_key {
            return None;
        }
        // The copy now depends on that key's move, even if the document has no other part in it.
        planner.record(Change {
            place: DocSpan::start_of(doc),
            key: from.clone(),
            origin: Origin::Rewritten,
            summary: summary(route),
            operations: Vec::new(),
        });
        let text = hierarchy.model.syntax().join_path(to.iter());
        Some(PathReplacement { names: from.len(), text })
    }
}

fn summary(route: &Route<'_>) -> String {
    format!("references to `{}` follow it to `{}`", route.from, route.to)
}

/// The references that read an old key, or something below it.
fn stale_uses(planner: &Planner<'_>, step: &Move, routes: &RoutesByOldKey<'_>) -> Vec<KeyUse> {
    let hierarchy = planner.hierarchy();
    // A class that nothing includes yet would break later, so a rename looks at it too.
    let counts =
        |id: FileId, file: &File| hierarchy.is_used(id) || (file.is_class() && !step.converts());
    let mut uses = planner.lookups().uses_of(&hierarchy.model, counts, routes.keys().copied());
    uses.retain(|found| {
        let route = routes[&found.key];
        is_stale(&found.path, &route.from, &route.to)
    });
    uses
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
        let gain_new_key = views_with(hierarchy, route.moved.union(&route.inheriting));
        // A copy in the new shape replaces the old one.
        let lose_old_key = if route.enters_child() {
            gain_new_key.clone()
        } else {
            views_with(hierarchy, &route.moved)
        };
        RouteViews {
            have_old_key: views_with(hierarchy, &route.setters),
            lose_old_key,
            gain_new_key,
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
    let given = &route.given;
    let sees_definition = is_in_any(&views.have_old_key) || given.have_old_key.contains(&doc);

    if let Some(obstacle) = obstacle(planner, route.step, doc) {
        // No node shows what this document is combined with, so it may meet any definition.
        let may_meet_any = !sees_definition && !hierarchy.is_covered(doc);
        let is_lost_anywhere = !route.moved.is_empty() || given.is_lost;
        let may_break = is_in_any(&views.lose_old_key)
            || given.lose_old_key.contains(&doc)
            || (may_meet_any && is_lost_anywhere);
        if !may_break {
            return;
        }
        let message = format!("this reference to `{from}` cannot follow it to `{to}`: {obstacle}");
        if !can_stay(planner, route, reader) {
            planner.block(reader.place, from, message);
        } else if planner.accepts_effects() {
            let place = hierarchy.model.locate_in(reader.place);
            let message = format!("{place} still reads `{from}`, and not `{to}`: {obstacle}");
            planner.warn(message, hierarchy.node_names([doc]));
            return;
        } else {
            let message =
                format!("{message}; with --accept-changes it gets what is left at the old key");
            planner.block(reader.place, from, message);
        }
    } else {
        // If its views keep the old key and do not get the new one, the reference is still right.
        let gains_new_key = is_in_any(&views.gain_new_key) || given.gain_new_key.contains(&doc);
        if sees_definition && !gains_new_key {
            return;
        }
        let target = Address { document: doc.position(), key: reader.holder.clone() };
        let rewrite = redirect(hierarchy.model.syntax(), route);
        let operation = Operation::RewriteString { target, rewrite };
        planner.rewrite(reader.place, from, summary(route), operation);
    }

    // No view ties this reference to one definition, so it depends on all of them.
    if !sees_definition && !hierarchy.model[doc].is_standalone() {
        planner.make_indivisible(from);
    }
}

/// Whether each node would still find a value for a reference that stays as it is.
fn can_stay(planner: &Planner<'_>, route: &Route<'_>, reader: &KeyUse) -> bool {
    let mut nodes = planner.hierarchy().containing(reader.place.doc).filter(|view| view.is_node());
    !route.is_nested()
        && !route.given.lose_old_key.contains(&reader.place.doc)
        && nodes.all(|view| route.leaves_a_source(planner.model(), view, &reader.path))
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
