//! `append`: gives an item to each view that has the list and lacks the item.
//!
//! The lists of a view's layers are joined, so the item must go into just one of them. A layer that
//! has the list is tried first, and then one that inherits it.

use std::collections::BTreeMap;

use foldhash::HashSet;

use crate::analysis::index::Site;
use crate::base::data::Value;
use crate::base::key::{Captures, Key, Segment};
use crate::base::span::DocId;
use crate::change::Operation;
use crate::change::plan::hosts::{self, HostSearch, Hosts};
use crate::change::plan::new_key::{self, NewKey};
use crate::change::plan::{Planner, read_only};
use crate::model::Model;
use crate::resolve::provenance::{self, Definition};
use crate::resolve::{Hierarchy, View, ViewId, written};
use crate::rules::{Append, End, ItemPosition, KeyPlacement};
use crate::syntax::reference::Prefix;
use crate::syntax::yaml::Node;
use crate::syntax::yaml::emit::Literal;

#[derive(Default)]
struct MatchedList {
    captures: Captures,
    /// Only the views of these documents are looked at.
    docs: Vec<DocId>,
}

pub fn plan(planner: &mut Planner<'_>, step: &Append) {
    let mut lists: BTreeMap<Key, MatchedList> = BTreeMap::new();
    let mut in_items = Vec::new();
    for site in planner.sites(&step.key) {
        if site.hit.key.enters_list() {
            in_items.push(site);
        } else if !site.hit.key.is_empty() {
            let list = lists.entry(site.hit.key).or_default();
            list.captures = site.hit.captures;
            list.docs.push(site.doc);
        }
    }
    let is_one_key = step.key.is_fixed() && in_items.is_empty();
    if is_one_key {
        lists.entry(step.key.fixed_start()).or_default().docs = hosts::editable(planner);
    }

    append_in_items(planner, step, &in_items);
    for (key, list) in &lists {
        let item = step.item.for_match(&list.captures);
        let served = HashSet::default();
        let mut appender = ItemAppender {
            hierarchy: planner.hierarchy(),
            key,
            item,
            position: &step.position,
            is_one_key,
            served,
        };
        appender.serve_all(planner, list);
        if is_one_key {
            appender.warn_of_other_types(planner, &list.captures);
        }
    }
}

/// No other layer can reach a list inside a list item.
fn append_in_items(planner: &mut Planner<'_>, step: &Append, sites: &[Site<'_>]) {
    let mut read_only_places = Vec::new();
    for site in sites {
        let item = step.item.for_match(&site.hit.captures);
        if site.hit.node.list().is_none() || planner.model().has_item(site.hit.node, &item.value) {
            continue;
        }
        if !planner.model()[site.doc].is_writable() {
            read_only_places.push(site.place);
        } else if planner.applies_to(site) {
            write(planner, site.doc, &site.hit.key, item, &step.position);
        }
    }
    let what = format!("`{}` does not get the item", step.key);
    read_only::warn_in_scope(planner, &read_only_places, &Captures::default(), &what);
}

fn write(planner: &mut Planner<'_>, doc: DocId, key: &Key, item: Literal, position: &ItemPosition) {
    let model = planner.model();
    let place = new_key::place_or_start(model, doc, key);
    let mut summary = format!("`{key}` gets an item");
    let items = item.in_list();
    let operation = match model[doc].written(key) {
        None => {
            return NewKey { key, value: items, placement: KeyPlacement::default() }
                .write(planner, place, summary);
        }
        Some(own) if own.is_null() => {
            Operation::Set { target: planner.address(doc, key), value: items }
        }
        Some(own) => {
            let index = index_for(model, own, position).unwrap_or_else(|| {
                summary += "; it goes last, since its neighbour is not in this list";
                own.items().len()
            });
            let before = planner.address(doc, &key.join(&[Segment::Index(index)]));
            Operation::InsertItems { before, items }
        }
    };
    planner.add(place, key, summary, operation);
}

fn index_for(model: &Model, list: &Node, position: &ItemPosition) -> Option<usize> {
    let first_of = |item| model.item_positions(list, item).first().copied();
    match position {
        ItemPosition::End(End::First) => Some(0),
        ItemPosition::End(End::Last) => Some(list.items().len()),
        ItemPosition::After(item) => Some(first_of(item)? + 1),
        ItemPosition::Before(item) => first_of(item),
    }
}

struct ItemAppender<'a> {
    hierarchy: &'a Hierarchy,
    key: &'a Key,
    item: Literal,
    position: &'a ItemPosition,
    /// With no wildcard, a file that `paths` names gets the list if it has none.
    is_one_key: bool,
    /// The views that get the item from a change, or that a skip stands for.
    served: HashSet<ViewId>,
}

impl<'a> ItemAppender<'a> {
    fn serve_all(&mut self, planner: &mut Planner<'_>, list: &MatchedList) {
        let is_meant = |view: &View| {
            let is_named = self.is_one_key && view.docs().any(|doc| planner.is_named(doc));
            is_named || self.has_list(view)
        };
        let hosts = Hosts::new(planner, &list.docs, &list.captures, is_meant);
        for &id in &hosts.recipients {
            let view = &self.hierarchy[id];
            if !self.has_item(id) && !new_key::is_ignored_in_view(planner, view, self.key) {
                self.serve(planner, &hosts, view);
            }
        }
    }

