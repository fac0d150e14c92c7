//! Puts a group of faults into words. The advice comes from the lint that reports it.

use foldhash::HashSet;

use super::explained::missing_key;
use super::groups::FaultGroup;
use crate::base::fault::{BadStructure, Cause, Fault};
use crate::base::key::Key;
use crate::base::severity::Severity;
use crate::base::span::{DocSpan, Place};
use crate::base::{lookalike, wording};
use crate::lint::definition::{Check, ReportedFault};
use crate::lint::diagnostic::{Diagnostic, Help, RelatedPlace};
use crate::lint::lints;
use crate::model::Model;
use crate::resolve::Hierarchy;
use crate::syntax::yaml::Node;

const MOST_NAMED_KEYS: usize = 12;
const MOST_SHOWN_READERS: usize = 3;

/// Whether to look for a name that was meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Suggestions {
    Search,
    Skip,
}

/// A key that is not defined, and the first reference to it.
struct MissingKey<'f> {
    key: &'f Key,
    reader: DocSpan,
}

/// The finding has no nodes yet.
pub fn describe(
    hierarchy: &Hierarchy,
    group: &FaultGroup<'_>,
    suggestions: Suggestions,
) -> Diagnostic {
    let model = &hierarchy.model;
    let fault = &group.first;
    let place = model.place(group.place);
    let missing = missing_keys(group);

    // A derived node has no text to point to, so its faults count as lying where they are reported.
    let lies_elsewhere = group.place != fault.place && !model[fault.place.doc].is_derived();
    let mut diagnostic = if lies_elsewhere {
        describe_from_afar(model, place, fault, &missing)
    } else {
        describe_in_place(place, fault, &missing)
    };

    diagnostic.message += &remark_on_lookalike(model, fault);

    if let Some(other) = other_layer(model, fault)
        && other.place != place
    {
        diagnostic.related.push(other);
    }
    diagnostic.help = advice(&ReportedFault {
        hierarchy,
        fault,
        view_to_search: group.view.filter(|_| suggestions == Suggestions::Search),
        missing_keys: missing.len(),
    });
    diagnostic
}

/// A name that looks right, or a list that looks like one, may hold a character that spoils it.
fn remark_on_lookalike(model: &Model, fault: &Fault) -> String {
    let document = &model[fault.place.doc];
    let spoilt = match &fault.cause {
        Cause::ClassNotFound(class) => return lookalike::remark(class.as_str()),
        Cause::Unresolved { path, .. } => return lookalike::remark(&path.to_string()),
        Cause::Structure(BadStructure::BadClassName(written)) => return lookalike::remark(written),
        Cause::Structure(BadStructure::FileNotAMap) => document.root.as_ref(),
        Cause::Structure(
            BadStructure::SectionNotAMap(section) | BadStructure::SectionNotAList(section),
        ) => document.section(section),
        _ => None,
    };
    spoilt.and_then(Node::as_str).map(lookalike::remark).unwrap_or_default()
}

fn missing_keys<'g>(group: &'g FaultGroup<'_>) -> Vec<MissingKey<'g>> {
    let mut missing = Vec::new();
    let mut seen = HashSet::default();
    for fault in std::iter::once(&group.first).chain(&group.others) {
        if let Some(key) = missing_key(fault)
            && seen.insert(key)
        {
            missing.push(MissingKey { key, reader: fault.place });
        }
    }
    missing
}

fn describe_in_place(place: Place, fault: &Fault, missing: &[MissingKey<'_>]) -> Diagnostic {
    let diagnostic = Diagnostic::new(fault.lint_id(), Severity::Error, place, fault.message());
    match missing {
        [only] => diagnostic.about(only.key.clone()),
        _ => diagnostic,
    }
}

/// For a fault in a read-only file, which is reported at a writable place that leads to it.
fn describe_from_afar(
    model: &Model,
    place: Place,
    fault: &Fault,
    missing: &[MissingKey<'_>],
) -> Diagnostic {
    let source = model.shown(model.file_of(fault.place.doc));
    let references: Vec<String> = missing.iter().map(|own| format!("`${{{}}}`", own.key)).collect();
    let message = match references.as_slice() {
        [] => format!("{} (in {source})", fault.message_elsewhere()),
        [only] => format!("{only} is not defined, and {source} reads it"),
        several => {
            let named = wording::some_of(several, MOST_NAMED_KEYS);
            format!("{named} are not defined, and read-only classes read them")
        }
    };

    let mut diagnostic = Diagnostic::new(fault.lint_id(), Severity::Error, place, message);
    if missing.is_empty() {
        return diagnostic.related(model.place(fault.place), "the fault is here");
    }
    for key in missing.iter().take(MOST_SHOWN_READERS) {
        diagnostic = diagnostic.related(model.place(key.reader), "it is read here");
    }
    diagnostic
}

/// The earlier of two layers that clash.
fn other_layer(model: &Model, fault: &Fault) -> Option<RelatedPlace> {
    match fault.cause {
        Cause::Conflict { beneath, old, .. } => {
            Some(RelatedPlace { place: model.place(beneath), label: format!("it is {old} here") })
        }
        Cause::Constant { sealed } => {
            Some(RelatedPlace { place: model.place(sealed), label: "it is sealed here".to_owned() })
        }
        _ => None,
    }
}

fn advice(reported: &ReportedFault<'_>) -> Option<Help> {
    let lint = lints::by_id(reported.fault.lint_id())?;
    let Check::Fault { advise: Some(advise) } = lint.check else { return None };
    advise(reported)
}
