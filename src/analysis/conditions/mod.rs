//! What a step's `when` says of one view.

mod names;

use regex::Regex;

use super::section::{self, NameList};
use crate::base::data::{Scalar, Value};
use crate::base::fault::Fault;
use crate::base::key::{Captures, Key, Pattern};
use crate::model::DocKind;
use crate::resolve::{Hierarchy, View};
use crate::syntax::yaml::search::has_tag;

#[derive(Clone)]
pub struct Condition {
    pub key: Pattern,
    /// If the key is no parameter.
    pub list: Option<NameList>,
    pub predicate: Predicate,
}

/// Of a list, one item must pass.
#[derive(Clone)]
pub enum Predicate {
    Equals(Value),
    Exists(bool),
    /// Anywhere in the text of a scalar.
    Matches(Regex),
}

/// A step's `when`. The first set of conditions whose keys a view has decides.
#[derive(Clone, Default, PartialEq)]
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

    /// All parameters that it may ask about lie at or below these keys.
    pub fn asked_keys(&self) -> Vec<Key> {
        let conditions = self.sets.iter().flatten().filter(|own| own.list.is_none());
        conditions.map(|own| own.key.fixed_start()).collect()
    }

    /// Those about the classes or the applications.
    pub fn on_names(&self) -> impl Iterator<Item = &Condition> {
        self.sets.iter().flatten().filter(|own| own.list.is_some())
    }

    /// The keys that it asks about, with their `$n` filled in. Equal ones have equal answers.
    pub fn bound_keys(&self, captures: &Captures) -> Vec<String> {
        let conditions = self.sets.iter().flatten();
        conditions.map(|condition| condition.key.bind(captures).to_string()).collect()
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
        match condition.evaluate(hierarchy, view, captures) {
            Some(Truth::Unknown) => return Some(Truth::Unknown),
            Some(Truth::True) => {}
            Some(Truth::False) => truth = Truth::False,
            None => has_every_key = false,
        }
    }
    has_every_key.then_some(truth)
}

impl PartialEq for Condition {
    fn eq(&self, other: &Condition) -> bool {
        let is_same_test = match (&self.predicate, &other.predicate) {
            (Predicate::Equals(one), Predicate::Equals(other)) => one == other,
            (Predicate::Exists(one), Predicate::Exists(other)) => one == other,
            (Predicate::Matches(one), Predicate::Matches(other)) => one.as_str() == other.as_str(),
            _ => false,
        };
        is_same_test && self.key.levels == other.key.levels && self.list == other.list
    }
}

impl Condition {
    /// `None` if the view lacks the key.
    pub fn evaluate(
        &self,
        hierarchy: &Hierarchy,
        view: &View,
        captures: &Captures,
    ) -> Option<Truth> {
        let found = match self.list {
            // In a template, any name may be open.
            Some(list) if view.kind != DocKind::Template => {
                self.deciding_names(list.into(), hierarchy, view, captures)
            }
            _ => self.values_in(hierarchy, view, captures),
        };
        let is_section = self.list.is_some();
        let may_be_substituted = |fault: &Fault| self.key.bind(captures).may_overlap(&fault.key);
        if !is_section && view.open_faults().any(may_be_substituted) {
            return Some(Truth::Unknown);
        }
        let mut candidates = found.iter().chain(found.iter().flat_map(Value::items));
        let is_met = match &self.predicate {
            Predicate::Exists(true) => return (!found.is_empty()).then_some(Truth::True),
            Predicate::Exists(false) if !found.is_empty() => return Some(Truth::False),
            // A view that includes this one may still set the key.
            Predicate::Exists(false) => return hierarchy.is_top(view).then_some(Truth::True),
            _ if found.iter().any(|value| is_open(value, view)) => return Some(Truth::Unknown),
            Predicate::Equals(all) if is_section => {
                names::wanted(all).iter().all(|own| found.iter().any(names::test_for(own)))
            }
            Predicate::Equals(wanted) => candidates.any(|value| value.resembles(wanted)),
            Predicate::Matches(regex) => candidates.any(|value| matches(regex, value)),
        };
        if is_met {
            return Some(Truth::True);
        }
        // Those that include a class may add to its classes and its applications.
        let is_lacking = if is_section { view.kind == DocKind::Class } else { found.is_empty() };
        (!is_lacking).then_some(Truth::False)
    }

    /// What the key matches. For a section, those are its names.
    pub fn values_in(&self, hierarchy: &Hierarchy, view: &View, captures: &Captures) -> Vec<Value> {
        let key = self.key.bind(captures);
        if let Some(list) = self.list {
            let mut names = list.asked_in(&hierarchy.model, view);
            names.retain(|&name| section::admits(&key, name));
            return names.iter().map(|name| Value::text(name.as_str())).collect();
        }
        hierarchy.matched_values(view, &key).into_iter().map(|matched| matched.value).collect()
    }
}

/// People write `true` and `false` in a pattern, and not Python's spelling.
fn matches(regex: &Regex, value: &Value) -> bool {
    match value.scalar() {
        None | Some(Scalar::Null) => false,
        Some(Scalar::Bool(flag)) => regex.is_match(&flag.to_string()),
        Some(scalar) => regex.is_match(&scalar.to_string()),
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
