//! Lays the new revision over the old one, so that a file has one id in both.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Omission;
use super::successors::{self, Evidence};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::span::{DocId, FileId, Problem};
use crate::files::Content;
use crate::model::{File, FileChange, Model};
use crate::syntax::yaml::Node;

pub struct Overlay {
    /// The old revision, with those parts of the edit that no step can make.
    pub start: Model,
    pub target: Model,
    /// The files that differ between those two, ascending.
    pub edited: Vec<FileId>,
    pub omissions: Vec<Omission>,
}

/// The changes to the old revision.
#[derive(Default)]
struct SortedChanges {
    not_learnable: Vec<FileChange>,
    to_learn: Vec<FileChange>,
    edited: Vec<FileId>,
    omissions: Vec<Omission>,
}

pub fn overlay(old: &Model, new: &Model) -> Result<Overlay> {
    let old_texts: BTreeMap<_, _> =
        old.iter().map(|(_, file)| (file.path(), file.content())).collect();
    for (id, file) in new.iter() {
        let is_same = |old: &&Content| {
            old.text == file.text() && old.failure.is_some() == file.content().failure.is_some()
        };
        if !old_texts.get(file.path()).is_some_and(is_same) {
            check_parses(new, id, "")?;
        }
    }

    let mut created: BTreeMap<&str, &File> =
        new.iter().map(|(_, file)| (file.path().as_str(), file)).collect();
    let mut changes = SortedChanges::default();
    let mut deleted = Vec::new();
    for (id, before) in old.iter() {
        match created.remove(before.path().as_str()) {
            Some(after) if after.text() == before.text() => {}
            Some(after) => changes.add(old, id, after)?,
            None => deleted.push(id),
        }
    }

    check_file_count(deleted.len(), created.len())?;
    let mut created: Vec<&File> = created.into_values().collect();
    for evidence in [Evidence::SameText, Evidence::SimilarText, Evidence::Includers] {
        for id in std::mem::take(&mut deleted) {
            match successors::find([old, new], &old[id], &created, evidence) {
                Some(position) => changes.add(old, id, created.remove(position))?,
                None => deleted.push(id),
            }
        }
    }
    for id in deleted {
        changes.not_learnable.push(FileChange::Delete { file: id });
        changes.omit(old.shown(id), "the file is deleted", "no step deletes a file");
    }
    for file in created {
        changes.not_learnable.push(FileChange::Create {
            path: file.path().to_owned(),
            text: file.text().to_owned(),
        });
        // The shell makes the file of the rule before reclint starts.
        if !file.text().is_empty() || file.is_class() {
            changes.omit(old.setup.show(file.path()), "the file is new", "no step makes a file");
        }
    }
    changes.add_templates(old, new);

    let SortedChanges { not_learnable, to_learn, mut edited, omissions } = changes;
    edited.sort();
    let start = old.apply(not_learnable);
    Ok(Overlay { target: start.apply(to_learn), start, edited, omissions })
}

impl SortedChanges {
    fn add(&mut self, old: &Model, file: FileId, after: &File) -> Result<()> {
        let before = &old[file];
        check_parses(old, file, " in the old revision")?;
        let mut changes = vec![FileChange::Edit { file, text: after.text().to_owned() }];
        let moved = (before.path() != after.path())
            .then(|| FileChange::Move { file, to: after.path().to_owned() });
        if let Some(owner) = before.owner {
            if moved.is_some() || !has_same_data(before, after) {
                self.omit(
                    old.shown(file),
                    "the file is edited",
                    &format!("it is {}", owner.describe()),
                );
            }
            self.not_learnable.extend(changes.into_iter().chain(moved));
            return Ok(());
        }
        if before.is_class() && before.name != after.name {
            changes.extend(moved);
        } else if let Some(moved) = moved {
            let what = format!("the file moves to {}", old.setup.show(after.path()));
            self.omit(
                old.shown(file),
                &what,
                "a step moves only a class, and only to another name",
            );
            self.not_learnable.push(moved);
        }
        self.to_learn.extend(changes);
        self.edited.push(file);
        Ok(())
    }

    fn add_templates(&mut self, old: &Model, new: &Model) {
        let [before, after] = [old, new].map(|model| {
            let templates = model.snapshot().templates.iter().map(Arc::as_ref);
            templates.map(|own| (&own.path, &own.content.text)).collect::<BTreeMap<_, _>>()
        });
        let deleted = before.keys().filter(|path| !after.contains_key(*path));
        let others = after.keys().filter(|path| before.get(*path) != after.get(*path));
        for path in deleted.chain(others) {
            self.omit(
                old.setup.show(path),
                "the template is edited",
                "no step edits the template of a class or a node",
            );
        }
    }

    fn omit(&mut self, location: String, what: &str, reason: &str) {
        self.omissions.push(Omission {
            location,
            what: what.to_owned(),
            reason: reason.to_owned(),
        });
    }
}

fn has_same_data(old: &File, new: &File) -> bool {
    old.roots().map(Node::to_value).eq(new.roots().map(Node::to_value))
}

fn check_parses(model: &Model, file: FileId, when: &str) -> Result<()> {
    let Some(flaw) = model[file].parse_error() else { return Ok(()) };
    let cause = flaw.as_fault(DocId::first(file)).message();
    let message = format!("no rule is learnt, since this file does not parse{when}: {cause}");
    Err(Error::invalid(&model.shown(file), model[file].text(), Problem::new(flaw.span, message)))
}

/// Each deleted file is compared with each new one.
fn check_file_count(deleted: usize, created: usize) -> Result<()> {
    if deleted.max(created) <= limits::LEARNT_FILES {
        return Ok(());
    }
    Err(Error::Refused(format!(
        "the edit deletes {deleted} files and makes {created}, and a rule is learnt from {} of each at most; \
         make it in one cluster only",
        limits::LEARNT_FILES
    )))
}
