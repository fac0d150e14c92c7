//! Narrows one step's plan down to the changes that can be made and proven.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::groups::{Group, groups};
use super::{Options, Proposal};
use crate::base::key::Key;
use crate::base::span::{DocSpan, FileId};
use crate::change::edit;
use crate::change::prove::{self, Attempt, Claim, Excuse, Failure, Intent, Proof};
use crate::change::{Blocking, Certainty, Change, Operation, Plan, Skip};
use crate::files::{FileChange, LinkTarget};
use crate::model::{File, Model};
use crate::resolve::Hierarchy;

#[derive(Default)]
pub struct Settled {
    /// `None` if no change is left.
    pub after: Option<Hierarchy>,
    /// Positions in the plan.
    pub made: Vec<usize>,
    pub skipped: Vec<Skip>,
    pub declined: usize,
    pub proof: Proof,
}

pub struct Settler<'a> {
    hierarchy: &'a Hierarchy,
    intent: Intent<'a>,
    plan: &'a Plan,
    options: Options<'a>,
    /// Those still in the running.
    groups: Vec<Group>,
    settled: Settled,
}

impl<'a> Settler<'a> {
    pub fn new(
        hierarchy: &'a Hierarchy,
        intent: Intent<'a>,
        plan: &'a Plan,
        options: Options<'a>,
    ) -> Settler<'a> {
        let groups = groups(hierarchy, plan, &(0..plan.changes.len()).collect::<Vec<_>>(), false);
        Settler { hierarchy, intent, plan, options, groups, settled: Settled::default() }
    }

    /// `earlier` are the keys that the rule's earlier steps had to leave.
    pub fn settle(mut self, earlier: &[(FileId, Key)]) -> Settled {
        let holds = self.plan.skips.iter().filter(|hold| self.is_inside(hold.place));
        self.settled.skipped = holds.cloned().collect();
        let mut left: HashMap<FileId, Vec<&Key>> = HashMap::default();
        earlier.iter().for_each(|(file, key)| left.entry(*file).or_default().push(key));
        for group in std::mem::take(&mut self.groups) {
            self.screen(group, &left);
        }
        self.prove();
        if let (Some(ask), Some(after)) = (self.options.ask, &self.settled.after) {
            let mut declined: HashSet<usize> = HashSet::default();
            let mut groups = groups(self.hierarchy, self.plan, &self.settled.made, true);
            groups.sort_by_key(|group| self.changes(group).map(|change| change.place).min());
            for group in groups {
                if !ask(&Proposal {
                    before: &self.hierarchy.model,
                    after: &after.model,
                    changes: self.changes(&group).collect(),
                }) {
                    declined.extend(group.changes);
                }
            }
            if !declined.is_empty() {
                self.settled.declined = declined.len();
                self.groups
                    .retain(|group| !group.changes.iter().any(|change| declined.contains(change)));
                self.prove();
            }
        }
        self.settled
    }

    fn changes<'g>(&self, group: &'g Group) -> impl Iterator<Item = &'a Change> + use<'a, 'g> {
        let plan = self.plan;
        group.changes.iter().map(move |&at| &plan.changes[at])
    }

    fn is_inside(&self, place: DocSpan) -> bool {
        self.options.paths.admits(&self.hierarchy.model[self.hierarchy.model.file_of(place.doc)])
    }

    /// Keeps a group unless something is known to stand in its way.
    fn screen(&mut self, group: Group, left: &HashMap<FileId, Vec<&Key>>) {
        let model = &self.hierarchy.model;
        let outside = self.changes(&group).find(|change| !self.is_inside(change.place));
        let waiting = self.changes(&group).find(|change| {
            left.get(&self.hierarchy.model.file_of(change.place.doc))
                .is_some_and(|keys| keys.iter().any(|key| key.overlaps(&change.key)))
        });
        if !self.changes(&group).any(|change| self.is_inside(change.place)) {
            // A file under the given paths may get its value from one that is not.
            for change in self.changes(&group) {
                if self.plan.linked
                    && self
                        .hierarchy
                        .containing(change.place.doc)
                        .any(|view| self.options.paths.admits(&model[model.file_of(view.root)]))
                {
                    self.skip(
                        change,
                        "files under the given paths need this edit, but it lies outside them",
                    );
                }
            }
        } else if let Some(hold) = group.blocker.map(|at| &self.plan.skips[at]) {
            self.settled.skipped.extend((!self.is_inside(hold.place)).then(|| hold.clone()));
            self.skip_group(&group, &format!("it depends on {}", model.locate_in(hold.place)));
        } else if let Some(outside) = outside {
            self.skip_group(
                &group,
                &format!(
                    "it needs an edit in {} too, which is outside the given paths",
                    model.shown(self.hierarchy.model.file_of(outside.place.doc))
                ),
            );
        } else if let Some(waiting) = waiting {
            self.skip_group(
                &group,
                &format!(
                    "an earlier step of the rule was skipped in {}",
                    model.shown(self.hierarchy.model.file_of(waiting.place.doc))
                ),
            );
        } else {
            self.groups.push(group);
        }
    }

    fn skip(&mut self, change: &Change, reason: &str) {
        let message = format!("not done ({}): {reason}", change.summary);
        self.settled.skipped.push(Skip {
            place: change.place,

            key: change.key.clone(),
            message,
            blocking: Blocking::Nothing,
            certainty: Certainty::Certain,
        });
    }

    fn skip_group(&mut self, group: &Group, reason: &str) {
        for change in self.changes(group) {
            if self.is_inside(change.place) {
                self.skip(change, reason);
            }
        }
    }

    /// Drops what fails, with all that depends on it, until the rest is proven.
    fn prove(&mut self) {
        (self.settled.after, self.settled.made) = (None, Vec::new());
        while !self.groups.is_empty() {
            let mut made: Vec<usize> =
                self.groups.iter().flat_map(|group| group.changes.iter().copied()).collect();
            made.sort_unstable();
            let mut by_file: BTreeMap<FileId, Vec<&Change>> = BTreeMap::new();
            made.iter().map(|&at| &self.plan.changes[at]).for_each(|change| {
                by_file
                    .entry(self.hierarchy.model.file_of(change.place.doc))
                    .or_default()
                    .push(change)
            });
            let mut failures = match edit_files(&self.hierarchy.model, &by_file) {
                Err(failures) => failures,
                Ok(model) => {
                    let after = self.hierarchy.after(model);
                    match prove::prove(&self.attempt(&after, &made)) {
                        Ok(proof) => {
                            (self.settled.after, self.settled.made, self.settled.proof) =
                                (Some(after), made, proof);
                            return;
                        }
                        Err(failures) => failures,
                    }
                }
            };
            // A failure that points at no file is judged only once the others are out of the way.
            if failures.iter().any(|failure| !failure.files.is_empty()) {
                failures.retain(|failure| !failure.files.is_empty());
            }
            self.drop_blamed(&failures);
        }
    }

    /// `made` is ascending. All other changes of the plan are skipped, declined or outside the paths.
    fn attempt<'s>(&'s self, after: &'s Hierarchy, made: &[usize]) -> Attempt<'s> {
        let model = &self.hierarchy.model;
        let mut claims = Vec::new();
        let mut excuses = Vec::new();
        for (position, change) in self.plan.changes.iter().enumerate() {
            let (doc, key) = (change.place.doc, change.key.clone());
            if made.binary_search(&position).is_ok() {
                claims.push(Claim { doc, key });
            } else {
                excuses.push(Excuse { file: model.file_of(doc), key });
            }
        }
        for hold in &self.plan.skips {
            excuses.push(Excuse { file: model.file_of(hold.place.doc), key: hold.key.clone() });
        }
        Attempt::new(self.hierarchy, after, self.intent, claims, excuses)
    }

    fn drop_blamed(&mut self, failures: &[Failure]) {
        let mut by_file: HashMap<FileId, Vec<&Failure>> = HashMap::default();
        failures.iter().for_each(|failure| {
            failure.files.iter().for_each(|file| by_file.entry(*file).or_default().push(failure))
        });
        let blame = |group: &Group| {
            self.changes(group).find_map(|change| {
                by_file
                    .get(&self.hierarchy.model.file_of(change.place.doc))?
                    .iter()
                    .find(|failure| failure.key.as_ref().is_none_or(|key| *key == change.key))
                    .copied()
            })
        };
        let mut verdicts: Vec<Option<&Failure>> = self.groups.iter().map(blame).collect();
        if verdicts.iter().all(Option::is_none) {
            verdicts.fill(failures.first());
        }
        for (group, verdict) in std::mem::take(&mut self.groups).into_iter().zip(verdicts) {
            match verdict {
                Some(failure) => self.skip_group(&group, &failure.message),
                None => self.groups.push(group),
            }
        }
    }
}

