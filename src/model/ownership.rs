//! Which paths belong to someone else, and so are never edited.

use std::sync::Arc;

use camino::Utf8Path;

use crate::config::Globs;
use crate::files::{self, LinkTarget, Selection, Surroundings, commodore};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Owner {
    Submodule,
    Ignored,
    Link,
    Flag,
    /// A derived node, which has no file.
    Deployment,
    /// Beside the folder that `--mount` names.
    Unmounted,
    /// Matched by `--ignore-missing`.
    Waived,
    /// A class that a Salt formula brings.
    Formula,
    /// A class that is still to be generated from its template.
    Template,
    /// In a compile folder of Commodore, and outside the clones that people edit.
    Commodore,
    /// Beside a repo of Commodore.
    OtherRepo,
}

impl Owner {
    /// Completes "it is …".
    pub fn describe(self) -> &'static str {
        match self {
            Owner::Submodule => "in a git submodule",
            Owner::Ignored => "git-ignored",
            Owner::Link => "behind a link that leaves the model",
            Owner::Flag => "marked read-only",
            Owner::Deployment => "made by the deployment",
            Owner::Formula => "part of a formula",
            Owner::Template => "generated from a template",
            Owner::Commodore => "generated or fetched by Commodore",
            Owner::Unmounted | Owner::Waived | Owner::OtherRepo => "outside this model",
        }
    }
}

/// Paths are from the model's root, and `None` means that a path may be edited.
pub struct Ownership {
    surroundings: Arc<Surroundings>,
    read_only: Globs,
    writable: Globs,
    is_compile_folder: bool,
}

impl Ownership {
    pub fn new(surroundings: Arc<Surroundings>, selection: &Selection) -> Ownership {
        let project = &selection.project;
        Ownership {
            surroundings,
            read_only: project.read_only.clone(),
            writable: project.writable.clone(),
            is_compile_folder: selection.is_compile_folder(),
        }
    }

    /// `folder_owner` is the result of `of_folder` for the file's folder.
    pub(super) fn of_file(
        &self,
        path: &Utf8Path,
        target: &LinkTarget,
        folder_owner: Option<Owner>,
    ) -> Option<Owner> {
        if *target == LinkTarget::Outside {
            return Some(Owner::Link);
        }
        if self.writable.matches(path.as_str()) {
            return None;
        }
        let ignores = &self.surroundings.ignores;
        let is_tracked = || ignores.is_tracked(path) || self.edited_clone(path.as_str()).is_some();
        if folder_owner.is_some() && !(folder_owner == Some(Owner::Ignored) && is_tracked()) {
            return folder_owner;
        }
        if self.read_only.matches(path.as_str()) {
            return Some(Owner::Flag);
        }
        if ignores.matches_file(path) && !is_tracked() {
            return Some(Owner::Ignored);
        }
        match target {
            LinkTarget::Inside(real) => self.of_path(real),
            LinkTarget::Direct | LinkTarget::Outside => None,
        }
    }

    /// For a file that is not behind a link.
    pub fn of_path(&self, path: &Utf8Path) -> Option<Owner> {
        self.of_target(path, &LinkTarget::Direct)
    }

    /// For one that may be.
    pub fn of_target(&self, path: &Utf8Path, target: &LinkTarget) -> Option<Owner> {
        let folder_owner = path.parent().and_then(|folder| self.of_folder(folder));
        self.of_file(path, target, folder_owner)
    }

    /// Outside submodules, the outermost folder that has an owner decides.
    pub(super) fn of_folder(&self, folder: &Utf8Path) -> Option<Owner> {
        let folder = folder.as_str();
        if self.is_compile_folder && commodore::is_generated(folder) {
            return Some(Owner::Commodore);
        }
        let clone = self.edited_clone(folder);
        let mut submodules = self
            .surroundings
            .submodules
            .iter()
            .filter(|submodule| Some(submodule.as_str()) != clone);
        if submodules.any(|submodule| files::below(folder, submodule.as_str()).is_some()) {
            return Some(Owner::Submodule);
        }
        let outer_folders = folder.match_indices('/').map(|(end, _)| &folder[..end]);
        for step in outer_folders.chain([folder]).filter(|step| !step.is_empty()) {
            if self.read_only.matches(step) {
                return Some(Owner::Flag);
            }
            if clone.is_none() && self.surroundings.ignores.matches_folder(Utf8Path::new(step)) {
                return Some(Owner::Ignored);
            }
        }
        None
    }

    /// Such a clone is a repository of its own, and is often git-ignored, yet it is what people edit.
    fn edited_clone<'p>(&self, path: &'p str) -> Option<&'p str> {
        commodore::edited_clone(path).filter(|_| self.is_compile_folder)
    }

    /// Who owns the layer that starts at this folder, if one does. `--writable` makes no difference.
    pub(super) fn layer_at(&self, folder: &Utf8Path) -> Option<Owner> {
        let folder = folder.as_str();
        if self.surroundings.submodules.iter().any(|path| path.as_str() == folder) {
            return Some(Owner::Submodule);
        }
        if self.surroundings.dangling.iter().any(|path| path.as_str() == folder) {
            return Some(Owner::Link);
        }
        if let Some((parent, _)) = folder.rsplit_once('/')
            && self.of_contents(parent).is_some()
        {
            return None;
        }
        self.of_contents(folder)
    }

    /// `service/*` and `service/**` match what is in a folder, not the folder. So this asks about
    /// a subfolder of any name.
    fn of_contents(&self, folder: &str) -> Option<Owner> {
        self.of_folder(Utf8Path::new(&files::join(folder, "-")))
    }
}
