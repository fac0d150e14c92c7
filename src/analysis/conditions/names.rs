//! Which classes or applications a condition is about.

use super::{Condition, Predicate, matches};
use crate::analysis::section::{self, NameList};
use crate::base::data::{Name, Value};
use crate::base::key::Captures;
use crate::resolve::{Hierarchy, View, ViewList};

impl Condition {
    /// All that it asks about. `None` if it has a pattern for them.
    pub fn spelled_out_names(&self) -> Option<Vec<Name>> {
        if self.list.is_none() || !self.key.is_fixed() {
            return None;
        }
        if let Some(level) = self.key.fixed_start().get(1) {
            return Some(vec![level.as_name()?]);
        }
        let Predicate::Equals(all) = &self.predicate else { return None };
        let spelled_out = |name: &Value| {
            let text = name.as_str().filter(|text| glob::Pattern::escape(text) == *text)?;
            Some(Name::new(text))
        };
        wanted(all).iter().map(spelled_out).collect()
    }

    /// Whether its answer may depend on a view having this name.
    pub fn asks_about(&self, list: NameList, name: Name) -> bool {
        let value = Value::text(name.as_str());
        let is_tested = || match &self.predicate {
            Predicate::Exists(_) => true,
            Predicate::Equals(all) => wanted(all).iter().any(|own| test_for(own)(&value)),
            Predicate::Matches(regex) => matches(regex, &value),
        };
        self.list == Some(list) && section::admits(&self.key, name) && is_tested()
    }

    /// A few names of the view, which give the same answer as all of them. A view may have many
    /// names, and a rule a step for each.
    pub(super) fn deciding_names(
        &self,
        list: ViewList,
        hierarchy: &Hierarchy,
        view: &View,
        captures: &Captures,
    ) -> Vec<Value> {
        if let Some(names) = self.spelled_out_names() {
            let mut found = Vec::from_iter(names.iter().map(|name| Value::text(name.as_str())));
            found.retain(|name| list.count(hierarchy, view, name) > 0);
            return found;
        }

        let key = self.key.bind(captures);
        let is_admitted =
            |name: &Value| name.as_str().is_some_and(|text| section::admits(&key, Name::new(text)));
        let find = |question: String, passes: &dyn Fn(&Value) -> bool| {
            let question = format!("{:?} {question}", key.levels);
            list.find(hierarchy, view, question, |name| passes(name) && is_admitted(name))
        };
        match &self.predicate {
            Predicate::Exists(_) => Vec::from_iter(find("exists".to_owned(), &|_| true)),
            Predicate::Equals(all) => {
                let find_one = |own| find(format!("is {own:?}"), &test_for(own));
                wanted(all).iter().filter_map(find_one).collect()
            }
            Predicate::Matches(regex) => {
                Vec::from_iter(find(format!("matches {regex}"), &|name| matches(regex, name)))
            }
        }
    }
}

/// A view must have them all.
pub(super) fn wanted(all: &Value) -> &[Value] {
    match all {
        Value::List(names) => names,
        one => std::slice::from_ref(one),
    }
}

/// `*` stands for any text, dots included.
pub(super) fn test_for(wanted: &Value) -> impl Fn(&Value) -> bool {
    let glob = wanted.as_str().and_then(|text| glob::Pattern::new(text).ok());
    move |name| {
        let fits = |name: &str| glob.as_ref().is_some_and(|glob| glob.matches(name));
        name.resembles(wanted) || name.as_str().is_some_and(fits)
    }
}
