//! The files of a revision. Submodules and links are opened only where the model has files, since
//! the others may be missing from this clone.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use camino::Utf8PathBuf;
use sha1::{Digest, Sha1};

use super::{blobs, command};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::files::read::{self, ByteBudget};
use crate::files::{Content, below, join, normal, relative, slashed};

pub(super) const SUBMODULE_MODE: &str = "160000";
pub(super) const LINK_MODE: &str = "120000";
/// How many links in a row are followed, as in Linux.
const LINKS_IN_A_ROW: usize = 40;

/// The keys of its maps are paths from the top of the repository.
#[derive(Default)]
pub struct GitTree {
    root: PathBuf,
    top: PathBuf,
    /// The folders in which git is run for the outer repository and for each submodule.
    repositories: Vec<PathBuf>,
    blobs: BTreeMap<String, Blob>,
    unopened_submodules: BTreeMap<String, Blob>,
    unopened_links: BTreeMap<String, Blob>,
    /// By the path of each link that has been read.
    link_targets: BTreeMap<String, String>,
    /// Submodules that are not to be read, from the model's root.
    skipped: Vec<Utf8PathBuf>,
    pub unread_pins: Vec<Pin>,
    /// Links that leave the repository, from the model's root.
    pub outward_links: Vec<Utf8PathBuf>,
}

/// The commit that a revision names for a submodule.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pin {
    /// From the model's root.
    pub folder: Utf8PathBuf,
    pub commit: String,
}

/// An entry of a tree.
#[derive(Clone)]
pub struct Blob {
    /// A position in `GitTree::repositories`.
    repository: usize,
    pub(super) id: String,
    /// Its path in that repository.
    pub(super) name: String,
}

impl Blob {
    /// Whether it is this content, byte for byte. In a repository with SHA-256, none is.
    pub fn holds(&self, content: &Content) -> bool {
        let header = format!("blob {}\0", content.text.len());
        let hash = Sha1::new_with_prefix(header).chain_update(&content.text).finalize();
        let is_spelt = |(position, byte): (usize, &u8)| {
            u8::from_str_radix(&self.id[2 * position..2 * position + 2], 16) == Ok(*byte)
        };
        content.failure.is_none()
            && self.id.is_ascii()
            && self.id.len() == 2 * hash.len()
            && hash.iter().enumerate().all(is_spelt)
    }
}

impl GitTree {
    /// In a repository with no commit yet, `HEAD` is empty.
    pub fn read(root: &Path, revision: &str, skipped: Vec<Utf8PathBuf>) -> Result<GitTree> {
        let top = command::path(root, &["rev-parse", "--show-toplevel"]).map_err(|error| {
            let root = root.display();
            Error::Refused(format!(
                "reading `{revision}` needs a git repository at {root} ({error})"
            ))
        })?;
        let mut tree =
            GitTree { root: root.to_owned(), top: top.clone(), skipped, ..GitTree::default() };
        tree.add_revision(&top, "", revision)?;
        Ok(tree)
    }

    /// One tree of several repositories below `root`, each at its own `revision`.
    pub fn of_clones(root: &Path, clones: &[&str], revision: &str) -> Result<GitTree> {
        let mut tree =
            GitTree { root: root.to_owned(), top: root.to_owned(), ..GitTree::default() };
        for clone in clones {
            tree.add_revision(&root.join(clone), clone, revision)
                .map_err(|error| Error::Refused(format!("{clone}: {error}")))?;
        }
        Ok(tree)
    }

    fn add_revision(&mut self, folder: &Path, mount: &str, revision: &str) -> Result<()> {
        let wanted = format!("{revision}^{{tree}}");
        let Err(error) = self.add_repository(folder, mount, &wanted) else { return Ok(()) };
        let arguments = ["rev-parse", "--verify", "--quiet", "--end-of-options", &wanted];
        match command::line(folder, &arguments) {
            Ok(_) => Err(error),
            Err(_) if revision == "HEAD" => Ok(()),
            Err(_) => Err(Error::Refused(format!(
                "git does not know the revision `{revision}`; check its name, or fetch it"
            ))),
        }
    }