    fn serve(&mut self, planner: &mut Planner<'_>, hosts: &Hosts<'_>, view: &View) {
        let model = &self.hierarchy.model;
        let Some(last_own) = hosts::last_own_layer(planner, view) else { return };
        let last_own = view.layers[last_own].doc;
        let place = new_key::place_or_start(model, last_own, self.key);
        if !self.reaches(last_own, view) {
            let message = format!(
                "`{}` does not get the item where a later layer replaces the list",
                self.key
            );
            return planner.warn(message, self.hierarchy.node_names([view.root]));
        }

        let obstacle = self.obstacle(view);
        let host = if obstacle.is_none() { self.host_for(planner, hosts, view) } else { None };
        let Some(host) = host else {
            let reason = obstacle.unwrap_or(
                "each file that could take it gives the list by a reference, or would also change \
                 views that have the item or should stay as they are",
            );
            let message =
                format!("{} lacks the item in `{}`, but {reason}", view.describe(model), self.key);
            return planner.skip(place, self.key, message);
        };

        for &other in self.hierarchy.view_ids(host) {
            if self.reaches(host, &self.hierarchy[other]) {
                self.served.insert(other);
            }
        }
        write(planner, host, self.key, self.item.clone(), self.position);
    }

    fn host_for(&self, planner: &mut Planner<'_>, hosts: &Hosts<'_>, view: &View) -> Option<DocId> {
        let last_own = hosts::last_own_layer(planner, view)?;
        let source = self.in_force(view).first().copied();
        let first_layer = match source {
            Some(source) if source.layer <= last_own => source.layer,
            _ => 0,
        };
        let search = HostSearch { view, first_layer, source: source.map(|source| source.doc) };
        let lacks_list = |doc| self.own_value(doc).is_none();
        hosts.choose(planner, &search, lacks_list, |doc| self.fits(doc, view))
    }

    fn obstacle(&self, view: &View) -> Option<&'static str> {
        let is_list = |value: &Value| matches!(value, Value::List(_));
        if !is_list(&self.item.value) && written::has_list(self.hierarchy, view, self.key) {
            return None;
        }
        match self.hierarchy.value(view, self.key) {
            Some(Value::List(items))
                if is_list(&self.item.value) && !items.iter().any(is_list) && !items.is_empty() =>
            {
                Some("`value` is a list, which would become one item; write a step for each item")
            }
            Some(value) if !is_list(&value) && value != Value::NULL && !value.holds_open() => {
                Some("that key is no list")
            }
            _ => None,
        }
    }

    fn fits(&self, doc: DocId, view: &View) -> bool {
        let would_have_two =
            |&id: &ViewId| self.reaches(doc, &self.hierarchy[id]) && self.has_item(id);
        self.own_value(doc).is_none_or(|own| own.list().is_some() || own.is_null())
            && self.reaches(doc, view)
            && !self.hierarchy.view_ids(doc).iter().any(would_have_two)
    }

    fn own_value(&self, doc: DocId) -> Option<&'a Node> {
        self.hierarchy.model[doc].written(self.key)
    }

    /// The definitions from the last one on that replaces the list.
    fn in_force(&self, view: &View) -> Vec<Definition<'a>> {
        let mut definitions = provenance::live(&self.hierarchy.model, view, self.key);
        definitions.drain(..definitions.iter().rposition(replaces).unwrap_or(0));
        definitions
    }

    /// Whether an item in this document would be in the view's list.
    fn reaches(&self, doc: DocId, view: &View) -> bool {
        let layer = view.position(doc).unwrap_or(0);
        let is_replaced =
            self.in_force(view).first().is_some_and(|first| replaces(first) && first.layer > layer);
        !is_replaced && !provenance::is_discarded(&self.hierarchy.model, view, doc, self.key)
    }

    fn has_list(&self, view: &View) -> bool {
        !self.in_force(view).is_empty() && written::has_list(self.hierarchy, view, self.key)
    }

    fn has_item(&self, id: ViewId) -> bool {
        let (view, item) = (&self.hierarchy[id], &self.item.value);
        self.served.contains(&id)
            || self
                .in_force(view)
                .iter()
                .any(|own| own.beyond == 0 && self.hierarchy.model.has_item(&own.entry.value, item))
            || written::has_item(self.hierarchy, view, self.key, item)
    }

    fn warn_of_other_types(&self, planner: &mut Planner<'_>, captures: &Captures) {
        let mut nodes = Vec::new();
        for (id, view) in self.hierarchy.iter().filter(|(_, view)| view.is_node()) {
            if !self.served.contains(&id)
                && !self.in_force(view).is_empty()
                && !written::has_list(self.hierarchy, view, self.key)
                && self.hierarchy.value(view, self.key).is_some()
                && planner.is_about(view, captures)
            {
                nodes.push(view.name);
            }
        }
        if !nodes.is_empty() {
            planner
                .warn(format!("`{}` does not get the item where it is no list", self.key), nodes);
        }
    }
}

fn replaces(definition: &Definition<'_>) -> bool {
    let entry = definition.entry;
    definition.beyond == 0 && (entry.prefix == Prefix::Override || entry.value.is_null())
}
