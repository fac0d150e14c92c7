//! What git knows of a working tree: its submodules, and what decides which files it ignores.

use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use camino::{Utf8Path, Utf8PathBuf};
use foldhash::HashSet;

use super::command;
use crate::base::error::{Error, Result};
use crate::files::{discover, normal};

#[derive(Default)]
pub struct Checkout {
    /// `None` outside a repository.
    pub top: Option<PathBuf>,
    /// Absolute.
    pub submodules: Vec<PathBuf>,
    /// The files with patterns beside each `.gitignore`. A later one wins.
    pub exclude_files: Vec<PathBuf>,
    /// The files in the index, from the model's root.
    pub tracked: Arc<HashSet<Utf8PathBuf>>,
    /// The files that a sparse checkout leaves out, from the model's root.
    pub sparse_files: Vec<Utf8PathBuf>,
    /// Why git gave no answer, although the model is in a repository.
    pub failure: Option<String>,
}

impl Checkout {
    /// All but the submodules, which need no repository.
    pub fn ask(root: &Path) -> Checkout {
        let Some(top) = discover::repository_top(root) else { return Checkout::default() };
        let answer = Checkout::try_to_ask(root).unwrap_or_else(|error| {
            let failure = Some(error.to_string());
            Checkout { failure, ..Checkout::default() }
        });
        Checkout { top: Some(top.to_owned()), ..answer }
    }

    /// Each question is a process that mostly waits, so they are asked at once.
    fn try_to_ask(root: &Path) -> Result<Checkout> {
        let (listed, settings) = thread::scope(|scope| {
            let ask = || (exclude_files(root), sparse_files(root));
            let asking = thread::Builder::new().spawn_scoped(scope, ask);
            let asking = asking.map_err(Error::no_thread)?;
            Ok((command::run(root, &["ls-files", "-z"], b""), asking.join()))
        })?;
        let (exclude_files, sparse_files) = settings.unwrap_or_else(|cause| resume_unwind(cause));
        let exclude_files = exclude_files?;
        let listed = listed?;
        let tracked = command::fields(&listed).filter_map(Utf8Path::from_path);
        Ok(Checkout {
            exclude_files,
            tracked: Arc::new(tracked.map(Utf8Path::to_owned).collect()),
            sparse_files: sparse_files?,
            ..Checkout::default()
        })
    }
}

fn exclude_files(root: &Path) -> Result<Vec<PathBuf>> {
    let own = root.join(command::path(root, &["rev-parse", "--git-path", "info/exclude"])?);
    // Git does not tell where it looks if this is not set.
    let configured = command::path(root, &["config", "--path", "core.excludesFile"]).ok();
    let of_user = configured.or_else(ignore::gitignore::gitconfig_excludes_path);
    Ok(of_user.into_iter().chain([own]).collect())
}

fn sparse_files(root: &Path) -> Result<Vec<Utf8PathBuf>> {
    let setting = command::line(root, &["config", "--bool", "core.sparseCheckout"]);
    if !setting.is_ok_and(|value| value == "true") {
        return Ok(Vec::new());
    }
    let listed = command::run(root, &["ls-files", "-z", "-t"], b"")?;
    let skipped = command::fields(&listed).filter_map(|entry| entry.to_str()?.strip_prefix("S "));
    Ok(skipped.map(Utf8PathBuf::from).collect())
}

/// The submodules that `text`, the `.gitmodules` of `folder`, declares.
pub fn declared_submodules(folder: &Path, text: &str) -> Vec<PathBuf> {
    let by_git = if is_plain(text) { None } else { paths_by_git(text) };
    // Even without git, a submodule must not be taken for files that may be edited.
    let paths = by_git.unwrap_or_else(|| paths_by_lines(text));
    paths.iter().map(|path| normal(&folder.join(path))).collect()
}

/// Whether it is as git writes it, which spares a process in each run.
fn is_plain(text: &str) -> bool {
    let is_in_word = |letter: char| letter.is_alphanumeric() || "/._-:@+~".contains(letter);
    let is_word = |text: &str| !text.is_empty() && text.chars().all(is_in_word);
    text.lines().all(|line| {
        let section = line.strip_prefix("[submodule \"").and_then(|rest| rest.strip_suffix("\"]"));
        let entry = line.trim_start().split_once(" = ");
        section.is_some_and(is_word)
            || entry.is_some_and(|(key, value)| is_word(key) && is_word(value))
    })
}

fn paths_by_git(text: &str) -> Option<Vec<String>> {
    let arguments = ["config", "--file", "-", "-z", "--get-regexp", r"^submodule\..*\.path$"];
    let answer = command::run(Path::new("/"), &arguments, text.as_bytes()).ok()?;
    let answer = String::from_utf8_lossy(&answer);
    let entries = answer.split('\0').filter_map(|entry| entry.split_once('\n'));
    Some(entries.map(|(_, path)| path.to_owned()).collect())
}

fn paths_by_lines(text: &str) -> Vec<String> {
    let entries = text.lines().filter_map(|line| line.split_once('='));
    let paths = entries.filter(|(key, _)| key.trim().eq_ignore_ascii_case("path"));
    paths.map(|(_, path)| path.trim().trim_matches('"').to_owned()).collect()
}
