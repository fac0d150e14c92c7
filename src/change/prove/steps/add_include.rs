//! `add-include`: a list that has the anchor and lacks the class gets it beside the anchor.

use super::class_lists::{ListStep, ListedClass, is_named};
use crate::rules::AddInclude;

impl ListStep for AddInclude {
    fn apply(&self, items: &mut Vec<ListedClass>) -> Option<usize> {
        if items.iter().any(|item| item.class.as_str() == self.name) {
            return None;
        }
        let is_anchor = |item: &ListedClass| is_named(&self.anchor, item.class);
        if self.after {
            let anchor = items.iter().rposition(is_anchor)?;
            items.insert(anchor + 1, ListedClass::new(&self.name));
            Some(anchor)
        } else {
            let anchor = items.iter().position(is_anchor)?;
            items.insert(anchor, ListedClass::new(&self.name));
            Some(anchor)
        }
    }
}
