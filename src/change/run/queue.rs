//! The steps of all rules of a run, in the order in which they are taken.

use std::ops::Range;

use foldhash::HashMap;

use super::step_order;
use crate::base::key::Key;
use crate::resolve::Hierarchy;
use crate::rules::{Action, Rule, Step};

pub struct StepQueue<'r> {
    rules: &'r [&'r Rule],
    steps: Vec<&'r Step>,
    /// For each rule, the position after its last step.
    ends: Vec<usize>,
    /// The positions of the moves and the removals, by the names that their keys start with.
    by_start: HashMap<Key, Vec<usize>>,
}

impl<'r> StepQueue<'r> {
    pub fn new(rules: &'r [&'r Rule]) -> StepQueue<'r> {
        let mut queue =
            StepQueue { rules, steps: Vec::new(), ends: Vec::new(), by_start: HashMap::default() };
        for rule in rules {
            queue.steps.extend(&rule.steps);
            queue.ends.push(queue.steps.len());
        }
        queue.index();
        queue
    }

    fn index(&mut self) {
        self.by_start.clear();
        for (position, step) in self.steps.iter().enumerate() {
            if let (Action::Move(_) | Action::Remove(_), Some(pattern)) =
                (&step.action, step.action.matched_key())
            {
                self.by_start.entry(pattern.start_of_matches()).or_default().push(position);
            }
        }
    }

    pub fn steps(&self) -> &[&'r Step] {
        &self.steps
    }

    /// `rule` is a position among the rules, as in `rule_number`.
    pub fn positions_of(&self, rule: usize) -> Range<usize> {
        self.ends[rule] - self.rules[rule].steps.len()..self.ends[rule]
    }

    pub fn rule_number(&self, position: usize) -> usize {
        self.ends.partition_point(|&end| end <= position)
    }

    pub fn rule(&self, number: usize) -> &'r Rule {
        self.rules[number]
    }

    /// Lets the step at this position wait for later ones of its rule, if it must.
    pub fn settle_next(&mut self, hierarchy: &Hierarchy, position: usize) {
        let end = self.ends[self.rule_number(position)];
        if step_order::bring_forward(hierarchy, &mut self.steps[position..end]) {
            self.index();
        }
    }

    pub fn later(&self, position: usize) -> LaterSteps<'_> {
        LaterSteps { queue: self, first: position + 1 }
    }
}

/// The steps that a run has yet to make.
#[derive(Clone, Copy)]
pub struct LaterSteps<'q> {
    queue: &'q StepQueue<'q>,
    first: usize,
}

impl<'q> LaterSteps<'q> {
    pub fn all(self) -> &'q [&'q Step] {
        &self.queue.steps[self.first..]
    }

    /// Passes over the steps that can neither move nor remove any of the keys, and takes the next.
    pub fn next_about(&mut self, keys: &[Key]) -> Option<&'q Step> {
        let starts = keys.iter().flat_map(|key| (0..=key.len()).map(|length| &key[..length]));
        let next = |positions: &Vec<usize>| {
            positions.get(positions.partition_point(|&position| position < self.first)).copied()
        };
        let position =
            starts.filter_map(|start| self.queue.by_start.get(start)).filter_map(next).min()?;
        self.first = position + 1;
        Some(self.queue.steps[position])
    }
}
