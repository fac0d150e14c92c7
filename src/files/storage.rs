//! The two places that a snapshot is taken from: a folder on disk, and texts in memory.

use std::collections::BTreeMap;
use std::path::Path;

use camino::{Utf8Path, Utf8PathBuf};
use ignore::gitignore::GitignoreBuilder;

use super::git::{self, Checkout};
use super::layout::UsualLayout;
use super::read::{self, ByteBudget};
use super::walk::{self, EntryKind, ListedFile, Listing, Sighting, Walk};
use super::{Content, LinkTarget, below, discover};
use crate::base::error::Result;
use crate::config::Layout;

/// Paths are from the root, unless they are a `Path`.
pub(super) trait Storage: Sync {
    fn root(&self) -> &Path;

    /// The names of the files right in a folder, sorted.
    fn file_names(&self, folder: &str) -> Vec<String>;

    /// The same for its folders.
    fn folder_names(&self, folder: &str) -> Vec<String>;

    fn is_folder(&self, path: &str) -> bool;

    fn is_file(&self, path: &str) -> bool;

    /// The text of a file without which no run is possible. A missing one is empty.
    fn settings(&self, path: &str, shown: &str) -> Result<String>;

    /// What is at and below each of `starts`, in that order.
    fn list(&self, starts: &[&str]) -> Result<Listing>;

    fn read(&self, path: &Utf8Path, budget: &ByteBudget) -> Content;

    /// The root, and the folders above it in its git repository.
    fn repository_folders(&self) -> Vec<&Path>;

    /// What git says of the working tree.
    fn checkout(&self) -> Checkout;

    /// Adds the patterns in a file, if it exists. Like git, passes over a line that makes no sense.
    fn add_ignore_file(&self, file: &Path, builder: &mut GitignoreBuilder);
}

pub(super) struct Disk<'a> {
    /// Canonical.
    pub root: &'a Path,
}

impl Storage for Disk<'_> {
    fn root(&self) -> &Path {
        self.root
    }

    fn file_names(&self, folder: &str) -> Vec<String> {
        let entries = self.root.join(folder).read_dir().into_iter().flatten().flatten();
        let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_dir()));
        let mut names: Vec<String> =
            files.filter_map(|file| file.file_name().into_string().ok()).collect();
        names.sort();
        names
    }

    fn folder_names(&self, folder: &str) -> Vec<String> {
        let entries = self.root.join(folder).read_dir().into_iter().flatten().flatten();
        let folders = entries.filter(|entry| entry.path().is_dir());
        let mut names: Vec<String> =
            folders.filter_map(|folder| folder.file_name().into_string().ok()).collect();
        names.sort();
        names
    }

    fn is_folder(&self, path: &str) -> bool {
        self.root.join(path).is_dir()
    }

    fn is_file(&self, path: &str) -> bool {
        self.root.join(path).is_file()
    }

    fn settings(&self, path: &str, shown: &str) -> Result<String> {
        read::read_settings(&self.root.join(path), shown)
    }

    fn list(&self, starts: &[&str]) -> Result<Listing> {
        Walk::new(self.root).list_all(starts)
    }

    fn read(&self, path: &Utf8Path, budget: &ByteBudget) -> Content {
        read::read_within(&self.root.join(path), budget)
    }

    fn repository_folders(&self) -> Vec<&Path> {
        discover::repository_folders(self.root).collect()
    }

    fn checkout(&self) -> Checkout {
        Checkout { submodules: discover::submodules_around(self.root), ..Checkout::ask(self.root) }
    }

    fn add_ignore_file(&self, file: &Path, builder: &mut GitignoreBuilder) {
        if file.is_file() {
            builder.add(file);
        }
    }
}

/// Files in memory, by their paths from a model's root.
#[derive(Clone, Default)]
pub struct Texts {
    files: BTreeMap<Utf8PathBuf, String>,
}

