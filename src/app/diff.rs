//! `diff`: what each node gets differently between two git revisions.

use super::App;
use crate::analysis::diff::{self, Comparison};
use crate::base::error::Result;
use crate::files::{ComparedWith, Pin};
use crate::model::Model;
use crate::resolve::{Hierarchy, Scope};

pub struct DiffRequest<'a> {
    pub old: &'a str,
    /// `None` for the working tree.
    pub new: Option<&'a str>,
}

pub struct RevisionDiff {
    pub comparison: Comparison,
    pub views: ComparedViews,
    /// The changes in these are missing from the comparison.
    pub unread: Vec<UnreadSubmodule>,
    pub old: Hierarchy,
    pub new: Hierarchy,
}

/// Which views stand for the model in a comparison.
#[derive(Clone, Copy)]
pub enum ComparedViews {
    Nodes,
    Classes,
    Documents,
    NodesAndDocuments,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct UnreadSubmodule {
    /// From the working folder.
    pub folder: String,
    pub commit: String,
}

/// One side of the comparison.
struct ModelAtRevision {
    model: Model,
    unread_pins: Vec<Pin>,
}

pub fn diff(app: &App<'_>, request: &DiffRequest<'_>) -> Result<RevisionDiff> {
    app.in_pool(|| {
        let working = app.load_only_model()?;
        let other_side = match request.new {
            Some(_) => ComparedWith::Revision,
            None => ComparedWith::WorkingTree,
        };
        let old = read_revision(&working, request.old, other_side)?;
        let new = match request.new {
            Some(revision) => read_revision(&working, revision, ComparedWith::Revision)?,
            // For a submodule that was not read, both sides have the files of the working tree.
            None => {
                ModelAtRevision { model: working.clone(), unread_pins: old.unread_pins.clone() }
            }
        };
        let unread = unread_submodules(&working, &old.unread_pins, &new.unread_pins);

        let old = Hierarchy::new(old.model, Scope::All);
        let new = app.open_hierarchy(new.model, Scope::All);
        let comparison = diff::compare(&old, &new);
        Ok(RevisionDiff { comparison, views: compared_views(&new), unread, old, new })
    })
}

fn read_revision(
    working: &Model,
    revision: &str,
    other_side: ComparedWith,
) -> Result<ModelAtRevision> {
    let read = working.snapshot().at_revision(revision, other_side)?;
    Ok(ModelAtRevision { model: working.of_related(read.snapshot), unread_pins: read.unread_pins })
}

/// An unread pin matters if the other side has another one, or has files for it.
fn unread_submodules(working: &Model, old_pins: &[Pin], new_pins: &[Pin]) -> Vec<UnreadSubmodule> {
    let mut unread = Vec::new();
    for pin in old_pins.iter().chain(new_pins) {
        let is_on_both_sides = old_pins.contains(pin) && new_pins.contains(pin);
        if !is_on_both_sides || working.setup.has_classes_in(&pin.folder) {
            let folder = working.setup.show(&pin.folder);
            unread.push(UnreadSubmodule { folder, commit: pin.commit.clone() });
        }
    }
    unread.sort();
    unread.dedup();
    unread
}

fn compared_views(hierarchy: &Hierarchy) -> ComparedViews {
    let has_nodes = hierarchy.nodes().next().is_some();
    let has_documents = hierarchy.model.iter().any(|(_, file)| file.is_standalone());
    match (has_nodes, has_documents) {
        (true, true) => ComparedViews::NodesAndDocuments,
        (true, false) => ComparedViews::Nodes,
        (false, true) => ComparedViews::Documents,
        (false, false) => ComparedViews::Classes,
    }
}
