//! Findings with one cause are one finding: a name that is missing is reported once, and not at each
//! place that needs it.

use std::collections::BTreeSet;

use super::diagnostic::{Diagnostic, Help, SharedCause};
use super::lints::unresolved_reference;
use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::span::Place;
use crate::base::{grouping, wording};

const MOST_NAMED_KEYS: usize = 12;
const MOST_NAMED_CLASSES: usize = 3;
const MOST_SHOWN_READERS: usize = 3;

#[derive(PartialEq, Eq, Hash)]
enum CauseLabel {
    Key { rule: Name, key: Key, cluster: Option<Name> },
    Class(Name),
    Formulas,
    Fault { place: Place, message: String },
}

/// The order of the result is that of the first finding of each cause.
pub fn join(diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let by_cause = grouping::by_label(diagnostics, label_of_cause);
    let joined = by_cause.into_iter().filter_map(join_places);
    grouping::by_label(joined, failing_include).into_iter().filter_map(join_keys).collect()
}

fn label_of_cause(diagnostic: &Diagnostic) -> Option<CauseLabel> {
    Some(match diagnostic.cause? {
        SharedCause::Key { cluster, .. } => {
            CauseLabel::Key { rule: diagnostic.rule, key: diagnostic.key.clone()?, cluster }
        }
        SharedCause::Class(name) => CauseLabel::Class(name),
        SharedCause::FormulaClass(_) => CauseLabel::Formulas,
        SharedCause::ReadOnlyFault(place) => {
            CauseLabel::Fault { place, message: diagnostic.message.clone() }
        }
    })
}

/// An include whose read-only classes do not get what they need.
fn failing_include(diagnostic: &Diagnostic) -> Option<Place> {
    let is_unresolved = unresolved_reference::LINT.has_found(diagnostic);
    (is_unresolved && has_read_only_reader(diagnostic)).then_some(diagnostic.place)
}

pub(super) fn has_read_only_reader(diagnostic: &Diagnostic) -> bool {
    matches!(diagnostic.cause, Some(SharedCause::Key { read_only_reader: Some(_), .. }))
}

/// The finding is at a reference that the user can edit, if there is one.
fn join_places(mut group: Vec<Diagnostic>) -> Option<Diagnostic> {
    let mut formula_classes = BTreeSet::new();
    for diagnostic in &group {
        if let Some(SharedCause::FormulaClass(name)) = diagnostic.cause {
            formula_classes.insert(format!("`{name}`"));
        }
    }
    group.sort_by_key(has_read_only_reader);
    let mut joined = join_all(group)?;
    if formula_classes.len() > 1 {
        let names = wording::some_of(&Vec::from_iter(formula_classes), MOST_NAMED_CLASSES);
        joined.message = format!("the classes {names} do not exist");
    }
    Some(joined)
}

fn join_keys(group: Vec<Diagnostic>) -> Option<Diagnostic> {
    if group.len() == 1 {
        return group.into_iter().next();
    }
    let keys = group.iter().filter_map(|diagnostic| diagnostic.key.as_ref());
    let references: Vec<String> = keys.map(|key| format!("`${{{key}}}`")).collect();
    let readers = group.iter().flat_map(|diagnostic| diagnostic.related.iter().cloned());
    let related = readers.take(MOST_SHOWN_READERS).collect();

    let named = wording::some_of(&references, MOST_NAMED_KEYS);
    Some(Diagnostic {
        message: format!("{named} are not defined, and read-only classes read them"),
        help: Some(Help::Advice("define them in a class of these nodes".to_owned())),
        key: None,
        related,
        ..join_all(group)?
    })
}

/// The first, with the places and the nodes of all.
fn join_all(group: Vec<Diagnostic>) -> Option<Diagnostic> {
    let mut others = group.into_iter().peekable();
    let mut first = others.next()?;
    if others.peek().is_none() {
        return Some(first);
    }
    for other in others {
        first.other_places.push(other.place);
        first.other_places.extend(other.other_places);
        first.nodes.extend(other.nodes);
    }
    first.other_places.sort_unstable();
    first.other_places.dedup();
    first.other_places.retain(|place| *place != first.place);
    first.nodes.sort_unstable();
    first.nodes.dedup();
    Some(first)
}
