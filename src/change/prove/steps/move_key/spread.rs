//! `spread`, in one view: the flags that are on are exactly the values that were chosen.

use std::collections::BTreeSet;

use super::meaning;
use super::view::last_layer;
use crate::base::data::{Name, Scalar, Value};
use crate::base::key::Key;
use crate::change::prove::plain_data;
use crate::change::prove::views::{KeyMove, ViewPair};
use crate::resolve::{Hierarchy, provenance};
use crate::rules::Move;

const OFF: Value = Value::Scalar(Scalar::Bool(false));
const ON: Value = Value::Scalar(Scalar::Bool(true));

/// The flags that one old key turns into.
pub struct Flags<'a> {
    pub step: &'a Move,
    pub route: &'a KeyMove,
    pub flag: Name,
}

/// Checks which flags are on, and then takes them out of both sides, which must otherwise be equal.
pub fn check(
    step: &Move,
    flag: Name,
    pair: &mut ViewPair<'_>,
    route: &KeyMove,
    value: &Value,
) -> Result<(), String> {
    let flags = Flags { step, route, flag };
    let choice = flags.whole_choice(pair, value);
    let wanted = flags.wanted(pair, value, &choice);
    let mut on = BTreeSet::new();
    for &name in &choice {
        let key = flags.key(name);
        let old = pair.expected.parameters.take(&key);
        let new = pair.actual.parameters.take(&key);
        plain_data::prune_parents(&mut pair.expected.parameters, &key);
        plain_data::prune_parents(&mut pair.actual.parameters, &key);
        if new != old && new != Some(ON) && new != Some(OFF) {
            return Err(format!("`{key}` would be neither true nor false"));
        }
        if new.is_some_and(|new| new != OFF) {
            on.insert(name);
        }
    }
    if on != wanted {
        return Err(format!(
            "`{flag}` would be on for [{}] instead of [{}]",
            list(&on),
            list(&wanted)
        ));
    }
    Ok(())
}

fn list(names: &BTreeSet<Name>) -> String {
    names.iter().map(|name| name.as_str()).collect::<Vec<_>>().join(", ")
}

fn members(value: Value) -> Vec<Value> {
    match value {
        Value::List(items) => items,
        single => vec![single],
    }
}

impl Flags<'_> {
    pub fn key(&self, name: Name) -> Key {
        self.route.to.child(name).child(self.flag)
    }

    /// The names that a value of the old key chooses.
    pub fn chosen_by(&self, value: &Value) -> BTreeSet<Name> {
        let mut names = BTreeSet::new();
        for member in members(value.clone()) {
            for name in members(meaning::converted(self.step, member)) {
                names.insert(Name::new(&name.python()));
            }
        }
        names
    }

    /// The names that the rule lists, and those that any document in use gives to the old key.
    pub fn known_names(&self, hierarchy: &Hierarchy) -> BTreeSet<Name> {
        let mut names: BTreeSet<Name> = self.step.values.iter().copied().collect();
        for (_, document) in hierarchy.documents() {
            if let Some(node) = document.written(&self.route.from) {
                names.extend(self.chosen_by(&node.to_value()));
            }
        }
        names
    }

    /// The names whose flags the step may touch in this view.
    fn whole_choice(&self, pair: &ViewPair<'_>, value: &Value) -> BTreeSet<Name> {
        let before = pair.attempt.before;
        let mut choice = self.chosen_by(value);
        choice.extend(&self.step.values);
        for layer in provenance::direct(&before.model, pair.old_view, &self.route.from) {
            choice.extend(self.chosen_by(&layer.entry.value.to_value()));
        }
        // A shared file may switch off what only other views have.
        let blocks = pair.actual.parameters.get(&self.route.to).map_or(&[][..], Value::entries);
        for (name, _) in blocks {
            let name = name.plain();
            if !choice.contains(&name)
                && pair.actual.parameters.get(&self.key(name)) == Some(&OFF)
                && self.known_names(before).contains(&name)
            {
                choice.insert(name);
            }
        }
        choice
    }

    /// A layer after the old key may have flags already. If it switches one on, it overrides the
    /// whole old value. If it only switches some off, the others stay on.
    fn wanted(
        &self,
        pair: &ViewPair<'_>,
        value: &Value,
        choice: &BTreeSet<Name>,
    ) -> BTreeSet<Name> {
        let old_layer = last_layer(pair, &self.route.from);
        let mut chosen = self.chosen_by(value);
        let mut switched_on = BTreeSet::new();
        for &name in choice {
            let key = self.key(name);
            let Some(state) = pair.expected.parameters.get(&key) else { continue };
            if last_layer(pair, &key) <= old_layer {
                continue;
            }
            if *state == OFF {
                chosen.remove(&name);
            } else {
                switched_on.insert(name);
            }
        }
        if switched_on.is_empty() { chosen } else { switched_on }
    }
}
