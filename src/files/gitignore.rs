//! Which paths of a model git ignores. The patterns are matched here, since most questions are
//! about folders that do not exist, and come up long after the snapshot was taken.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use foldhash::HashSet;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::git::Checkout;
use super::normal;
use super::storage::Storage;
use crate::base::span::BOM;

#[derive(Clone)]
pub struct IgnoreRules {
    root: PathBuf,
    /// One for each folder with patterns. The deepest is first, since it has the last word.
    matchers: Vec<Gitignore>,
    /// No pattern has an effect on these files.
    tracked: Arc<HashSet<Utf8PathBuf>>,
    /// The top of the repository, where the patterns of `exclude_files` apply.
    top: Option<PathBuf>,
    exclude_files: Vec<PathBuf>,
}

impl IgnoreRules {
    /// `listed` are the folders in which the walk has seen a `.gitignore`.
    pub(super) fn read(
        storage: &impl Storage,
        listed: &[Utf8PathBuf],
        checkout: &Checkout,
    ) -> IgnoreRules {
        let root = storage.root();
        let mut folders: Vec<PathBuf> = listed.iter().map(|folder| root.join(folder)).collect();
        // The walk starts below this folder, and so does not see its files.
        folders.push(root.join("inventory"));
        folders.extend(storage.repository_folders().into_iter().map(Path::to_owned));
        folders.sort_by(|a, b| b.cmp(a));
        folders.dedup();

        let mut rules = IgnoreRules {
            root: root.to_owned(),
            matchers: Vec::new(),
            tracked: checkout.tracked.clone(),
            top: checkout.top.clone(),
            exclude_files: checkout.exclude_files.clone(),
        };
        for folder in folders {
            let mut builder = rules.builder_for(&folder);
            storage.add_ignore_file(&folder.join(".gitignore"), &mut builder);
            rules.matchers.extend(matcher_for(root, &builder));
        }
        rules
    }

    /// With the patterns that come before those of the folder's `.gitignore`.
    fn builder_for(&self, folder: &Path) -> GitignoreBuilder {
        let mut builder = GitignoreBuilder::new(folder);
        if self.top.as_deref() == Some(folder) {
            for file in self.exclude_files.iter().filter(|file| file.is_file()) {
                builder.add(file);
            }
        }
        builder
    }

    /// The rules of a revision: each of `files` takes the place of today's in its folder. No
    /// pattern has an effect on the files that the revision has `tracked`.
    pub(super) fn with_former<'a>(
        &self,
        files: &BTreeMap<PathBuf, String>,
        tracked: impl Iterator<Item = &'a str>,
    ) -> IgnoreRules {
        let mut former = self.clone();
        for (folder, text) in files {
            let mut builder = self.builder_for(folder);
            add_patterns(text, &mut builder);
            former.matchers.retain(|matcher| matcher.path() != folder);
            former.matchers.extend(matcher_for(&self.root, &builder));
        }
        former.matchers.sort_by(|a, b| b.path().cmp(a.path()));
        Arc::make_mut(&mut former.tracked).extend(tracked.map(Utf8PathBuf::from));
        former
    }

    /// The absolute folders that have patterns.
    pub(super) fn folders(&self) -> impl Iterator<Item = &Path> {
        self.matchers.iter().map(Gitignore::path)
    }

    pub fn is_tracked(&self, file: &Utf8Path) -> bool {
        self.tracked.contains(file)
    }

    /// Whether git ignores a file, for its own name or for that of a folder above it.
    pub fn is_ignored(&self, file: &Utf8Path) -> bool {
        let mut folders = file.ancestors().skip(1).filter(|folder| !folder.as_str().is_empty());
        (self.matches_file(file) || folders.any(|folder| self.matches_folder(folder)))
            && !self.is_tracked(file)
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
        if self.matchers.is_empty() {
            return false;
        }
        let mut full = self.root.join(path);
        if path.as_str().starts_with("..") {
            full = normal(&full);
        }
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

/// Git too passes over a line that is no pattern.
pub(super) fn add_patterns(text: &str, builder: &mut GitignoreBuilder) {
    for line in text.trim_start_matches(BOM).lines() {
        let _ = builder.add_line(None, line);
    }
}

/// `None` if the patterns say nothing about the model at `root`.
fn matcher_for(root: &Path, builder: &GitignoreBuilder) -> Option<Gitignore> {
    let matcher = builder.build().ok()?;
    // A repository that ignores the whole model has no say inside it.
    let ignores_model = matcher.path() != root
        && root.starts_with(matcher.path())
        && matcher.matched_path_or_any_parents(root.join("-"), true).is_ignore();
    (!matcher.is_empty() && !ignores_model).then_some(matcher)
}

/// Compares bytes, since this runs for every file.
fn lies_below(path: &Path, folder: &Path) -> bool {
    let path = path.as_os_str().as_encoded_bytes();
    let rest = path.strip_prefix(folder.as_os_str().as_encoded_bytes());
    rest.is_some_and(|rest| rest.starts_with(b"/"))
}
