//! Why the `when` of a step holds for none of its places.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::subject::SubjectPlace;
use super::{Reading, Unmatched};
use crate::analysis::conditions::{Condition, Conditions, Predicate, Truth};
use crate::analysis::quotation;
use crate::analysis::similar_key::similar_or_longer;
use crate::base::data::Value;
use crate::base::key::{Captures, Pattern};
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
        let keys = when.bound_keys(captures);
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
    let mut seen = BTreeSet::new();
    let mut captures: Vec<&Captures> = places.iter().map(|place| &place.captures).collect();
    captures.retain(|captures| seen.insert(condition.key.bind(captures).to_string()));

    let views = hierarchy.views();
    let mut values = Vec::new();
    for &captures in &captures {
        let is_met = |view| condition.evaluate(hierarchy, view, captures) == Some(Truth::True);
        if views.par_iter().any(is_met) {
            return None;
        }
        let values_in = |view| condition.values_in(hierarchy, view, captures);
        values.par_extend(views.par_iter().flat_map_iter(values_in));
    }

    let key = &condition.key;
    if values.is_empty() {
        let first = key.bind(captures.first()?);
        let meant = similar_or_longer(hierarchy, &first);
        let message = format!("`when` asks about `{key}`, which no view has");
        return Some(Unmatched::new(message, meant));
    }
    let message = match &condition.predicate {
        Predicate::Equals(wanted) => return Some(missing_value(key, wanted, &values)),
        Predicate::Exists(_) => {
            format!("`when` asks for a view without `{key}`, and there is none")
        }
        Predicate::Matches(_) => format!("`when` has a pattern that no value of `{key}` matches"),
    };
    Some(Unmatched::new(message, None))
}

fn missing_value(key: &Pattern, wanted: &Value, values: &[Value]) -> Unmatched {
    let asked = key.as_key();
    let mut spellings = BTreeSet::new();
    for value in values {
        spellings.extend(value.as_str());
        spellings.extend(value.items().iter().filter_map(Value::as_str));
    }
    let meant = wanted.as_str().and_then(|text| wording::closest(text, spellings));
    let wanted = quotation::inline(&asked, wanted);
    let message = format!("`when` asks for `{key}: {wanted}`, which no view has");
    Unmatched::new(message, meant.map(|text| quotation::text(&asked, text)))
}
