//! What the plan of a step for keys depends on: its own keys, those that `when` asks about, and all
//! that their values read.

use foldhash::HashSet;

use super::{plain_edits, used_keys};
use crate::base::key::Key;
use crate::change::Change;
use crate::change::run::prepared::PreparedStep;
use crate::change::run::screen::SkippedKeys;
use crate::change::run::state::RunState;
use crate::config::Ecosystem;
use crate::model::Model;
use crate::model::salt::storage;
use crate::readers::KAPITAN_KEY;
use crate::rules::{Action, Footprint};

/// Whether all of the plan lies in classes and nodes and under the step's own key.
pub fn is_confined(
    model: &Model,
    skipped_keys: &SkippedKeys,
    prepared: &PreparedStep<'_>,
    footprint: &Footprint<'_>,
) -> bool {
    let plan = &prepared.plan;
    let is_own = |change: &Change| {
        let is_simple = match prepared.step.action {
            Action::Replace(_) => plain_edits::replaces_plain_text(model, change),
            _ => !change.key.enters_list(),
        };
        is_simple
            && change.key.starts_with(&footprint.key)
            && plain_edits::is_plain_change(model, skipped_keys, change)
    };
    // `step_order` may put such a step later, and a batch relies on the order of the queue.
    let describes_nodes = footprint.written().any(|key| key.overlaps(&storage::root_key()));
    plan.skips.iter().all(|skip| skip.key.starts_with(&footprint.key))
        && plan.second_names.is_empty()
        && !describes_nodes
        && plan.changes.iter().all(is_own)
}

/// With the step's own keys. `None` if they are too many, or not known.
pub fn read_by(
    state: &RunState<'_>,
    prepared: &PreparedStep<'_>,
    footprint: &Footprint<'_>,
) -> Option<HashSet<Key>> {
    let model = &state.hierarchy().model;
    let mut pending: Vec<Key> = footprint.written().chain(&footprint.asked).cloned().collect();
    let own_count = pending.len();
    for &value in &footprint.values {
        pending.extend(model.syntax().paths_in(value));
    }
    // A wildcard may fill in a part of a path.
    if pending.len() > own_count && prepared.step.action.matched_key()?.wildcards() > 0 {
        return None;
    }
    // `kapitan:` names the code that reads the model, so the verdicts depend on it.
    if !prepared.verdicts.is_empty() && matches!(model.reclass().ecosystem, Ecosystem::Kapitan(_)) {
        pending.push(Key::parse(KAPITAN_KEY));
    }

    let mut read = used_keys::with_those_read_in_views(state, pending)?;
    read.extend(prepared.plan.also_read.iter().cloned());
    if prepared.plan.depends_on_whole_model {
        // The empty key overlaps every other.
        read.insert(Key::default());
    }
    Some(read)
}
