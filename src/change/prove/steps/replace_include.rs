//! `replace-include`: each mention of the old class names the new one. A class counts at its first
//! mention, so only that one stays.

use foldhash::HashSet;

use super::class_lists::{ListHolder, ListStep, ListedClass};
use super::class_names::{is_named, renamed};
use crate::rules::ReplaceInclude;

impl ListStep for ReplaceInclude {
    fn apply(&self, items: &mut Vec<ListedClass>, _: &ListHolder<'_>) -> Option<usize> {
        let mut changed = Vec::new();
        let mut new_classes = HashSet::default();
        for (position, item) in items.iter_mut().enumerate() {
            if is_named(&self.renaming.from, item.class)
                && !item.is_ignored
                && let Some(class) = renamed(&self.renaming, item.class)
            {
                *item = ListedClass::new(&class, item.position);
                new_classes.insert(item.class);
                changed.push(position);
            }
        }
        let mut seen = HashSet::default();
        for (position, item) in std::mem::take(items).into_iter().enumerate() {
            if seen.insert(item.class) || !new_classes.contains(&item.class) || item.is_ignored {
                items.push(item);
            } else {
                changed.push(position);
            }
        }
        changed.into_iter().min()
    }
}
