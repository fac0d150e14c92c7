//! The paths on the command line, which limit what is checked and edited.

use crate::model::{File, Model};
use crate::resolve::View;

/// The default admits every file.
#[derive(Clone, Copy, Default)]
pub struct PathFilter<'a> {
    paths: &'a [String],
}

impl<'a> PathFilter<'a> {
    /// The paths start at the model's root, and ascend. Without any, every file is admitted.
    pub fn new(paths: &'a [String]) -> PathFilter<'a> {
        PathFilter { paths }
    }

    pub fn admits_all(self) -> bool {
        self.paths.is_empty()
    }

    /// A symbolic link is admitted by its own path and by that of its target.
    pub fn admits(self, file: &File) -> bool {
        let is_given =
            |path: &str| self.paths.binary_search_by(|own| own.as_str().cmp(path)).is_ok();
        self.admits_all() || PathFilter::paths_that_admit(file).any(is_given)
    }

    /// Those of the file, and the folders that hold it.
    pub fn paths_that_admit(file: &File) -> impl Iterator<Item = &str> {
        [file.path().as_str(), file.real_path().as_str()].into_iter().flat_map(|path| {
            let folders = path.match_indices('/').map(|(slash, _)| &path[..slash]);
            folders.chain(["", path])
        })
    }

    /// Whether it admits the file of any layer.
    pub fn admits_view(self, model: &Model, view: &View) -> bool {
        view.docs().any(|doc| self.admits(model.file(doc)))
    }
}
