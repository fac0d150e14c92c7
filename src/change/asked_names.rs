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
    /// Returns false for a pattern that it has already.
    pub fn insert(&mut self, condition: &Condition) -> bool {
        if let (Some(list), Some(names)) = (condition.list, condition.spelled_out_names()) {
            self.spelled_out.extend(names.into_iter().map(|name| (list, name)));
            return true;
        }
        let is_new = !self.patterns.contains(condition);
        if is_new {
            self.patterns.push(condition.clone());
        }
        is_new
    }

    pub fn is_empty(&self) -> bool {
        self.spelled_out.is_empty() && self.patterns.is_empty()
    }

    pub fn has(&self, list: NameList, name: Name) -> bool {
        self.spelled_out.contains(&(list, name))
            || self.patterns.iter().any(|condition| condition.asks_about(list, name))
    }
}
