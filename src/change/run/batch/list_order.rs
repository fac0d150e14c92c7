//! Makes the edits of several steps in one list give the order that they would give in turn.
//!
//! All were planned for the old list. The editor puts new items in first, those for one place in the
//! order in which it gets them, and only then takes items out.

use foldhash::HashMap;

use super::BatchStep;
use super::list_gaps::ListGaps;
use crate::base::key::{Key, Segment};
use crate::base::span::DocId;
use crate::change::{Change, Comments, Operation};
use crate::model::Model;
use crate::rules::{Action, End, ItemPosition};

/// The changes of all steps, for one pass of the editor.
pub fn changes_at_once<'a>(
    model: &Model,
    steps: impl IntoIterator<Item = &'a BatchStep<'a>>,
) -> Vec<Change> {
    let mut leading = Vec::new();
    let mut others = Vec::new();
    let mut gaps = HashMap::default();
    for member in steps {
        for change in in_open_gaps(member, &mut gaps) {
            if leads(model, &member.prepared.step.action, &change) {
                leading.push(change);
            } else {
                others.push(change);
            }
        }
    }
    let mut changes = leading;
    changes.reverse();
    changes.append(&mut others);
    shift_removals(&mut changes);
    changes
}

/// The changes of the next step, with each new item moved to the left of those that earlier steps have removed.
fn in_open_gaps(member: &BatchStep<'_>, gaps: &mut HashMap<DocId, ListGaps>) -> Vec<Change> {
    let mut changes = Vec::from_iter(member.changes().cloned());
    for change in &mut changes {
        for operation in &mut change.operations {
            if let Operation::InsertItems { before, .. } = operation {
                before.key = gaps.entry(change.place.doc).or_default().open(&before.key).before;
            }
        }
    }
    for change in &changes {
        gaps.entry(change.place.doc).or_default().finish_step(&change.operations);
    }
    changes
}

/// Whether its item goes first or right after a given one, and so before those of earlier steps.
fn leads(model: &Model, action: &Action, change: &Change) -> bool {
    match action {
        Action::AddInclude(step) if step.anchor.is_some() => step.end == End::Last,
        Action::AddInclude(step) => step.end == End::First,
        Action::Append(step) => match &step.position {
            ItemPosition::End(end) => *end == End::First,
            ItemPosition::Before(_) => false,
            ItemPosition::After(neighbour) => {
                let list = model[change.place.doc].written(&change.key);
                list.is_some_and(|list| model.has_item(list, neighbour))
            }
        },
        _ => false,
    }
}

/// Gives each item that leaves, and the heir of its comments, the index that it has once the new ones are in.
fn shift_removals(changes: &mut [Change]) {
    // The index of each new item in the old list, by the list.
    let mut insertions: HashMap<(DocId, Key), Vec<usize>> = HashMap::default();
    for change in changes.iter() {
        for operation in &change.operations {
            if let Operation::InsertItems { before, items } = operation
                && let Some(&Segment::Index(index)) = before.key.last()
            {
                let indexes =
                    insertions.entry((change.place.doc, before.key.parent())).or_default();
                indexes.extend(items.value.items().iter().map(|_| index));
            }
        }
    }
    insertions.values_mut().for_each(|indexes| indexes.sort_unstable());

    let shift = |doc: DocId, item: &mut Key| {
        if let Some(indexes) = insertions.get(&(doc, item.parent()))
            && let Some(Segment::Index(index)) = item.last_mut()
        {
            *index += indexes.partition_point(|new| new <= index);
        }
    };
    for change in changes {
        for operation in &mut change.operations {
            let Operation::Remove { target, comments } = operation else { continue };
            shift(change.place.doc, &mut target.key);
            if let Comments::GoTo(heir) = comments {
                shift(change.place.doc, heir);
            }
        }
    }
}
