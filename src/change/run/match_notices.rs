//! Chooses which of a rule's unmatched globs, keys and conditions the user is told of.

use super::Purpose;
use crate::change::Plan;
use crate::change::unmatched::{self, Activity, Reading};
use crate::resolve::Hierarchy;
use crate::rules::{Rule, RuleOrigin, Step};

pub struct MatchNotices<'a> {
    rule: &'a Rule,
    purpose: Purpose,
    notices: Vec<String>,
    has_matching_step: bool,
}

impl<'a> MatchNotices<'a> {
    pub fn new(rule: &'a Rule, purpose: Purpose) -> MatchNotices<'a> {
        MatchNotices { rule, purpose, notices: Vec::new(), has_matching_step: false }
    }

    /// `hierarchy` is the one that the step was planned for.
    pub fn add_step(&mut self, hierarchy: &Hierarchy, step: &Step, plan: &Plan) {
        let is_wanted = match self.purpose {
            Purpose::Findings => self.rule.origin != RuleOrigin::BuiltIn,
            Purpose::Migration => step.action.edits(),
        };
        if !is_wanted {
            return;
        }

        let is_idle = plan.changes.is_empty() && plan.skips.is_empty() && plan.warnings.is_empty();
        let activity = if is_idle { Activity::Idle } else { Activity::Busy };
        let found = unmatched::find(hierarchy, step, activity);
        self.has_matching_step |= !is_idle || found.is_empty();
        for unmatched in found {
            let message = unmatched.message();
            let is_told = self.purpose == Purpose::Migration || unmatched.reading == Reading::Slip;
            if is_told && !self.notices.contains(&message) {
                self.notices.push(message);
            }
        }
    }

    /// A built-in rule is written for many models, and few have all that it knows of. It gets one
    /// notice, and only if none of it matches.
    pub fn finish(mut self) -> Vec<String> {
        if self.rule.origin == RuleOrigin::BuiltIn {
            self.notices.truncate(if self.has_matching_step { 0 } else { 1 });
        }
        self.notices
    }
}