fn edit_files(
    model: &Model,
    by_file: &BTreeMap<FileId, Vec<&Change>>,
) -> Result<Model, Vec<Failure>> {
    let attempt = |id: FileId, changes: &[&Change]| {
        let edits: Vec<_> = changes.iter().flat_map(|change| &change.operations).collect();
        edit::apply_operations(&model[id], &edits)
    };
    let edit = |(&id, changes): (&FileId, &Vec<&Change>)| {
        attempt(id, changes).map(|file| (id, Arc::new(file))).map_err(|refusal| {
            // Other keys of the file need not suffer for one, unless finding it would take long.
            let culprit = changes.iter().take(50).find(|change| attempt(id, &[**change]).is_err());
            let message = format!("{} cannot be edited: {refusal}", model.shown(id));
            Failure { files: vec![id], key: culprit.map(|change| change.key.clone()), message }
        })
    };
    let (mut edited, mut failures) = (BTreeMap::new(), Vec::new());
    for result in by_file.par_iter().map(edit).collect::<Vec<_>>() {
        match result {
            Ok((id, file)) => drop(edited.insert(id, file)),
            Err(failure) => failures.push(failure),
        }
    }
    if failures.is_empty() {
        failures = check_links(model, &edited);
    }
    if !failures.is_empty() {
        return Err(failures);
    }
    let mut file_changes = Vec::new();
    for (&id, file) in &edited {
        file_changes.push(FileChange::Edit { file: id, text: file.text().to_owned() });
    }
    for (&id, changes) in by_file {
        for operation in changes.iter().flat_map(|change| &change.operations) {
            if let Operation::MoveFile { to } = operation {
                file_changes.push(FileChange::Move { file: id, to: to.clone() });
            }
        }
    }
    Ok(model.apply(file_changes))
}

