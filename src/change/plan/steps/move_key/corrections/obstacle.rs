//! Tells the user why no correction gives a view its value.

use foldhash::HashSet;

use super::merge::Conflict;
use crate::base::span::{DocId, DocSpan};
use crate::change::plan::Planner;
use crate::change::plan::steps::move_key::route::Route;
use crate::model::Model;
use crate::resolve::{View, provenance};

pub enum Obstacle {
    /// This document replaces a parent of the old key, which has no effect on the new one.
    TakenAwayBy(DocId),
    /// A part of the value comes from this writable definition, to which the step does not apply.
    LeftOut(DocSpan),
    /// The copy of an inherited value in one document would beat an override in an earlier one.
    UndoesOverride {
        copy: DocId,
        overriding: DocSpan,
    },
    Conflict(Conflict),
    /// The step does not apply to the root of the view.
    NoFileToCorrect,
    /// The text does not show what the view is to get, or how to write that.
    Unclear,
}

pub struct Blocked<'m> {
    pub view: &'m View,
    /// Where the step changes the view, or would have to.
    pub place: DocSpan,
    pub obstacle: Obstacle,
}

/// Each place is reported once, for the smallest of its views.
pub fn report(planner: &mut Planner<'_>, route: &Route<'_>, all: Vec<Blocked<'_>>) {
    let Route { from, to, .. } = route;
    let mut reported = HashSet::default();
    for Blocked { view, place, obstacle } in all {
        // The change may be right all the same. The proof can tell, since it resolves references.
        let is_for_the_proof =
            matches!(obstacle, Obstacle::Unclear) && planner.has_change(place.doc, from);
        if !is_for_the_proof && reported.insert(place.doc) {
            let reason = describe(planner.model(), route, view, &obstacle);
            planner.block(place, from, format!("`{from}` cannot become `{to}`: {reason}"));
        }
    }
}

fn describe(model: &Model, route: &Route<'_>, view: &View, obstacle: &Obstacle) -> String {
    let Route { from, to, .. } = route;
    let subject = view.describe(model);
    let path = |doc: DocId| model.shown_doc(doc);
    match obstacle {
        Obstacle::TakenAwayBy(doc) => format!(
            "{} takes it away from {subject} by replacing its parent, and that would not take \
             `{to}` away; move the parent instead, or move the key by hand",
            path(*doc)
        ),
        Obstacle::LeftOut(place) => format!(
            "{subject} gets a value for it from {}, which the step leaves out; let the step \
             apply there too",
            model.locate_in(*place)
        ),
        Obstacle::UndoesOverride { copy, overriding } => format!(
            "{} needs a copy of the inherited value, which in {subject} would undo the override \
             at {}; include the overriding class later, or set the value in that view itself",
            path(*copy),
            model.locate_in(*overriding)
        ),
        Obstacle::Conflict(Conflict { doc, key }) if keeps_old_shape(route, *doc) => format!(
            "{} keeps the old shape of `{key}`, and {subject} merges it on top of the new one; \
             include that class earlier, or move the key there too",
            path(*doc)
        ),
        Obstacle::Conflict(Conflict { doc, key }) => format!(
            "in {subject}, `{key}` of {} could not be merged onto the earlier layers, which \
             would make it a constant or give it another type; change those first",
            path(*doc)
        ),
        Obstacle::NoFileToCorrect => format!(
            "the classes of {subject} would merge to another value, and the step may not set it \
             in a file of that view alone; set `{to}` there by hand"
        ),
        Obstacle::Unclear => {
            let last = provenance::direct(model, view, from).pop();
            format!(
                "{subject} gets it from {} in a form that cannot be copied; set `{to}` by hand",
                path(last.map_or(view.root, |last| last.doc))
            )
        }
    }
}

fn keeps_old_shape(route: &Route<'_>, doc: DocId) -> bool {
    route.is_nested() && route.setters.contains(&doc) && !route.moved.contains(&doc)
}
