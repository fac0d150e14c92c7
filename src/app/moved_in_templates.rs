//! Warns of the class templates that still have the old name of what a migration has moved.

use std::collections::BTreeSet;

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
    let mut warn = |old: String, places: Vec<String>| {
        if !places.is_empty() {
            let message = format!(
                "templates are not edited, and these mention `{old}`; change them by hand: {}",
                places.join(", ")
            );
            warnings.push(Warning { message, nodes: Vec::new() });
        }
    };

    let moves = outcome.applied.iter().filter(|applied| is_move(rules, applied));
    let keys: BTreeSet<&Key> = moves.map(|applied| &applied.change.key).collect();
    for key in keys {
        warn(key.to_string(), template_mentions::of_key(model, key));
    }
    for Rewritten { before, after, .. } in outcome.verified.files() {
        if before.name != after.name {
            warn(before.name.to_string(), template_mentions::of_class(model, before.name));
        }
    }
    warnings
}

fn is_move(rules: &[&Rule], applied: &AppliedChange) -> bool {
    let steps = rules.iter().filter(|rule| rule.id == applied.rule).flat_map(|rule| &rule.steps);
    steps.map(|step| &step.action).any(|action| match action {
        Action::Move(step) => step.from.captures(&applied.change.key).is_some(),
        _ => false,
    })
}
