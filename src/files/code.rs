//! Lists and reads the code that consumes a model. It is no part of a snapshot, since most runs
//! need none of it.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use rayon::prelude::*;

use super::read::{self, ByteBudget};
use super::walk::{ListedFile, Walk};
use super::{ReadFailure, slashed};
use crate::base::span::BOM;

/// Other hidden folders may hold templates, as `.ssh` does.
const NOT_CODE: [&str; 8] =
    [".git", ".hg", ".svn", ".tox", ".venv", "venv", "node_modules", "__pycache__"];

pub struct CodeFile {
    /// From the folder that was asked.
    pub path: String,
    /// The text, or why it cannot be had.
    pub text: Result<String, String>,
}

/// All that is read from one folder counts towards one limit.
pub struct CodeFolder {
    /// Absolute.
    pub root: PathBuf,
    budget: ByteBudget,
}

impl CodeFolder {
    pub fn new(root: &Path) -> CodeFolder {
        let root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
        CodeFolder { root, budget: ByteBudget::default() }
    }

    pub fn is_file(&self, path: &str) -> bool {
        self.root.join(path).is_file()
    }

    /// The paths that exist and that a glob matches, sorted.
    pub fn matching(&self, glob: &str) -> Vec<String> {
        let root = glob::Pattern::escape(&slashed(&self.root));
        let Ok(paths) = glob::glob(&slashed(&Path::new(&root).join(glob))) else {
            return Vec::new();
        };
        paths.flatten().map(|path| self.shortest(&path)).collect()
    }

    fn shortest(&self, path: &Path) -> String {
        super::relative(&super::normal(&self.root.join(path)), &self.root)
    }

    /// The wanted files at and below `start`, sorted. A folder that cannot be listed is among them.
    pub fn read_all(
        &self,
        start: &str,
        is_wanted: &(dyn Fn(&str) -> bool + Sync),
    ) -> Vec<CodeFile> {
        let mut listing =
            match Walk::skipping(&self.root, |name| NOT_CODE.contains(&name)).list_all(&[start]) {
                Ok(listing) => listing,
                Err(error) => {
                    return vec![CodeFile { path: start.to_owned(), text: Err(error.to_string()) }];
                }
            };
        // A link that leads nowhere has no code.
        let dangling: HashSet<_> = listing.dangling.iter().collect();
        listing.files.retain(|file| !dangling.contains(&file.path));
        if start.starts_with("..") {
            for file in &mut listing.files {
                file.path = self.shortest(file.path.as_std_path()).into();
            }
        }
        listing.files.retain(|file| is_wanted(file.path.as_str()));
        let mut files: Vec<CodeFile> =
            listing.files.into_par_iter().map(|file| self.read_listed(file)).collect();
        for folder in listing.unlisted {
            files.push(CodeFile { path: folder.path.into_string(), text: Err(folder.reason) });
        }
        files.sort_by(|one, other| one.path.cmp(&other.path));
        files
    }

    fn read_listed(&self, file: ListedFile) -> CodeFile {
        let text = match file.unreadable {
            Some(reason) => Err(ReadFailure::Unreadable(reason).to_string()),
            // A comment in another encoding does no harm to the names in the code.
            None => read::read_bytes(&self.root.join(&file.path), &self.budget)
                .map(|bytes| String::from_utf8_lossy(&bytes).trim_start_matches(BOM).to_owned())
                .map_err(|failure| failure.to_string()),
        };
        CodeFile { path: file.path.into_string(), text }
    }
}
