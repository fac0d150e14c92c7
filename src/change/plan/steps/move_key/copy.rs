//! For the step `copy`: writes each writable definition a second time, at the new key.

use super::conversion::convert;
use super::prefixes::loses_override;
use super::route::Route;
use crate::analysis::index::Site;
use crate::base::data::Value;
use crate::base::key::Segment;
use crate::change::Operation;
use crate::change::plan::Planner;
use crate::change::plan::steps::overrides_a_parent;
use crate::change::plan::templates::{block_tagged, comes_from_tag};
use crate::rules::{KeyPlacement, Position};
use crate::syntax::reference::Prefix;
use crate::syntax::yaml::Node;
use crate::syntax::yaml::emit::Literal;

pub fn write(planner: &mut Planner<'_>, route: &Route<'_>, site: &Site<'_>) {
    let Route { step, from, to, .. } = route;
    let model = planner.model();
    let (Some(data), Some(entry)) = (&model[site.doc].data, site.hit.entry) else { return };
    let value = convert(step, Literal::of(site.hit.node, model.text(site.doc)));
    let existing = data.get(to);
    if existing.is_some_and(|existing| has_all_of(existing, &value.value)) {
        return;
    }
    if comes_from_tag(model, site) {
        return block_tagged(planner, site, from);
    }

    let target = planner.address(site.doc, to);
    let operation = if existing.is_some_and(Node::is_null) {
        Operation::Set { target: target.clone(), value }
    } else {
        let is_beside = from.parent() == to.parent();
        let position = is_beside.then_some(Position::After(entry.name));
        Operation::InsertAt {
            target: target.clone(),
            value,
            placement: KeyPlacement { position, comment: Vec::new() },
        }
    };
    planner.add(site.place, from, route.summary(), operation);

    if entry.prefix == Prefix::Override
        && !loses_override(route, data)
        && !overrides_a_parent(data, from)
    {
        planner.add(site.place, from, route.summary(), Operation::MarkOverride { target });
    }
}

/// Values that disagree are refused before, so it is enough that each key is there.
fn has_all_of(existing: &Node, value: &Value) -> bool {
    match value {
        Value::Map(entries) => {
            existing.map().is_some()
                && entries.iter().all(|(name, member)| {
                    let own = existing.get(&[Segment::Name(name.plain())]);
                    own.is_some_and(|own| has_all_of(own, member))
                })
        }
        _ => !existing.is_null() || *value == Value::NULL,
    }
}
