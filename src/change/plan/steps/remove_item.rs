//! `remove` with `item`: takes the item out of each writable definition of a list.

use std::collections::BTreeSet;

use foldhash::HashSet;

use crate::analysis::index::{Site, sites};
use crate::base::data::Value;
use crate::base::key::{Captures, Key, Segment};
use crate::base::span::{DocId, DocSpan};
use crate::change::plan::{Planner, read_only};
use crate::change::{Comments, Operation};
use crate::resolve::{Hierarchy, View, ViewList, provenance, written};
use crate::rules::RemoveItem;
use crate::syntax::yaml::Node;

pub fn plan(planner: &mut Planner<'_>, step: &RemoveItem) {
    let model = planner.model();
    let mut read_only_places = Vec::new();
    let mut outside = Vec::new();
    for site in planner.sites(&step.key) {
        let mut indexes = Vec::new();
        for index in model.item_positions(site.hit.node, &step.item) {
            let place = DocSpan { doc: site.doc, span: site.hit.node.items()[index].span };
            if !planner.covers(model.file(site.doc).path().as_str()) {
                outside.push(OutsideItem { place, key: site.hit.key.clone() });
            } else if !model[site.doc].is_writable() {
                read_only_places.push(place);
            } else if planner.applies_at(place, &site.hit.key, &site.hit.captures) {
                indexes.push(index);
            }
        }
        remove_items(planner, step, &site, &indexes);
    }

    let what = format!("`{}` keeps the item", step.key);
    read_only::warn_in_scope(planner, &read_only_places, &Captures::default(), &what);
    warn_of_other_layers(planner, step, &outside);
    warn_of_references(planner, step);
}

/// The item in a file that `paths` or `except` leaves out.
struct OutsideItem {
    place: DocSpan,
    key: Key,
}

/// No layer can take out what another one adds.
fn warn_of_other_layers(planner: &mut Planner<'_>, step: &RemoveItem, outside: &[OutsideItem]) {
    let hierarchy = planner.hierarchy();
    let mut places = Vec::new();
    let mut nodes = BTreeSet::new();
    for OutsideItem { place, key } in
        outside.iter().filter(|item| !planner.is_excepted(item.place.doc))
    {
        let captures = step.key.captures(key).unwrap_or_default();
        let mut views: Vec<&View> = hierarchy.containing(place.doc).collect();
        views.retain(|view| {
            planner.is_about(view, &captures) && written::has_item(hierarchy, view, key, &step.item)
        });
        if !views.is_empty() {
            places.push(*place);
            nodes.extend(views.iter().filter(|view| view.is_node()).map(|view| view.name));
        }
    }
    if !places.is_empty() {
        let message = format!(
            "`{}` may still get the item from {}; remove it there, or set the whole list",
            step.key,
            planner.some_places(&places)
        );
        planner.warn(message, Vec::from_iter(nodes));
    }
}

fn is_item(step: &RemoveItem, item: &Node) -> bool {
    item.resembles(&step.item)
}

fn remove_items(planner: &mut Planner<'_>, step: &RemoveItem, site: &Site<'_>, indexes: &[usize]) {
    let (key, items) = (&site.hit.key, site.hit.node.items());
    let Some(&first) = indexes.first() else { return };
    let place = DocSpan { doc: site.doc, span: items[first].span };
    let summary = format!("`{key}` loses an item");

    if indexes.len() == items.len() && !is_set_elsewhere(planner, step, site) {
        let target = planner.address(site.doc, key);
        let operation = Operation::Set { target, value: Value::List(Vec::new()).into() };
        planner.rewrite(place, key, summary, operation);
        return;
    }
    for &index in indexes {
        let target = planner.address(site.doc, &key.join(&[Segment::Index(index)]));
        let operation = Operation::Remove { target, comments: Comments::Remove };
        planner.rewrite(place, key, summary.clone(), operation);
    }
}

/// An emptied list can go if every view has another that stays. Otherwise it is written as `[]`,
/// since code and references may need the key.
fn is_set_elsewhere(planner: &Planner<'_>, step: &RemoveItem, site: &Site<'_>) -> bool {
    let stays = |list: &Node| list.items().iter().any(|item| !is_item(step, item));
    planner.hierarchy().containing(site.doc).all(|view| {
        let definitions = provenance::direct(planner.model(), view, &site.hit.key);
        definitions.iter().any(|other| stays(&other.entry.value))
    })
}

/// The item may come by a reference, which no edit of the list can stop.
fn warn_of_references(planner: &mut Planner<'_>, step: &RemoveItem) {
    let hierarchy = planner.hierarchy();
    let mut with_references: HashSet<DocId> = HashSet::default();
    for site in sites(hierarchy, &step.key) {
        if !site.hit.node.inert {
            with_references.insert(site.doc);
        }
    }

    let mut nodes = Vec::new();
    for id in hierarchy.touched_by(with_references) {
        let view = &hierarchy[id];
        if !view.is_node() {
            continue;
        }
        for ResolvedCount { key, count } in resolved_counts(hierarchy, view, step) {
            let mut in_layers = 0;
            for definition in provenance::direct(&hierarchy.model, view, &key) {
                in_layers +=
                    hierarchy.model.item_positions(&definition.entry.value, &step.item).len();
            }
            let captures = step.key.captures(&key).unwrap_or_default();
            if count > in_layers && !key.enters_list() && planner.is_about(view, &captures) {
                nodes.push(view.name);
                break;
            }
        }
    }
    if !nodes.is_empty() {
        let message = format!(
            "`{}` still gets the item through a reference; `reclint explain` shows which",
            step.key
        );
        planner.warn(message, nodes);
    }
}

/// How often one list of a view has the item.
struct ResolvedCount {
    key: Key,
    count: usize,
}

fn resolved_counts(hierarchy: &Hierarchy, view: &View, step: &RemoveItem) -> Vec<ResolvedCount> {
    if step.key.is_fixed() {
        let key = step.key.fixed_start();
        let count = ViewList::Parameter(key.clone()).count(hierarchy, view, &step.item);
        return vec![ResolvedCount { key, count }];
    }
    let mut counts = Vec::new();
    for list in hierarchy.matched_values(view, &step.key) {
        let count = list.value.items().iter().filter(|item| item.resembles(&step.item)).count();
        counts.push(ResolvedCount { key: list.key, count });
    }
    counts
}
