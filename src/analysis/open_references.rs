//! Judges the references that stay open in a node: is something out of sight likely to define them?
//!
//! The classes of a formula define its own top-level key, and now and then a `_param` that starts
//! with its name. Any other absent layer, such as a submodule of shared classes, may define anything.

use std::cell::LazyCell;

use foldhash::HashSet;

use super::effects::ResolvedView;
use crate::base::data::Name;
use crate::base::fault::Fault;
use crate::base::key::{Key, Segment};
use crate::model::Model;
use crate::model::salt::{formula_of, storage};
use crate::resolve::{View, cluster_of_node};

/// What may give keys to one node, and is not in sight.
pub struct UnseenSources<'m> {
    /// With `_` for `-`, as in the names of parameters.
    formulas: HashSet<String>,
    lacks_other_classes: bool,
    model: &'m Model,
    node: &'m View,
}

impl<'m> UnseenSources<'m> {
    pub fn of(model: &'m Model, node: &'m View) -> UnseenSources<'m> {
        let mut formulas = HashSet::default();
        let mut lacks_other_classes = false;
        for class in node.looked_up_names(model) {
            if model.class(class).is_some() || model.missing(class).layer.is_none() {
                continue;
            }
            match formula_of(class.as_str()) {
                Some(formula) => formulas.extend([formula.replace('-', "_")]),
                None => lacks_other_classes = true,
            }
        }
        UnseenSources { formulas, lacks_other_classes, model, node }
    }

    pub fn may_well_define(&self, path: &Key) -> bool {
        if self.lacks_other_classes {
            return true;
        }
        match path.get(1) {
            Some(Segment::Name(name)) if path.starts_with(&storage::params_key()) => {
                let name_text = name.as_str().replace('-', "_");
                let starts_it = |formula: &String| {
                    name_text.strip_prefix(formula).is_some_and(|rest| rest.starts_with('_'))
                };
                self.formulas.iter().any(starts_it) || self.is_filled_in(*name)
            }
            // The classes of one formula also set keys of others, such as its Linux users.
            _ => !self.formulas.is_empty(),
        }
    }

    /// Whether the deployment gives the node this parameter.
    fn is_filled_in(&self, name: Name) -> bool {
        let model = self.model;
        let of_cluster = model.derivation().cluster_params.get(&cluster_of_node(model, self.node));
        of_cluster.is_some_and(|names| names.contains(&name))
            || model.derived_node(self.node.root).is_some_and(|node| node.supplied.contains(&name))
    }
}

/// The references that are open in `new`, and were not in `old`, one for each key.
///
/// A class may leave a key to the nodes that include it, so there it counts only if the class has
/// lost its definition. In a node that is new, it counts only if nothing is likely to define it.
pub fn newly_open<'r>(old: Option<ResolvedView<'_>>, new: ResolvedView<'r>) -> Vec<&'r Fault> {
    let old_faults = old.iter().flat_map(|old| &old.resolved.faults);
    let mut known: HashSet<&Key> = old_faults.filter_map(Fault::missing_key).collect();
    let sources = LazyCell::new(|| UnseenSources::of(new.model, new.view));
    let counts = |key: &Key| match old {
        Some(_) if new.view.is_node() => true,
        Some(old) => old.resolved.parameters.get(key).is_some(),
        None => new.view.is_node() && !sources.may_well_define(key),
    };

    let mut found = Vec::new();
    for fault in &new.resolved.faults {
        if let Some(key) = fault.missing_key()
            && known.insert(key)
            && counts(key)
        {
            found.push(fault);
        }
    }
    found
}
