//! What rules find: all that `migrate` would change or skip, what a migration has left behind, and
//! what breaks a policy.

mod appended_lists;
mod migration;
mod policy;

use super::diagnostic::{Diagnostic, Help};
use crate::base::severity::Severity;
use crate::base::span::Place;
use crate::change::PathFilter;
use crate::change::run::RuleNotice;
use crate::readers::Formulas;
use crate::resolve::Hierarchy;
use crate::rules::{Action, Rule, Step};

pub struct RuleFindings {
    pub diagnostics: Vec<Diagnostic>,
    /// The parts of rules that match nothing, and are probably wrong.
    pub slips: Vec<RuleNotice>,
}

pub fn find(
    hierarchy: &Hierarchy,
    rules: &[&Rule],
    paths: PathFilter<'_>,
    formulas: &Formulas,
) -> RuleFindings {
    let mut found = migration::find(hierarchy, rules, formulas);
    for rule in rules {
        for step in &rule.steps {
            found.diagnostics.extend(find_for_step(hierarchy, rule, step, paths));
        }
    }
    found
}

/// What a step reports beyond its changes and skips.
fn find_for_step(
    hierarchy: &Hierarchy,
    rule: &Rule,
    step: &Step,
    paths: PathFilter<'_>,
) -> Vec<Diagnostic> {
    match &step.action {
        Action::Policy(policy) => policy::find(hierarchy, rule, step, policy, paths),
        Action::Move(action) if action.wrap => appended_lists::find(hierarchy, rule, action),
        _ => Vec::new(),
    }
}

/// A finding with the rule's severity, and with its summary as the advice.
fn finding(rule: &Rule, place: Place, message: String) -> Diagnostic {
    let severity = rule.severity.max(Severity::Warning);
    let mut diagnostic = Diagnostic::new(rule.id.as_str(), severity, place, message);
    if !rule.summary.is_empty() {
        diagnostic.help = Some(Help::Advice(rule.summary.clone()));
    }
    diagnostic
}
