//! Questions about commits: where two lines of work part, and what has been renamed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::command;
use crate::files::{discover, slashed};

/// How far back a rename is looked for.
const MOST_COMMITS: &str = "--max-count=1000";
/// How often one file may have been renamed.
const MOST_RENAMES: usize = 4;

/// The commit at which two revisions part. `None` if this clone knows of none.
pub fn merge_base(folder: &Path, one: &str, other: &str) -> Option<String> {
    command::line(folder, &["merge-base", "--end-of-options", one, other]).ok()
}

/// The commit that a revision names.
pub fn commit_of(folder: &Path, revision: &str) -> Option<String> {
    let wanted = format!("{revision}^{{commit}}");
    command::line(folder, &["rev-parse", "--verify", "--quiet", "--end-of-options", &wanted]).ok()
}

/// The files that are renamed from one revision to another. All paths are absolute.
pub fn renames_between(folder: &Path, old: &str, new: &str) -> BTreeMap<PathBuf, PathBuf> {
    let Some(top) = discover::repository_top(folder) else { return BTreeMap::new() };
    let mut history = RenameHistory { top, commits: Vec::new(), renames: BTreeMap::new() };
    let revisions = ["--end-of-options", old, new];
    let arguments = [&["diff-tree", "-r"], &RenameHistory::RENAMES[..], &revisions].concat();
    history.learn(&history.ask(&arguments, b""));
    history.renames
}

/// Where git shows these files to be now. All paths are absolute. This only serves suggestions, so
/// a question that git cannot answer is passed over.
pub fn renames(gone: &[PathBuf]) -> BTreeMap<PathBuf, PathBuf> {
    let mut by_repository: BTreeMap<&Path, Vec<&Path>> = BTreeMap::new();
    for path in gone {
        if let Some(top) = discover::repository_top(path) {
            by_repository.entry(top).or_default().push(path);
        }
    }

    let mut found = BTreeMap::new();
    for (top, paths) in by_repository {
        let mut history = RenameHistory::new(top);
        for _ in 0..MOST_RENAMES {
            let lost: Vec<PathBuf> = paths.iter().map(|path| history.latest(path)).collect();
            if !history.look_for(&lost) {
                break;
            }
        }
        for path in paths {
            let latest = history.latest(path);
            if discover::is_file(&latest) {
                found.insert(path.to_owned(), latest);
            }
        }
    }
    found
}

/// The renames of one repository that are known so far.
struct RenameHistory<'a> {
    top: &'a Path,
    commits: Vec<u8>,
    renames: BTreeMap<PathBuf, PathBuf>,
}

impl<'a> RenameHistory<'a> {
    const RENAMES: [&'static str; 4] = ["--find-renames", "--diff-filter=R", "--name-status", "-z"];

    /// It starts with the renames that are not committed yet.
    fn new(top: &'a Path) -> RenameHistory<'a> {
        let mut history = RenameHistory { top, commits: Vec::new(), renames: BTreeMap::new() };
        history.commits = history.ask(&["rev-list", MOST_COMMITS, "HEAD"], b"");
        let pending = history.ask(&[&["diff-index"], &Self::RENAMES[..], &["HEAD"]].concat(), b"");
        history.learn(&pending);
        history
    }

    fn ask(&self, arguments: &[&str], input: &[u8]) -> Vec<u8> {
        let mut git = command::git_in(self.top);
        // A suggestion is not worth a download.
        git.env("GIT_NO_LAZY_FETCH", "1").args(arguments);
        command::output(&mut git, input).unwrap_or_default()
    }

    /// Each rename is a score, the old path and the new one. The latest come first.
    fn learn(&mut self, answer: &[u8]) {
        let fields: Vec<&Path> = command::fields(answer).collect();
        for rename in fields.chunks_exact(3) {
            self.renames.entry(self.top.join(rename[1])).or_insert(self.top.join(rename[2]));
        }
    }

    /// Reads the renames in the commits that delete one of these paths, and says if any is new.
    fn look_for(&mut self, paths: &[PathBuf]) -> bool {
        let lost = paths.iter().filter(|path| !discover::is_file(path));
        let lost: Vec<String> = lost.map(|path| slashed(path)).collect();
        if lost.is_empty() {
            return false;
        }
        // With paths, git would not see the other end of a rename. So that takes a second call.
        let mut arguments = vec!["diff-tree", "--stdin", "-r", "-s", "--diff-filter=D", "--"];
        arguments.extend(lost.iter().map(String::as_str));
        let deleting = self.ask(&arguments, &self.commits);
        if deleting.is_empty() {
            return false;
        }
        let arguments = [&["diff-tree", "--stdin", "-r", "--no-commit-id"], &Self::RENAMES[..]];
        let known = self.renames.len();
        self.learn(&self.ask(&arguments.concat(), &deleting));
        self.renames.len() > known
    }

    fn latest(&self, path: &Path) -> PathBuf {
        let mut latest = path;
        for _ in 0..MOST_RENAMES {
            match self.renames.get(latest) {
                Some(next) if !discover::is_file(latest) => latest = next,
                _ => break,
            }
        }
        latest.to_owned()
    }
}
