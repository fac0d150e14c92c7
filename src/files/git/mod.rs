//! Reads a revision through the `git` program, without touching the working tree or the index.

mod command;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use camino::{Utf8Path, Utf8PathBuf};

use super::read::ByteBudget;
use super::{Content, ReadFailure, below, join, normal, slashed};
use crate::base::error::{Error, Result};
use crate::base::limits;

const SUBMODULE_MODE: &str = "160000";
const LINK_MODE: &str = "120000";
/// How many links in a row are followed.
const LINK_ROUNDS: usize = 3;

/// Every file of a revision, those of submodules at their pinned commits too.
#[derive(Default)]
pub struct GitTree {
    root: PathBuf,
    /// The model's root, from the top of the repository.
    prefix: String,
    /// The folders in which git is run for the outer repository and for each submodule.
    repositories: Vec<PathBuf>,
    /// By path from the top of the repository.
    blobs: BTreeMap<String, Blob>,
    /// Submodules that are not to be read, from the model's root.
    skipped: Vec<Utf8PathBuf>,
    pub unread_pins: Vec<Pin>,
    /// Links that leave the repository, from the model's root.
    pub outward_links: Vec<Utf8PathBuf>,
}

/// The commit that a revision names for a submodule.
#[derive(Clone, PartialEq)]
pub struct Pin {
    /// From the model's root.
    pub folder: Utf8PathBuf,
    pub commit: String,
}

#[derive(Clone)]
pub struct Blob {
    /// A position in `GitTree::repositories`.
    repository: usize,
    id: String,
    is_link: bool,
    size: u64,
}

