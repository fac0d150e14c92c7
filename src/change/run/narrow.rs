//! Narrows one step's plan down to the changes that can be made and proven.

use std::collections::{BTreeMap, BTreeSet};

use super::groups::{self, Group, PlannedChange};
use super::screen::{self, GroupObstacle, SkippedKeys};
use super::{Options, apply, blame, not_done, questions};
use crate::base::span::{DocId, FileId};
use crate::change::edit::OffsetMap;
use crate::change::prove::{self, Account, Attempt, Claim, Excuse, Failure, Intent, Proof};
use crate::change::{Change, PathFilter, Plan, Skip};
use crate::files::FileChange;
use crate::model::Model;
use crate::resolve::Hierarchy;

/// A fault may go with the key that is blamed for another, so each is best judged in a new attempt.
/// After this many, that would take too long.
const MOST_ATTEMPTS_WITH_ONE_BLAME: usize = 50;
/// An attempt takes longer the more changes it has, so they end sooner once they have had this many.
const MOST_CHANGES_IN_THOSE_ATTEMPTS: usize = 100_000;

/// A plan, the hierarchy that it is for, and what it is meant to do.
#[derive(Clone, Copy)]
pub struct PlannedStep<'a> {
    pub hierarchy: &'a Hierarchy,
    pub intent: Intent<'a>,
    pub plan: &'a Plan,
    /// The `notice` of its rule.
    pub notice: Option<&'a str>,
}

pub struct NarrowedPlan {
    /// `None` if no change is left.
    pub proven: Option<ProvenChanges>,
    /// The plan's own skips, and one for each change that had to go, as far as they concern the
    /// paths on the command line.
    pub skips: Vec<Skip>,
    /// How many changes the user said no to.
    pub declined: usize,
}

pub struct ProvenChanges {
    /// In `Plan::changes`, ascending.
    pub positions: Vec<usize>,
    pub after: Hierarchy,
    /// For each file that has a change.
    pub offsets: BTreeMap<FileId, OffsetMap>,
    pub proof: Proof,
}

/// What is left of a plan, and is yet to be proven.
pub struct KeptChanges {
    /// In `Plan::changes`, ascending.
    pub positions: Vec<usize>,
    /// As in `NarrowedPlan`.
    pub skips: Vec<Skip>,
}

/// For a step that is proven with others. `refusals` are its failures in each attempt so far.
pub fn without_proof(
    step: PlannedStep<'_>,
    paths: PathFilter<'_>,
    refusals: &[Vec<Failure>],
) -> KeptChanges {
    let mut narrowing = Narrowing::new(step, paths, &SkippedKeys::default());
    for failures in refusals {
        narrowing.drop_blamed(failures);
    }
    let Narrowing { groups, skips, .. } = narrowing;
    let positions = groups::changes_of(&groups).iter().map(|planned| planned.position).collect();
    KeptChanges { positions, skips }
}

pub fn narrow(
    step: PlannedStep<'_>,
    options: Options<'_>,
    skipped_keys: &SkippedKeys,
) -> NarrowedPlan {
    let mut narrowing = Narrowing::new(step, options.paths, skipped_keys);
    let mut proven = narrowing.prove_what_is_left();

    let mut declined_count = 0;
    if let (Some(ask), Some(all)) = (options.ask, &proven) {
        let changes = groups::changes_of(&narrowing.groups);
        let by_view = groups::by_view(step.hierarchy, step.plan, &changes);
        let before = &step.hierarchy.model;
        let declined = questions::declined(ask, by_view, before, &all.after.model, step.notice);
        declined_count = declined.len();
        if !declined.is_empty() {
            narrowing.groups.retain(|group| {
                !group.changes.iter().any(|planned| declined.contains(&planned.position))
            });
            proven = narrowing.prove_what_is_left();
        }
    }
    NarrowedPlan { proven, skips: narrowing.skips, declined: declined_count }
}

struct Narrowing<'a> {
    step: PlannedStep<'a>,
    paths: PathFilter<'a>,
    /// Those that nothing has ruled out so far.
    groups: Vec<Group<'a>>,
    skips: Vec<Skip>,
}

