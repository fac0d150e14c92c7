//! The files that a migration changes, each with its edits and its changed lines.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use crate::base::data::Name;
use crate::base::span::FileId;
use crate::change::Origin;
use crate::change::run::{AppliedChange, Outcome, Rewritten};
use crate::files;
use crate::model::{File, Model};
use crate::report::patch::{DiffLine, PatchSide, git_creation, git_patch, readable_hunks};
use crate::report::{Cleared, Gate};
use crate::resolve::cluster_of;

pub struct ChangedFile {
    pub path: String,
    pub moves_to: Option<String>,
    pub is_new: bool,
    /// What the report groups it under: the cluster of a class, or else its folder.
    pub cluster: String,
    pub edits: Vec<LocatedEdit>,
    pub hunks: Vec<Vec<DiffLine>>,
    /// `None` if the file is patched under another of its paths, through a link.
    pub patch: Option<String>,
}

pub struct LocatedEdit {
    pub rule: Name,
    pub line: usize,
    pub kind: EditKind,
    pub reason: Cleared<String>,
    /// For an inherited value: `path:line` from the edited file down to the definition.
    pub chain: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EditKind {
    Rewritten,
    Added,
    Inherited,
    Inferred,
}

/// The paths in a patch start at `patch_base`.
pub fn changed_files(
    model: &Model,
    outcome: &Outcome,
    patch_base: &Path,
    gate: &Gate<'_>,
) -> Vec<ChangedFile> {
    let path_in_patch =
        |file: &File| files::relative(&model.setup.root.join(file.real_path()), patch_base);
    let mut patched_paths = BTreeSet::new();
    let mut changed = Vec::new();
    for Rewritten { id, before, after, is_new } in outcome.verified.files() {
        let old = PatchSide { path: &path_in_patch(before), text: before.text() };
        let new = PatchSide { path: &path_in_patch(after), text: after.text() };
        let is_first_path = patched_paths.insert(old.path.to_owned());
        let is_moved = after.path() != before.path();
        let patch = if *is_new { git_creation(new) } else { git_patch(old, new) };
        changed.push(ChangedFile {
            is_new: *is_new,
            path: model.shown(*id),
            moves_to: is_moved.then(|| model.setup.show(after.path())),
            cluster: cluster(before).to_owned(),
            edits: edits_in_file(model, &outcome.applied, *id, gate),
            hunks: readable_hunks(before, after, gate),
            patch: is_first_path.then_some(patch),
        });
    }
    changed
}

fn cluster(file: &File) -> &str {
    if file.is_class()
        && let Some(cluster) = cluster_of(file.name.as_str())
    {
        return cluster;
    }
    match file.path().as_str().rsplit_once('/') {
        Some((folder, _name)) => folder,
        None => ".",
    }
}

/// `all` is in the order of its files.
fn edits_in_file(
    model: &Model,
    all: &[AppliedChange],
    file: FileId,
    gate: &Gate<'_>,
) -> Vec<LocatedEdit> {
    let file_of = |applied: &AppliedChange| model.file_of(applied.change.place.doc);
    let start = all.partition_point(|applied| file_of(applied) < file);
    let end = all.partition_point(|applied| file_of(applied) <= file);
    all[start..end].iter().map(|applied| LocatedEdit::new(model, applied, gate)).collect()
}

impl ChangedFile {
    pub fn count_edits(&self, kind: EditKind) -> usize {
        self.edits.iter().filter(|edit| edit.kind == kind).count()
    }
}

impl LocatedEdit {
    fn new(model: &Model, applied: &AppliedChange, gate: &Gate<'_>) -> LocatedEdit {
        let change = &applied.change;
        let mut reason = change.summary.clone();
        let mut places = Vec::new();
        let kind = match &change.origin {
            Origin::Rewritten => EditKind::Rewritten,
            Origin::Added => EditKind::Added,
            Origin::Inferred => EditKind::Inferred,
            Origin::Inherited { from, chain } => {
                let definition = model.locate_in(*from);
                reason += &format!("; its value comes from {definition}");
                places.extend(chain.iter().map(|include| model.locate_in(*include)));
                places.push(definition);
                EditKind::Inherited
            }
        };

        let line = model.shown_line(model.place(change.place));
        LocatedEdit { rule: applied.rule, line, kind, reason: gate.message(&reason), chain: places }
    }
}

impl EditKind {
    /// In the order in which reports count them.
    pub const ALL: [EditKind; 4] =
        [EditKind::Rewritten, EditKind::Added, EditKind::Inherited, EditKind::Inferred];
}

impl fmt::Display for EditKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            EditKind::Rewritten => "rewritten",
            EditKind::Added => "added",
            EditKind::Inherited => "inherited",
            EditKind::Inferred => "inferred",
        })
    }
}
