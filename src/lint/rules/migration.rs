//! A migration in memory, with each change and each skip as a finding. So `check` reports exactly
//! what `migrate` would do.

use super::{RuleFindings, finding};
use crate::base::data::Name;
use crate::base::severity::Severity;
use crate::change::run::{self, AppliedChange, Options, ReportedSkip};
use crate::change::{Certainty, Origin};
use crate::lint::diagnostic::{Diagnostic, Remedy};
use crate::model::Model;
use crate::resolve::Hierarchy;
use crate::rules::Rule;

pub fn find(hierarchy: &Hierarchy, rules: &[&Rule]) -> RuleFindings {
    let model = &hierarchy.model;
    let outcome = run::run(hierarchy, rules, Options::default());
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
