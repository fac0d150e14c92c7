//! Why the `when` of a step holds for none of its places.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::subject::SubjectPlace;
use super::{Reading, Unmatched};
use crate::analysis::conditions::{Condition, Conditions, Truth};
use crate::analysis::quotation;
use crate::analysis::similar_key::{longer_key, similar_key};
use crate::base::data::Value;
use crate::base::key::{Key, Pattern};
use crate::base::wording;
use crate::resolve::Hierarchy;
use crate::rules::Step;

/// `subject` names what stands at the places.
pub fn unmatched(
    hierarchy: &Hierarchy,
    step: &Step,
    subject: &str,
    places: &[SubjectPlace],
) -> Vec<Unmatched> {
    let when = &step.when;
    if when.is_empty() || holds_somewhere(hierarchy, when, places) {
        return Vec::new();
    }

    let mut found = Vec::new();
    for condition in when.sets.iter().flatten() {
        let Some(mut unmatched) = never_met(hierarchy, condition, places) else { continue };
        // A migration may have changed what its `when` asks about. A policy checks nothing so.
        if !step.action.edits() {
            unmatched.reading = Reading::Slip;
        }
        found.push(unmatched);
    }
    if found.is_empty() {
        found.push(Unmatched::new(format!("`when` holds nowhere that has {subject}"), None));
    }
    found
}

fn holds_somewhere(hierarchy: &Hierarchy, when: &Conditions, places: &[SubjectPlace]) -> bool {
    let mut asked = BTreeSet::new();
    for SubjectPlace { doc, captures } in places {
        let keys: Vec<String> =
            when.sets.iter().flatten().map(|own| own.key.bind(captures).to_string()).collect();
        for &view in hierarchy.view_ids(*doc) {
            if asked.insert((view, keys.clone()))
                && when.evaluate(hierarchy, &hierarchy[view], captures) == Truth::True
            {
                return true;
            }
        }
    }
    false
}

/// `None` if some view of the model meets the condition, even one that has none of the places.
fn never_met(
    hierarchy: &Hierarchy,
    condition: &Condition,
    places: &[SubjectPlace],
) -> Option<Unmatched> {
    let mut keys: Vec<Pattern> = Vec::new();
    let mut seen = BTreeSet::new();
    for place in places {
        let key = condition.key.bind(&place.captures);
        if seen.insert(key.to_string()) {
            keys.push(key);
        }
    }
    let values: Vec<Value> = keys.iter().flat_map(|key| values_of(hierarchy, key)).collect();
    if values.iter().any(|value| condition.is_met_by(value)) {
        return None;
    }

    let key = &condition.key;
    if values.is_empty() {
        let first = keys.first()?;
        let meant = similar_key(hierarchy, first).or_else(|| longer_key(hierarchy, first));
        let message = format!("`when` asks about `{key}`, which no view has");
        return Some(Unmatched::new(message, meant));
    }

    let asked = Key::parse(&key.to_string());
    let wanted = quotation::inline(&asked, &condition.value);
    let mut spellings = BTreeSet::new();
    for value in &values {
        spellings.extend(value.as_str());
        spellings.extend(value.items().iter().filter_map(Value::as_str));
    }
    let meant = condition.value.as_str().and_then(|text| wording::closest(text, spellings));
    let message = format!("`when` asks for `{key}: {wanted}`, which no view has");
    Some(Unmatched::new(message, meant.map(|text| quotation::text(&asked, text))))
}

fn values_of(hierarchy: &Hierarchy, key: &Pattern) -> Vec<Value> {
    let matches =
        hierarchy.views().par_iter().flat_map_iter(|view| hierarchy.matched_values(view, key));
    matches.map(|matched| matched.value).collect()
}
