//! `spread`: turns a choice between names into one flag for each name.
//!
//! A scalar overrides an earlier layer, but maps merge. So a layer must switch off what it used to
//! override. With `net:engine` going to `net`, and `spread: enabled`:
//!
//! ```yaml
//! # before             # after
//! net:                 net:                            # a class
//!   engine: calico       calico: {enabled: true}
//!
//! net:                 net:                            # the node that includes it
//!   engine: flannel      flannel: {enabled: true}
//!                        calico: {enabled: false}
//! ```
//!
//! `replay` goes through the layers of each view to find the flags that each document needs, and
//! `write` turns those into changes. If the class is read-only, the nearest writable document that
//! includes it gets its flags.

mod replay;
mod write;

use std::collections::{BTreeMap, BTreeSet};
use std::slice;

use super::conversion::mapped;
use super::route::Route;
use crate::base::data::{Name, Value};
use crate::base::span::{DocId, DocSpan};
use crate::change::Origin;
use crate::change::plan::Planner;
use crate::change::plan::steps::smallest_views_first;
use crate::rules::Move;
use crate::syntax::yaml::Node;
use crate::syntax::yaml::search::has_tag;

/// Names that the old key can choose, such as `calico`.
type FlagNames = BTreeSet<Name>;

/// Whether the flag of each name is on.
type FlagStates = BTreeMap<Name, bool>;

/// The flags that one document is to get.
struct DocumentFlags {
    place: DocSpan,
    origin: Origin,
    states: FlagStates,
}

/// The flags of one route, as far as they are planned.
struct FlagPlan {
    /// The last name in the key of each flag, such as `enabled`.
    flag: Name,
    /// Every name that the rule lists or that some document chooses.
    names: FlagNames,
    by_document: BTreeMap<DocId, DocumentFlags>,
}

impl FlagPlan {
    /// A document that has flags already keeps their place and origin.
    fn add(&mut self, place: DocSpan, origin: Origin, states: &FlagStates) {
        let first = DocumentFlags { place, origin, states: FlagStates::new() };
        self.by_document.entry(place.doc).or_insert(first).states.extend(states);
    }
}

pub fn plan(planner: &mut Planner<'_>, route: &mut Route<'_>, flag: Name) {
    let hierarchy = planner.hierarchy();
    let names = all_names(planner, route);
    let mut flags = FlagPlan { flag, names, by_document: BTreeMap::new() };

    for id in smallest_views_first(hierarchy, route.setters.iter().copied()) {
        replay::plan_view(planner, route, &hierarchy[id], &mut flags);
    }
    for document_flags in flags.by_document.values() {
        write::write_flags(planner, route, flag, document_flags);
    }
}

/// Also blocks the definitions that do not choose names.
fn all_names(planner: &mut Planner<'_>, route: &Route<'_>) -> FlagNames {
    let from = &route.from;
    let mut names: FlagNames = route.step.values.iter().copied().collect();
    for &doc in &route.setters {
        let Some(entry) = planner.model()[doc].written_entry(from) else { continue };
        if let Some(chosen) = chosen_names(route.step, &entry.value) {
            names.extend(chosen);
        } else if concerns_step(planner, route, doc) {
            let message = format!(
                "`{from}` is not a plain name or a list of names, so it cannot become a key"
            );
            planner.block(DocSpan { doc, span: entry.key_span }, from, message);
        }
    }
    names
}

/// Whether the step moves a definition, or one that it meets in a view, or has to copy it.
fn concerns_step(planner: &Planner<'_>, route: &Route<'_>, doc: DocId) -> bool {
    let is_read_only = !planner.model()[doc].is_writable();
    planner.hierarchy().containing(doc).any(|view| {
        view.docs().any(|layer| route.moved.contains(&layer))
            || (is_read_only && planner.is_about(view, &route.captures))
    })
}

/// The names that a value of the old key stands for, after `map`. `None` unless it is a name or a
/// list of names, written out.
fn chosen_names(step: &Move, value: &Node) -> Option<FlagNames> {
    let mut names = FlagNames::new();
    for item in value.list().unwrap_or(slice::from_ref(value)) {
        let written = item.to_value();
        let converted = mapped(step, &written).map_or(&written, |new| &new.value);
        let choices = match converted {
            Value::List(items) => items,
            single => slice::from_ref(single),
        };
        for choice in choices {
            let name = choice.as_str()?;
            if name.is_empty() || item.template().is_some() || has_tag(name) {
                return None;
            }
            names.insert(Name::new(name));
        }
    }
    Some(names)
}
