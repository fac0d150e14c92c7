//! Which paths of a model git ignores.

use std::path::{Path, PathBuf};

use camino::{Utf8Path, Utf8PathBuf};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::storage::Storage;

pub struct IgnoreRules {
    root: PathBuf,
    /// One for each folder with patterns. The deepest is first, since it has the last word.
    matchers: Vec<Gitignore>,
}

impl IgnoreRules {
    /// `listed` are the folders in which the walk has seen a `.gitignore`.
    pub(super) fn read(storage: &impl Storage, listed: &[Utf8PathBuf]) -> IgnoreRules {
        let root = storage.root();
        let mut folders: Vec<PathBuf> = listed.iter().map(|folder| root.join(folder)).collect();
        // The walk starts below this folder, and so does not see its files.
        folders.push(root.join("inventory"));
        folders.extend(storage.repository_folders().into_iter().map(Path::to_owned));
        folders.sort_by(|a, b| b.cmp(a));
        folders.dedup();

        let mut matchers = Vec::new();
        for folder in folders {
            let mut builder = GitignoreBuilder::new(&folder);
            storage.add_ignore_file(&folder.join(".git/info/exclude"), &mut builder);
            storage.add_ignore_file(&folder.join(".gitignore"), &mut builder);
            let Ok(matcher) = builder.build() else { continue };
            // A repository that ignores the whole model has no say inside it.
            let ignores_model = folder != root
                && root.starts_with(&folder)
                && matcher.matched_path_or_any_parents(root.join("-"), true).is_ignore();
            if !matcher.is_empty() && !ignores_model {
                matchers.push(matcher);
            }
        }
        IgnoreRules { root: root.to_owned(), matchers }
    }

    /// Whether git ignores a file, for its own name or for that of a folder above it.
    pub fn is_ignored(&self, file: &Utf8Path) -> bool {
        let mut folders = file.ancestors().skip(1).filter(|folder| !folder.as_str().is_empty());
        self.matches_file(file) || folders.any(|folder| self.matches_folder(folder))
    }

    /// Looks at this path alone, not at the folders above it.
    pub fn matches_file(&self, path: &Utf8Path) -> bool {
        self.matches(path, |matcher, full| matcher.matched(full, false))
    }

    /// Looks at this path alone, not at the folders above it.
    pub fn matches_folder(&self, path: &Utf8Path) -> bool {
        self.matches(path, |matcher, full| matcher.matched(full, true))
    }

    fn matches(
        &self,
        path: &Utf8Path,
        ask: impl for<'a> Fn(&'a Gitignore, &Path) -> ignore::Match<&'a ignore::gitignore::Glob>,
    ) -> bool {
        let full = self.root.join(path);
        for matcher in &self.matchers {
            if !lies_below(&full, matcher.path()) {
                continue;
            }
            let verdict = ask(matcher, &full);
            if !verdict.is_none() {
                return verdict.is_ignore();
            }
        }
        false
    }
}

/// Compares bytes, since this runs for every file.
fn lies_below(path: &Path, folder: &Path) -> bool {
    let path = path.as_os_str().as_encoded_bytes();
    let rest = path.strip_prefix(folder.as_os_str().as_encoded_bytes());
    rest.is_some_and(|rest| rest.starts_with(b"/"))
}
