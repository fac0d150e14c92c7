//! Whether a step for an item of a list, or for an application, can join a batch.
//!
//! A plan depends on where its own item and its neighbour are, and on which documents have the list.
//! So no earlier step may be about either item, and no list may come or go.

use foldhash::{HashMap, HashSet};

use super::BatchStep;
use super::plain_edits::PlainEdits;
use super::texts::may_be_code;
use super::used_keys::UsedKeys;
use crate::base::data::Value;
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::change::Operation;
use crate::change::run::screen::SkippedKeys;
use crate::change::run::state::RunState;
use crate::model::salt::storage;
use crate::readers::KAPITAN_KEY;
use crate::resolve::View;
use crate::rules::{ItemList, ItemStepKind, Step};

/// The steps of a batch so far.
pub struct ItemIndependence<'a> {
    state: &'a RunState<'a>,
    edits: PlainEdits<'a>,
    keys: UsedKeys,
    kind: Option<ItemStepKind>,
    items: HashSet<String>,
    /// How many items leave the list of each document.
    leaving: HashMap<DocId, usize>,
}

/// Tells from the steps alone that they are worth a closer look.
pub fn seem_alike(steps: &[&Step]) -> bool {
    let kinds = Vec::from_iter(steps.iter().map(|step| step.item_footprint().map(|own| own.kind)));
    kinds.iter().all(|kind| kind.is_some() && *kind == kinds[0])
}

impl<'a> ItemIndependence<'a> {
    pub fn new(state: &'a RunState<'a>, skipped_keys: &'a SkippedKeys) -> ItemIndependence<'a> {
        ItemIndependence {
            state,
            edits: PlainEdits::new(state, skipped_keys),
            keys: UsedKeys::default(),
            kind: None,
            items: HashSet::default(),
            leaving: HashMap::default(),
        }
    }

    /// Adds the next step, or returns false and is of no further use.
    pub fn admit(&mut self, member: &BatchStep<'_>) -> bool {
        let step = member.prepared.step;
        let Some(footprint) = step.item_footprint() else { return false };
        let written = match &footprint.kind.list {
            ItemList::Key(key) => vec![key.clone()],
            ItemList::Applications => Vec::new(),
        };
        let is_right_list = match (&self.kind, &footprint.kind.list) {
            (Some(kind), _) => *kind == footprint.kind,
            (None, ItemList::Key(key)) => self.is_only_data(key),
            (None, ItemList::Applications) => true,
        };
        self.kind = Some(footprint.kind);
        let item = footprint.item;
        let syntax = self.state.hierarchy().model.syntax();
        // A block scalar may take in the blank lines after it.
        let is_plain = !syntax.is_template(&item) && !may_be_code(&item) && !item.contains('\n');
        if !is_right_list
            || !is_plain
            || footprint.neighbour.is_some_and(|neighbour| self.items.contains(&neighbour))
            || !self.items.insert(item)
            || !self.keys.admit_step(self.state, step, &written)
        {
            return false;
        }
        for (doc, operations) in member.operations_by_document() {
            for operation in operations {
                if !self.admit_operation(doc, operation) {
                    return false;
                }
            }
        }
        self.edits.admit(member)
    }

    /// Whether no node or compilation is described by its items, and no reference can depend on their
    /// positions. That takes an item which is a map or a list, here or in a copy.
    fn is_only_data(&self, key: &Key) -> bool {
        let hierarchy = self.state.hierarchy();
        let has_only_scalars = |view: &View| {
            let list = hierarchy.value(view, key).unwrap_or(Value::NULL);
            list.items().iter().all(|item| item.scalar().is_some())
        };
        !key.overlaps(&storage::root_key())
            && !key.overlaps(&Key::parse(KAPITAN_KEY))
            && hierarchy.views().iter().all(has_only_scalars)
    }

    /// Counts a removal. False unless the list has items before the operation, and after it.
    fn admit_operation(&mut self, doc: DocId, operation: &Operation) -> bool {
        let leaving = self.leaving.entry(doc).or_default();
        let item = match operation {
            Operation::InsertItems { before, .. } => before,
            Operation::Remove { target, .. } => {
                *leaving += 1;
                target
            }
            _ => return false,
        };
        let root = self.state.hierarchy().model[doc].root.as_ref();
        let list = root.and_then(|root| root.get(&item.key.parent()));
        list.is_some_and(|list| list.items().len() > *leaving)
    }
}
