//! What a step does about a definition that it cannot edit: it tells the user, or it turns to the
//! writable document that includes the definition.

use super::{MOST_NAMED, Planner};
use crate::base::key::Captures;
use crate::base::span::{DocId, DocSpan, Place};
use crate::base::wording;
use crate::change::Origin;
use crate::resolve::View;

/// Tells of those places in read-only files that the step would have changed if it could.
pub fn warn_in_scope(
    planner: &mut Planner<'_>,
    places: &[DocSpan],
    captures: &Captures,
    what: &str,
) {
    let mut places = places.to_vec();
    places.retain(|&place| planner.is_in_scope(place, captures));
    warn(planner, &places, what);
}

/// Tells of places in read-only files. `what` starts the sentence.
pub fn warn(planner: &mut Planner<'_>, places: &[DocSpan], what: &str) {
    if places.is_empty() {
        return;
    }
    let model = planner.model();
    let mut places: Vec<Place> = places.iter().map(|place| model.place(*place)).collect();
    places.sort();
    places.dedup();

    let located: Vec<String> = places.iter().map(|place| model.locate(*place)).collect();
    let nodes = planner.hierarchy().node_names(places.iter().map(|place| DocId::first(place.file)));
    planner.warn(
        format!("{what} in read-only files: {}", wording::some_of(&located, MOST_NAMED)),
        nodes,
    );
}

/// How a read-only definition comes into a view, from `include` in a writable document on.
pub fn inherited_origin(view: &View, definition: DocSpan, include: DocSpan) -> Origin {
    let mut chain: Vec<DocSpan> =
        view.chain(definition.doc).take_while(|place| place.doc != include.doc).collect();
    chain.push(include);
    chain.reverse();
    Origin::Inherited { from: definition, chain }
}
