//! The steps that only report: `forbid`, `require`, `allow`, `unique` and `schema`.
//!
//! `definitions` judges the values that are written, and `presence` the keys that are not.
//! `resolved` and `unique` judge what the `judged` views get.

mod definitions;
mod judged;
mod objection;
mod presence;
mod resolved;
mod unique;
mod violations;

use self::violations::Violations;
use crate::change::PathFilter;
use crate::lint::diagnostic::Diagnostic;
use crate::resolve::Hierarchy;
use crate::rules::{Demand, Policy, Rule, Step};

/// One policy before one model.
#[derive(Clone, Copy)]
struct PolicyCheck<'a> {
    hierarchy: &'a Hierarchy,
    step: &'a Step,
    policy: &'a Policy,
}

pub fn find(
    hierarchy: &Hierarchy,
    rule: &Rule,
    step: &Step,
    policy: &Policy,
    paths: PathFilter<'_>,
) -> Vec<Diagnostic> {
    let check = PolicyCheck { hierarchy, step, policy };
    let mut violations = Violations::default();
    match &policy.demand {
        Demand::SameAs(other) => resolved::check_same(check, other, &mut violations),
        Demand::Schema(schema) => resolved::check_schema(check, schema, &mut violations),
        Demand::Unique { within } => unique::check(check, within.as_ref(), paths, &mut violations),
        Demand::Forbid | Demand::Allow => definitions::check(check, &mut violations),
        Demand::Require => {
            if objection::limits_values(policy) {
                definitions::check(check, &mut violations);
            }
            presence::check(check, &mut violations);
        }
    }
    violations.describe(&hierarchy.model, rule, policy)
}