/// A file with several names can be edited only if all of them are in the model and want the same text.
fn check_links(model: &Model, edited: &BTreeMap<FileId, Arc<File>>) -> Vec<Failure> {
    let inode = |file: &File| file.content().inode;
    let hard = edited.values().any(|file| inode(file).is_some_and(|inode| inode.hard_links > 1));
    let mut names: HashMap<_, Vec<FileId>> = HashMap::default();
    let targets: HashSet<&str> = model
        .iter()
        .filter(|(_, file)| matches!(file.target(), LinkTarget::Inside(_)))
        .map(|(_, file)| file.real_path().as_str())
        .collect();
    for (id, file) in
        model.iter().filter(|(_, file)| hard || targets.contains(file.real_path().as_str()))
    {
        names.entry(inode(file)).or_default().push(id);
    }
    let check = |(&id, file): (&FileId, &Arc<File>)| {
        let all = names.get(&inode(file)).filter(|_| inode(file).is_some())?;
        let paths: HashSet<&str> =
            all.iter().map(|name| model[*name].real_path().as_str()).collect();
        let message = match all
            .iter()
            .find(|name| edited.get(name).is_none_or(|other| other.text() != file.text()))
        {
            Some(other) => format!(
                "{} is the same file as {}, which must not get this edit",
                model.shown(id),
                model.shown(*other)
            ),
            None if inode(file)?.hard_links > paths.len() as u64 => format!(
                "{} has a hard link outside the model, which would be changed or broken",
                model.shown(id)
            ),
            None => return None,
        };
        Some(Failure { files: vec![id], key: None, message })
    };
    edited.iter().filter_map(check).collect()
}
