//! The classes and applications that come or go in a batch, and those that its `when`s ask about.

use foldhash::HashSet;

use crate::analysis::conditions::{Condition, Conditions};
use crate::analysis::section::NameList;
use crate::base::data::Name;
use crate::change::asked_names::AskedNames;

#[derive(Default)]
pub struct UsedNames {
    asked: AskedNames,
    changed: HashSet<(NameList, Name)>,
}

impl UsedNames {
    /// Adds the `when` of the next step, unless it asks about a name that comes or goes.
    pub fn admit_asked(&mut self, when: &Conditions) -> bool {
        for condition in when.on_names() {
            // A pattern that is there already has been tried on each name that has changed.
            if self.asked.has_pattern(condition) {
                continue;
            }
            if self.is_about_changed(condition) {
                return false;
            }
            self.asked.insert(condition);
        }
        true
    }

    /// Adds a name that comes or goes, unless a `when` asks about it.
    pub fn admit_changed(&mut self, list: NameList, name: Name) -> bool {
        self.changed.insert((list, name));
        !self.asked.has(list, name)
    }

    fn is_about_changed(&self, condition: &Condition) -> bool {
        match (condition.list, condition.spelled_out_names()) {
            (Some(list), Some(names)) => {
                names.iter().any(|&name| self.changed.contains(&(list, name)))
            }
            _ => self.changed.iter().any(|&(list, name)| condition.asks_about(list, name)),
        }
    }
}
