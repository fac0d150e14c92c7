//! Reads from the outside world: folders, files and git. Only `write` changes anything there.

pub mod discover;
pub mod git;
mod read;
pub mod walk;
pub mod write;

use std::path::{Component, Path, PathBuf};

pub use read::{Content, Inode, read, read_settings};

/// A path as reports and globs use it.
pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { [folder, "/", name].concat() }
}

/// The rest of `path` if it is `folder` or lies in it.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    match path.strip_prefix(folder)? {
        rest if folder.is_empty() || rest.is_empty() => Some(rest),
        rest => rest.strip_prefix('/'),
    }
}

/// Whether writing at `path` stays below the canonical `root`, whatever links are on the way.
pub fn is_inside(root: &Path, path: &str) -> bool {
    let plain = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    let full = root.join(path);
    let existing = full.ancestors().find(|path| path.symlink_metadata().is_ok());
    plain
        && existing
            .and_then(|path| path.canonicalize().ok())
            .is_some_and(|real| real.starts_with(root))
}

/// Whether a file at `path` would replace something, or need a folder where a file is.
pub fn is_taken(root: &Path, path: &str) -> bool {
    let full = root.join(path);
    full.symlink_metadata().is_ok() || full.ancestors().any(Path::is_file)
}

/// Removes `.` and `..` without looking at the disk.
pub fn normal(path: &Path) -> PathBuf {
    let mut out = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if out.file_name().is_some() => drop(out.pop()),
            part => out.push(part),
        }
    }
    out
}

/// The way from the folder `from` to `to`. Both are absolute.
pub fn relative(to: &Path, from: &Path) -> String {
    let shared = to.components().zip(from.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    slashed(&up.chain(to.components().skip(shared)).collect::<PathBuf>())
}
