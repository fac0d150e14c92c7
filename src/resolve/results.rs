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

impl Hierarchy {
    /// For reading several keys of one view.
    pub fn resolver<'a>(&'a self, view: &'a View) -> Resolver<'a> {
        Resolver::on_demand(&self.model, view, Mode::Whole(self.inventory()))
    }

    pub fn value(&self, view: &View, key: &[Segment]) -> Option<Value> {
        self.resolver(view).get(key)
    }

    /// The resolved values that a pattern matches.
    pub fn matched_values(&self, view: &View, pattern: &Pattern) -> Vec<MatchedValue> {
        let fixed = pattern.fixed_start();
        let rest = pattern.after_fixed_start();
        let Some(value) = self.value(view, &fixed) else { return Vec::new() };
        if rest.levels.is_empty() {
            return vec![MatchedValue { key: fixed, value }];
        }
        let tree = Node::from_value(&value, self.model.syntax());
        let mut matched = Vec::new();
        for hit in search::find_exact(&tree, &rest) {
            matched.push(MatchedValue { key: fixed.join(&hit.key), value: hit.node.to_value() });
        }
        matched
    }

    /// The first fault that is certain.
    pub fn fault(&self, view: &View) -> Option<Fault> {
        self.certain_faults(&[view]).into_iter().flatten().next()
    }

    /// Missing references stay open, so a broken view still has values.
    pub fn resolve(&self, view: &View) -> Resolved {
        let mut resolver = Resolver::for_full_run(&self.model, view, Mode::Whole(self.inventory()));
        let exports = ValueRef::Slot(resolver.run_all());
        let parameters = ValueRef::Slot(resolver.parameters());
        resolver.budget.forget_shared_values();
        let mut parameters = extract::copy_out(&mut resolver, parameters);
        let exports = extract::copy_out(&mut resolver, exports);
        if let Value::Map(entries) = &mut parameters
            && !self.model[view.root].is_standalone()
        {
            entries.retain(|(key, _)| key.as_str() != "_reclass_");
        }
        let mut faults = view.faults.clone();
        faults.extend(resolver.finish().faults);
        Resolved { parameters, exports, faults }
    }

    /// The fault with which reclass gives up on a node.
    pub fn verdict(&self, view: &View) -> Option<Fault> {
        if let Some(fault) = view.faults.first() {
            return Some(fault.clone());
        }
        Fault::decisive(&self.run(view, Mode::Verdict(self.inventory())).faults).cloned()
    }

    /// The faults of a view's values, without those of its files and includes.
    pub(super) fn value_faults(&self, view: &View) -> ResolverFindings {
        if view.is_whole() {
            self.run(view, Mode::Whole(self.inventory()))
        } else {
            self.run(view, Mode::Partial(self.inventory()))
        }
    }

    fn run(&self, view: &View, mode: Mode<'_>) -> ResolverFindings {
        let mut resolver = Resolver::for_full_run(&self.model, view, mode);
        resolver.run_all();
        resolver.finish()
    }

    /// Whether a fault is the model's own, and not due to something that is out of sight: an absent
    /// layer, a value from the deployment, or the rest of a node when a class is seen alone.
    pub fn is_certain(&self, view: &View, fault: &Fault) -> bool {
        match &fault.cause {
            Cause::ClassNotFound(name) => self.model.missing(*name).layer.is_none(),
            Cause::Unresolved { path, .. } => view.is_whole() && !self.is_supplied(view, path),
            Cause::Accident(_) | Cause::Query { .. } => view.is_whole(),
            _ => true,
        }
    }

    /// Whether the deployment fills in a key of a derived node.
    fn is_supplied(&self, view: &View, path: &[Segment]) -> bool {
        let Some(node) = self.model.derived_node(view.root) else { return false };
        let [Segment::Name(first), Segment::Name(name)] = path else { return false };
        first.as_str() == "_param" && node.supplied.contains(name)
    }
}
