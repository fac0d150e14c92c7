//! Takes a snapshot: reads the settings, lists the folders that they name, and reads the files.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;
use rayon::prelude::*;

use super::read::ByteBudget;
use super::storage::Storage;
use super::walk::{ListedFile, Listing, UnlistedFolder};
use super::{LinkTarget, ReadFailure, Selection, Snapshot, SnapshotFile, Surroundings, below};
use crate::base::error::Result;
use crate::config::Project;

/// No file is read until all are listed, so that a tree with too many is refused at once.
pub(super) fn take(
    storage: &impl Storage,
    here: &Path,
    project: Project,
    other_models: &[String],
) -> Result<Snapshot> {
    let selection = Selection::read(storage, here, project)?;
    let mut listing = list_hierarchy(storage, &selection)?;
    add_documents(storage, &selection, other_models, &mut listing)?;

    let mut files = read_all(storage, std::mem::take(&mut listing.files))?;
    for UnlistedFolder { path, reason } in std::mem::take(&mut listing.unlisted) {
        let content = ReadFailure::Folder(reason).into();
        let rank = files.len();
        files.push(Arc::new(SnapshotFile { path, target: LinkTarget::Direct, rank, content }));
    }
    let surroundings = Surroundings::new(storage, listing);
    Ok(Snapshot::new(files, Arc::new(selection), Arc::new(surroundings)))
}

/// The classes and the nodes.
fn list_hierarchy(storage: &impl Storage, selection: &Selection) -> Result<Listing> {
    if !selection.has_hierarchy {
        return Ok(Listing::default());
    }
    let classes = selection.reclass.layout.classes.as_str();
    let mut listing = match selection.nodes_folder() {
        Some(nodes) => storage.list(&[classes, nodes])?,
        None => storage.list(&[classes])?,
    };
    listing.files.retain(|file| selection.placement(&file.path).is_some());
    if !storage.is_folder(classes) {
        let reason = "the folder of classes does not exist".to_owned();
        listing.unlisted.push(UnlistedFolder { path: classes.into(), reason });
    }
    Ok(listing)
}

fn add_documents(
    storage: &impl Storage,
    selection: &Selection,
    other_models: &[String],
    listing: &mut Listing,
) -> Result<()> {
    let globs = &selection.project.documents;
    if globs.is_empty() {
        return Ok(());
    }
    let is_wanted = |file: &ListedFile| {
        let path = file.path.as_str();
        let is_elsewhere = other_models.iter().any(|root| below(path, root).is_some());
        globs.matches(path) && !is_elsewhere && selection.contains(&file.path)
    };
    for base in globs.bases() {
        let mut found = storage.list(&[&base])?;
        found.files.retain(is_wanted);
        listing.append(found);
    }
    // The globs may overlap each other, and the classes.
    let mut seen = HashSet::default();
    listing.files.retain(|file| seen.insert(file.path.clone()));
    Ok(())
}

fn read_all(storage: &impl Storage, listed: Vec<ListedFile>) -> Result<Vec<Arc<SnapshotFile>>> {
    let budget = ByteBudget::default();
    let read = |(rank, file): (usize, ListedFile)| {
        let content = match file.unreadable {
            Some(reason) => ReadFailure::Unreadable(reason).into(),
            None => storage.read(&file.path, &budget),
        };
        Arc::new(SnapshotFile { path: file.path, target: file.target, rank, content })
    };
    let files = listed.into_par_iter().enumerate().map(read).collect();
    budget.check(storage.root())?;
    Ok(files)
}
