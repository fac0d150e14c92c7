//! Takes a snapshot: reads the settings, lists the folders that they name, and reads the files.

use std::path::Path;
use std::sync::Arc;
use std::thread;

use camino::Utf8Path;
use foldhash::HashSet;
use rayon::prelude::*;

use super::read::ByteBudget;
use super::storage::Storage;
use super::walk::{ListedFile, Listing, UnlistedFolder};
use super::{
    LinkTarget, ReadFailure, Selection, Snapshot, SnapshotFile, Surroundings, below, kapitan,
};
use crate::base::error::{Error, Result};
use crate::config::Project;

/// What was found in a model's folders.
struct FoundFiles {
    files: Vec<Arc<SnapshotFile>>,
    templates: Vec<Arc<SnapshotFile>>,
    /// The rest of it, without the files.
    listing: Listing,
}

pub(super) fn take(
    storage: &impl Storage,
    here: &Path,
    project: Project,
    other_models: &[String],
) -> Result<Snapshot> {
    let selection = Selection::read(storage, here, project)?;
    let (found, checkout) = thread::scope(|scope| {
        // Git is another process, so waiting for it is no work for the pool.
        let asking = thread::Builder::new().spawn_scoped(scope, || storage.checkout());
        let asking = asking.map_err(Error::no_thread)?;
        let found = find_files(storage, &selection, other_models)?;
        Ok((found, asking.join().unwrap_or_default()))
    })?;
    let FoundFiles { mut files, templates, mut listing } = found;

    let mut unlisted = std::mem::take(&mut listing.unlisted);
    let surroundings = Surroundings::new(storage, listing, checkout);
    unlisted.extend(missing_folders(storage, &selection, &surroundings));
    for UnlistedFolder { path, reason } in unlisted {
        let content = ReadFailure::Folder(reason).into();
        let rank = files.len();
        files.push(Arc::new(SnapshotFile { path, target: LinkTarget::Direct, rank, content }));
    }
    let refs = Arc::new(kapitan::list_refs(storage, &selection)?);
    Ok(Snapshot::new(files, templates, refs, Arc::new(selection), Arc::new(surroundings)))
}

/// No file is read until all are listed, so that a tree with too many is refused at once.
fn find_files(
    storage: &impl Storage,
    selection: &Selection,
    other_models: &[String],
) -> Result<FoundFiles> {
    let mut listing = storage.list(&selection.hierarchy_folders())?;
    let is_template = |file: &mut ListedFile| selection.generated_placement(&file.path).is_some();
    let templates = listing.files.extract_if(.., is_template).collect();
    listing.files.retain(|file| selection.placement(&file.path).is_some());
    add_documents(storage, selection, other_models, &mut listing)?;
    if !selection.project.documents.is_empty() || !selection.formulas.is_empty() {
        // These may overlap each other, and the classes.
        let mut seen = HashSet::default();
        listing.files.retain(|file| seen.insert(file.path.clone()));
    }

    let budget = ByteBudget::default();
    let files = read_all(storage, std::mem::take(&mut listing.files), &budget);
    let templates = read_all(storage, templates, &budget);
    budget.check(storage.root())?;
    Ok(FoundFiles { files, templates, listing })
}

/// A folder of nodes need not exist if the settings do not name it, or if it is generated. Kapitan's
/// targets can do without classes.
fn missing_folders(
    storage: &impl Storage,
    selection: &Selection,
    surroundings: &Surroundings,
) -> Vec<UnlistedFolder> {
    let mut missing = Vec::new();
    let classes = &selection.reclass.layout.classes;
    let needs_classes = selection.reclass.ecosystem.kapitan().is_none()
        || selection.reclass.configured.classes.is_some()
        || !storage.is_folder(&selection.reclass.layout.nodes);
    if selection.has_hierarchy && needs_classes && !storage.is_folder(classes) {
        let reason = "the folder of classes does not exist".to_owned();
        missing.push(UnlistedFolder { path: classes.into(), reason });
    }
    if let Some(nodes) = selection.nodes_folder()
        && selection.reclass.configured.nodes.is_some()
        && !storage.is_folder(nodes)
        && !surroundings.ignores.matches_folder(Utf8Path::new(nodes))
    {
        let reason = "the folder of nodes, which `nodes_uri` names, does not exist".to_owned();
        missing.push(UnlistedFolder { path: nodes.into(), reason });
    }
    missing
}

fn add_documents(
    storage: &impl Storage,
    selection: &Selection,
    other_models: &[String],
    listing: &mut Listing,
) -> Result<()> {
    let is_wanted = |file: &ListedFile| {
        let path = file.path.as_str();
        let is_elsewhere = other_models.iter().any(|root| below(path, root).is_some());
        selection.is_document(&file.path) && !is_elsewhere
    };
    for base in selection.document_folders() {
        let mut found = storage.list(&[&base])?;
        found.files.retain(is_wanted);
        listing.append(found);
    }
    Ok(())
}

fn read_all(
    storage: &impl Storage,
    listed: Vec<ListedFile>,
    budget: &ByteBudget,
) -> Vec<Arc<SnapshotFile>> {
    let read = |(rank, file): (usize, ListedFile)| {
        let content = match file.unreadable {
            Some(reason) => ReadFailure::Unreadable(reason).into(),
            None => storage.read(&file.path, budget),
        };
        Arc::new(SnapshotFile { path: file.path, target: file.target, rank, content })
    };
    listed.into_par_iter().enumerate().map(read).collect()
}
