//! The paths on the command line, which limit what is checked and edited.

use crate::files;
use crate::model::{File, Model};
use crate::resolve::View;

/// The default admits every file.
#[derive(Clone, Copy, Default)]
pub struct PathFilter<'a> {
    paths: &'a [String],
}

impl<'a> PathFilter<'a> {
    /// The paths start at the model's root. Without any, every file is admitted.
    pub fn new(paths: &'a [String]) -> PathFilter<'a> {
        PathFilter { paths }
    }

    pub fn admits_all(self) -> bool {
        self.paths.is_empty()
    }

    /// A symbolic link is admitted by its own path and by that of its target.
    pub fn admits(self, file: &File) -> bool {
        self.admits_all()
            || self.covers(file.path().as_str())
            || self.covers(file.real_path().as_str())
    }

    /// Whether it admits the file of any layer.
    pub fn admits_view(self, model: &Model, view: &View) -> bool {
        view.docs().any(|doc| self.admits(model.file(doc)))
    }

    fn covers(self, path: &str) -> bool {
        self.paths.iter().any(|given| files::below(path, given).is_some())
    }
}
