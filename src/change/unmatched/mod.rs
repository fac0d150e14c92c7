//! Finds the globs, keys, classes and conditions of a step that match nothing, so that a step
//! never does nothing in silence.

mod conditions;
mod names;
mod result;
mod subject;
mod texts;

use subject::{Subject, SubjectPlace};

use crate::analysis::index::sites;
use crate::analysis::similar_key::names_below;
use crate::base::data::Name;
use crate::base::key::{Level, Pattern};
use crate::base::wording;
use crate::change::lookups::Lookups;
use crate::config::Globs;
use crate::model::Model;
use crate::resolve::Hierarchy;
use crate::rules::{Action, Demand, Step};

/// One part of a step that matches nothing.
#[derive(PartialEq)]
pub struct Unmatched {
    what: String,
    /// Something similar that does match.
    meant: Option<String>,
    pub reading: Reading,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    /// The rule is probably wrong.
    Slip,
    /// A model that the rule has nothing against would look the same.
    MayBeMeant,
}

/// Whether a step has found anything to change, to skip or to warn of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    Busy,
    Idle,
}

impl Unmatched {
    /// It counts as a slip if something similar matches.
    fn new(what: String, meant: Option<String>) -> Unmatched {
        let reading = if meant.is_some() { Reading::Slip } else { Reading::MayBeMeant };
        Unmatched { what, meant, reading }
    }

    pub fn has_guess(&self) -> bool {
        self.meant.is_some()
    }

    pub fn message(&self) -> String {
        wording::with_guess(&self.what, self.meant.as_deref())
    }
}

pub fn find(
    hierarchy: &Hierarchy,
    lookups: &Lookups,
    step: &Step,
    activity: Activity,
) -> Vec<Unmatched> {
    let mut found = unmatched_globs(&hierarchy.model, lookups, "paths", &step.paths);
    let paths_match = found.is_empty();
    found.extend(unmatched_globs(&hierarchy.model, lookups, "except", &step.except));
    // Keys and conditions may match in the views that were left out.
    if !hierarchy.has_all_views() {
        return found;
    }

    if let Some(key) = step.action.matched_key() {
        found.extend(misspelt_choices(hierarchy, key));
    }
    if let Some(Demand::Unique { within: Some(within) }) = demand_of(&step.action) {
        found.extend(subject::unset(hierarchy, &lookups.guesser, within));
    }
    if activity == Activity::Idle && paths_match {
        let mut reasons = why_idle(hierarchy, lookups, step);
        // After a step has run, its old key is gone, and the new one may look like a slip for it.
        if !reasons.is_empty() && result::is_present(hierarchy, lookups, step) {
            reasons.retain(|reason| {
                let is_other = |meant: &String| !result::is_named(&step.action, meant);
                reason.reading == Reading::Slip && reason.meant.as_ref().is_some_and(is_other)
            });
        }
        if let Action::Hoist(hoist) = &step.action
            && reasons.is_empty()
        {
            let what = format!(
                "no file that may be edited has a copy of the value of `{}` that `{}` has or is to get",
                hoist.pattern, hoist.class
            );
            reasons.push(Unmatched::new(what, None));
        }
        found.extend(reasons);
    }
    found
}

fn why_idle(hierarchy: &Hierarchy, lookups: &Lookups, step: &Step) -> Vec<Unmatched> {
    let demand = demand_of(&step.action);
    // The search reads every file, and has the same result for steps that differ only in what they add.
    let fits_anywhere = subject::fits_anywhere(&step.action);
    if fits_anywhere && lookups.is_known_to_have_place(step) {
        return Vec::new();
    }
    let missing = match subject::find(hierarchy, lookups, &step.action) {
        Subject::Found { name, places } => {
            let reasons = why_unreached(hierarchy, step, &name, places);
            if fits_anywhere && reasons.is_empty() {
                lookups.note_place_for(step);
            }
            return reasons;
        }
        // A key that is required and missing is a finding.
        _ if matches!(demand, Some(Demand::Require)) => return Vec::new(),
        Subject::Missing(unmatched) => unmatched,
        Subject::MissingKey(key) => subject::missing_key(hierarchy, &lookups.guesser, &key),
    };
    if matches!(demand, Some(Demand::Allow | Demand::Unique { .. })) {
        return vec![Unmatched { reading: Reading::Slip, ..missing }];
    }
    vec![missing]
}

/// For a step whose subject is there, at these places.
fn why_unreached(
    hierarchy: &Hierarchy,
    step: &Step,
    name: &str,
    mut places: Vec<SubjectPlace>,
) -> Vec<Unmatched> {
    let demand = demand_of(&step.action);
    let model = &hierarchy.model;
    let writable = places.iter().map(|place| place.doc).find(|&doc| model[doc].is_writable());
    places.retain(|place| {
        let file = model.file(place.doc);
        step.covers(file.path().as_str()) && (file.is_writable() || demand.is_some())
    });
    if places.is_empty() {
        let mut what = format!("{name} is only in files that are {}", out_of_reach(step));
        if let Some(doc) = writable {
            what += &format!(", such as {}", model.shown_doc(doc));
        }
        return vec![Unmatched::new(what, None)];
    }
    conditions::unmatched(hierarchy, step, name, &places)
}

fn demand_of(action: &Action) -> Option<&Demand> {
    if let Action::Policy(policy) = action { Some(&policy.demand) } else { None }
}

fn out_of_reach(step: &Step) -> &'static str {
    if step.paths.is_empty() && step.except.is_empty() {
        "read-only; `--writable GLOB` lets it edit them"
    } else {
        "read-only, or left out by `paths` or `except`"
    }
}

fn unmatched_globs(model: &Model, lookups: &Lookups, field: &str, globs: &Globs) -> Vec<Unmatched> {
    if globs.is_empty() {
        return Vec::new();
    }
    let mut found = Vec::new();
    for glob in lookups.missed_globs(model, globs).iter() {
        let what = format!("`{field}: {}` matches no file", glob.written);
        found.push(Unmatched { what, meant: glob.meant.clone(), reading: Reading::Slip });
    }
    found
}

/// The names in `{a,b}` that no document has, beside a similar one that is not among them.
fn misspelt_choices(hierarchy: &Hierarchy, key: &Pattern) -> Vec<Unmatched> {
    let mut found = Vec::new();
    for (position, level) in key.levels.iter().enumerate() {
        let Level::OneOf(choices) = level else { continue };
        let mut parent = key.clone();
        parent.levels.truncate(position);
        let mut others = names_below(hierarchy, &parent);
        let mut missing = choices.clone();
        missing.retain(|choice| !others.remove(choice.as_str()));

        for choice in missing {
            let Some(meant) = wording::closest(choice.as_str(), others.iter().copied()) else {
                continue;
            };
            let mut corrected = key.clone();
            corrected.levels[position] = Level::Name(Name::new(meant));
            if !sites(hierarchy, &corrected).is_empty() {
                let what = format!("`{choice}` in `{key}` matches no key");
                found.push(Unmatched::new(what, Some(meant.to_owned())));
            }
        }
    }
    found
}
