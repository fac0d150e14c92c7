//! Finds an item in a list as a view has it. A rule may have a step for each item of a long list, so
//! such a list is kept, with a table of its items.

use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;

use super::{Hierarchy, View};
use crate::base::data::{Name, Value};
use crate::base::key::Key;
use crate::base::span::DocId;

const MOST_ITEMS_NOT_KEPT: usize = 128;
/// Each view may have a long list, and one step searches it only a few times.
const SEARCHES_BEFORE_KEPT: usize = 8;
/// In all lists together. Past it, a list is resolved for each search.
const MOST_KEPT_ITEMS: usize = 100_000;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum ViewList {
    Parameter(Key),
    /// As `View::class_names` gives them.
    Classes,
    Applications,
}

#[derive(Default)]
pub(super) struct LongLists(Mutex<KeptLists>);

#[derive(Default)]
struct KeptLists {
    lists: HashMap<LongListId, LongList>,
    items: usize,
    /// Of the long lists that are not kept.
    searches: HashMap<LongListId, usize>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct LongListId {
    root: DocId,
    /// A document has a view in each of its sites.
    view: Name,
    list: ViewList,
}

struct LongList {
    items: Vec<Value>,
    /// Positions in `items`.
    by_spelling: HashMap<String, Vec<usize>>,
    /// What `find` has given for each question.
    answers: HashMap<String, Option<Value>>,
}

impl LongList {
    fn new(items: Vec<Value>) -> LongList {
        let mut by_spelling: HashMap<String, Vec<usize>> = HashMap::default();
        for (position, item) in items.iter().enumerate() {
            by_spelling.entry(item.spelling()).or_default().push(position);
        }
        LongList { items, by_spelling, answers: HashMap::default() }
    }
}

impl KeptLists {
    /// Counts a search. If it returns true, there is room for the list.
    fn admit(&mut self, id: &LongListId, length: usize) -> bool {
        let searches = self.searches.entry(id.clone()).or_default();
        *searches += 1;
        if *searches <= SEARCHES_BEFORE_KEPT || self.items + length > MOST_KEPT_ITEMS {
            return false;
        }
        self.items += length;
        true
    }
}

impl ViewList {
    /// How many of its items resemble this one.
    pub fn count(&self, hierarchy: &Hierarchy, view: &View, item: &Value) -> usize {
        let in_items = |items: &[Value]| items.iter().filter(|own| own.resembles(item)).count();
        self.search(hierarchy, view, in_items, |long| {
            let spelled_alike = long.by_spelling.get(&item.spelling()).into_iter().flatten();
            spelled_alike.filter(|&&position| long.items[position].resembles(item)).count()
        })
    }

    /// Its first item that passes a test. `question` must tell that test from all others.
    pub fn find(
        &self,
        hierarchy: &Hierarchy,
        view: &View,
        question: String,
        passes: impl Fn(&Value) -> bool,
    ) -> Option<Value> {
        let find_in = |items: &[Value]| items.iter().find(|own| passes(own)).cloned();
        self.search(hierarchy, view, find_in, |long| {
            long.answers.entry(question).or_insert_with(|| find_in(&long.items)).clone()
        })
    }

    fn search<T>(
        &self,
        hierarchy: &Hierarchy,
        view: &View,
        in_items: impl FnOnce(&[Value]) -> T,
        in_kept: impl FnOnce(&mut LongList) -> T,
    ) -> T {
        let kept = || hierarchy.long_lists.0.lock().unwrap_or_else(PoisonError::into_inner);
        let id = LongListId { root: view.root, view: view.name, list: self.clone() };
        if let Some(long) = kept().lists.get_mut(&id) {
            return in_kept(long);
        }
        let Some(Value::List(items)) = self.value(hierarchy, view) else { return in_items(&[]) };
        if items.len() <= MOST_ITEMS_NOT_KEPT || !kept().admit(&id, items.len()) {
            return in_items(&items);
        }
        let long = LongList::new(items);
        in_kept(kept().lists.entry(id).or_insert(long))
    }

    fn value(&self, hierarchy: &Hierarchy, view: &View) -> Option<Value> {
        match self {
            ViewList::Parameter(key) => hierarchy.value(view, key),
            ViewList::Classes => Some(Value::names(&view.class_names(&hierarchy.model))),
            ViewList::Applications => Some(Value::names(&view.applications(&hierarchy.model))),
        }
    }
}
