//! The views that a rule must leave as they are, because it cannot be finished for them.
//!
//! A view is half done if one step has edited it, and another has left something in it to a person.
//! Its edits are then held back. One of those may be in a file that other views share, which would
//! leave them half done in turn, so they are held too.

use foldhash::{HashMap, HashSet};

use super::progress::{LeftPlace, RuleProgress, StepEdit};
use super::reach::{EditReach, LastingView};
use super::{ReportedSkip, not_done};
use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::span::{DocSpan, FileId};
use crate::change::{Blocking, Plan, Skip, Tie};
use crate::model::Model;
use crate::resolve::Hierarchy;

#[derive(Default)]
pub struct HeldViews {
    /// With the `path:line` where a person must start.
    causes: HashMap<LastingView, String>,
    /// What to report for them. It is kept from the attempt that showed it: with the earlier steps
    /// held back, a later one no longer finds what stood in its way.
    skips: Vec<(Skip, Vec<Name>)>,
}

impl HeldViews {
    /// Adds a skip that blocks each change of the plan that reaches a held view.
    pub fn block_in(&self, plan: &mut Plan, hierarchy: &Hierarchy) {
        if self.causes.is_empty() {
            return;
        }
        let reach = EditReach::new(hierarchy);
        for change in &plan.changes {
            let views = reach.views(change.place.doc, &change.key);
            if let Some(cause) = views.iter().find_map(|view| self.causes.get(view)) {
                let skip =
                    not_done::skip(change.place, &change.key, &change.summary, &reason_for(cause));
                plan.skips.push(Skip { blocking: Blocking::RelatedChanges, ..skip });
                // A skip blocks only what it is linked with, even at the same key.
                let mut tie = Tie::default();
                tie.add(change.place.doc, &change.key);
                plan.ties.push(tie);
            }
        }
    }

    /// Holds the views that an attempt has left half done, and says whether there were any.
    pub fn add_half_done(&mut self, progress: &RuleProgress, start: &Model) -> bool {
        let mut edits_of: HashMap<LastingView, Vec<&StepEdit>> = HashMap::default();
        let mut groups: HashMap<(usize, usize), Vec<&StepEdit>> = HashMap::default();
        for edit in &progress.made {
            groups.entry((edit.step, edit.group)).or_default().push(edit);
            for &view in &edit.views {
                edits_of.entry(view).or_default().push(edit);
            }
        }

        let mut pending = half_done(progress, &edits_of);
        pending.retain(|(view, _)| !self.causes.contains_key(view));
        if pending.is_empty() {
            return false;
        }
        let held_before: HashSet<LastingView> = self.causes.keys().copied().collect();
        let mut named_causes = HashSet::default();
        let mut held_edits = Vec::new();
        // Each view that is half done by itself comes before those that only share its files.
        let mut next = 0;
        while let Some(&(view, cause)) = pending.get(next) {
            next += 1;
            if self.causes.contains_key(&view) {
                continue;
            }
            let place = start.locate_in(cause);
            let reason = reason_for(&place);
            for edit in edits_of.get(&view).into_iter().flatten() {
                for member in groups.remove(&(edit.step, edit.group)).unwrap_or_default() {
                    let skip = not_done::skip(member.place, &member.key, &member.summary, &reason);
                    held_edits.push((skip, member.nodes.clone()));
                    pending.extend(member.views.iter().map(|&other| (other, cause)));
                }
            }
            named_causes.insert(cause);
            self.causes.insert(view, place);
        }

        for left in &progress.left {
            let was_held =
                !left.views.is_empty() && left.views.iter().all(|own| held_before.contains(own));
            let is_kept =
                named_causes.contains(&left.skip.place) || (left.is_reported && self.holds(left));
            if is_kept && !was_held {
                self.skips.push((left.skip.clone(), left.nodes.clone()));
            }
        }
        self.skips.append(&mut held_edits);
        true
    }

    fn holds(&self, left: &LeftPlace) -> bool {
        !left.views.is_empty() && left.views.iter().all(|view| self.causes.contains_key(view))
    }

    /// The skips of an attempt that has left nothing half done, with those that were kept.
    pub fn report(&self, rule: Name, progress: RuleProgress, start: &Model) -> Vec<ReportedSkip> {
        let line_of = |skip: &Skip| -> (FileId, usize, Key) {
            let place = start.place(skip.place);
            (place.file, start.shown_line(place), skip.key.clone())
        };
        let kept: HashSet<_> = self.skips.iter().map(|(skip, _)| line_of(skip)).collect();
        let mut skips = self.skips.clone();
        for left in progress.left {
            if left.is_reported && !self.holds(&left) && !kept.contains(&line_of(&left.skip)) {
                skips.push((left.skip, left.nodes));
            }
        }
        skips.into_iter().map(|(skip, nodes)| ReportedSkip { rule, skip, nodes }).collect()
    }
}

/// Each such view, with a place that a person must deal with. What a single step makes and leaves in
/// one view is for that step to judge, as in a rule that has no other.
fn half_done(
    progress: &RuleProgress,
    edits_of: &HashMap<LastingView, Vec<&StepEdit>>,
) -> Vec<(LastingView, DocSpan)> {
    let mut found = Vec::new();
    for left in progress.left.iter().filter(|left| left.is_due) {
        for view in &left.views {
            // The edits are in the order of their steps.
            let edits = edits_of.get(view).map_or(&[][..], Vec::as_slice);
            if edits.first().into_iter().chain(edits.last()).any(|edit| edit.step != left.step) {
                found.push((*view, left.cause));
            }
        }
    }
    found
}

fn reason_for(cause: &str) -> String {
    format!("the rule could not be finished for the same nodes; see {cause}")
}
