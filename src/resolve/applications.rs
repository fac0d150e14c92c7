//! The `applications` of a view, in which `~app` removes one.

use foldhash::{HashMap, HashSet};

use super::View;
use crate::base::data::Name;
use crate::base::dialect::ApplicationRemoval;
use crate::base::span::DocId;
use crate::model::Model;

#[derive(Default)]
struct ApplicationList {
    added: HashMap<Name, AddedApplication>,
    count: usize,
    /// Removals that have found nothing yet, in a dialect where those wait.
    waiting: HashSet<Name>,
}

struct AddedApplication {
    order: usize,
    by: DocId,
}

impl ApplicationList {
    fn add(&mut self, name: Name, by: DocId) {
        if !self.waiting.remove(&name) {
            self.added.entry(name).or_insert(AddedApplication { order: self.count, by });
            self.count += 1;
        }
    }

    fn remove_or_wait(&mut self, name: Name) {
        if self.added.remove(&name).is_none() {
            self.waiting.insert(name);
        }
    }

    fn in_order(&self) -> Vec<Name> {
        let mut names: Vec<Name> = self.added.keys().copied().collect();
        names.sort_by_key(|name| self.added[name].order);
        names
    }
}

/// In the order in which they were added. Only the items that are `wanted` are looked at.
pub(super) fn of(model: &Model, view: &View, wanted: impl Fn(Name) -> bool) -> Vec<Name> {
    let removal = model.dialect().application_removal;
    let mut list = ApplicationList::default();
    for doc in view.docs().filter(|&doc| !model[doc].applications.is_empty()) {
        let items = model[doc].applications.iter().copied().filter(|&item| wanted(item));
        if removal == ApplicationRemoval::EarlierOrNext {
            merge_with_waiting_removals(&mut list, items, doc);
            continue;
        }
        for name in items {
            let Some(removed) = removed_by(name) else {
                list.add(name, doc);
                continue;
            };
            let is_in_reach = |application: &AddedApplication| {
                removal == ApplicationRemoval::AnyEarlier
                    || doc == view.root
                    || application.by == doc
                    || view.chain(application.by).any(|include| include.doc == doc)
            };
            if list.added.get(&removed).is_some_and(is_in_reach) {
                list.added.remove(&removed);
            }
        }
    }
    list.in_order()
}

/// The file's own items cancel each other first.
fn merge_with_waiting_removals(
    list: &mut ApplicationList,
    items: impl Iterator<Item = Name>,
    doc: DocId,
) {
    let mut own = ApplicationList::default();
    for name in items {
        match removed_by(name) {
            Some(removed) => own.remove_or_wait(removed),
            None => own.add(name, doc),
        }
    }
    for &removed in &own.waiting {
        list.remove_or_wait(removed);
    }
    for name in own.in_order() {
        list.add(name, doc);
    }
}

fn removed_by(item: Name) -> Option<Name> {
    item.as_str().strip_prefix('~').map(Name::new)
}
