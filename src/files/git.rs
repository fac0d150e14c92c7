//! Reads a revision through the `git` program, without touching the working tree or the index.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use walkdir::WalkDir;

use super::{Content, below, join, normal, slashed};
use crate::base::error::{Error, Result};
use crate::base::limits;

/// Every file of a revision, those of submodules at their pinned commits too.
#[derive(Default)]
pub struct Tree {
    /// The model's root, from the top of the repository.
    prefix: String,
    repositories: Vec<PathBuf>,
    blobs: BTreeMap<String, Blob>,
    /// Submodules that were not read.
    pub unavailable: Vec<Pin>,
    /// Submodules that are not to be read.
    left_out: Vec<String>,
    /// Links that leave the repository, from the model's root.
    pub outward: Vec<String>,
}

#[derive(Clone, PartialEq)]
pub struct Pin {
    /// From the model's root.
    pub folder: String,
    pub commit: String,
}

#[derive(Clone)]
pub struct Blob {
    repository: usize,
    id: String,
    link: bool,
    size: u64,
}

fn git(folder: &Path, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
    let mut command = Command::new("git");
    // A hook inherits these, and they would point a submodule's git at the outer repository.
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR"] {
        command.env_remove(name);
    }
    // A submodule's own folder may name a working tree that has gone.
    if folder.join("HEAD").is_file() && folder.join("objects").is_dir() {
        command.args(["--git-dir=.", "--work-tree=."]);
    }
    command
        .current_dir(folder)
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().map_err(Error::io(Path::new("git")))?;
    let stdin = child.stdin.take();
    let output = std::thread::scope(|scope| {
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
        child.wait_with_output().map_err(Error::io(Path::new("git")))
    })?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => {
            Err(Error::Refused(format!("git: {}", String::from_utf8_lossy(&output.stderr).trim())))
        }
    }
}

fn git_line(folder: &Path, arguments: &[&str]) -> Result<String> {
    Ok(String::from_utf8_lossy(&git(folder, arguments, b"")?).trim_end_matches('\n').to_owned())
}

/// Where a submodule's objects may be: in its checkout, or after it has been moved or removed, in
/// one of the folders that the outer repository keeps for submodules.
fn submodule_homes(outer: &Path, name: &str) -> Vec<PathBuf> {
    let mut homes: Vec<PathBuf> =
        Some(outer.join(name)).filter(|own| own.join(".git").exists()).into_iter().collect();
    let modules = outer.join(
        git_line(outer, &["rev-parse", "--git-path", "modules"])
            .unwrap_or(".git/modules".to_owned()),
    );
    let mut walk = WalkDir::new(modules).min_depth(1).max_depth(6).sort_by_file_name().into_iter();
    while let Some(Ok(entry)) = walk.next() {
        if entry.path().join("HEAD").is_file() {
            homes.push(entry.into_path());
            walk.skip_current_dir();
        }
    }
    homes
}

impl Tree {
    /// In a repository with no commit yet, `HEAD` is empty.
    pub fn read(root: &Path, revision: &str, left_out: &[String]) -> Result<Tree> {
        let top = git_line(root, &["rev-parse", "--show-toplevel"]).map_err(|error| {
            Error::Refused(format!(
                "reading `{revision}` needs a git repository at {} ({error})",
                root.display()
            ))
        })?;
        let prefix = slashed(root.strip_prefix(&top).unwrap_or(Path::new("")));
        let mut tree = Tree { prefix, left_out: left_out.to_vec(), ..Tree::default() };
        let wanted = format!("{revision}^{{tree}}");
        match git_line(root, &["rev-parse", "--verify", "--quiet", "--end-of-options", &wanted]) {
            Ok(id) => tree.list(Path::new(&top), "", &id)?,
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

    fn list(&mut self, folder: &Path, mount: &str, id: &str) -> Result<()> {
        let listing = git(folder, &["ls-tree", "-r", "-l", "-z", "--full-tree", id], b"")?;
        let repository = self.repositories.len();
        self.repositories.push(folder.to_owned());
        for record in String::from_utf8_lossy(&listing).split('\0') {
            let Some((facts, name)) = record.split_once('\t') else { continue };
            let [mode, _, id, size] = facts.split_whitespace().collect::<Vec<_>>()[..] else {
                continue;
            };
            let path = join(mount, name);
            if mode != "160000" {
                let size = size.parse().unwrap_or(0);
                self.blobs.insert(
                    path,
                    Blob { repository, id: id.to_owned(), link: mode == "120000", size },
                );
            } else if let Some(own) = below(&path, &self.prefix).map(str::to_owned) {
                let homes = if self.left_out.contains(&own) {
                    Vec::new()
                } else {
                    submodule_homes(folder, name)
                };
                if !homes.iter().any(|home| self.list(home, &path, id).is_ok()) {
                    self.unavailable.push(Pin { folder: own, commit: id.to_owned() });
                }
            }
        }
        Ok(())
    }

    /// Lists what each link leads to under the link's name too. Links to links take more rounds.
    fn follow_links(&mut self) -> Result<()> {
        let links: Vec<(String, Blob)> = self
            .blobs
            .iter()
            .filter(|(_, blob)| blob.link)
            .map(|(path, blob)| (path.clone(), blob.clone()))
            .collect();
        let targets = self.contents(&links.iter().map(|(_, blob)| blob).collect::<Vec<_>>())?;
        self.blobs.retain(|_, blob| !blob.link);
        for round in 0..3 {
            for ((link, _), target) in links.iter().zip(&targets) {
                let target = slashed(&normal(&Path::new(link).with_file_name(&target.text)));
                let reached = self
                    .blobs
                    .range(target.clone()..)
                    .take_while(|(path, _)| path.starts_with(&target));
                let copies: Vec<(String, Blob)> = reached
                    .filter(|_| {
                        below(link, &target).is_none() && self.blobs.len() < limits::MODEL_ENTRIES
                    })
                    .filter_map(|(path, blob)| {
                        Some((
                            join(link, below(path, &target)?).trim_end_matches('/').to_owned(),
                            blob.clone(),
                        ))
                    })
                    .collect();
                if copies.is_empty() && round == 2 {
                    self.outward.extend(below(link, &self.prefix).map(str::to_owned));
                }
                self.blobs.extend(copies);
            }
        }
        Ok(())
    }

    /// The files below the model's root, with their paths from there.
    pub fn files(&self) -> impl Iterator<Item = (&str, &Blob)> {
        self.blobs.iter().filter_map(|(path, blob)| Some((below(path, &self.prefix)?, blob)))
    }

    pub fn contents(&self, blobs: &[&Blob]) -> Result<Vec<Content>> {
        let mut contents: Vec<Content> = blobs.iter().map(|_| Content::too_large()).collect();
        for (repository, folder) in self.repositories.iter().enumerate() {
            let own = || {
                (0..blobs.len()).filter(|&at| {
                    blobs[at].repository == repository && blobs[at].size <= limits::FILE_BYTES
                })
            };
            let request: String = own().flat_map(|at| [blobs[at].id.as_str(), "\n"]).collect();
            if request.is_empty() {
                continue;
            }
            // With an empty format, each answer is a line break, the content and a line break.
            let answer = git(folder, &["cat-file", "--buffer", "--batch="], request.as_bytes())?;
            let mut start = 1;
            for at in own() {
                let end = start + blobs[at].size as usize;
                let bytes = answer.get(start..end).ok_or_else(|| {
                    Error::Refused(format!("git lacks the object {}", blobs[at].id))
                })?;
                contents[at] = Content::decode(bytes.to_vec());
                start = end + 2;
            }
        }
        Ok(contents)
    }
}
