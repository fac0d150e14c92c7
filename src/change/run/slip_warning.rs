//! Warns of a `put` whose key no file has, and that looks like a slip for another. It would add a
//! key that nothing reads, and leave the right one as it is.

use super::state::RunState;
use crate::analysis::index::sites;
use crate::base::key::Pattern;
use crate::change::{Plan, Warning};
use crate::rules::{Action, Step};

/// The guess is among the keys that the user has written. Those that earlier steps have put beside
/// them may well be alike.
pub fn add_to(plan: &mut Plan, state: &RunState<'_>, step: &Step) {
    let Action::Put(put) = &step.action else { return };
    let is_set = |pattern: &Pattern| !sites(state.hierarchy(), pattern).is_empty();
    if plan.changes.is_empty() || put.key.wildcards() > 0 || is_set(&put.key) {
        return;
    }
    let guess = state.guesser_at_start().similar_key(state.start(), &put.key);
    let Some(meant) = guess.and_then(|written| Pattern::parse(&written).ok()) else { return };
    // An earlier step may have taken it away.
    plan.also_read.push(meant.fixed_start());
    if is_set(&meant) {
        let message = format!("no file had `{}` before; did you mean `{meant}`?", put.key);
        plan.warnings.push(Warning { message, nodes: Vec::new() });
    }
}
