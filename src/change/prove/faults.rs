//! No view may gain a fault. Those that it had before do not count against an edit.

use foldhash::HashSet;

use super::views::{Mismatch, ViewPair};
use crate::base::fault::{Cause, Fault};
use crate::base::key::Key;

/// What makes a fault the same one after an edit, when its line may have changed.
#[derive(PartialEq, Eq, Hash)]
struct FaultIdentity {
    lint: &'static str,
    subject: Key,
}

fn identity(fault: &Fault) -> FaultIdentity {
    let subject = match &fault.cause {
        Cause::Unresolved { path, .. } => path.clone(),
        Cause::ClassNotFound(name) => Key::of(&[*name]),
        _ => fault.key.clone(),
    };
    FaultIdentity { lint: fault.lint_id(), subject }
}

/// For a step that changes values: a newly open reference counts only if it used to have a value.
pub fn check_changed(
    pair: &ViewPair<'_>,
    worked_before: impl Fn(&Key) -> bool,
) -> Result<(), Mismatch> {
    let after = pair.attempt.after;
    // A class that is part of a larger view may leave it to that one to define a key. With no
    // nodes in sight, though, some node may include just this class.
    let stands_alone = after.is_top(pair.new_view) || after.nodes().next().is_none();
    let Some(fault) = first_new_fault(pair, |path| stands_alone && worked_before(path)) else {
        return Ok(());
    };
    let mut message = describe(pair, fault);
    if !pair.new_view.absent.is_empty() && !after.is_certain(pair.new_view, fault) {
        message += ", unless an absent layer defines it; put that layer in place and run again";
    }
    Err(Mismatch::new(message))
}

/// For a step that only rearranges: every newly open reference counts, in any view.
pub fn check_rearranged(pair: &ViewPair<'_>) -> Result<(), Mismatch> {
    let Some(fault) = first_new_fault(pair, |_| true) else { return Ok(()) };
    let key = pair.keys_related_to(&identity(fault).subject).first().copied().cloned();
    Err(Mismatch { key, message: describe(pair, fault) })
}

/// `counts_if_open` judges an open reference that something out of sight might define.
fn first_new_fault<'p>(
    pair: &'p ViewPair<'_>,
    counts_if_open: impl Fn(&Key) -> bool,
) -> Option<&'p Fault> {
    let mut known = HashSet::default();
    for fault in &pair.expected.faults {
        let old = identity(fault);
        known.insert(FaultIdentity { lint: old.lint, subject: pair.moved(&old.subject) });
        known.insert(old);
    }
    let counts = |fault: &Fault| {
        // An absent layer could at most change the order of the keys.
        let is_read_too_early =
            matches!(fault.cause, Cause::ReadTooEarly(_)) && pair.new_view.is_node();
        is_read_too_early
            || pair.attempt.after.is_certain(pair.new_view, fault)
            || matches!(&fault.cause, Cause::Unresolved { path, .. } if counts_if_open(path))
    };
    pair.actual.faults.iter().find(|fault| !known.contains(&identity(fault)) && counts(fault))
}

/// It gives no line, since that would be one of the edited text.
fn describe(pair: &ViewPair<'_>, fault: &Fault) -> String {
    let model = &pair.attempt.after.model;
    let path = model.shown(model.file_of(fault.place.doc));
    let place = if fault.key.is_empty() { path } else { format!("`{}` in {path}", fault.key) };
    format!("{place} would fail: {}", fault.message())
}