impl Texts {
    /// Git's ignore patterns need an absolute root. Nothing is looked for there.
    const ROOT: &str = "/model-in-memory";

    pub fn get(&self, path: impl AsRef<Utf8Path>) -> Option<&str> {
        self.files.get(path.as_ref()).map(String::as_str)
    }

    pub fn insert(&mut self, path: impl Into<Utf8PathBuf>, text: impl Into<String>) {
        // As on disk, `a//b` is `a/b`.
        self.files.insert(path.into().components().collect(), text.into());
    }

    pub fn remove(&mut self, path: &Utf8Path) {
        self.files.remove(path);
    }

    /// Where the classes and nodes are, unless the settings say otherwise.
    pub fn layout(&self) -> Layout {
        UsualLayout::of(self).layout
    }

    fn list_one(&self, start: &str, listing: &mut Listing) {
        for path in self.files.keys() {
            let Ok(rest) = path.strip_prefix(start) else { continue };
            let folders = rest.parent().unwrap_or(rest);
            if folders.iter().any(walk::is_skipped_folder) {
                continue;
            }
            for folder in path.ancestors().skip(1) {
                listing.sightings.push(Sighting::inside(folder, EntryKind::Folder));
            }
            listing.sightings.push(Sighting::inside(path, EntryKind::File));
            if let (Some(folder), Some(name)) = (path.parent(), path.file_name()) {
                listing.note_git_file(folder, name);
            }
            let target = LinkTarget::Direct;
            listing.files.push(ListedFile { path: path.clone(), target, unreadable: None });
        }
    }
}

impl IntoIterator for Texts {
    type Item = (Utf8PathBuf, String);
    type IntoIter = std::collections::btree_map::IntoIter<Utf8PathBuf, String>;

    fn into_iter(self) -> Self::IntoIter {
        self.files.into_iter()
    }
}

impl Storage for Texts {
    fn root(&self) -> &Path {
        Path::new(Texts::ROOT)
    }

    fn file_names(&self, folder: &str) -> Vec<String> {
        let inside = self.files.keys().filter(|path| path.parent() == Some(Utf8Path::new(folder)));
        inside.filter_map(|path| path.file_name()).map(str::to_owned).collect()
    }

    fn folder_names(&self, folder: &str) -> Vec<String> {
        let inside = self.files.keys().filter_map(|path| below(path.as_str(), folder));
        let mut names: Vec<String> =
            inside.filter_map(|rest| Some(rest.split_once('/')?.0.to_owned())).collect();
        names.dedup();
        names
    }

    fn is_folder(&self, path: &str) -> bool {
        self.files.keys().any(|file| file != path && file.starts_with(path))
    }

    fn is_file(&self, path: &str) -> bool {
        self.get(path).is_some()
    }

    fn settings(&self, path: &str, _shown: &str) -> Result<String> {
        Ok(self.get(path).unwrap_or_default().to_owned())
    }

    fn list(&self, starts: &[&str]) -> Result<Listing> {
        let mut listing = Listing::default();
        for start in starts {
            self.list_one(start, &mut listing);
        }
        Ok(listing)
    }

    fn read(&self, path: &Utf8Path, _budget: &ByteBudget) -> Content {
        Content::from(self.get(path).unwrap_or_default().to_owned())
    }

    fn repository_folders(&self) -> Vec<&Path> {
        vec![self.root()]
    }

    fn checkout(&self) -> Checkout {
        let text = self.get(".gitmodules").unwrap_or_default();
        Checkout { submodules: git::declared_submodules(self.root(), text), ..Checkout::default() }
    }

    fn add_ignore_file(&self, file: &Path, builder: &mut GitignoreBuilder) {
        let path = file.strip_prefix(self.root()).ok().and_then(Utf8Path::from_path);
        if let Some(text) = path.and_then(|path| self.get(path)) {
            super::gitignore::add_patterns(text, builder);
        }
    }
}
