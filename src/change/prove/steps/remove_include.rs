//! `remove-include`: a list loses every mention of the class.

use super::class_lists::{ListStep, ListedClass, is_named};
use crate::rules::RemoveInclude;

impl ListStep for RemoveInclude {
    fn apply(&self, items: &mut Vec<ListedClass>) -> Option<usize> {
        let first = items.iter().position(|item| is_named(&self.class, item.class));
        items.retain(|item| !is_named(&self.class, item.class));
        first
    }
}
