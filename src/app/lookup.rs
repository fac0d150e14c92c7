//! Finds the view of a node or a class that a user has named.

use crate::base::data::Name;
use crate::base::error::{Error, Result};
use crate::base::wording;
use crate::model::Model;
use crate::resolve::{Hierarchy, View};

pub(super) fn node<'h>(hierarchy: &'h Hierarchy, name: &str) -> Result<&'h View> {
    if let Some(view) = hierarchy.nodes().find(|view| view.name.as_str() == name) {
        return Ok(view);
    }
    let known: Vec<&str> = hierarchy.nodes().map(|view| view.name.as_str()).collect();
    Err(refuse_with_suggestion(format!("there is no node `{name}`"), likely_meant(name, &known)))
}

/// The view is made here, since a hierarchy need not have one for the class.
pub(super) fn class(model: &Model, name: &str) -> Result<View> {
    if let Some(root) = model.class(Name::new(name)) {
        return Ok(View::new(model, root));
    }
    let mut known: Vec<&str> = model.class_names().collect();
    known.sort_unstable();
    Err(refuse_with_suggestion(format!("there is no class `{name}`"), likely_meant(name, &known)))
}

pub(super) fn refuse_with_suggestion(message: String, meant: Option<&str>) -> Error {
    match meant {
        Some(meant) => Error::Refused(format!("{message}; did you mean `{meant}`?")),
        None => Error::Refused(message),
    }
}

/// A name that is spelt almost the same, or else one that goes on, as with a domain.
fn likely_meant<'k>(name: &str, known: &[&'k str]) -> Option<&'k str> {
    if let Some(closest) = wording::closest(name, known.iter().copied()) {
        return Some(closest);
    }
    let start = format!("{name}.");
    known.iter().copied().find(|other| other.starts_with(&start))
}