    /// The files at and below a path. All paths are from the model's root.
    pub fn files_at(&mut self, start: &str) -> Result<Vec<(Utf8PathBuf, Blob)>> {
        let Some(from_top) = self.path_from_top(start) else { return Ok(Vec::new()) };
        self.open(&from_top, 0)?;
        let mut files = Vec::new();
        for (rest, blob) in at_and_below(&self.blobs, &from_top) {
            let path = join(start, rest);
            files.push((path.into(), blob.clone()));
        }
        Ok(files)
    }

    /// The files with this name in the model's root, above it and below it, with their absolute folders.
    pub fn files_around_root(&self, name: &str) -> Vec<(PathBuf, &Blob)> {
        let mut files = Vec::new();
        for (path, blob) in self.blobs.iter().filter(|(path, _)| path.ends_with(name)) {
            let file = self.top.join(path);
            if let Some(folder) = file.parent()
                && file.ends_with(name)
                && (folder.starts_with(&self.root) || self.root.starts_with(folder))
            {
                files.push((folder.to_owned(), blob));
            }
        }
        files
    }

    /// Whether the revision has anything at or below a path from the model's root.
    pub fn has_path(&self, path: &str) -> bool {
        let Some(path) = self.path_from_top(path) else { return false };
        let maps = [&self.blobs, &self.unopened_submodules, &self.unopened_links];
        maps.iter().any(|map| at_and_below(map, &path).next().is_some())
    }

    /// `None` for a path outside the repository.
    pub fn path_from_top(&self, from_root: &str) -> Option<String> {
        normal(&self.root.join(from_root)).strip_prefix(&self.top).ok().map(slashed)
    }

    fn path_from_root(&self, from_top: &str) -> Utf8PathBuf {
        relative(&self.top.join(from_top), &self.root).into()
    }

    /// Adds the tree `id` of the repository in `folder`, with its paths below `mount`.
    fn add_repository(&mut self, folder: &Path, mount: &str, id: &str) -> Result<()> {
        // To ask for sizes would make a partial clone fetch every file.
        let arguments = ["ls-tree", "-r", "-z", "--full-tree", "--end-of-options", id];
        let listing = command::run(folder, &arguments, b"")?;
        let repository = self.repositories.len();
        self.repositories.push(folder.to_owned());
        for record in String::from_utf8_lossy(&listing).split('\0') {
            let Some((fields, name)) = record.split_once('\t') else { continue };
            let Some((mode, kind_and_id)) = fields.split_once(' ') else { continue };
            let Some((_, id)) = kind_and_id.split_once(' ') else { continue };
            let entries = match mode {
                SUBMODULE_MODE => &mut self.unopened_submodules,
                LINK_MODE => &mut self.unopened_links,
                _ => &mut self.blobs,
            };
            let blob = Blob { repository, id: id.to_owned(), name: name.to_owned() };
            entries.insert(join(mount, name), blob);
        }
        Ok(())
    }

    /// Opens the submodules and the links on the way to a path, and below it.
    fn open(&mut self, path: &str, links_followed: usize) -> Result<()> {
        // A submodule may hold further ones.
        while let Some(submodule) = overlapping(&self.unopened_submodules, path).pop() {
            self.open_submodule(&submodule);
        }
        let links = overlapping(&self.unopened_links, path);
        self.read_link_targets(&links)?;
        for link in links {
            if self.unopened_links.remove(&link).is_some() {
                self.open_link(&link, links_followed)?;
            }
        }
        Ok(())
    }

    fn open_submodule(&mut self, path: &str) {
        let Some(pin) = self.unopened_submodules.remove(path) else { return };
        let folder = self.path_from_root(path);
        if !self.skipped.contains(&folder) {
            for home in command::submodule_homes(&self.repositories[pin.repository], &pin.name) {
                if self.add_repository(&home, path, &pin.id).is_ok() {
                    return;
                }
            }
        }
        self.unread_pins.push(Pin { folder, commit: pin.id });
    }

