//! Which paths a write or an undo may touch: files of the model, and nothing of git's.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::scratch;
use crate::base::wording::brief;
use crate::files::discover::is_present;
use crate::files::paths::only_descends;

/// Linux's `PATH_MAX`.
const PATH_BYTES: usize = 4096;
/// Each folder on a path is looked at, which costs the square of their number.
const PATH_LEVELS: usize = 100;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum OutOfBounds {
    #[error("`{}` is not the path of a file", brief(.0))]
    NoFile(String),
    #[error("{} is past the limit of {PATH_BYTES} bytes or {PATH_LEVELS} levels", brief(.0))]
    TooLong(String),
    #[error("{} is outside the model", brief(.0))]
    Outside(String),
    #[error("{} belongs to git", brief(.0))]
    Git(String),
    #[error("{} belongs to a journal", brief(.0))]
    Journal(String),
    #[error("{} collides with another path of the same write", brief(.0))]
    Collision(String),
}

/// Checks the paths of one write, whatever links are on their way. `root` is canonical.
pub fn check<'a>(root: &Path, paths: impl Iterator<Item = &'a str>) -> Result<(), OutOfBounds> {
    let mut files = BTreeSet::new();
    let mut folders = BTreeSet::new();
    for path in paths {
        check_spelling(path)?;
        let Some(real) = real_path(root, path) else {
            return Err(OutOfBounds::Outside(path.to_owned()));
        };
        check_names(&real, path)?;

        for folder in real.ancestors().skip(1) {
            if files.contains(folder) {
                return Err(OutOfBounds::Collision(path.to_owned()));
            }
            let is_new = folders.insert(folder.to_owned());
            if is_new && is_git_folder(&root.join(folder)) {
                return Err(OutOfBounds::Git(path.to_owned()));
            }
        }
        if folders.contains(&real) || !files.insert(real) {
            return Err(OutOfBounds::Collision(path.to_owned()));
        }
    }
    Ok(())
}

/// Checks a path from the root as it is written, without the disk.
pub fn check_spelling(path: &str) -> Result<(), OutOfBounds> {
    if !only_descends(Path::new(path)) {
        return Err(OutOfBounds::Outside(path.to_owned()));
    }
    let name = path.rsplit('/').next().unwrap_or_default();
    if name.is_empty() || name == "." || path.contains('\0') {
        return Err(OutOfBounds::NoFile(path.to_owned()));
    }
    if path.len() > PATH_BYTES || path.split('/').count() > PATH_LEVELS {
        return Err(OutOfBounds::TooLong(path.to_owned()));
    }
    check_names(Path::new(path), path)
}

fn check_names(path: &Path, shown: &str) -> Result<(), OutOfBounds> {
    for name in path {
        let name = folded(&name.to_string_lossy());
        // The second is the short name that Windows gives the first.
        if name == ".git" || name == "git~1" {
            return Err(OutOfBounds::Git(shown.to_owned()));
        }
        if scratch::RESERVED_NAMES.contains(&name.as_str()) {
            return Err(OutOfBounds::Journal(shown.to_owned()));
        }
    }
    Ok(())
}

/// A name without what some file system ignores: case, the invisible characters of HFS+, and the
/// stream name and the dots and spaces at the end on NTFS. Git guards its folder in the same way.
fn folded(name: &str) -> String {
    let is_invisible = |letter: char| {
        matches!(letter, '\u{200c}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
            || matches!(letter, '\u{206a}'..='\u{206f}' | '\u{feff}')
    };
    let visible = name.replace(is_invisible, "");
    let file_name = visible.split([':', '\\']).next().unwrap_or_default();
    file_name.trim_end_matches(['.', ' ']).to_lowercase()
}

/// Where a path really is, from the root. `None` if a link on the way leads out, or nowhere.
fn real_path(root: &Path, path: &str) -> Option<PathBuf> {
    let full = root.join(path);
    let existing = full.ancestors().find(|path| is_present(path))?;
    let mut real = existing.canonicalize().ok()?;
    real.extend(full.strip_prefix(existing).ok()?);
    Some(real.strip_prefix(root).ok()?.to_owned())
}

/// Git's folder can have any name. That of a linked worktree has no objects of its own.
fn is_git_folder(folder: &Path) -> bool {
    let has = |name: &str| is_present(&folder.join(name));
    has("HEAD") && (has("objects") || has("commondir"))
}
