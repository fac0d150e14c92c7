//! A scalar replaces an earlier one. A list or a map merges with what is there, so it needs a `~`.

use std::collections::BTreeSet;

use crate::base::data::Value;
use crate::base::key::{Key, Segment};
use crate::base::span::DocId;
use crate::change::Operation;
use crate::change::plan::{Planner, new_key};
use crate::resolve::{Hierarchy, View, provenance};
use crate::syntax::reference::Prefix;

/// `writers` are the documents that have `value` once the step is done.
pub fn mark_where_needed(
    planner: &mut Planner<'_>,
    key: &Key,
    value: &Value,
    writers: &BTreeSet<DocId>,
) {
    let hierarchy = planner.hierarchy();
    for &doc in writers {
        let merges = |view: &View| {
            view.position(doc)
                .is_some_and(|layer| would_merge(hierarchy, view, key, layer, value, writers))
        };
        if hierarchy.containing(doc).any(merges) {
            let place = new_key::place_or_start(&hierarchy.model, doc, key);
            let summary =
                format!("`{key}` gets a `~`, so that it replaces the value of earlier layers");
            let target = planner.address(doc, key);
            planner.rewrite(place, key, summary, Operation::MarkOverride { target });
        }
    }
}

/// Whether something of the earlier layers would outlast `value` in this layer.
pub fn would_merge(
    hierarchy: &Hierarchy,
    view: &View,
    key: &Key,
    layer: usize,
    value: &Value,
    writers: &BTreeSet<DocId>,
) -> bool {
    // Deckhand has no `~`. Where a map merges all the same, the proof refuses it.
    if view.member.is_some() {
        return false;
    }
    let model = &hierarchy.model;
    let mut earlier = provenance::live(model, view, key);
    earlier.retain(|definition| definition.layer <= layer);
    let last_mark =
        earlier.iter().rposition(|own| own.beyond == 0 && own.entry.prefix == Prefix::Override);
    earlier.drain(..last_mark.unwrap_or(0));
    let first_layer = last_mark.map_or(0, |_| earlier[0].layer);
    // An absent class may give the key anything.
    let may_merge = |&gap: &usize| gap <= layer && (last_mark.is_none() || gap > first_layer);
    if value.scalar().is_none() && view.gaps.iter().any(may_merge) {
        return true;
    }

    let is_writer =
        |doc: DocId| writers.contains(&doc) && !provenance::is_discarded(model, view, doc, key);
    if view.layers[first_layer..layer].iter().any(|own| is_writer(own.doc)) && !hides(value, value)
    {
        return true;
    }
    earlier.retain(|definition| definition.layer < layer && !writers.contains(&definition.doc));
    earlier.iter().any(|definition| {
        // Only the resolver knows what a reference gives.
        let old = match definition.entry.value.template() {
            Some(_) => hierarchy.value(view, key),
            None => Some(definition.entry.value.to_value()),
        };
        old.is_some_and(|old| !hides(value, &old))
    })
}

/// Whether `new`, merged onto `old`, gives just `new`.
fn hides(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Scalar(_), Value::Scalar(_)) => true,
        (Value::List(_), Value::List(items)) => items.is_empty(),
        (Value::Map(_), Value::Map(entries)) => entries.iter().all(|(name, old)| {
            new.get(&[Segment::Name(name.plain())]).is_some_and(|new| hides(new, old))
        }),
        _ => *old == Value::NULL,
    }
}
