//! Revisions as users write them: `A`, `A..B` and `A...B`.

use super::Unseen;
use crate::base::error::{Error, Result};
use crate::files::{ComparedWith, RevisionGaps, git};
use crate::model::Model;

/// The two sides of a comparison.
pub(super) struct RevisionPair {
    pub old: String,
    /// `None` for the working tree.
    pub new: Option<String>,
}

/// One of those sides.
pub(super) struct ModelAtRevision {
    pub model: Model,
    pub gaps: RevisionGaps,
}

impl RevisionPair {
    pub fn read_old(&self, working: &Model) -> Result<ModelAtRevision> {
        match self.new {
            Some(_) => read(working, &self.old, ComparedWith::Revision),
            None => read(working, &self.old, ComparedWith::WorkingTree),
        }
    }

    pub fn read_new(&self, working: &Model, old: &ModelAtRevision) -> Result<ModelAtRevision> {
        match &self.new {
            Some(revision) => read(working, revision, ComparedWith::Revision),
            // For a submodule that was not read, both sides have the files of the working tree.
            None => {
                Ok(ModelAtRevision { model: working.clone(), gaps: old.gaps.in_working_tree() })
            }
        }
    }
}

fn read(working: &Model, revision: &str, other_side: ComparedWith) -> Result<ModelAtRevision> {
    let read = working.snapshot().at_revision(revision, other_side)?;
    Ok(ModelAtRevision { model: working.of_related(read.snapshot), gaps: read.gaps })
}

/// What `--since` compares with.
pub(super) struct SinceRevision {
    pub at: ModelAtRevision,
    pub unseen: Option<Unseen>,
}

/// As in `git diff`, `a..b` names two revisions, `a...b` starts where they part, and a side that is
/// left out is `HEAD`.
pub(super) fn of_diff(
    working: &Model,
    old: Option<&str>,
    new: Option<&str>,
) -> Result<RevisionPair> {
    let old = old.unwrap_or("HEAD");
    if new.is_none() {
        if let Some((one, other)) = split_range(old, "...") {
            let folder = working.snapshot().git_folder();
            let base = git::merge_base(&folder, one, other).ok_or_else(|| {
                Error::Refused(format!(
                    "git finds no commit at which `{one}` and `{other}` part; check both names, \
                     and in a shallow clone run `git fetch --unshallow`"
                ))
            })?;
            return Ok(RevisionPair { old: base, new: Some(other.to_owned()) });
        }
        if let Some((one, other)) = split_range(old, "..") {
            return Ok(RevisionPair { old: one.to_owned(), new: Some(other.to_owned()) });
        }
    }
    Ok(RevisionPair { old: old.to_owned(), new: new.map(str::to_owned) })
}

/// What another branch has mended since this one left it is not this one's doing. So the
/// comparison starts where the two part.
pub(super) fn read_since(working: &Model, given: &str) -> Result<SinceRevision> {
    let root = &working.snapshot().git_folder();
    let range = split_range(given, "...").or_else(|| split_range(given, ".."));
    let (one, other) = range.unwrap_or((given, "HEAD"));
    if other != "HEAD" && git::commit_of(root, other) != git::commit_of(root, "HEAD") {
        return Err(Error::Refused(format!(
            "--since checks the working tree, and `{other}` is not checked out; switch to it, or \
             use `reclint diff {given}`"
        )));
    }
    let base =
        if one == "HEAD" { Some(one.to_owned()) } else { git::merge_base(root, one, "HEAD") };
    let at = read(working, base.as_deref().unwrap_or(one), ComparedWith::WorkingTree)?;
    Ok(SinceRevision { at, unseen: base.is_none().then(|| Unseen::MergeBase(one.to_owned())) })
}

fn split_range<'t>(text: &'t str, dots: &str) -> Option<(&'t str, &'t str)> {
    let or_head = |side: &'t str| if side.is_empty() { "HEAD" } else { side };
    text.split_once(dots).map(|(one, other)| (or_head(one), or_head(other)))
}
