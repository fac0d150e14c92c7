//! Lists the files below a folder, in parallel, following links as reclass does.

use std::fs::{self, DirEntry, FileType};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use camino::{Utf8Path, Utf8PathBuf};
use rayon::prelude::*;

use super::{LinkTarget, join, slashed};
use crate::base::error::{Error, Result};
use crate::base::limits;

/// Paths are from the model's root, through any links.
#[derive(Default)]
pub struct Listing {
    /// In the order of Python's `os.walk`, which inventory queries show.
    pub files: Vec<ListedFile>,
    /// Everything that was seen, folders too.
    pub sightings: Vec<Sighting>,
    /// Folders that have a `.gitignore`.
    pub with_gitignore: Vec<Utf8PathBuf>,
    /// Folders that are git repositories of their own.
    pub repositories: Vec<Utf8PathBuf>,
    /// Links whose target is not there.
    pub dangling: Vec<Utf8PathBuf>,
    /// Links that lead back to a folder above them, and are not followed.
    pub loops: Vec<Utf8PathBuf>,
    pub unlisted: Vec<UnlistedFolder>,
}

pub struct ListedFile {
    pub path: Utf8PathBuf,
    pub target: LinkTarget,
    /// Why it must not be opened.
    pub unreadable: Option<String>,
}

pub struct UnlistedFolder {
    pub path: Utf8PathBuf,
    pub reason: String,
}

/// Something that exists at a path.
#[derive(Clone)]
pub struct Sighting {
    pub path: Utf8PathBuf,
    pub kind: EntryKind,
    pub target: LinkTarget,
}

/// What a path leads to, after any links.
#[derive(Clone, Copy, PartialEq)]
pub enum EntryKind {
    Folder,
    File,
    /// A pipe, a device, or nothing at the end of a link.
    Other,
}

pub struct Walk<'a> {
    /// Canonical.
    root: &'a Path,
    entries_seen: AtomicUsize,
    /// By the name of a folder.
    is_skipped: fn(&str) -> bool,
}

/// A folder that is yet to be listed.
struct PendingFolder {
    path: Utf8PathBuf,
    real: PathBuf,
    is_behind_link: bool,
    /// If not, `path` is only fit to be shown.
    is_utf8: bool,
    /// The real folders from which links were followed to get here.
    trail: Vec<PathBuf>,
}

/// An entry of a folder, with its link followed if it is one.
struct FollowedEntry {
    kind: EntryKind,
    real: PathBuf,
    is_link: bool,
}

/// Whether reclass stays out of a folder with this name.
pub fn is_skipped_folder(name: &str) -> bool {
    name.starts_with('.') || name == "CVS" || name == "SCCS"
}

impl Sighting {
    pub fn inside(path: &Utf8Path, kind: EntryKind) -> Sighting {
        Sighting { path: path.to_owned(), kind, target: LinkTarget::Direct }
    }

    pub fn real_path(&self) -> &Utf8Path {
        self.target.real_path(&self.path)
    }
}

impl EntryKind {
    fn of(file_type: FileType) -> EntryKind {
        if file_type.is_dir() {
            EntryKind::Folder
        } else if file_type.is_file() {
            EntryKind::File
        } else {
            EntryKind::Other
        }
    }
}

impl Listing {
    pub fn append(&mut self, other: Listing) {
        self.files.extend(other.files);
        self.sightings.extend(other.sightings);
        self.with_gitignore.extend(other.with_gitignore);
        self.repositories.extend(other.repositories);
        self.dangling.extend(other.dangling);
        self.loops.extend(other.loops);
        self.unlisted.extend(other.unlisted);
    }

    /// Remembers a folder if `name`, an entry of it, means something to git.
    pub fn note_git_file(&mut self, folder: &Utf8Path, name: &str) {
        match name {
            ".gitignore" => self.with_gitignore.push(folder.to_owned()),
            ".git" => self.repositories.push(folder.to_owned()),
            _ => {}
        }
    }

    fn note_unlisted(&mut self, folder: &Utf8Path, error: &io::Error) {
        let reason = format!("the folder cannot be read: {error}");
        self.unlisted.push(UnlistedFolder { path: folder.to_owned(), reason });
    }

    fn note_dangling(&mut self, path: Utf8PathBuf, error: &io::Error) {
        self.dangling.push(path.clone());
        let kind = EntryKind::Other;
        self.sightings.push(Sighting { path: path.clone(), kind, target: LinkTarget::Outside });
        let unreadable = Some(format!("it is a link that leads nowhere ({error})"));
        self.files.push(ListedFile { path, target: LinkTarget::Direct, unreadable });
    }
}

