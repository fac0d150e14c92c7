//! `remove-include`: a list loses every mention of the class.

use super::class_lists::{ListHolder, ListStep, ListedClass};
use super::class_names::is_named;
use crate::rules::RemoveInclude;

impl ListStep for RemoveInclude {
    fn apply(&self, items: &mut Vec<ListedClass>, _: &ListHolder<'_>) -> Option<usize> {
        let goes = |item: &ListedClass| is_named(&self.class, item.class) && !item.is_ignored;
        let first = items.iter().position(goes);
        items.retain(|item| !goes(item));
        first
    }

    fn removes(&self) -> bool {
        true
    }
}
