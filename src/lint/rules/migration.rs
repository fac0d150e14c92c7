//! A migration in memory, with each change and each skip as a finding. So `check` reports exactly
//! what `migrate` would do.

use std::collections::BTreeSet;

use super::{RuleFindings, finding};
use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::severity::Severity;
use crate::base::span::DocSpan;
use crate::change::run::{self, AppliedChange, Options, Outcome, ReportedSkip, RuleNotice};
use crate::change::{Certainty, Origin, new_files};
use crate::lint::diagnostic::{Diagnostic, Remedy};
use crate::model::Model;
use crate::readers::Formulas;
use crate::resolve::Hierarchy;
use crate::rules::{Action, Rule};

pub fn find(hierarchy: &Hierarchy, rules: &[&Rule], formulas: &Formulas) -> RuleFindings {
    let with_new = new_files::reserved(&hierarchy.model, rules).map(|own| hierarchy.after(own));
    let hierarchy = with_new.as_ref().unwrap_or(hierarchy);
    let model = &hierarchy.model;
    let mut outcome =
        run::run(hierarchy, rules, Options { formulas: Some(formulas), ..Options::default() });
    // A finding needs a file to point at.
    let exists = |place: DocSpan| !model.snapshot().is_reserved(model.file_of(place.doc));
    outcome.applied.retain(|applied| exists(applied.change.place));
    outcome.skipped.retain(|skipped| exists(skipped.skip.place));
    let mut notices = std::mem::take(&mut outcome.unmatched);
    for rule in rules {
        notices.extend(drop_unwanted(&mut outcome, rule));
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
    RuleFindings { diagnostics: found, slips: notices }
}

/// Nobody is asked for a change that the formulas in sight would not read. If that leaves a rule
/// with no move, its other steps are not due either.
fn drop_unwanted(outcome: &mut Outcome, rule: &Rule) -> Option<RuleNotice> {
    let first = outcome.unwanted.iter().find(|own| own.rule == rule.id)?;
    let unwanted = outcome.unwanted.iter().filter(|own| own.rule == rule.id);
    let unwanted: BTreeSet<&Key> = unwanted.map(|own| &own.key).collect();

    let mut moved = BTreeSet::new();
    let applied = outcome.applied.iter().map(|own| (own.rule, &own.change.key));
    for (id, key) in applied.chain(outcome.skipped.iter().map(|own| (own.rule, &own.skip.key))) {
        if id == rule.id && moves(rule, key) {
            moved.insert(key);
        }
    }
    let drops_all = !moved.is_empty() && moved.is_subset(&unwanted);

    let is_dropped = |id: Name, key: &Key| id == rule.id && (drops_all || unwanted.contains(key));
    outcome.applied.retain(|own| !is_dropped(own.rule, &own.change.key));
    outcome.skipped.retain(|own| !is_dropped(own.rule, &own.skip.key));
    let what = if drops_all { "it" } else { "a part of it" };
    Some(RuleNotice {
        rule: rule.id,
        text: format!("{what} is not asked for, since {}", first.reason),
    })
}

fn moves(rule: &Rule, key: &Key) -> bool {
    rule.steps.iter().any(|step| match &step.action {
        Action::Move(action) => action.from.captures(key).is_some(),
        _ => false,
    })
}

fn of_change(model: &Model, rule: &Rule, applied: AppliedChange) -> Diagnostic {
    let change = applied.change;
    let place = model.place(change.place);
    let diagnostic = match change.origin {
        Origin::Rewritten | Origin::Added | Origin::Inferred => {
            finding(rule, place, change.summary)
        }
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
