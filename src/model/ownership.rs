//! Which paths belong to someone else, and so are never edited.

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::config::{Globs, Project};
use crate::files::walk::{Listing, Target};
use crate::files::{self, below, discover};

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
            Owner::Unmounted | Owner::Waived => "outside this model",
        }
    }
}

#[derive(Default)]
pub struct Ownership {
    root: PathBuf,
    submodules: Vec<String>,
    dangling: Vec<String>,
    /// The deepest first, since it has the last word.
    ignores: Vec<Gitignore>,
    read_only: Globs,
    writable: Globs,
}

impl Ownership {
    pub fn new(root: &Path, project: &Project, listing: &Listing) -> Ownership {
        let declared = discover::submodules_around(root);
        let declared =
            declared.iter().filter_map(|path| path.strip_prefix(root).ok()).map(files::slashed);
        let submodules = declared
            .chain(listing.repositories.iter().cloned())
            .filter(|path| !path.is_empty())
            .collect();

        let inner = listing
            .ignoring
            .iter()
            .chain(&["inventory".to_owned()])
            .map(|folder| root.join(folder))
            .collect::<Vec<_>>();
        let mut folders: Vec<&Path> =
            inner.iter().map(PathBuf::as_path).chain(discover::repository_folders(root)).collect();
        folders.sort_by(|a, b| b.cmp(a));
        folders.dedup();
        let mut ignores = Vec::new();
        for folder in folders {
            let mut builder = GitignoreBuilder::new(folder);
            for file in [".git/info/exclude", ".gitignore"]
                .map(|name| folder.join(name))
                .iter()
                .filter(|file| file.is_file())
            {
                // Git passes over a line that it cannot read, too.
                builder.add(file);
            }
            // A repository that ignores the whole model has no say inside it.
            let disowns = |ignore: &Gitignore| {
                folder != root
                    && root.starts_with(folder)
                    && ignore.matched_path_or_any_parents(root.join("-"), true).is_ignore()
            };
            ignores.extend(
                builder.build().ok().filter(|ignore| !ignore.is_empty() && !disowns(ignore)),
            );
        }
        Ownership {
            root: root.to_owned(),
            submodules,
            dangling: listing.dangling.clone(),
            ignores,
            read_only: project.read_only.clone(),
            writable: project.writable.clone(),
        }
    }

    /// `None` for a file that may be edited. `folder` is the result of `of_folder` for its folder.
    pub fn of_file(&self, path: &str, target: &Target, folder: Option<Owner>) -> Option<Owner> {
        match target {
            Target::Outside => Some(Owner::Link),
            _ if self.writable.matches(path) => None,
            Target::Inside(real) => {
                folder.or_else(|| self.own(path, false)).or_else(|| self.of_path(real))
            }
            Target::Direct => folder.or_else(|| self.own(path, false)),
        }
    }

    /// For a file that is not behind a link.
    pub fn of_path(&self, path: &str) -> Option<Owner> {
        self.of_file(
            path,
            &Target::Direct,
            self.of_folder(path.rsplit_once('/').map_or("", |(folder, _)| folder)),
        )
    }

    pub fn of_folder(&self, folder: &str) -> Option<Owner> {
        if self.submodules.iter().any(|submodule| below(folder, submodule).is_some()) {
            return Some(Owner::Submodule);
        }
        let mut steps = folder.match_indices('/').map(|(at, _)| &folder[..at]).chain([folder]);
        steps.find_map(|step| self.own(step, true))
    }

    /// Who owns the layer that starts at this folder, if one does. `--writable` makes no difference.
    pub fn layer_at(&self, folder: &str) -> Option<Owner> {
        let is = |paths: &[String]| paths.iter().any(|path| path == folder);
        // `service/*` and `service/**` match what is in a folder, not the folder.
        let inside = |folder: &str| self.of_folder(&files::join(folder, "-"));
        match () {
            () if is(&self.submodules) => Some(Owner::Submodule),
            () if is(&self.dangling) => Some(Owner::Link),
            () => inside(folder).filter(|_| {
                folder.rsplit_once('/').is_none_or(|(parent, _)| inside(parent).is_none())
            }),
        }
    }

    pub fn submodules(&self) -> &[String] {
        &self.submodules
    }

    /// Whether git ignores a file, whatever the flags say.
    pub fn is_ignored(&self, path: &str) -> bool {
        self.ignores(path, false)
            || path.match_indices('/').any(|(at, _)| self.ignores(&path[..at], true))
    }

    /// Looks at this path alone, not at the folders above it.
    fn own(&self, path: &str, is_folder: bool) -> Option<Owner> {
        match () {
            () if path.is_empty() => None,
            () if self.read_only.matches(path) => Some(Owner::Flag),
            () => self.ignores(path, is_folder).then_some(Owner::Ignored),
        }
    }

    fn ignores(&self, path: &str, is_folder: bool) -> bool {
        let full = self.root.join(path);
        let bytes = full.as_os_str().as_encoded_bytes();
        let covers = |ignore: &&Gitignore| {
            let rest = bytes.strip_prefix(ignore.path().as_os_str().as_encoded_bytes());
            rest.and_then(<[u8]>::first).is_some_and(|&next| std::path::is_separator(next.into()))
        };
        let verdict = self
            .ignores
            .iter()
            .filter(covers)
            .map(|ignore| ignore.matched(&full, is_folder))
            .find(|verdict| !verdict.is_none());
        verdict.is_some_and(|verdict| verdict.is_ignore())
    }
}
