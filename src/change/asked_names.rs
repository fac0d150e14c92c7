//! The classes and applications that the `when`s of many steps ask about.

use foldhash::HashSet;

use crate::analysis::conditions::Condition;
use crate::analysis::section::NameList;
use crate::base::data::Name;

#[derive(Default)]
pub struct AskedNames {
    spelled_out: HashSet<(NameList, Name)>,
    /// No two are equal.
    patterns: Vec<Condition>,
}

impl AskedNames {
    pub fn insert(&mut self, condition: &Condition) {
        if let (Some(list), Some(names)) = (condition.list, condition.spelled_out_names()) {
            self.spelled_out.extend(names.into_iter().map(|name| (list, name)));
        } else if !self.has_pattern(condition) {
            self.patterns.push(condition.clone());
        }
    }

    pub fn has_pattern(&self, condition: &Condition) -> bool {
        self.patterns.contains(condition)
    }

    pub fn is_empty(&self) -> bool {
        self.spelled_out.is_empty() && self.patterns.is_empty()
    }

    pub fn has(&self, list: NameList, name: Name) -> bool {
        self.spelled_out.contains(&(list, name))
            || self.patterns.iter().any(|condition| condition.asks_about(list, name))
    }
}
