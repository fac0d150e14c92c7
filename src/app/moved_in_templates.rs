//! Warns of the class templates that have the old name of what a migration has moved, or the new one.

use std::collections::BTreeMap;
use std::fmt::Display;

use crate::analysis::template_mentions;
use crate::base::key::Key;
use crate::change::Warning;
use crate::change::run::{AppliedChange, Outcome, Rewritten};
use crate::model::Model;
use crate::rules::{Action, Rule};

pub(super) fn warnings(model: &Model, rules: &[&Rule], outcome: &Outcome) -> Vec<Warning> {
    let mut warnings = Vec::new();
    if model.snapshot().templates.is_empty() {
        return warnings;
    }
    let mut warn = |text: String, places: Vec<String>| {
        if !places.is_empty() {
            let message = format!("{text}: {}", places.join(", "));
            warnings.push(Warning { message, nodes: Vec::new() });
        }
    };
    let of_old_name = |old: &dyn Display| {
        format!("templates are not edited, and these may mention `{old}`; change them by hand")
    };

    let mut moves = BTreeMap::new();
    for applied in &outcome.applied {
        if let Some(new_key) = new_key(rules, applied) {
            moves.insert(&applied.change.key, new_key);
        }
    }
    for (old, new) in moves {
        warn(of_old_name(old), template_mentions::of_key(model, old));
        let clash = format!("these templates may mention `{new}` already");
        warn(clash, template_mentions::of_key(model, &new));
    }
    for Rewritten { before, after, .. } in outcome.verified.files() {
        if before.name != after.name {
            warn(of_old_name(&before.name), template_mentions::of_class(model, before.name));
        }
    }
    warnings
}

/// `None` if the change is no move.
fn new_key(rules: &[&Rule], applied: &AppliedChange) -> Option<Key> {
    let key = &applied.change.key;
    let mut steps =
        rules.iter().filter(|rule| rule.id == applied.rule).flat_map(|rule| &rule.steps);
    steps.find_map(|step| match &step.action {
        Action::Move(step) => step.new_key(key),
        _ => None,
    })
}
