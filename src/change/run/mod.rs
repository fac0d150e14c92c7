//! Takes rules through plan, edit and proof, one step after another, all in memory.
//!
//! - `rule_loop` plans each step, in the `step_order`, and notes in `progress` what it makes and
//!   leaves, with the `reach` of each and the views that are `waiting` for a skip.
//!   `holds` keeps a rule from the views that it cannot finish.
//!   For that the run starts again, with the `answers` that the user has given.
//! - `queue` holds the steps of all rules, and `prepared` what is known of one before its edit.
//! - `batch/` edits and proves steps that are independent of each other at once.
//! - `readers` blocks the keys that code still reads.
//! - `narrow` finds the part of a plan that can be made and proven. It puts the changes into
//!   `groups` that stand or fall together, has `screen` skip those with a known obstacle, edits
//!   the files with `apply`, drops what `blame` ties to a failure, and asks the user's `questions`.
//! - `second_names` follows a move in Airship sites with the edits that keep copies as they were.
//! - `state` holds the model between steps and records the `outcome`, with places that `origins`
//!   leads back to the files as they were at the start.
//! - `fallback_warning`, `match_notices`, `override_notice`, `slip_warning` and `second_run` tell
//!   what a reviewer should know.
//!
//! Nothing is written here. `Verified` holds what may be.

mod absent_reader_warning;
mod answers;
mod apply;
mod batch;
mod blame;
mod broken_files;
mod fallback_warning;
mod groups;
mod holds;
mod links;
mod match_notices;
mod narrow;
mod net_effects;
mod not_done;
mod opened_warning;
mod origins;
mod outcome;
mod override_notice;
mod prepared;
mod progress;
mod questions;
mod queue;
mod reach;
mod readers;
mod rule_loop;
mod screen;
mod second_names;
mod second_run;
mod slip_warning;
mod state;
mod step_order;
#[cfg(test)]
mod tests;
mod verified;
mod waiting;

use answers::Answers;
use batch::Batches;
pub use outcome::{
    AppliedChange, LocatedMessage, Outcome, ProvenRoot, ReportedSkip, RuleNotice, UnwantedChange,
};
pub use questions::Proposal;
use queue::StepQueue;
use rule_loop::EarlierAttempts;
use screen::SkippedKeys;
use state::RunState;
pub use verified::{Rewritten, Verified};

use crate::base::data::Name;
use crate::change::prove::Intent;
use crate::change::{Change, PathFilter, Plan};
use crate::readers::Formulas;
use crate::resolve::Hierarchy;
use crate::rules::Rule;

/// What the outcome of fixes gives as their rule.
const FIX_RULE: &str = "fix";

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Only the files that it admits are edited.
    pub paths: PathFilter<'a>,
    /// Asked about each group of proven changes.
    pub ask: Option<&'a (dyn Fn(&Proposal<'_>) -> bool + Sync)>,
    pub purpose: Purpose,
    /// With them, a move or a removal heeds all code that reads the key. Without, it heeds none.
    pub formulas: Option<&'a Formulas>,
    /// Each step gets an edit and a proof of its own. The outcome is the same, and comes later.
    pub one_by_one: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Purpose {
    /// Only the changes and skips are wanted, and of the notices only those of a likely slip.
    #[default]
    Findings,
    /// A person will review the edits, and needs their effects and all notices and warnings too.
    Migration,
    /// Only the changes and skips are wanted.
    Changes,
}

/// Applies the rules in order.
pub fn run(start: &Hierarchy, rules: &[&Rule], options: Options<'_>) -> Outcome {
    let mut earlier: Vec<EarlierAttempts> =
        rules.iter().map(|_| EarlierAttempts::default()).collect();
    let answers = Answers::default();
    let is_interactive = options.ask.is_some();
    let ask_once =
        |proposal: &Proposal<'_>| options.ask.is_none_or(|ask| answers.get_or_ask(proposal, ask));
    let mut options = Options { ask: None, ..options };
    if is_interactive {
        // Nobody is asked about an edit that would be held back anyway.
        if rules.iter().any(|rule| rule_loop::has_several_edits(rule)) {
            settle(start, rules, options, &mut earlier, &answers);
        }
        options.ask = Some(&ask_once);
    }
    let mut state = settle(start, rules, options, &mut earlier, &answers);

    if let Some(rule) = rules.iter().find(|rule| rule.edits()) {
        state.record_model_skips(rule.id, broken_files::skips(start, options.paths));
    }
    if options.purpose == Purpose::Migration && !answers.has_refusal() {
        state.try_second_run(rules);
    }
    state.finish()
}

/// A change is taken back by starting again without it. Each new start holds more views back.
fn settle<'a>(
    start: &'a Hierarchy,
    rules: &[&Rule],
    options: Options<'a>,
    earlier: &mut [EarlierAttempts],
    answers: &Answers,
) -> RunState<'a> {
    loop {
        let mut state = RunState::new(start, options);
        let (mut queue, mut batches) = (StepQueue::new(rules), Batches::default());
        let apply =
            |rule| rule_loop::apply_rule(&mut state, &mut queue, &mut batches, rule, earlier);
        if (0..rules.len()).all(apply) {
            return state;
        }
        answers.start_again();
    }
}

/// Applies changes that must leave every view as it is.
pub fn apply_fixes(start: &Hierarchy, changes: Vec<Change>) -> Outcome {
    let mut state = RunState::new(start, Options::default());
    let plan = Plan { changes, ..Plan::default() };
    state.apply_plan(Name::new(FIX_RULE), None, Intent::Fix, plan, &SkippedKeys::default());
    state.finish()
}
