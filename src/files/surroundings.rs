//! What lay around a model's files when their snapshot was taken: links, submodules, git's ignore
//! patterns and other files. Changes to the snapshot leave all this as it is, like the disk.

use std::path::PathBuf;
use std::sync::OnceLock;

use camino::{Utf8Path, Utf8PathBuf};
use foldhash::{HashMap, HashSet};

use super::LinkTarget;
use super::git::Checkout;
use super::gitignore::IgnoreRules;
use super::paths::only_descends;
use super::storage::Storage;
use super::walk::{EntryKind, Listing, Sighting, is_skipped_folder};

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
    /// The paths under which each folder was listed. Only such a run needs these too.
    folders_by_real_path: OnceLock<HashMap<Utf8PathBuf, Vec<Utf8PathBuf>>>,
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
            folders_by_real_path: OnceLock::new(),
        }
    }

    /// Whether writing at `path` stays below the root, whatever links are on the way.
    pub fn is_inside(&self, path: &Utf8Path) -> bool {
        only_descends(path.as_std_path()) && self.target_of(path) != LinkTarget::Outside
    }

    /// Where a new file at `path` would really be.
    pub fn target_of(&self, path: &Utf8Path) -> LinkTarget {
        let Some((nearest, rest)) = self.nearest_sighting(path) else { return LinkTarget::Direct };
        match &nearest.target {
            LinkTarget::Inside(real) => LinkTarget::Inside(real.join(rest)),
            other => other.clone(),
        }
    }

    /// The other paths at which a listing would find a new file at `path`, through links to folders.
    pub fn other_paths(&self, path: &Utf8Path) -> Vec<Utf8PathBuf> {
        let Some((nearest, rest)) = self.nearest_sighting(path) else { return Vec::new() };
        let folders = self.folders_by_real_path.get_or_init(|| self.index_listed_folders());
        let mut paths = Vec::new();
        for folder in folders.get(nearest.real_path()).into_iter().flatten() {
            if *folder != nearest.path {
                paths.push(folder.join(rest));
            }
        }
        paths
    }

    fn index_listed_folders(&self) -> HashMap<Utf8PathBuf, Vec<Utf8PathBuf>> {
        let loops: HashSet<&Utf8PathBuf> = self.loops.iter().collect();
        let mut folders: HashMap<Utf8PathBuf, Vec<Utf8PathBuf>> = HashMap::default();
        for seen in &self.sightings {
            if seen.kind == EntryKind::Folder
                && !seen.path.file_name().is_some_and(is_skipped_folder)
                && !loops.contains(&seen.path)
            {
                folders.entry(seen.real_path().to_owned()).or_default().push(seen.path.clone());
            }
        }
        folders
    }

    /// Whether a file at `path` would replace something, or need a folder where a file is.
    pub fn is_taken(&self, path: &Utf8Path) -> bool {
        let mut on_the_way = path.ancestors().filter_map(|ancestor| self.sighting(ancestor));
        self.sighting(path).is_some() || on_the_way.any(|seen| seen.kind == EntryKind::File)
    }

    /// With the rest of the path.
    fn nearest_sighting<'p>(&self, path: &'p Utf8Path) -> Option<(&Sighting, &'p Utf8Path)> {
        let nearest = path.ancestors().find_map(|ancestor| self.sighting(ancestor))?;
        Some((nearest, path.strip_prefix(&nearest.path).ok()?))
    }

    fn sighting(&self, path: &Utf8Path) -> Option<&Sighting> {
        let positions = self
            .positions
            .get_or_init(|| self.sightings.iter().map(|seen| seen.path.clone()).zip(0..).collect());
        self.sightings.get(*positions.get(path)?)
    }
}
