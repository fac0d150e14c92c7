//! What the steps of one rule have made and have left, with the views that each of these reaches.
//! All places are those in the model at the start.

use foldhash::{HashMap, HashSet};

use super::reach::{EditReach, LastingView};
use super::state::RunState;
use super::{ReportedSkip, groups, not_done, waiting};
use crate::base::data::Name;
use crate::base::key::Key;
use crate::base::span::{DocId, DocSpan};
use crate::change::{Certainty, Plan, Skip};
use crate::rules::Step;

#[derive(Default)]
pub struct RuleProgress {
    pub made: Vec<StepEdit>,
    pub left: Vec<LeftPlace>,
    steps: usize,
    /// The keys that the steps so far have moved into a file.
    arrived: HashSet<(DocId, Key)>,
}

/// One change of a plan.
pub struct StepEdit {
    pub step: usize,
    /// The edits of a step with the same number stand or fall together.
    pub group: usize,
    pub place: DocSpan,
    pub key: Key,
    pub summary: String,
    pub views: Vec<LastingView>,
    pub nodes: Vec<Name>,
    doc: DocId,
    /// The skip that blocks it.
    blocker: Option<DocSpan>,
    is_outside_paths: bool,
    destination: Option<Key>,
}

/// Something that a step has not done.
pub struct LeftPlace {
    pub step: usize,
    pub skip: Skip,
    pub nodes: Vec<Name>,
    /// Those that lack a part of the rule for it.
    pub views: Vec<LastingView>,
    /// Where a person must start: its own place, or that of the skip which it waits for.
    pub cause: DocSpan,
    /// Whether the step is known to have work here.
    pub is_due: bool,
    /// An edit that the user has left out is told of only if others wait for it.
    pub is_reported: bool,
    /// Its document, with the views that had it at the time.
    source: Option<(DocId, Vec<LastingView>)>,
}

/// A plan, noted before it is applied, while its places and views still hold.
pub struct NotedPlan {
    edits: Vec<StepEdit>,
    /// Positions in `edits`. The branches of a template have one place.
    by_place: HashMap<(DocSpan, Key), Vec<usize>>,
    skips: HashMap<(DocSpan, String), NotedSkip>,
}

struct NotedSkip {
    doc: DocId,
    all_views: Vec<LastingView>,
    waiting_views: Vec<LastingView>,
}

impl RuleProgress {
    pub fn note(&self, state: &RunState<'_>, step: &Step, plan: &Plan) -> NotedPlan {
        let (hierarchy, model) = (state.hierarchy(), &state.hierarchy().model);
        let reach = EditReach::new(hierarchy);
        let mut edits = Vec::new();
        let mut by_place: HashMap<_, Vec<usize>> = HashMap::default();
        for (group, members) in groups::dependent(hierarchy, plan).into_iter().enumerate() {
            for planned in members.changes {
                let (change, doc) = (planned.change, planned.change.place.doc);
                let place = state.original(change.place);
                by_place.entry((place, change.key.clone())).or_default().push(edits.len());
                edits.push(StepEdit {
                    step: self.steps,
                    group,
                    place,
                    key: change.key.clone(),
                    summary: change.summary.clone(),
                    views: reach.views(doc, &change.key),
                    nodes: hierarchy.node_names([doc]),
                    doc,
                    blocker: members.blocker.map(|skip| state.original(skip.place)),
                    is_outside_paths: !state.paths().admits(&model[planned.file]),
                    destination: plan.destinations.get(&change.key).cloned(),
                });
            }
        }

        let mut skips = HashMap::default();
        for (skip, waiting_views) in plan.skips.iter().zip(waiting::views(&reach, step, plan)) {
            let doc = skip.place.doc;
            let noted = NotedSkip { doc, all_views: reach.views(doc, &skip.key), waiting_views };
            skips.insert((state.original(skip.place), skip.message.clone()), noted);
        }
        NotedPlan { edits, by_place, skips }
    }

    /// `made` are the places and keys of the changes that were made. `state` has them.
    pub fn add_step(
        &mut self,
        state: &RunState<'_>,
        plan: NotedPlan,
        made: &HashSet<(DocSpan, Key)>,
        skipped: Vec<ReportedSkip>,
    ) {
        let reach = EditReach::new(state.hierarchy());
        let mut reported = HashSet::default();
        for skipped in skipped {
            reported.insert((skipped.skip.place, skipped.skip.key.clone()));
            self.left.push(self.left_place(state, &reach, &plan, skipped));
        }
        for edit in plan.edits {
            let identity = (edit.place, edit.key.clone());
            if made.contains(&identity) {
                self.arrived.extend(edit.destination.clone().map(|key| (edit.place.doc, key)));
                self.made.push(edit);
            } else if !reported.contains(&identity) {
                self.left.push(left_by_choice(edit));
            }
        }
        self.steps += 1;
    }

    fn left_place(
        &self,
        state: &RunState<'_>,
        reach: &EditReach<'_>,
        plan: &NotedPlan,
        ReportedSkip { skip, nodes, .. }: ReportedSkip,
    ) -> LeftPlace {
        // A doubt may never go away, so it holds nothing back, unless the rule has put the key there.
        let is_due = skip.certainty == Certainty::Certain
            || self.arrived.contains(&(skip.place.doc, skip.key.clone()));
        let own = plan.skips.get(&(skip.place, skip.message.clone()));
        let edits = plan.by_place.get(&(skip.place, skip.key.clone()));
        let mut left = LeftPlace {
            step: self.steps,
            cause: skip.place,
            skip,
            nodes,
            views: Vec::new(),
            is_due,
            is_reported: true,
            source: None,
        };

        if let Some(own) = own {
            left.views = own.waiting_views.clone();
            left.source = Some((own.doc, own.all_views.clone()));
        } else if let Some(edit) = edits.and_then(|edits| edits.first()).map(|&at| &plan.edits[at])
        {
            left.views = edit.views.clone();
            left.source = Some((edit.doc, edit.views.clone()));
            if let Some(blocker) = edit.blocker {
                left.cause = blocker;
            }
        } else {
            // It has shown only after the changes, and its place names just the file.
            let ids = reach.hierarchy.view_ids_of_file(state.start().model.file_of(left.cause.doc));
            left.views = reach.lasting(ids);
        }
        left
    }

    /// A step may have included a class in which an earlier one has left something undone.
    pub fn add_new_includers(&mut self, state: &RunState<'_>) {
        let reach = EditReach::new(state.hierarchy());
        for left in &mut self.left {
            if let Some((doc @ DocId::Written { .. }, earlier)) = left.source.take()
                && !left.views.is_empty()
            {
                let earlier: HashSet<LastingView> = earlier.into_iter().collect();
                let now = reach.views(doc, &left.skip.key);
                left.views.extend(now.into_iter().filter(|view| !earlier.contains(view)));
            }
        }
    }
}

/// An edit that is neither made nor skipped is outside the given paths, or else was declined.
fn left_by_choice(edit: StepEdit) -> LeftPlace {
    let reason = if edit.is_outside_paths { not_done::OUTSIDE_PATHS } else { "you declined it" };
    LeftPlace {
        step: edit.step,
        skip: not_done::skip(edit.place, &edit.key, &edit.summary, reason),
        nodes: edit.nodes,
        views: edit.views,
        cause: edit.place,
        is_due: true,
        is_reported: false,
        source: None,
    }
}
