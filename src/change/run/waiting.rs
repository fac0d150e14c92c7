//! Which views lack a part of a rule because a place is left to a person. Not all that have its file do.

use foldhash::HashSet;

use super::reach::{EditReach, LastingView};
use crate::analysis::conditions::Truth;
use crate::base::key::Key;
use crate::base::span::DocId;
use crate::change::{Blocking, Operation, Plan, Skip};
use crate::resolve::{Hierarchy, View, provenance};
use crate::rules::Step;

/// For each skip of the plan, in order.
pub fn views(reach: &EditReach<'_>, step: &Step, plan: &Plan) -> Vec<Vec<LastingView>> {
    let hierarchy = reach.hierarchy;
    let model = &hierarchy.model;
    let removed = removed_keys(plan);
    let ties = plan.ties_by_member();

    let mut all = Vec::new();
    let mut counted_ties = HashSet::default();
    for skip in &plan.skips {
        let doc = skip.place.doc;
        // Nothing is due in a read-only file. It is shared by views that the step is not about.
        let mut ids = Vec::new();
        if model[doc].is_writable() || model[doc].is_derived() {
            ids = reach.view_ids(doc, &skip.key);
        }
        if skip.blocking == Blocking::Nothing {
            let matched = step.action.matched_key().and_then(|key| key.captures(&skip.key));
            let captures = matched.unwrap_or_default();
            ids.retain(|&id| {
                step.when.evaluate(hierarchy, &hierarchy[id], &captures) != Truth::False
                    && !is_overridden(hierarchy, &hierarchy[id], skip, &removed)
            });
        } else {
            // A planner may leave out the changes that it knows to be blocked, and tie only their files.
            for &tie in ties.get(&(doc, &skip.key)).into_iter().flatten() {
                if counted_ties.insert(tie) {
                    let docs = plan.ties[tie].members.iter().map(|member| member.doc);
                    ids.extend(hierarchy.touched_by(docs.filter(|&doc| model[doc].is_writable())));
                }
            }
        }
        all.push(reach.lasting(&ids));
    }
    all
}

/// The definitions that go, and whose values do not live on at another key.
fn removed_keys(plan: &Plan) -> HashSet<(DocId, &Key)> {
    let mut removed = HashSet::default();
    for change in &plan.changes {
        let removes = change.operations.iter().any(|own| matches!(own, Operation::Remove { .. }));
        if removes && !plan.destinations.contains_key(&change.key) {
            removed.insert((change.place.doc, &change.key));
        }
    }
    removed
}

/// Whether the view takes its value from a later layer, so that the skipped one means nothing to it.
fn is_overridden(
    hierarchy: &Hierarchy,
    view: &View,
    skip: &Skip,
    removed: &HashSet<(DocId, &Key)>,
) -> bool {
    let definitions = provenance::direct(&hierarchy.model, view, &skip.key);
    let Some((last, earlier)) = definitions.split_last() else { return false };
    // Lists and maps merge.
    earlier.iter().any(|own| own.doc == skip.place.doc && !own.entry.value.is_collection())
        && last.doc != skip.place.doc
        && !removed.contains(&(last.doc, &skip.key))
}