    fn read_link_targets(&mut self, links: &[String]) -> Result<()> {
        let unread: Vec<&String> =
            links.iter().filter(|link| !self.link_targets.contains_key(*link)).collect();
        let blobs: Vec<&Blob> = unread.iter().map(|link| &self.unopened_links[*link]).collect();
        for (link, content) in unread.into_iter().zip(self.contents(&blobs)?) {
            let target = slashed(&normal(&Path::new(link).with_file_name(&content.text)));
            self.link_targets.insert(link.clone(), target);
        }
        Ok(())
    }

    /// Lists what a link leads to under the link's name too.
    fn open_link(&mut self, link: &str, links_followed: usize) -> Result<()> {
        let target = self.link_targets[link].clone();
        let mut copies = Vec::new();
        let is_loop = below(link, &target).is_some() || links_followed >= LINKS_IN_A_ROW;
        if !is_loop && self.blobs.len() < limits::MODEL_ENTRIES {
            self.open(&target, links_followed + 1)?;
            for (rest, blob) in at_and_below(&self.blobs, &target) {
                let path = join(link, rest);
                copies.push((path, blob.clone()));
            }
        }
        if copies.is_empty() {
            self.outward_links.push(self.path_from_root(link));
        }
        self.blobs.extend(copies);
        Ok(())
    }

    /// One content for each blob, as git stores it.
    pub fn contents(&self, blobs: &[&Blob]) -> Result<Vec<Content>> {
        let budget = ByteBudget::default();
        let contents = self.read_each(blobs, |folder, own| blobs::read(folder, own, &budget))?;
        budget.check(&self.root)?;
        Ok(contents)
    }

    /// The text of a blob as it is checked out, unless the file on the disk has that too.
    pub fn text_if_changed(&self, blob: &Blob, on_disk: &Path) -> Result<Option<String>> {
        let current = on_disk.is_file().then(|| read::read(on_disk));
        if current.as_ref().is_some_and(|current| blob.holds(current)) {
            return Ok(None);
        }
        // A checkout may have changed the line ends.
        let former = self.as_checked_out(&[blob])?.pop().unwrap_or_default().text;
        let is_same = current.is_some_and(|own| own.failure.is_none() && own.text == former);
        Ok((!is_same).then_some(former))
    }

    /// One content for each blob, after any filter that a checkout would pass it through.
    pub fn as_checked_out(&self, blobs: &[&Blob]) -> Result<Vec<Content>> {
        let (stored, filtered) =
            rayon::join(|| self.contents(blobs), || self.read_each(blobs, blobs::read_filtered));
        let both = stored?.into_iter().zip(filtered?);
        Ok(both.map(|(stored, filtered)| filtered.unwrap_or(stored)).collect())
    }

    /// Asks each repository for its own blobs. The answers are in the order of `blobs`.
    fn read_each<Answer: Clone + Default>(
        &self,
        blobs: &[&Blob],
        read: impl Fn(&Path, &[&Blob]) -> Result<Vec<Answer>>,
    ) -> Result<Vec<Answer>> {
        let mut answers = vec![Answer::default(); blobs.len()];
        for (repository, folder) in self.repositories.iter().enumerate() {
            let mut positions: Vec<usize> = (0..blobs.len()).collect();
            positions.retain(|&position| blobs[position].repository == repository);
            let own: Vec<&Blob> = positions.iter().map(|&position| blobs[position]).collect();
            for (position, answer) in positions.into_iter().zip(read(folder, &own)?) {
                answers[position] = answer;
            }
        }
        Ok(answers)
    }
}

/// With the rest of each path.
fn at_and_below<'m>(
    entries: &'m BTreeMap<String, Blob>,
    start: &str,
) -> impl Iterator<Item = (&'m str, &'m Blob)> {
    let alike =
        entries.range(start.to_owned()..).take_while(move |(path, _)| path.starts_with(start));
    alike.filter_map(move |(path, blob)| Some((below(path, start)?, blob)))
}

/// The entries on the way to a path, at it and below it.
fn overlapping(entries: &BTreeMap<String, Blob>, path: &str) -> Vec<String> {
    let above = path.match_indices('/').map(|(slash, _)| &path[..slash]);
    let mut found: Vec<String> =
        above.filter(|folder| entries.contains_key(*folder)).map(str::to_owned).collect();
    for (rest, _) in at_and_below(entries, path) {
        found.push(join(path, rest));
    }
    found
}
