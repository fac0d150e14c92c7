//! What a step's `when` says of one view.

use crate::base::data::{Scalar, Value};
use crate::base::key::{Captures, Pattern};
use crate::model::DocKind;
use crate::resolve::{Hierarchy, View};
use crate::syntax::yaml::search::has_tag;

/// A key, and the value that it must have. A list must hold it.
#[derive(Clone)]
pub struct Condition {
    pub key: Pattern,
    pub value: Value,
}

/// A step's `when`. The first set of conditions whose keys a view has decides.
#[derive(Clone, Default)]
pub struct Conditions {
    pub sets: Vec<Vec<Condition>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Truth {
    True,
    False,
    /// A class alone lacks the key, or its value is open.
    Unknown,
}

impl Conditions {
    pub fn is_empty(&self) -> bool {
        self.sets.is_empty()
    }

    /// `captures` fill the `$n` in the conditions' keys.
    pub fn evaluate(&self, hierarchy: &Hierarchy, view: &View, captures: &Captures) -> Truth {
        if self.is_empty() {
            return Truth::True;
        }
        for set in &self.sets {
            if let Some(truth) = evaluate_set(set, hierarchy, view, captures) {
                return truth;
            }
        }
        if view.kind == DocKind::Class { Truth::Unknown } else { Truth::False }
    }

    pub fn hold_in(&self, hierarchy: &Hierarchy, view: &View, captures: &Captures) -> bool {
        self.evaluate(hierarchy, view, captures) == Truth::True
    }
}

/// `None` if the view lacks one of the keys.
fn evaluate_set(
    set: &[Condition],
    hierarchy: &Hierarchy,
    view: &View,
    captures: &Captures,
) -> Option<Truth> {
    let mut has_every_key = true;
    let mut truth = Truth::True;
    for condition in set {
        let found = hierarchy.matched_values(view, &condition.key.bind(captures));
        if found.iter().any(|matched| is_open(&matched.value, view)) {
            return Some(Truth::Unknown);
        }
        has_every_key &= !found.is_empty();
        if !found.iter().any(|matched| condition.is_met_by(&matched.value)) {
            truth = Truth::False;
        }
    }
    has_every_key.then_some(truth)
}

impl Condition {
    pub fn is_met_by(&self, value: &Value) -> bool {
        value.resembles(&self.value) || value.items().iter().any(|item| item.resembles(&self.value))
    }
}

/// Whether a value, or an item of it, waits for a reference or a template tag.
fn is_open(value: &Value, view: &View) -> bool {
    let open = |value: &Value| {
        matches!(value, Value::Scalar(Scalar::Open(_)))
            || (view.kind == DocKind::Template && value.as_str().is_some_and(has_tag))
    };
    open(value) || value.items().iter().any(open)
}
