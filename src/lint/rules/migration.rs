//! A migration in memory, with each change and each skip as a finding. So `check` reports exactly
//! what `migrate` would do.

use super::{RuleFindings, finding};
use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::severity::Severity;
use crate::change::run::{
    self, AppliedChange, Options, Outcome, ReportedSkip, RuleNotice, UnwantedChange,
};
use crate::change::{Certainty, Origin};
use crate::lint::diagnostic::{Diagnostic, Remedy};
use crate::model::Model;
use crate::readers::Formulas;
use crate::resolve::Hierarchy;
use crate::rules::{Action, Rule};

pub fn find(hierarchy: &Hierarchy, rules: &[&Rule], formulas: &Formulas) -> RuleFindings {
    let model = &hierarchy.model;
    let mut outcome =
        run::run(hierarchy, rules, Options { formulas: Some(formulas), ..Options::default() });
    for rule in rules {
        drop_unwanted(&mut outcome, rule);
    }
    let rule_with = |id: Name| rules.iter().find(|rule| rule.id == id);

    let mut found = Vec::new();
    for applied in outcome.applied {
        if let Some(rule) = rule_with(applied.rule) {
            found.push(of_change(model, rule, applied));
        }
    }
    for skipped in outcome.skipped {
        if let Some(rule) = rule_with(skipped.rule)
            && is_worth_reporting(model, &skipped)
        {
            found.push(of_skip(model, rule, skipped));
        }
    }
    RuleFindings { diagnostics: found, slips: outcome.unmatched }
}

/// Nobody is asked for a change that the formulas in sight would not read. If that leaves a rule
/// with no move, its other steps are not due either.
fn drop_unwanted(outcome: &mut Outcome, rule: &Rule) {
    let unwanted: Vec<&UnwantedChange> =
        outcome.unwanted.iter().filter(|own| own.rule == rule.id).collect();
    let Some(first) = unwanted.first() else { return };
    let is_moved = |key: &Key| {
        rule.steps.iter().any(|step| matches!(&step.action, Action::Move(action) if action.from.captures(key).is_some()))
    };
    let is_unwanted = |key: &Key| unwanted.iter().any(|own| own.key == *key);
    let applied = outcome.applied.iter().map(|own| (own.rule, &own.change.key));
    let mut keys = applied.chain(outcome.skipped.iter().map(|own| (own.rule, &own.skip.key)));
    let has_wanted_move = keys.any(|(id, key)| id == rule.id && is_moved(key) && !is_unwanted(key));
    let drops_all = !has_wanted_move && unwanted.iter().any(|own| is_moved(&own.key));

    let stays = |id: Name, key: &Key| id != rule.id || !(drops_all || is_unwanted(key));
    outcome.applied.retain(|own| stays(own.rule, &own.change.key));
    outcome.skipped.retain(|own| stays(own.rule, &own.skip.key));
    let what = if drops_all { "it" } else { "a part of it" };
    let text = format!("{what} is not asked for, since {}", first.reason);
    outcome.unmatched.push(RuleNotice { rule: rule.id, text });
}

fn of_change(model: &Model, rule: &Rule, applied: AppliedChange) -> Diagnostic {
    let change = applied.change;
    let place = model.place(change.place);
    let diagnostic = match change.origin {
        Origin::Rewritten | Origin::Inferred => finding(rule, place, change.summary),
        Origin::Inherited { from, .. } => {
            let source = model.place(from);
            let message =
                format!("{}; it is inherited from {}", change.summary, model.shown(source.file));
            finding(rule, place, message).related(source, "the value comes from here")
        }
    };
    Diagnostic { remedy: Remedy::Migrate, nodes: applied.nodes, ..diagnostic.about(change.key) }
}

/// A doubt in a template is one that the user can resolve by looking at that place.
fn is_worth_reporting(model: &Model, skipped: &ReportedSkip) -> bool {
    let file = model.file_of(skipped.skip.place.doc);
    skipped.skip.certainty == Certainty::Certain || model[file].is_template()
}

fn of_skip(model: &Model, rule: &Rule, skipped: ReportedSkip) -> Diagnostic {
    let skip = skipped.skip;
    let mut diagnostic = finding(rule, model.place(skip.place), skip.message)
        .about(skip.key)
        .help("`reclint migrate` leaves this to a person");
    diagnostic.nodes = skipped.nodes;
    if skip.certainty != Certainty::Certain {
        diagnostic.severity = Severity::Warning;
    }
    diagnostic
}
