//! Makes the files of a model, by id, from those of a snapshot. A file whose source is the same as
//! in an earlier model is shared with that model, and so is not parsed again.

use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use super::identify::FileBuilder;
use super::{File, Model, Setup};
use crate::base::span::FileId;
use crate::files::{Snapshot, SnapshotFile};

/// `snapshot` has no gaps. `related` is a model whose files may be shared, though its ids differ.
pub(super) fn build(snapshot: &Snapshot, setup: &Setup, related: Option<&Model>) -> Vec<Arc<File>> {
    let mut known = HashMap::default();
    if let Some(related) = related
        && snapshot.is_read_like(related.snapshot())
    {
        for (id, source) in related.snapshot().iter() {
            known.insert(source.path.as_str(), related.shared(id));
        }
    }

    let file_of = |builder: &mut FileBuilder<'_>, source: &Arc<SnapshotFile>| match known
        .get(source.path.as_str())
    {
        Some(&file) if Arc::ptr_eq(&file.source, source) => Arc::clone(file),
        _ => builder.build(source),
    };
    let sources: Vec<&Arc<SnapshotFile>> = snapshot.iter().map(|(_, file)| file).collect();
    sources
        .into_par_iter()
        .map_init(|| FileBuilder::new(&snapshot.selection, setup), file_of)
        .collect()
}

/// Whether `files`, those of `snapshot`, differ from those of a related model only in their texts.
pub(super) fn has_same_names(related: &Model, snapshot: &Snapshot, files: &[Arc<File>]) -> bool {
    let other = related.snapshot();
    let is_alike = |(id, file): (FileId, &File)| {
        files.get(id.0 as usize).is_some_and(|own| {
            own.path().as_str() == file.path().as_str()
                && own.owner == file.owner
                && own.role == file.role
        })
    };
    let templates = snapshot.templates.iter().map(|template| &template.path);
    snapshot.is_read_like(other)
        && templates.eq(other.templates.iter().map(|template| &template.path))
        && related.file_count() == files.len()
        && related.iter().count() == files.len()
        && related.iter().all(is_alike)
}

pub(super) struct UpdatedFiles {
    pub files: Vec<Arc<File>>,
    /// Whether a file has come, gone or moved.
    pub names_differ: bool,
}

/// `snapshot` is that of `before` after some changes, so the two have the same ids.
pub(super) fn update(before: &Model, snapshot: &Snapshot) -> UpdatedFiles {
    let mut builder = FileBuilder::new(&snapshot.selection, &before.setup);
    let mut files = before.files.to_vec();
    let mut names_differ = false;
    for (position, old) in before.files.iter().enumerate() {
        let id = FileId(position as u32);
        match snapshot.get(id) {
            None => names_differ |= before.snapshot().get(id).is_some(),
            Some(source) if Arc::ptr_eq(source, &old.source) => {}
            Some(source) if source.path == old.source.path => {
                files[position] = Arc::new(old.with_source(source.clone()));
            }
            Some(source) => {
                files[position] = builder.build(source);
                names_differ = true;
            }
        }
    }
    for (id, source) in snapshot.iter() {
        if id.0 as usize >= files.len() {
            // A file that was created and deleted at once has an id too, which nobody knows.
            files.resize(id.0 as usize + 1, builder.build(source));
            names_differ = true;
        }
    }
    UpdatedFiles { files, names_differ }
}
