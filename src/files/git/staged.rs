//! Questions about the next commit. All paths are absolute.

use std::path::{Path, PathBuf};

use super::command;
use super::tree::{LINK_MODE, SUBMODULE_MODE};
use crate::base::error::{Error, Result};

pub struct StagedChange {
    pub path: PathBuf,
    pub is_deletion: bool,
    /// Before the commit, or after it.
    pub is_link_or_submodule: bool,
}

/// The repository in which a hook runs.
pub struct StagingArea {
    top: PathBuf,
}

impl StagingArea {
    pub fn around(folder: &Path) -> Result<StagingArea> {
        match command::path(folder, &["rev-parse", "--show-toplevel"]) {
            Ok(top) => Ok(StagingArea { top }),
            Err(error) => {
                Err(Error::Refused(format!("--pre-commit needs a git repository ({error})")))
            }
        }
    }

    pub fn changes(&self) -> Result<Vec<StagedChange>> {
        let answer = self.ask(&[
            "diff",
            "--cached",
            "--raw",
            "-z",
            "--no-renames",
            "--ignore-submodules=none",
        ])?;
        let fields: Vec<&Path> = command::fields(&answer).collect();
        let mut changes = Vec::new();
        // Each is `:OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS`, and then the path.
        for change in fields.chunks_exact(2) {
            let header = change[0].to_string_lossy();
            let mut modes = header.trim_start_matches(':').split(' ').take(2);
            changes.push(StagedChange {
                path: self.top.join(change[1]),
                is_deletion: header.ends_with('D'),
                is_link_or_submodule: modes.any(|mode| mode == LINK_MODE || mode == SUBMODULE_MODE),
            });
        }
        Ok(changes)
    }

    /// The files that are neither tracked nor ignored.
    pub fn untracked(&self) -> Result<Vec<PathBuf>> {
        self.paths(&["ls-files", "-z", "--others", "--exclude-standard"])
    }

    /// What the working tree has otherwise. For a submodule, only its commit counts.
    pub fn unstaged(&self) -> Result<Vec<PathBuf>> {
        self.paths(&["diff", "--name-only", "-z", "--ignore-submodules=dirty"])
    }

    fn paths(&self, arguments: &[&str]) -> Result<Vec<PathBuf>> {
        Ok(command::fields(&self.ask(arguments)?).map(|path| self.top.join(path)).collect())
    }

    fn ask(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        let mut git = command::git_in(&self.top);
        // For `git commit --all`, a hook is given an index of its own.
        if let Some(index) = std::env::var_os("GIT_INDEX_FILE") {
            git.env("GIT_INDEX_FILE", index);
        }
        command::output(git.args(arguments), b"")
    }
}