impl Walk<'_> {
    pub fn new(root: &Path) -> Walk<'_> {
        Walk::skipping(root, is_skipped_folder)
    }

    pub fn skipping(root: &Path, is_skipped: fn(&str) -> bool) -> Walk<'_> {
        Walk { root, entries_seen: AtomicUsize::new(0), is_skipped }
    }

    /// Each start is a folder or a file. One that does not exist adds nothing.
    pub fn list_all(&self, starts: &[&str]) -> Result<Listing> {
        let listings: Vec<Result<Listing>> =
            starts.par_iter().map(|start| self.list(start)).collect();
        let mut all = Listing::default();
        for listing in listings {
            all.append(listing?);
        }
        Ok(all)
    }

    fn list(&self, start: &str) -> Result<Listing> {
        let mut listing = Listing::default();
        let full = self.root.join(start);
        let Ok(real) = full.canonicalize() else { return Ok(listing) };
        let is_behind_link = real != full || !real.starts_with(self.root);
        let target = if is_behind_link { self.target(&real) } else { LinkTarget::Direct };
        let path = Utf8PathBuf::from(start);
        if real.is_dir() {
            let kind = EntryKind::Folder;
            listing.sightings.push(Sighting { path: path.clone(), kind, target });
            let trail = Vec::new();
            let folder = PendingFolder { path, real, is_behind_link, is_utf8: true, trail };
            listing.append(self.list_folder(&folder));
        } else if real.is_file() {
            listing.files.push(ListedFile { path, target, unreadable: None });
        }
        if self.entries_seen.load(Ordering::Relaxed) > limits::MODEL_ENTRIES {
            return Err(Error::Refused(format!(
                "{}: past the limit of {} files and folders",
                full.display(),
                limits::MODEL_ENTRIES
            )));
        }
        Ok(listing)
    }

    fn target(&self, real: &Path) -> LinkTarget {
        match real.strip_prefix(self.root) {
            Ok(inside) => LinkTarget::Inside(slashed(inside).into()),
            Err(_) => LinkTarget::Outside,
        }
    }

    /// One level at a time, so that the folders below can be shared out among threads.
    fn list_folder(&self, folder: &PendingFolder) -> Listing {
        let mut listing = Listing::default();
        let entries = match fs::read_dir(&folder.real) {
            Ok(entries) => entries,
            Err(error) => {
                listing.note_unlisted(&folder.path, &error);
                return listing;
            }
        };
        let mut subfolders = Vec::new();
        for entry in entries {
            if self.entries_seen.fetch_add(1, Ordering::Relaxed) >= limits::MODEL_ENTRIES {
                return listing;
            }
            match entry {
                Ok(entry) => self.visit(folder, &entry, &mut listing, &mut subfolders),
                Err(error) => listing.note_unlisted(&folder.path, &error),
            }
        }
        let below: Vec<Listing> =
            subfolders.par_iter().map(|subfolder| self.list_folder(subfolder)).collect();
        listing.files.reserve(below.iter().map(|other| other.files.len()).sum());
        listing.sightings.reserve(below.iter().map(|other| other.sightings.len()).sum());
        for other in below {
            listing.append(other);
        }
        listing
    }

    fn visit(
        &self,
        folder: &PendingFolder,
        entry: &DirEntry,
        listing: &mut Listing,
        subfolders: &mut Vec<PendingFolder>,
    ) {
        let raw_name = entry.file_name();
        let name = raw_name.to_string_lossy();
        listing.note_git_file(&folder.path, &name);
        let path = Utf8PathBuf::from(join(folder.path.as_str(), &name));
        let file_type = match entry.file_type() {
            Ok(file_type) => file_type,
            Err(error) => return listing.note_unlisted(&folder.path, &error),
        };
        let FollowedEntry { kind, real, is_link } = match follow(entry.path(), file_type) {
            Ok(followed) => followed,
            // Emacs locks a file with a link that leads nowhere.
            Err(_) if name.starts_with(".#") => return,
            Err(error) => return listing.note_dangling(path, &error),
        };
        let is_behind_link = folder.is_behind_link || is_link;
        let target = if is_behind_link { self.target(&real) } else { LinkTarget::Direct };
        listing.sightings.push(Sighting { path: path.clone(), kind, target: target.clone() });

        // The folders above the root may have any name, since no path of the model holds them.
        let real_is_utf8 =
            || real.strip_prefix(self.root).ok().is_none_or(|inside| inside.to_str().is_some());
        let is_utf8 =
            folder.is_utf8 && raw_name.to_str().is_some() && (!is_behind_link || real_is_utf8());
        if kind != EntryKind::Folder {
            let unreadable = if !is_utf8 {
                Some("its path is not UTF-8".to_owned())
            } else if kind == EntryKind::Other {
                Some("it is not a regular file".to_owned())
            } else {
                None
            };
            listing.files.push(ListedFile { path, target, unreadable });
            return;
        }
        if (self.is_skipped)(&name) {
            return;
        }
        let mut trail = folder.trail.clone();
        if is_link {
            trail.push(folder.real.clone());
            if trail.iter().any(|earlier| earlier.starts_with(&real)) {
                listing.loops.push(path);
                return;
            }
        }
        subfolders.push(PendingFolder { path, real, is_behind_link, is_utf8, trail });
    }
}

fn follow(path: PathBuf, file_type: FileType) -> io::Result<FollowedEntry> {
    if !file_type.is_symlink() {
        return Ok(FollowedEntry { kind: EntryKind::of(file_type), real: path, is_link: false });
    }
    let real = path.canonicalize()?;
    let kind = EntryKind::of(real.metadata()?.file_type());
    Ok(FollowedEntry { kind, real, is_link: true })
}
