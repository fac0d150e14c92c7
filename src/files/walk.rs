//! Lists the files below a folder, in parallel, following links as reclass does.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use walkdir::WalkDir;

use super::{join, slashed};
use crate::base::error::{Error, Result};
use crate::base::limits;

#[derive(Debug)]
pub struct Found {
    /// From the model's root, through any links.
    pub path: String,
    pub target: Target,
    /// Why it must not be opened.
    pub trouble: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Direct,
    /// Reached through a link that stays in the model, and really at this path.
    Inside(String),
    Outside,
}

#[derive(Default)]
pub struct Listing {
    /// In the order of Python's `os.walk`, which inventory queries show.
    pub files: Vec<Found>,
    /// Folders that have a `.gitignore`.
    pub ignoring: Vec<String>,
    /// Folders that are git repositories of their own.
    pub repositories: Vec<String>,
    /// Links whose target is not there.
    pub dangling: Vec<String>,
    /// Links that lead back to a folder above them, and are not followed.
    pub loops: Vec<String>,
    /// Folders that cannot be listed, and why.
    pub unlisted: Vec<(String, String)>,
}

pub struct Walk<'a> {
    /// Canonical.
    pub root: &'a Path,
    pub wanted: &'a (dyn Fn(&str) -> bool + Sync),
    /// Whether to enter folders whose names start with a dot.
    pub hidden: bool,
    pub entries: AtomicUsize,
}

struct Folder {
    path: String,
    real: PathBuf,
    linked: bool,
    /// The real folders from which links were followed to get here.
    trail: Vec<PathBuf>,
}

impl Listing {
    pub fn append(&mut self, other: Listing) {
        self.files.extend(other.files);
        self.ignoring.extend(other.ignoring);
        self.repositories.extend(other.repositories);
        self.dangling.extend(other.dangling);
        self.unlisted.extend(other.unlisted);
        self.loops.extend(other.loops);
    }
}

impl Walk<'_> {
    /// `start` is a folder or a file. If it does not exist, the listing is empty.
    pub fn list(&self, start: &str) -> Result<Listing> {
        let mut listing = Listing::default();
        if let Ok(real) = self.root.join(start).canonicalize() {
            let linked = real != self.root.join(start) || !real.starts_with(self.root);
            if real.is_dir() {
                listing = self.folder(&Folder {
                    path: start.to_owned(),
                    real,
                    linked,
                    trail: Vec::new(),
                });
            } else if real.is_file() && (self.wanted)(start) {
                let target = if linked { self.target(&real) } else { Target::Direct };
                listing.files.push(Found { path: start.to_owned(), target, trouble: None });
            }
        }
        if self.entries.load(Ordering::Relaxed) > limits::MODEL_ENTRIES {
            let (start, limit) = (self.root.join(start), limits::MODEL_ENTRIES);
            return Err(Error::Refused(format!(
                "{}: past the limit of {limit} files and folders",
                start.display()
            )));
        }
        Ok(listing)
    }

    fn target(&self, real: &Path) -> Target {
        real.strip_prefix(self.root)
            .map_or(Target::Outside, |inside| Target::Inside(slashed(inside)))
    }

    /// One level at a time, so that the folders below can be shared out among threads.
    fn folder(&self, folder: &Folder) -> Listing {
        let (mut listing, mut below, mut count) = (Listing::default(), Vec::new(), 0);
        for entry in WalkDir::new(&folder.real).min_depth(1).max_depth(1) {
            count += 1;
            match entry {
                Ok(entry) => below.extend(self.entry(folder, entry, &mut listing)),
                Err(error) => {
                    let cause = error.io_error().map(ToString::to_string).unwrap_or_default();
                    listing
                        .unlisted
                        .push((folder.path.clone(), format!("the folder cannot be read: {cause}")));
                }
            }
        }
        if self.entries.fetch_add(count, Ordering::Relaxed) <= limits::MODEL_ENTRIES {
            let listings: Vec<Listing> =
                below.par_iter().map(|folder| self.folder(folder)).collect();
            listings.into_iter().for_each(|other| listing.append(other));
        }
        listing
    }

    /// Records a file, or returns a folder to enter.
    fn entry(
        &self,
        folder: &Folder,
        entry: walkdir::DirEntry,
        listing: &mut Listing,
    ) -> Option<Folder> {
        let name = entry.file_name().to_string_lossy();
        match &*name {
            ".gitignore" => listing.ignoring.push(folder.path.clone()),
            ".git" => listing.repositories.push(folder.path.clone()),
            _ => {}
        }
        let skipped =
            matches!(&*name, ".git" | "CVS" | "SCCS") || (name.starts_with('.') && !self.hidden);
        let path = join(&folder.path, &name);
        let (link, garbled) = (entry.path_is_symlink(), entry.path().to_str().is_none());
        let followed = match link {
            true => entry.path().canonicalize().map(|real| (real.is_dir(), real.is_file(), real)),
            false => {
                Ok((entry.file_type().is_dir(), entry.file_type().is_file(), entry.into_path()))
            }
        };
        let (target, trouble) = match followed {
            Ok((true, ..)) if skipped => return None,
            Ok((true, _, real)) => {
                let trail: Vec<PathBuf> =
                    folder.trail.iter().chain(link.then_some(&folder.real)).cloned().collect();
                if link && trail.iter().any(|earlier| earlier.starts_with(&real)) {
                    listing.loops.push(path);
                    return None;
                }
                return Some(Folder { path, real, linked: folder.linked || link, trail });
            }
            Ok((false, regular, real)) => (
                if link || folder.linked { self.target(&real) } else { Target::Direct },
                [(garbled, "its path is not UTF-8"), (!regular, "it is not a regular file")]
                    .into_iter()
                    .find_map(|(holds, why)| holds.then(|| why.to_owned())),
            ),
            Err(error) => {
                listing.dangling.push(path.clone());
                (Target::Direct, Some(format!("it is a link that leads nowhere ({error})")))
            }
        };
        if (self.wanted)(&path) {
            listing.files.push(Found { path, target, trouble });
        }
        None
    }
}
