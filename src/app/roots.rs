//! Which models a path on the command line means: the one that it is in, or those below it.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use super::lookup::refuse_with_suggestion;
use super::settings;
use crate::base::error::{Error, Result};
use crate::config::{PROJECT_FILE, Project, RECLASS_FILE};
use crate::files::{self, discover, similar};

pub(super) struct RootFinder<'a> {
    /// The working folder, canonical.
    here: &'a Path,
    flags: &'a Project,
    roots_with_settings: OnceCell<Vec<PathBuf>>,
}

/// A path that was asked for, and the roots of the models that it means.
pub(super) struct LocatedPath {
    /// Absolute.
    pub path: PathBuf,
    pub roots: Vec<PathBuf>,
}

impl<'a> RootFinder<'a> {
    pub fn new(here: &'a Path, flags: &'a Project) -> RootFinder<'a> {
        RootFinder { here, flags, roots_with_settings: OnceCell::new() }
    }

    /// For a run that was given no paths. A folder with no part of its model stands for all of it.
    pub fn locate_working_folder(&self) -> Result<LocatedPath> {
        let mut located = self.locate_as(Path::new("."), self.here)?;
        if let [root] = &located.roots[..]
            && self.is_beside_classes(root, &located.path)
        {
            located.path = root.clone();
        }
        Ok(located)
    }

    fn is_beside_classes(&self, root: &Path, folder: &Path) -> bool {
        if root.starts_with(folder) || discover::is_in_hierarchy(root, folder) {
            return false;
        }
        // Mounted classes and documents may lie anywhere.
        if names_files(self.flags) || self.settings_name_files(root) {
            return false;
        }
        !discover::holds_classes(folder)
    }

    pub fn locate(&self, given: &Path) -> Result<LocatedPath> {
        self.locate_as(given, given)
    }

    /// For an absolute path. There may be none.
    pub fn roots_of(&self, path: &Path) -> Vec<PathBuf> {
        match self.flags.mount {
            Some(_) => Vec::from_iter(self.mounted_root(path).map(Path::to_owned)),
            None => self.roots(path),
        }
    }

    /// A file outside every model is passed over, since a hook names all files that have changed.
    fn locate_as(&self, given: &Path, shown: &Path) -> Result<LocatedPath> {
        let path =
            discover::locate(given, self.here).map_err(|error| self.suggest(given, error))?;
        let roots = self.roots_of(&path);
        if roots.is_empty() && discover::is_folder(&path) {
            return Err(Error::Refused(format!(
                "{}: no reclass model here, above or below: there is no classes/, \
                 inventory/classes/, {RECLASS_FILE} or {PROJECT_FILE}, no repo of Commodore, \
                 and no site/NAME/site-definition.yaml. \
                 Use --mount NAME for a bare repo of classes, or --documents GLOB for other files.",
                shown.display()
            )));
        }
        Ok(LocatedPath { path, roots })
    }

    fn suggest(&self, given: &Path, error: Error) -> Error {
        let exists = |meant: &String| discover::exists(&self.here.join(meant));
        match similar::path(given, self.here).filter(exists) {
            Some(meant) => refuse_with_suggestion(error.to_string(), Some(&meant)),
            None => error,
        }
    }

    fn roots(&self, path: &Path) -> Vec<PathBuf> {
        let above = discover::upward(path).filter(|root| self.is_model(root));
        if let Some(root) = &above
            && (root == path || discover::is_in_hierarchy(root, path))
        {
            return vec![root.clone()];
        }

        let mut below = discover::downward(path, |root| self.is_surely_model(root));
        // The inventory of a Kapitan project looks like a model of its own.
        below.retain(|root| above.is_none() || discover::upward(root) != above);
        match above {
            Some(root) if below.is_empty() => below.push(root),
            None if !self.flags.documents.is_empty() => {
                below.push(self.root_for_documents(path).to_owned());
            }
            None if below.is_empty() => return self.roots_beside(path),
            _ => {}
        }
        below
    }

    /// Settings may place classes outside the model's root. So a YAML file that is in no model may
    /// belong to any that has settings.
    fn roots_beside(&self, path: &Path) -> Vec<PathBuf> {
        if !files::is_yaml(path) {
            return Vec::new();
        }
        let search = || {
            let mut roots = discover::downward(self.here, discover::has_reclass_settings);
            roots.extend(discover::upward(self.here));
            roots.retain(|root| discover::has_reclass_settings(root));
            roots
        };
        self.roots_with_settings.get_or_init(search).clone()
    }

    /// A bare repository of classes has no `classes` folder to be known by. A folder is such a
    /// repository itself, unless it is just a part of the one that the run was started in.
    fn mounted_root<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        let is_part_of_here =
            path.starts_with(self.here) && is_marked_as_root(self.here) && !is_marked_as_root(path);
        if discover::is_folder(path) && !is_part_of_here {
            return Some(path);
        }
        path.ancestors().find(|folder| is_marked_as_root(folder) || *folder == self.here)
    }

    /// Documents need no model: they get a root of their own, where their globs start.
    fn root_for_documents<'p>(&'p self, path: &'p Path) -> &'p Path {
        if path.starts_with(self.here) && (discover::is_file(path) || !self.globs_start_in(path)) {
            return self.here;
        }
        path.ancestors().find(|folder| discover::is_folder(folder)).unwrap_or(path)
    }

    /// Whether the globs for documents make sense from this folder.
    fn globs_start_in(&self, folder: &Path) -> bool {
        self.flags.documents.bases().any(|base| discover::exists(&folder.join(base)))
    }

    fn is_model(&self, root: &Path) -> bool {
        discover::has_classes(root)
            || discover::has_sites(root)
            || self.settings_name_files(root)
            || discover::is_commodore_repo(root)
    }

    /// A search through many folders needs more than a folder called `classes` to go by.
    fn is_surely_model(&self, root: &Path) -> bool {
        let layout = discover::layout(root);
        discover::has_reclass_settings(root)
            || discover::has_sites(root)
            || discover::is_folder(&root.join(layout.nodes))
            || discover::holds_classes(&root.join(layout.classes))
            || self.settings_name_files(root)
            || discover::is_surely_commodore_repo(root)
    }

    fn settings_name_files(&self, root: &Path) -> bool {
        match settings::stored(root, self.here) {
            Ok(stored) => names_files(&stored),
            // The mistake in them is reported when the model is loaded.
            Err(_) => true,
        }
    }
}

fn names_files(settings: &Project) -> bool {
    settings.mount.is_some() || !settings.documents.is_empty()
}

fn is_marked_as_root(folder: &Path) -> bool {
    discover::is_repository_top(folder) || discover::is_file(&folder.join(PROJECT_FILE))
}
