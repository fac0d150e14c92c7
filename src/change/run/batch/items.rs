//! What the plan of a step for an item of a list, or for an application, depends on: where its own
//! item and its neighbour are, and which documents have the list. So no earlier step may be about
//! either item, and no list may come or go. A reference may resolve to the item of another step.
//! The proof refuses that, since it resolves the items anyway.

use foldhash::{HashMap, HashSet};

use super::BatchStep;
use super::delicate_keys::is_read_by_position;
use super::plain_edits::{has_line_break, may_be_code};
use crate::base::data::Value;
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::change::run::state::RunState;
use crate::change::{Change, Operation};
use crate::model::Model;
use crate::model::salt::storage;
use crate::readers::KAPITAN_KEY;
use crate::resolve::Hierarchy;
use crate::rules::{ItemFootprint, ItemList};

/// The lists that the steps of a batch are about so far, by their keys.
#[derive(Default)]
pub struct UsedLists(HashMap<Key, UsedList>);

#[derive(Default)]
struct UsedList {
    /// Their spellings.
    items: HashSet<String>,
    /// How many items leave it in each document.
    leaving: HashMap<DocId, usize>,
}

impl UsedLists {
    pub fn has(&self, key: &Key) -> bool {
        self.0.contains_key(key)
    }

    /// Whether the step only puts an item into lists that have some, or takes one out and leaves some.
    /// Any other may still join the batch as a step for keys, which has its list to itself.
    pub fn fits(
        &self,
        state: &RunState<'_>,
        member: &BatchStep<'_>,
        footprint: &ItemFootprint,
    ) -> bool {
        let (model, item) = (&state.hierarchy().model, &footprint.item);
        let key = footprint.list.key();
        let used = self.0.get(&key);
        let keeps_items = |change: &Change| {
            let gone = used.and_then(|list| list.leaving.get(&change.place.doc)).unwrap_or(&0);
            change.key == key && length_before(model, change) > gone + removals(change)
        };
        // A block scalar may take in the blank lines after it.
        if has_line_break(item) || may_be_code(&item.python()) || !member.changes().all(keeps_items)
        {
            return false;
        }
        if matches!(footprint.list, ItemList::Applications) {
            return true;
        }

        // A path goes on past an index, as in `${list:1:x}`, so in a list of scalars it finds nothing.
        let stays_flat = || {
            footprint.has_literal_scalar(model.syntax())
                && (used.is_some() || has_only_scalars(state.hierarchy(), &key))
        };
        // The items below these two describe nodes and compilations.
        !key.overlaps(&storage::root_key())
            && !key.overlaps(&Key::parse(KAPITAN_KEY))
            && (!is_read_by_position(state, &key) || stays_flat())
    }

    /// Adds the next step, which `fits`, or returns false and is of no further use.
    pub fn admit(&mut self, member: &BatchStep<'_>, footprint: ItemFootprint) -> bool {
        let list = self.0.entry(footprint.list.key()).or_default();
        for change in member.changes() {
            *list.leaving.entry(change.place.doc).or_default() += removals(change);
        }
        !footprint.neighbour.is_some_and(|neighbour| list.items.contains(&neighbour.spelling()))
            && list.items.insert(footprint.item.spelling())
    }
}

fn removals(change: &Change) -> usize {
    change.operations.iter().filter(|own| matches!(own, Operation::Remove { .. })).count()
}

/// The length of the list in which a change is made. It is 0 for a change that writes a list as a whole.
fn length_before(model: &Model, change: &Change) -> usize {
    let length = |operation: &Operation| match operation {
        Operation::InsertItems { before: item, .. } | Operation::Remove { target: item, .. } => {
            Some(model[change.place.doc].root.as_ref()?.get(&item.key.parent())?.items().len())
        }
        _ => None,
    };
    change.operations.iter().map(|own| length(own).unwrap_or(0)).min().unwrap_or(0)
}

fn has_only_scalars(hierarchy: &Hierarchy, key: &Key) -> bool {
    hierarchy.views().iter().all(|view| {
        let list = hierarchy.value(view, key).unwrap_or(Value::NULL);
        list.items().iter().all(|item| item.scalar().is_some())
    })
}
