//! Chooses which of a rule's unmatched globs, keys and conditions the user is told of.

use std::sync::Arc;

use indexmap::IndexSet;

use super::Purpose;
use crate::change::Plan;
use crate::change::lookups::Lookups;
use crate::change::unmatched::{self, Activity, Reading, Unmatched};
use crate::resolve::Hierarchy;
use crate::rules::{Each, Rule, RuleOrigin, Step};

pub struct MatchNotices<'a> {
    rule: &'a Rule,
    purpose: Purpose,
    notices: IndexSet<String>,
    has_matching_step: bool,
    repeated: Vec<RepeatedStep>,
}

#[derive(PartialEq)]
pub struct StepMatches {
    activity: Activity,
    unmatched: Vec<Unmatched>,
}

impl StepMatches {
    /// `None` if nobody is told of them. `hierarchy` is the one that the step was planned for.
    pub fn find(
        hierarchy: &Hierarchy,
        lookups: &Lookups,
        purpose: Purpose,
        rule: &Rule,
        step: &Step,
        plan: &Plan,
    ) -> Option<StepMatches> {
        let is_wanted = match purpose {
            Purpose::Findings => rule.origin != RuleOrigin::BuiltIn,
            Purpose::Migration => step.action.edits(),
            Purpose::Changes => false,
        };
        if !is_wanted {
            return None;
        }
        let activity = if plan.is_idle() { Activity::Idle } else { Activity::Busy };
        let unmatched = unmatched::find(hierarchy, lookups, step, activity);
        Some(StepMatches { activity, unmatched })
    }

    /// Whether something is unmatched, and each such thing has a "did you mean".
    pub fn has_only_guesses(&self) -> bool {
        !self.unmatched.is_empty() && self.unmatched.iter().all(Unmatched::has_guess)
    }
}

/// A step with `each` matches if it does for any of its names.
struct RepeatedStep {
    each: Arc<Each>,
    /// Those for its first name, as long as no name has matched.
    notices: Vec<String>,
}

impl<'a> MatchNotices<'a> {
    pub fn new(rule: &'a Rule, purpose: Purpose) -> MatchNotices<'a> {
        MatchNotices {
            rule,
            purpose,
            notices: IndexSet::new(),
            has_matching_step: false,
            repeated: Vec::new(),
        }
    }

    /// `found` is what `find` has given for the step.
    pub fn add_step(&mut self, step: &Step, found: Option<StepMatches>) {
        let Some(StepMatches { activity, unmatched: mut found }) = found else { return };
        self.has_matching_step |= activity == Activity::Busy || found.is_empty();
        found.retain(|own| self.purpose == Purpose::Migration || own.reading == Reading::Slip);
        let notices: Vec<String> = found.iter().map(Unmatched::message).collect();
        let Some(each) = &step.each else { return self.tell(notices) };
        match self.repeated.iter_mut().rfind(|earlier| Arc::ptr_eq(&earlier.each, each)) {
            Some(earlier) if notices.is_empty() => earlier.notices.clear(),
            Some(_) => {}
            None => self.repeated.push(RepeatedStep { each: each.clone(), notices }),
        }
    }

    fn tell(&mut self, notices: Vec<String>) {
        self.notices.extend(notices);
    }

    /// A built-in rule is written for many models, and few have all that it knows of. It gets one
    /// notice, and only if none of it matches.
    pub fn finish(mut self) -> Vec<String> {
        for step in std::mem::take(&mut self.repeated) {
            self.tell(step.notices);
        }
        if self.rule.origin == RuleOrigin::BuiltIn {
            self.notices.truncate(if self.has_matching_step { 0 } else { 1 });
        }
        self.notices.into_iter().collect()
    }
}