impl<'a> Narrowing<'a> {
    fn new(
        step: PlannedStep<'a>,
        paths: PathFilter<'a>,
        skipped_keys: &SkippedKeys,
    ) -> Narrowing<'a> {
        let mut narrowing = Narrowing { step, paths, groups: Vec::new(), skips: Vec::new() };
        for skip in &step.plan.skips {
            if narrowing.is_under_paths(skip.place.doc) {
                narrowing.skips.push(skip.clone());
            }
        }
        for group in groups::dependent(step.hierarchy, step.plan) {
            narrowing.screen(group, skipped_keys);
        }
        narrowing
    }

    fn is_under_paths(&self, doc: DocId) -> bool {
        self.paths.admits(self.step.hierarchy.model.file(doc))
    }

    /// Keeps a group unless something is known to stand in its way.
    fn screen(&mut self, group: Group<'a>, skipped_keys: &SkippedKeys) {
        let model = &self.step.hierarchy.model;
        match screen::obstacle(&group, model, self.paths, skipped_keys) {
            None => self.groups.push(group),
            Some(GroupObstacle::AllOutsidePaths) => self.skip_where_needed_under_paths(&group),
            Some(GroupObstacle::Blocked(blocker)) => {
                // The message points at the blocker, so that is reported wherever it is.
                if !self.is_under_paths(blocker.place.doc) {
                    self.skips.push(blocker.clone());
                }
                let place = model.locate_in(blocker.place);
                self.skip_group(&group, &not_done::depends_on(&place));
            }
            Some(GroupObstacle::PartlyOutsidePaths(file)) => {
                let path = model.shown(file);
                let reason =
                    format!("it needs an edit in {path} too, which is outside the given paths");
                self.skip_group(&group, &reason);
            }
            Some(GroupObstacle::EarlierStepSkipped(file)) => {
                let path = model.shown(file);
                let reason = format!("an earlier step of the rule was skipped in {path}");
                self.skip_group(&group, &reason);
            }
        }
    }

    /// A file under the paths may get its value from one that is not.
    fn skip_where_needed_under_paths(&mut self, group: &Group<'_>) {
        if !self.step.plan.linked {
            return;
        }
        for PlannedChange { change, .. } in &group.changes {
            let mut views = self.step.hierarchy.containing(change.place.doc);
            if views.any(|view| self.is_under_paths(view.root)) {
                let reason = not_done::OUTSIDE_PATHS;
                self.skip_change(change, reason);
            }
        }
    }

    fn skip_group(&mut self, group: &Group<'_>, reason: &str) {
        for PlannedChange { change, .. } in &group.changes {
            if self.is_under_paths(change.place.doc) {
                self.skip_change(change, reason);
            }
        }
    }

    fn skip_change(&mut self, change: &Change, reason: &str) {
        self.skips.push(not_done::skip(change.place, &change.key, &change.summary, reason));
    }

    /// Drops the groups that fail until the rest is proven.
    fn prove_what_is_left(&mut self) -> Option<ProvenChanges> {
        let step = self.step;
        let mut attempts = 0;
        let mut attempted_changes = 0;
        while !self.groups.is_empty() {
            let changes = groups::changes_of(&self.groups);
            let edited =
                match apply::apply(&step.hierarchy.model, changes.iter().map(|own| own.change)) {
                    Ok(edited) => edited,
                    Err(failures) => {
                        self.drop_blamed(&failures);
                        continue;
                    }
                };
            let after = step.hierarchy.after(edited.model);
            let positions: Vec<usize> = changes.iter().map(|planned| planned.position).collect();
            let mut attempt = attempt(step, &after, &positions);
            attempts += 1;
            attempt.blames_many = attempts > MOST_ATTEMPTS_WITH_ONE_BLAME
                || attempted_changes > MOST_CHANGES_IN_THOSE_ATTEMPTS;
            attempted_changes += positions.len();
            let failures = match prove::prove(&attempt) {
                Ok(proof) => {
                    return Some(ProvenChanges {
                        positions,
                        after,
                        offsets: edited.offsets,
                        proof,
                    });
                }
                Err(failures) => failures,
            };
            let are_of_new_nodes = prove::check_new_nodes(&attempt).len() == failures.len();
            let files = self.drop_blamed(&failures);
            if are_of_new_nodes {
                self.drop_for_new_nodes(after, files);
            }
        }
        None
    }

    /// A new node hides those of other masters that would get its name, so each may fail only once
    /// the one before it is gone. They are found without a proof of all other views each time.
    /// `files` are those in which `after` has changes that were dropped.
    fn drop_for_new_nodes(&mut self, mut after: Hierarchy, mut files: BTreeSet<FileId>) {
        let before = &self.step.hierarchy.model;
        while !self.groups.is_empty() {
            let mut changes = groups::changes_of(&self.groups);
            let positions: Vec<usize> = changes.iter().map(|planned| planned.position).collect();
            changes.retain(|planned| files.contains(&planned.file));
            let Ok(edited) = apply::apply(before, changes.iter().map(|own| own.change)) else {
                return;
            };
            if files.iter().any(|&file| edited.model[file].path() != after.model[file].path()) {
                return;
            }
            let edit = |&file: &FileId| FileChange::Edit {
                file,
                text: edited.model[file].text().to_owned(),
            };
            after = after.after(after.model.apply(files.iter().map(edit).collect()));

            let failures = prove::check_new_nodes(&attempt(self.step, &after, &positions));
            if failures.is_empty() {
                return;
            }
            files = self.drop_blamed(&failures);
        }
    }

    /// Returns the files that lose a change.
    fn drop_blamed(&mut self, failures: &[Failure]) -> BTreeSet<FileId> {
        let groups = std::mem::take(&mut self.groups);
        let blamed = blame::blame(&groups, failures);
        let mut files = BTreeSet::new();
        for (group, failure) in groups.into_iter().zip(blamed) {
            let Some(failure) = failure else {
                self.groups.push(group);
                continue;
            };
            files.extend(group.changes.iter().map(|planned| planned.file));
            self.skip_group(&group, &failure.message);
        }
        files
    }
}

fn attempt<'a>(step: PlannedStep<'a>, after: &'a Hierarchy, made: &[usize]) -> Attempt<'a> {
    let account = account(&step.hierarchy.model, step.plan, made);
    Attempt::new(step.hierarchy, after, step.intent, account)
}

/// Each change that is made is a claim. Each skip is an excuse, and so is each other change of the
/// plan, whether it is skipped, declined or outside the paths.
pub fn account(model: &Model, plan: &Plan, made: &[usize]) -> Account {
    let mut account = Account::default();
    for (position, change) in plan.changes.iter().enumerate() {
        let doc = change.place.doc;
        let key = change.key.clone();
        if made.binary_search(&position).is_ok() {
            account.claims.push(Claim { doc, key });
        } else {
            account.excuses.push(Excuse { file: model.file_of(doc), key });
        }
    }
    for skip in &plan.skips {
        account.excuses.push(Excuse { file: model.file_of(skip.place.doc), key: skip.key.clone() });
    }
    account
}
