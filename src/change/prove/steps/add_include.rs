//! `add-include`: a list that lacks the class gets it, beside the anchor or at one end. No class
//! comes to include itself.

use foldhash::{HashMap, HashSet};

use super::class_lists::{IncludeSide, ListHolder, ListStep, ListedClass};
use super::class_names::{filled, is_named};
use crate::base::data::Name;
use crate::model::File;
use crate::model::salt::storage::ClassList;
use crate::rules::{AddInclude, ClassPattern, End};

impl ListStep for AddInclude {
    fn apply(&self, items: &mut Vec<ListedClass>, holder: &ListHolder<'_>) -> Option<usize> {
        let mut neighbours = match &self.anchor {
            Some(anchor) => anchors_by_class(self, anchor, items),
            None => {
                let end = if self.end == End::Last { items.len().saturating_sub(1) } else { 0 };
                HashMap::from_iter([(Name::new(&self.class.name), end)])
            }
        };
        for item in items.iter() {
            neighbours.remove(&item.class);
        }
        neighbours.retain(|&class, &mut position| {
            !holder.is_part_of(class) && !items.get(position).is_some_and(|item| item.is_ignored)
        });

        let mut additions: Vec<(usize, Name)> =
            neighbours.into_iter().map(|(class, position)| (position, class)).collect();
        additions.sort();
        let side = if self.end == End::Last { IncludeSide::After } else { IncludeSide::Before };
        for &(position, class) in additions.iter().rev() {
            let index = (position + usize::from(self.end == End::Last)).min(items.len());
            let beside = items.get(position).map_or(0, |item| item.position);
            items.insert(index, ListedClass { side, ..ListedClass::new(class.as_str(), beside) });
        }
        additions.first().map(|&(position, _)| position)
    }

    fn leads(&self) -> bool {
        match self.anchor {
            Some(_) => self.end == End::Last,
            None => self.end == End::First,
        }
    }

    fn is_for_end(&self) -> bool {
        self.anchor.is_none()
    }

    fn is_about(&self, file: &File, list: &ClassList<'_>) -> bool {
        self.anchor.is_some() || (self.is_for(file) && !list.stored)
    }
}

/// For each class that an anchor asks for, the position of the first or the last that does.
fn anchors_by_class(
    step: &AddInclude,
    anchor: &ClassPattern,
    items: &[ListedClass],
) -> HashMap<Name, usize> {
    let asks_for = |item: &ListedClass| {
        let name = filled(anchor, &step.class, item.class).filter(|_| is_named(anchor, item.class));
        name.map(|name| Name::new(&name))
    };
    let results: HashSet<Name> = items.iter().filter_map(asks_for).collect();
    let mut positions = HashMap::default();
    for (position, item) in items.iter().enumerate() {
        // The step's own result is no anchor.
        let Some(class) = asks_for(item).filter(|_| !results.contains(&item.class)) else {
            continue;
        };
        if step.end == End::Last || !positions.contains_key(&class) {
            positions.insert(class, position);
        }
    }
    positions
}
