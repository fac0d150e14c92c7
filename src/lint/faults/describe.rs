//! Puts a group of faults into words. The advice comes from the lint that reports it.

use super::groups::FaultGroup;
use crate::base::fault::{BadStructure, Cause, Fault, Gravity};
use crate::base::lookalike;
use crate::base::severity::Severity;
use crate::base::span::Place;
use crate::lint::definition::{Check, ReportedFault};
use crate::lint::diagnostic::{Diagnostic, Help, RelatedPlace, SharedCause};
use crate::lint::lints;
use crate::model::Model;
use crate::model::salt::formula_of;
use crate::resolve::Hierarchy;
use crate::syntax::yaml::Node;

/// Whether to look for a name that was meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Suggestions {
    Search,
    Skip,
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

    // A derived node has no text to point to, so its faults count as lying where they are reported.
    let lies_elsewhere = group.place != fault.place && !model[fault.place.doc].is_derived();
    let mut diagnostic = if lies_elsewhere {
        describe_from_afar(model, place, fault)
    } else {
        Diagnostic::new(fault.lint_id(), Severity::Error, place, fault.message())
    };
    if fault.gravity() != Gravity::Fatal {
        diagnostic.severity = Severity::Warning;
    }
    diagnostic.only_if_new = fault.gravity() == Gravity::Open;
    if let Some(missing) = fault.missing_key() {
        diagnostic.key = Some(missing.clone());
    } else if !fault.key.is_empty() {
        diagnostic.key = Some(fault.key.clone());
    } else if matches!(fault.cause, Cause::Site(_)) {
        // Its message may name another line, so `--since` cannot know it by that.
        diagnostic.key = model[place.file].key_at(place.span);
    }
    diagnostic.cause = shared_cause(model, group, lies_elsewhere);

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

fn shared_cause(
    model: &Model,
    group: &FaultGroup<'_>,
    lies_elsewhere: bool,
) -> Option<SharedCause> {
    let fault = &group.first;
    match fault.cause {
        Cause::Unresolved { .. } => {
            let read_only_reader = fault.place.doc.file().filter(|_| lies_elsewhere);
            Some(SharedCause::Key { cluster: group.cluster, read_only_reader })
        }
        Cause::ClassNotFound(class)
            if formula_of(class.as_str()).is_some() && !model.has_formulas() =>
        {
            Some(SharedCause::FormulaClass(class))
        }
        Cause::ClassNotFound(class) => Some(SharedCause::Class(class)),
        _ if lies_elsewhere => Some(SharedCause::ReadOnlyFault(model.place(fault.place))),
        _ => None,
    }
}

/// For a fault in a read-only file, which is reported at a writable place that leads to it.
fn describe_from_afar(model: &Model, place: Place, fault: &Fault) -> Diagnostic {
    let source = model.shown_doc(fault.place.doc);
    let (message, label) = match fault.missing_key() {
        Some(_) => (format!("{}, and {source} reads it", fault.message()), "it is read here"),
        None => (format!("{} (in {source})", fault.message_elsewhere()), "the fault is here"),
    };
    Diagnostic::new(fault.lint_id(), Severity::Error, place, message)
        .related(model.place(fault.place), label)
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
