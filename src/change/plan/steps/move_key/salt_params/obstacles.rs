//! What keeps a host from having its value at the new name. The nodes may be out of sight, so this
//! goes by the layers of the host.

use std::collections::BTreeSet;

use super::HostMove;
use crate::base::data::Value;
use crate::base::key::Key;
use crate::base::span::{DocId, DocSpan};
use crate::base::wording;
use crate::change::plan::steps::move_key::conversion::convert;
use crate::change::plan::{MOST_NAMED, Planner};
use crate::model::Model;
use crate::resolve::provenance;
use crate::rules::Move;

/// For the entries that get the new name.
pub fn check_changing(planner: &mut Planner<'_>, step: &Move, moves: &[&HostMove<'_>]) {
    for own in moves {
        let hierarchy = planner.hierarchy();
        let model = &hierarchy.model;
        let key = &own.entry.key;
        let Some(last) = provenance::direct(model, &hierarchy[own.host.master], key).pop() else {
            continue;
        };
        let cause = rival_entry(own)
            .or_else(|| collision(model, step, own))
            .or_else(|| appended_list(model, step, own));
        if let Some(cause) = cause {
            block_once(planner, own, last.place(model), &cause);
        }
    }
}

/// Layers decide between two entries under one parent. Between others, the master does.
fn rival_entry(own: &HostMove<'_>) -> Option<String> {
    let rival = own.host.entries.iter().find(|other| {
        other.entry.param() == own.moved.to && other.entry.key.parent() != own.entry.key.parent()
    })?;
    Some(format!(
        "the nodes that the Salt master makes from this entry get `{}` from `{}` already; remove \
         one of the two",
        own.moved.to, rival.entry.key
    ))
}

fn collision(model: &Model, step: &Move, own: &HostMove<'_>) -> Option<String> {
    if !step.exclusive {
        return None;
    }
    let to = &own.moved.to;
    let place = first_definition(model, own, to, |value| value != own.value)?;
    Some(format!(
        "the nodes that the Salt master makes from this entry get `{to}` from {} already; with \
         --accept-changes, the entry wins",
        model.locate_in(place)
    ))
}

/// The master's own reclass would take the `~` from an entry, so it never reaches a node.
fn appended_list(model: &Model, step: &Move, own: &HostMove<'_>) -> Option<String> {
    let new_value = convert(step, own.value.clone().into()).value;
    if own.value.scalar().is_none() || !matches!(new_value, Value::List(_)) {
        return None;
    }
    let has_content = |value: &Value| *value != Value::NULL && *value != Value::List(Vec::new());
    let gives_content = |old: &Value| has_content(&convert(step, old.clone().into()).value);
    let place = first_definition(model, own, &own.moved.from, gives_content)
        .or_else(|| first_definition(model, own, &own.moved.to, has_content))?;
    // The file of a node is what the entry turns into, and not a layer beneath it.
    if !model[place.doc].is_class() {
        return None;
    }
    Some(format!(
        "the list from this entry would be appended to that of {}, and the Salt master cannot \
         write a `~`; remove that default first",
        model.locate_in(place)
    ))
}

/// Among the files of a host, classes first.
fn first_definition(
    model: &Model,
    own: &HostMove<'_>,
    key: &Key,
    counts: impl Fn(&Value) -> bool,
) -> Option<DocSpan> {
    let mut places = Vec::new();
    for &doc in own.host.layers.iter().filter(|doc| doc.file().is_some()) {
        if let Some(entry) = model[doc].written_entry(key)
            && counts(&entry.value.to_value())
        {
            places.push(DocSpan { doc, span: entry.key_span });
        }
    }
    places.into_iter().min_by_key(|place| (!model[place.doc].is_class(), *place))
}

/// For the entries that keep the old name.
pub fn check_unchanged(planner: &mut Planner<'_>, moves: &[&HostMove<'_>]) {
    let hierarchy = planner.hierarchy();
    let model = &hierarchy.model;
    let docs_by_key = planner.docs_by_key();
    let mut left_out = BTreeSet::new();
    for own in moves {
        let Some(stay) = why_it_stays(planner, own) else { continue };
        let mut docs = docs_by_key.get(&own.moved.from).into_iter().flatten();
        let is_needed = docs.any(|&doc| own.host.may_have_layer(doc));
        let has_derived_node =
            own.host.nodes.iter().any(|&id| model[hierarchy[id].root].is_derived());

        match stay {
            Stay::OutOfReach { place, cause } => {
                if is_needed || planner.is_in_scope(place, &own.moved.captures) {
                    block_once(planner, own, place, &cause);
                }
            }
            Stay::LeftOut(place) if is_needed && has_derived_node => {
                let cause = "the Salt master makes it for nodes from this entry, which the step \
                             leaves out; let the step apply here too";
                block_once(planner, own, place, cause);
            }
            // The nodes that exist have files, and the rule may mean only those.
            Stay::LeftOut(place) if is_needed => {
                left_out.insert(model.place(place));
            }
            Stay::LeftOut(_) => {}
        }
    }

    if !left_out.is_empty() && planner.has_changes_under_paths() {
        let places: Vec<String> = left_out.into_iter().map(|place| model.locate(place)).collect();
        let message = format!(
            "nodes that the Salt master makes anew would still get the old name, from {}",
            wording::some_of(&places, MOST_NAMED)
        );
        planner.warn(message, Vec::new());
    }
}

enum Stay {
    /// By `paths`, `except`, `when` or an inline ignore.
    LeftOut(DocSpan),
    OutOfReach {
        place: DocSpan,
        cause: String,
    },
}

/// `None` if there is nothing to tell: the host has the new name too, or the entry is blocked.
fn why_it_stays(planner: &Planner<'_>, own: &HostMove<'_>) -> Option<Stay> {
    let hierarchy = planner.hierarchy();
    let model = &hierarchy.model;
    let master = &hierarchy[own.host.master];
    let key = &own.entry.key;
    let is_blocked = |doc: DocId| planner.is_blocked(doc, key);
    if own.moved.new_entry.as_ref().is_ok_and(|new| own.host.has_entry(new))
        || master.docs().any(is_blocked)
    {
        return None;
    }

    let Some(last) = provenance::direct(model, master, key).pop() else {
        let place = provenance::definitions(model, master, key).pop()?.place(model);
        let cause = format!(
            "the Salt master makes it for nodes from `{key}`, which comes through this \
             reference; write the entries out here first"
        );
        return Some(Stay::OutOfReach { place, cause });
    };
    let place = last.place(model);
    if model[last.doc].is_writable() || master.writable_includer(model, last.doc).is_some() {
        return Some(Stay::LeftOut(place));
    }
    let cause = "the Salt master makes it for nodes from this entry, which is read-only, and no \
                 writable file includes it; `--writable GLOB` lets the step edit it";
    Some(Stay::OutOfReach { place, cause: cause.to_owned() })
}

/// Many hosts may share one entry.
fn block_once(planner: &mut Planner<'_>, own: &HostMove<'_>, place: DocSpan, cause: &str) {
    if !planner.is_blocked(place.doc, &own.entry.key) {
        let message = format!("`{}` cannot become `{}`: {cause}", own.moved.from, own.moved.to);
        planner.block(place, &own.entry.key, message);
    }
}
