//! Arithmetic on paths. Nothing here looks at the disk.

use std::path::{Component, Path, PathBuf};

/// A path as reports and globs use it.
pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// The empty folder is the model's root, and the empty name is the folder itself.
pub fn join(folder: &str, name: &str) -> String {
    let slash = if folder.is_empty() || name.is_empty() { "" } else { "/" };
    [folder, slash, name].concat()
}

/// The path without `.yml` or `.yaml`. `None` if it ends in neither.
pub fn yaml_stem(path: &str) -> Option<&str> {
    path.strip_suffix(".yml").or(path.strip_suffix(".yaml"))
}

/// Whether a file's name has such an ending, and something before it.
pub fn is_yaml(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    yaml_stem(&name).is_some_and(|stem| !stem.is_empty())
}

/// The rest of `path` if it is `folder` or lies in it. Both must be free of `.` and of doubled
/// slashes, which makes this much faster than `Path::strip_prefix`.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if folder.is_empty() || rest.is_empty() {
        return Some(rest);
    }
    rest.strip_prefix('/')
}

/// Whether a path is relative and has no `..`.
pub fn only_descends(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_)))
}

/// Removes `.` and `..`.
pub fn normal(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if result.file_name().is_some() => {
                result.pop();
            }
            part => result.push(part),
        }
    }
    result
}

/// A path that the user has given in the absolute folder `here`.
pub fn absolute(path: &str, here: &Path) -> String {
    slashed(&normal(&here.join(path)))
}

/// The way from the folder `from` to `to`. Both are absolute.
pub fn relative(to: &Path, from: &Path) -> String {
    let shared = to.components().zip(from.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let down = to.components().skip(shared);
    slashed(&up.chain(down).collect::<PathBuf>())
}
