//! No view may gain a fault. Those that it had before do not count against an edit.

use foldhash::HashSet;

use super::attempt::Intent;
use super::related_keys::RelatedKeys;
use super::sameness::ADVICE;
use super::views::{Mismatch, ViewPair};
use crate::base::fault::{Cause, Fault, Gravity};
use crate::base::key::Key;
use crate::model::DocKind;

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
    let Some(fault) = new_faults(pair, worked_before).next() else { return Ok(()) };
    let mut message = describe(pair, fault);
    if !pair.new_view.absent.is_empty() && !after.is_certain(pair.new_view, fault) {
        message += ", unless an absent layer defines it; put that layer in place and run again";
    }
    Err(Mismatch::new(message + advice(pair, fault)))
}

/// For a step that only rearranges: every newly open reference counts.
pub fn check_rearranged(pair: &ViewPair<'_>) -> Result<(), Mismatch> {
    let mut faults = new_faults(pair, |_| true);
    let Some(first) = faults.next() else { return Ok(()) };
    let related = RelatedKeys::of(pair);
    let mismatch = |fault: &Fault, key: Option<&Key>| {
        let message = describe(pair, fault) + advice(pair, fault);
        Mismatch { key: key.cloned(), is_fault: key.is_some(), ..Mismatch::new(message) }
    };
    let blamed = |fault: &Fault| related.first(&identity(fault).subject);

    let Some(first_key) = blamed(first) else { return Err(mismatch(first, None)) };
    let mut found = mismatch(first, Some(first_key));
    if pair.attempt.blames_many {
        let mut seen = HashSet::from_iter([first_key]);
        for fault in faults {
            let Some(key) = blamed(fault) else { break };
            if seen.insert(key) {
                found.further.push(mismatch(fault, Some(key)));
            }
        }
    }
    Err(found)
}

/// In a batch, an old fault excuses a new one only at its own key. Another step may have mended it
/// by the turn of the step that writes the new one.
pub fn check_in_place(pair: &ViewPair<'_>) -> Result<(), Mismatch> {
    if !pair.attempt.is_for_batch() {
        return Ok(());
    }
    let mut known = HashSet::default();
    for fault in &pair.expected.faults {
        let FaultIdentity { lint, subject } = identity(fault);
        let holder = pair.moved(&fault.key).up_to_list();
        known.insert((FaultIdentity { lint, subject: pair.moved(&subject) }, holder.clone()));
        known.insert((FaultIdentity { lint, subject }, holder));
    }
    for fault in &pair.actual.faults {
        if matches!(fault.cause, Cause::Unresolved { .. })
            && !known.contains(&(identity(fault), fault.key.up_to_list()))
            && pair.attempt.after.is_certain(pair.new_view, fault)
        {
            let message = describe(pair, fault) + ", and another step may mend the old fault";
            return Err(Mismatch::new(message));
        }
    }
    Ok(())
}

/// A class may leave a key to the nodes that include it, which are checked too. Where those are
/// out of sight, only the user can tell that they set it.
fn may_leave_open(pair: &ViewPair<'_>) -> bool {
    let before = pair.attempt.before;
    // Nodes with a file come first among the views.
    let has_all_nodes = before.views().first().is_some_and(|view| view.kind == DocKind::Node);
    let is_step = matches!(pair.attempt.intent, Intent::Step { .. });
    pair.new_view.kind == DocKind::Class
        && (pair.is_part_of_nodes() || (has_all_nodes && is_step) || pair.attempt.accepts_effects())
}

fn advice(pair: &ViewPair<'_>, fault: &Fault) -> &'static str {
    let is_open_in_class = pair.new_view.kind == DocKind::Class
        && !pair.attempt.after.is_certain(pair.new_view, fault);
    if fault.gravity() != Gravity::Fatal && matches!(pair.attempt.intent, Intent::Step { .. }) {
        ADVICE
    } else if is_open_in_class && matches!(pair.attempt.intent, Intent::Step { .. }) {
        "; if the nodes that include this class set that key, go on with --accept-changes"
    } else {
        ""
    }
}

/// `counts_if_open` judges an open reference that something out of sight might define. That may
/// be costly, so the faults come lazily. Those that a class may leave open go into `pair.opened`.
fn new_faults<'p>(
    pair: &'p ViewPair<'_>,
    counts_if_open: impl Fn(&Key) -> bool,
) -> impl Iterator<Item = &'p Fault> {
    let mut known = HashSet::default();
    for fault in &pair.expected.faults {
        let old = identity(fault);
        known.insert(FaultIdentity { lint: old.lint, subject: pair.moved(&old.subject) });
        known.insert(old);
    }
    let new = pair.actual.faults.iter().filter(move |fault| !known.contains(&identity(fault)));
    new.filter(move |fault| {
        // An absent layer could at most change the order of the keys.
        let is_read_too_early =
            matches!(fault.cause, Cause::ReadTooEarly(_)) && pair.new_view.is_node();
        // Deckhand would go on, and leave out what the line asks for.
        let is_lapse = fault.gravity() != Gravity::Fatal && !pair.attempt.accepts_effects();
        if is_read_too_early || is_lapse || pair.attempt.after.is_certain(pair.new_view, fault) {
            return true;
        }
        if let Cause::Unresolved { path, .. } = &fault.cause
            && counts_if_open(path)
        {
            if !may_leave_open(pair) {
                return true;
            }
            pair.opened.borrow_mut().push(path.clone());
        }
        false
    })
}

/// It gives no line, since the fault may lie in text that the edit has written.
fn describe(pair: &ViewPair<'_>, fault: &Fault) -> String {
    let model = &pair.attempt.after.model;
    let path = model.shown_doc(fault.place.doc);
    let place = if fault.key.is_empty() { path } else { format!("`{}` in {path}", fault.key) };
    let outcome = if fault.gravity() == Gravity::Fatal { "fail" } else { "go wrong" };
    format!("{place} would {outcome}: {}", fault.message())
}
