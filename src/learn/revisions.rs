//! Lays the new revision over the old one, so that a file has one id in both.

use std::collections::BTreeMap;
use std::sync::Arc;

use similar::TextDiff;

use super::Omission;
use crate::base::error::{Error, Result};
use crate::base::fault::Fault;
use crate::base::span::{DocId, DocSpan, FileId, Problem};
use crate::files::Content;
use crate::model::{File, FileChange, Flaw, Model};

/// Of its lines, a class keeps at least this share when it moves.
const LEAST_SIMILARITY: f32 = 0.5;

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
    given: Vec<FileChange>,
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

    let mut come: BTreeMap<&str, &File> =
        new.iter().map(|(_, file)| (file.path().as_str(), file)).collect();
    let mut changes = SortedChanges::default();
    let mut gone = Vec::new();
    for (id, before) in old.iter() {
        match come.remove(before.path().as_str()) {
            Some(after) if after.text() == before.text() => {}
            Some(after) => changes.add(old, id, after)?,
            None => gone.push(id),
        }
    }

    let mut come: Vec<&File> = come.into_values().collect();
    for is_exact in [true, false] {
        for id in std::mem::take(&mut gone) {
            match successor(&old[id], &come, is_exact) {
                Some(position) => changes.add(old, id, come.remove(position))?,
                None => gone.push(id),
            }
        }
    }
    for id in gone {
        changes.given.push(FileChange::Delete { file: id });
        changes.omit(old.shown(id), "the file is deleted", "no step deletes a file");
    }
    for file in come {
        changes.given.push(FileChange::Create {
            path: file.path().to_owned(),
            text: file.text().to_owned(),
        });
        // The shell makes the file of the rule before reclint starts.
        if !file.text().is_empty() || file.is_class() {
            changes.omit(old.setup.show(file.path()), "the file is new", "no step makes a file");
        }
    }
    changes.add_templates(old, new);

    let SortedChanges { given, to_learn, mut edited, omissions } = changes;
    edited.sort();
    let start = old.apply(given);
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
            self.omit(
                old.shown(file),
                "the file is edited",
                &format!("it is {}", owner.describe()),
            );
            self.given.extend(changes.into_iter().chain(moved));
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
            self.given.push(moved);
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
        let gone = before.keys().filter(|path| !after.contains_key(*path));
        let others = after.keys().filter(|path| before.get(*path) != after.get(*path));
        for path in gone.chain(others) {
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
            reason: Some(reason.to_owned()),
        });
    }
}

fn check_parses(model: &Model, file: FileId, when: &str) -> Result<()> {
    let Some(Flaw { span, cause }) = model[file].parse_error() else { return Ok(()) };
    let cause =
        Fault::new(DocSpan { doc: DocId::first(file), span: *span }, cause.clone()).message();
    let message = format!("no rule is learnt, since this file does not parse{when}: {cause}");
    Err(Error::invalid(&model.shown(file), model[file].text(), Problem::new(*span, message)))
}

/// Among the new files, the position of the one that a file has become.
fn successor(gone: &File, come: &[&File], is_exact: bool) -> Option<usize> {
    let mut best: Option<(f32, usize)> = None;
    for (position, file) in come.iter().enumerate() {
        let has_same_role = file.is_class() == gone.is_class() && file.is_node() == gone.is_node();
        let similarity = if file.text() == gone.text() {
            1.0
        } else if is_exact {
            0.0
        } else {
            TextDiff::from_lines(gone.text(), file.text()).ratio()
        };
        if !has_same_role || similarity < LEAST_SIMILARITY {
            continue;
        }
        // Of several alike files, the one with the most of the old path is meant.
        let (from, to) = (gone.path().as_str(), file.path().as_str());
        let score = similarity + strsim::sorensen_dice(from, to) as f32;
        if best.is_none_or(|(highest, _)| score > highest) {
            best = Some((score, position));
        }
    }
    best.map(|(_, position)| position)
}
