//! What lay around a model's files when their snapshot was taken: links, submodules, git's ignore
//! patterns and other files. Changes to the snapshot leave all this as it is, like the disk.

use std::path::PathBuf;
use std::sync::OnceLock;

use camino::{Utf8Path, Utf8PathBuf};
use foldhash::HashMap;

use super::git::Checkout;
use super::gitignore::IgnoreRules;
use super::paths::only_descends;
use super::storage::Storage;
use super::walk::{EntryKind, Listing, Sighting};

/// Paths are from the model's root.
#[derive(Clone)]
pub struct Surroundings {
    /// Folders that are declared as submodules, or are git repositories of their own.
    pub submodules: Vec<Utf8PathBuf>,
    /// Those that `.gitmodules` names.
    pub(super) declared_submodules: Vec<Utf8PathBuf>,
    /// Links whose target is not there.
    pub dangling: Vec<Utf8PathBuf>,
    /// Links that lead in a circle. reclass follows them until the system stops it, and goes on.
    pub loops: Vec<Utf8PathBuf>,
    pub ignores: IgnoreRules,
    /// The top of the git repository that the model is in. It is absolute.
    pub repository: Option<PathBuf>,
    /// Why git could not say which files it tracks and excludes.
    pub git_failure: Option<String>,
    /// The files that a sparse checkout leaves out. They need not be of the model.
    pub sparse_files: Vec<Utf8PathBuf>,
    sightings: Vec<Sighting>,
    /// Positions in `sightings`. Only a run that moves files needs them.
    positions: OnceLock<HashMap<Utf8PathBuf, usize>>,
}

impl Surroundings {
    pub(super) fn new(
        storage: &impl Storage,
        listing: Listing,
        checkout: Checkout,
    ) -> Surroundings {
        let mut declared_submodules = Vec::new();
        for folder in &checkout.submodules {
            let inside = folder.strip_prefix(storage.root()).ok().and_then(Utf8Path::from_path);
            if let Some(inside) = inside {
                declared_submodules.push(inside.to_owned());
            }
        }
        let mut submodules = [declared_submodules.clone(), listing.repositories].concat();
        // The model itself may be a repository, or a submodule of one.
        submodules.retain(|folder| !folder.as_str().is_empty());
        Surroundings {
            submodules,
            declared_submodules,
            dangling: listing.dangling,
            loops: listing.loops,
            ignores: IgnoreRules::read(storage, &listing.with_gitignore, &checkout),
            repository: checkout.top,
            git_failure: checkout.failure,
            sparse_files: checkout.sparse_files,
            sightings: listing.sightings,
            positions: OnceLock::new(),
        }
    }

    /// Whether writing at `path` stays below the root, whatever links are on the way.
    pub fn is_inside(&self, path: &Utf8Path) -> bool {
        let nearest = self.nearest_sighting(path);
        only_descends(path.as_std_path()) && nearest.is_none_or(|nearest| nearest.is_inside)
    }

    pub fn is_behind_link(&self, path: &Utf8Path) -> bool {
        let nearest = self.nearest_sighting(path);
        nearest.is_some_and(|nearest| nearest.is_behind_link)
    }

    /// Whether a file at `path` would replace something, or need a folder where a file is.
    pub fn is_taken(&self, path: &Utf8Path) -> bool {
        let mut on_the_way = path.ancestors().filter_map(|ancestor| self.sighting(ancestor));
        self.sighting(path).is_some() || on_the_way.any(|seen| seen.kind == EntryKind::File)
    }

    fn nearest_sighting(&self, path: &Utf8Path) -> Option<&Sighting> {
        path.ancestors().find_map(|ancestor| self.sighting(ancestor))
    }

    fn sighting(&self, path: &Utf8Path) -> Option<&Sighting> {
        let positions = self
            .positions
            .get_or_init(|| self.sightings.iter().map(|seen| seen.path.clone()).zip(0..).collect());
        self.sightings.get(*positions.get(path)?)
    }
}
