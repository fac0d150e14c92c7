//! The paths on the command line, which limit what is checked and edited.

use crate::files;
use crate::model::File;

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

    fn covers(self, path: &str) -> bool {
        self.paths.iter().any(|given| files::below(path, given).is_some())
    }
}
