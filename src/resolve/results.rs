//! What the views of a hierarchy resolve to: their values, and their faults.

use super::merge::ValueRef;
use super::mode::Mode;
use super::resolver::{Resolver, ResolverFindings};
use super::{Hierarchy, View, extract};
use crate::base::data::Value;
use crate::base::fault::{Cause, Fault};
use crate::base::key::{Key, Pattern, Segment};
use crate::syntax::yaml::{Node, search};

pub struct Resolved {
    pub parameters: Value,
    pub exports: Value,
    pub faults: Vec<Fault>,
}

/// A key that a pattern matches, with its resolved value.
pub struct MatchedValue {
    pub key: Key,
    pub value: Value,
}

pub(super) fn matched_values(
    hierarchy: &Hierarchy,
    view: &View,
    pattern: &Pattern,
) -> Vec<MatchedValue> {
    let fixed = pattern.fixed_start();
    let rest = pattern.after_fixed_start();
    let Some(value) = hierarchy.value(view, &fixed) else { return Vec::new() };
    if rest.levels.is_empty() {
        return vec![MatchedValue { key: fixed, value }];
    }
    let tree = Node::from_value(&value, hierarchy.model.syntax());
    let mut matched = Vec::new();
    for hit in search::find_exact(&tree, &rest) {
        matched.push(MatchedValue { key: fixed.join(&hit.key), value: hit.node.to_value() });
    }
    matched
}

pub(super) fn resolve(hierarchy: &Hierarchy, view: &View) -> Resolved {
    let mut resolver =
        Resolver::for_full_run(&hierarchy.model, view, Mode::Whole(hierarchy.inventory()));
    let exports = ValueRef::Slot(resolver.run_all());
    let parameters = ValueRef::Slot(resolver.parameters());
    resolver.budget.forget_shared_values();
    let mut parameters = extract::copy_out(&mut resolver, parameters);
    let exports = extract::copy_out(&mut resolver, exports);
    if let Value::Map(entries) = &mut parameters
        && !hierarchy.model[view.root].is_standalone()
    {
        entries.retain(|(key, _)| key.as_str() != "_reclass_");
    }
    let mut faults = view.faults.clone();
    faults.extend(resolver.finish().faults);
    Resolved { parameters, exports, faults }
}

pub(super) fn verdict(hierarchy: &Hierarchy, view: &View) -> Option<Fault> {
    if let Some(fault) = view.faults.first() {
        return Some(fault.clone());
    }
    Fault::decisive(&run(hierarchy, view, Mode::Verdict(hierarchy.inventory())).faults).cloned()
}

/// The faults of a view's values, without those of its files and includes.
pub(super) fn value_faults(hierarchy: &Hierarchy, view: &View) -> ResolverFindings {
    if view.is_whole() {
        run(hierarchy, view, Mode::Whole(hierarchy.inventory()))
    } else {
        run(hierarchy, view, Mode::Partial(hierarchy.inventory()))
    }
}

fn run(hierarchy: &Hierarchy, view: &View, mode: Mode<'_>) -> ResolverFindings {
    let mut resolver = Resolver::for_full_run(&hierarchy.model, view, mode);
    resolver.run_all();
    resolver.finish()
}

pub(super) fn is_certain(hierarchy: &Hierarchy, view: &View, fault: &Fault) -> bool {
    match &fault.cause {
        Cause::ClassNotFound(name) => hierarchy.model.missing(*name).layer.is_none(),
        Cause::Unresolved { path, .. } => view.is_whole() && !is_supplied(hierarchy, view, path),
        Cause::ReadTooEarly(_) | Cause::Query { .. } => view.is_whole(),
        _ => true,
    }
}

/// Whether the deployment fills in a key of a derived node.
fn is_supplied(hierarchy: &Hierarchy, view: &View, path: &[Segment]) -> bool {
    let Some(node) = hierarchy.model.derived_node(view.root) else { return false };
    let [Segment::Name(first), Segment::Name(name)] = path else { return false };
    first.as_str() == "_param" && node.supplied.contains(name)
}