/// Both paths are from the top of the repository.
struct TreeLink {
    path: String,
    target: String,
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
        let prefix = slashed(root.strip_prefix(&top).unwrap_or(Path::new("")));
        let mut tree = GitTree { root: root.to_owned(), prefix, skipped, ..GitTree::default() };
        let wanted = format!("{revision}^{{tree}}");
        let arguments = ["rev-parse", "--verify", "--quiet", "--end-of-options", &wanted];
        match command::line(root, &arguments) {
            Ok(id) => tree.add_repository(&top, "", &id)?,
            Err(_) if revision == "HEAD" => {}
            Err(_) => {
                return Err(Error::Refused(format!(
                    "git does not know the revision `{revision}`; in a shallow clone, fetch it first"
                )));
            }
        }
        tree.follow_links()?;
        Ok(tree)
    }

    /// Adds the tree `id` of the repository in `folder`, with its paths below `mount`.
    fn add_repository(&mut self, folder: &Path, mount: &str, id: &str) -> Result<()> {
        let listing = command::run(folder, &["ls-tree", "-r", "-l", "-z", "--full-tree", id], b"")?;
        let repository = self.repositories.len();
        self.repositories.push(folder.to_owned());
        for record in String::from_utf8_lossy(&listing).split('\0') {
            let Some((fields, name)) = record.split_once('\t') else { continue };
            let fields: Vec<&str> = fields.split_whitespace().collect();
            let [mode, _, id, size] = fields[..] else { continue };
            let path = join(mount, name);
            if mode == SUBMODULE_MODE {
                self.add_submodule(folder, name, &path, id);
                continue;
            }
            let size = size.parse().unwrap_or(0);
            let blob = Blob { repository, id: id.to_owned(), is_link: mode == LINK_MODE, size };
            self.blobs.insert(path, blob);
        }
        Ok(())
    }

    /// The submodule is at `name` in the repository `outer`, and at `path` from the very top.
    fn add_submodule(&mut self, outer: &Path, name: &str, path: &str, commit: &str) {
        let Some(folder) = below(path, &self.prefix).map(Utf8PathBuf::from) else { return };
        if !self.skipped.contains(&folder) {
            for home in command::submodule_homes(outer, name) {
                if self.add_repository(&home, path, commit).is_ok() {
                    return;
                }
            }
        }
        self.unread_pins.push(Pin { folder, commit: commit.to_owned() });
    }

    /// Lists what each link leads to under the link's name too. Links to links take more rounds.
    fn follow_links(&mut self) -> Result<()> {
        let links = self.take_links()?;
        for round in 1..=LINK_ROUNDS {
            for link in &links {
                let copies = self.blobs_through(link);
                if copies.is_empty()
                    && round == LINK_ROUNDS
                    && let Some(inside) = below(&link.path, &self.prefix)
                {
                    self.outward_links.push(inside.into());
                }
                self.blobs.extend(copies);
            }
        }
        Ok(())
    }

    /// Takes the links out of the blobs.
    fn take_links(&mut self) -> Result<Vec<TreeLink>> {
        let (paths, blobs): (Vec<&String>, Vec<&Blob>) =
            self.blobs.iter().filter(|(_, blob)| blob.is_link).unzip();
        let mut links = Vec::new();
        for (path, content) in paths.into_iter().zip(self.contents(&blobs)?) {
            let target = slashed(&normal(&Path::new(path).with_file_name(&content.text)));
            links.push(TreeLink { path: path.clone(), target });
        }
        self.blobs.retain(|_, blob| !blob.is_link);
        Ok(links)
    }

    /// What a link leads to, by the paths through the link.
    fn blobs_through(&self, link: &TreeLink) -> BTreeMap<String, Blob> {
        let mut copies = BTreeMap::new();
        let is_loop = below(&link.path, &link.target).is_some();
        if is_loop || self.blobs.len() >= limits::MODEL_ENTRIES {
            return copies;
        }
        for (path, blob) in self.blobs.range(link.target.clone()..) {
            if !path.starts_with(&link.target) {
                break;
            }
            match below(path, &link.target) {
                Some("") => copies.insert(link.path.clone(), blob.clone()),
                Some(rest) => copies.insert(join(&link.path, rest), blob.clone()),
                None => continue,
            };
        }
        copies
    }

    /// The files below the model's root, with their paths from there.
    pub fn files(&self) -> impl Iterator<Item = (&Utf8Path, &Blob)> {
        self.blobs
            .iter()
            .filter_map(|(path, blob)| Some((Utf8Path::new(below(path, &self.prefix)?), blob)))
    }

    /// One content for each blob, from one call of git for each repository.
    pub fn contents(&self, blobs: &[&Blob]) -> Result<Vec<Content>> {
        let budget = ByteBudget::default();
        let mut by_repository = vec![Vec::new(); self.repositories.len()];
        for (position, blob) in blobs.iter().enumerate() {
            if blob.size <= limits::FILE_BYTES && budget.spend(blob.size) {
                by_repository[blob.repository].push(position);
            }
        }
        budget.check(&self.root)?;

        let mut contents = vec![Content::from(ReadFailure::TooLarge); blobs.len()];
        for (folder, positions) in self.repositories.iter().zip(by_repository) {
            let own: Vec<&Blob> = positions.iter().map(|&position| blobs[position]).collect();
            for (position, content) in positions.into_iter().zip(read_blobs(folder, &own)?) {
                contents[position] = content;
            }
        }
        Ok(contents)
    }
}

fn read_blobs(repository: &Path, blobs: &[&Blob]) -> Result<Vec<Content>> {
    if blobs.is_empty() {
        return Ok(Vec::new());
    }
    let request: String = blobs.iter().flat_map(|blob| [blob.id.as_str(), "\n"]).collect();
    // With an empty format, each answer is a line break, the content and a line break.
    let answer =
        command::run(repository, &["cat-file", "--buffer", "--batch="], request.as_bytes())?;
    let mut contents = Vec::new();
    let mut start = 1;
    for blob in blobs {
        let end = start + blob.size as usize;
        let Some(bytes) = answer.get(start..end) else {
            return Err(Error::Refused(format!("git lacks the object {}", blob.id)));
        };
        contents.push(Content::decode(bytes.to_vec()));
        start = end + 2;
    }
    Ok(contents)
}
