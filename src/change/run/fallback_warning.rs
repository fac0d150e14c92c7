//! Warns that an old key gets another value, because a layer that keeps it is no longer overridden.

use std::collections::{BTreeMap, BTreeSet};

use crate::analysis::quotation;
use crate::base::wording;
use crate::change::Warning;
use crate::change::prove::{Fallback, Proof};
use crate::model::Model;
use crate::resolve::{Hierarchy, View};

/// How many values the warning names, and how many places for each.
const MOST_NAMED: usize = 6;

/// A value that comes back into force, and the places that set it.
struct ReturningValue {
    description: String,
    places: BTreeSet<String>,
}

pub struct ViewFallback<'a> {
    view: &'a View,
    pub fallback: &'a Fallback,
}

/// In the order of the views.
pub fn in_proof<'a>(before: &'a Hierarchy, proof: &'a Proof) -> Vec<ViewFallback<'a>> {
    let mut found = Vec::new();
    for proven in &proof.views {
        let view = &before[proven.view];
        found.extend(proven.fallbacks.iter().map(|fallback| ViewFallback { view, fallback }));
    }
    found
}

/// One warning for all such keys of a step. `after` is the model with the step's changes.
pub fn of(after: &Model, found: &[ViewFallback<'_>]) -> Option<Warning> {
    let mut sources: BTreeMap<String, ReturningValue> = BTreeMap::new();
    let mut nodes = Vec::new();
    for ViewFallback { view, fallback } in found {
        if view.is_node() && nodes.last() != Some(&view.name) {
            nodes.push(view.name);
        }
        let source = after.locate_in(fallback.source);
        let description = describe(fallback);
        // Keys that differ only above their last name share a sentence.
        let entry = sources.entry(quotation::plain(&description));
        let value = entry.or_insert(ReturningValue { description, places: BTreeSet::new() });
        value.places.insert(source);
    }
    if sources.is_empty() {
        return None;
    }

    let mut sentences = Vec::new();
    for ReturningValue { description, places } in sources.into_values() {
        let places: Vec<String> = places.into_iter().collect();
        sentences.push(format!("{description}, from {}", wording::some_of(&places, MOST_NAMED)));
    }
    let listed = wording::some_of(&sentences, MOST_NAMED);
    let message = format!("{listed}. It stays so until the old key goes from there too.");
    Some(Warning { message, nodes })
}

fn describe(fallback: &Fallback) -> String {
    let name = fallback.key.last().map(ToString::to_string).unwrap_or_default();
    let old = quotation::inline(&fallback.key, &fallback.before);
    let new = quotation::inline(&fallback.key, &fallback.after);
    format!("`{name}: {new}` comes back into force in place of `{old}`")
}
