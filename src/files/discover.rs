//! Finds the model that a path is in, or the models below a folder.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::layout::UsualLayout;
use super::storage::Disk;
use super::{airship, commodore, git, is_yaml, normal, read, write};
use crate::base::error::{Error, Result};
use crate::config::{Layout, PROJECT_FILE, RECLASS_FILES};

/// The working folder, canonical.
pub fn working_folder() -> Result<PathBuf> {
    Path::new(".").canonicalize().map_err(Error::io(Path::new(".")))
}

/// Whether anything is at a path, even a link that leads nowhere.
pub fn is_present(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Whether a path leads to something.
pub fn exists(path: &Path) -> bool {
    path.exists()
}

pub fn is_folder(path: &Path) -> bool {
    path.is_dir()
}

/// Hidden files, such as those that keep a folder in git, do not count.
pub fn is_empty_folder(path: &Path) -> bool {
    let Ok(entries) = path.read_dir() else { return false };
    entries.flatten().all(|entry| entry.file_name().to_string_lossy().starts_with('.'))
}

pub fn is_file(path: &Path) -> bool {
    path.is_file()
}

pub fn is_repository_top(folder: &Path) -> bool {
    folder.join(".git").exists()
}

/// The absolute form of a path that is given from the working folder `here`. Links inside a model
/// are kept, since they give their files a class name.
pub fn locate(given: &Path, here: &Path) -> Result<PathBuf> {
    let path = normal(&here.join(given));
    path.symlink_metadata().map_err(Error::io(given))?;
    let Some(root) = upward(&path) else { return path.canonicalize().map_err(Error::io(given)) };
    let real_root = root.canonicalize().map_err(Error::io(given))?;
    let inside = path.strip_prefix(&root).unwrap_or(&path);
    Ok(real_root.join(inside).components().collect())
}

/// Where the classes and nodes of a model at `root` would be.
pub fn layout(root: &Path) -> Layout {
    UsualLayout::of(&Disk { root }).layout
}

pub fn has_reclass_settings(folder: &Path) -> bool {
    RECLASS_FILES.iter().any(|name| folder.join(name).is_file())
}

pub fn has_classes(folder: &Path) -> bool {
    let disk = Disk { root: folder };
    has_reclass_settings(folder) || UsualLayout::of(&disk).is_present(&disk)
}

pub fn has_sites(folder: &Path) -> bool {
    airship::has_sites(&Disk { root: folder })
}

/// A component, a package, the global repo or a tenant's.
pub fn is_commodore_repo(folder: &Path) -> bool {
    commodore::repo(&Disk { root: folder }, None).is_some()
}

pub fn is_surely_commodore_repo(folder: &Path) -> bool {
    commodore::repo(&Disk { root: folder }, None)
        .is_some_and(|found| commodore::is_sure_sign(&found, folder))
}

fn is_root(folder: &Path) -> bool {
    has_classes(folder) || has_sites(folder) || folder.join(PROJECT_FILE).is_file()
}

/// Whether a path lies among the classes, the nodes or the sites' documents of the model at `root`.
pub fn is_in_hierarchy(root: &Path, path: &Path) -> bool {
    let layout = layout(root);
    let is_in = |folder: &str| path.starts_with(root.join(folder));
    is_in(&layout.classes)
        || is_in(&layout.nodes)
        || (airship::FOLDERS.into_iter().any(is_in) && has_sites(root))
}

/// The nearest root at or above `path`. A root that lies among another's classes is part of that
/// one; otherwise the search stops at the top of a git repository.
pub fn upward(path: &Path) -> Option<PathBuf> {
    let mut found: Option<&Path> = None;
    let mut left_repository = false;
    for folder in path.ancestors() {
        if is_root(folder) {
            let takes_over = match found {
                None => !left_repository || is_in_hierarchy(folder, path),
                Some(inner) => is_part_of(inner, folder),
            };
            if takes_over {
                found = Some(folder);
            }
        }
        left_repository |= is_repository_top(folder);
    }
    found.or_else(|| commodore_repo_around(path)).map(Path::to_owned)
}

/// The outermost one in the git repository, since a folder in a repo may look like another.
fn commodore_repo_around(path: &Path) -> Option<&Path> {
    let start = if path.is_dir() { path } else { path.parent()? };
    let is_one = |folder: &&Path| {
        if *folder == start { is_commodore_repo(folder) } else { is_surely_commodore_repo(folder) }
    };
    match repository_top(start) {
        Some(_) => repository_folders(start).filter(is_one).last(),
        None => start.ancestors().find(is_one),
    }
}

/// Whether what looks like a root of its own belongs to the model at `outer`.
fn is_part_of(inner: &Path, outer: &Path) -> bool {
    let usual = UsualLayout::of(&Disk { root: outer });
    let is_inventory = inner == outer.join("inventory") || inner == outer.join(&usual.base);
    // Kapitan reads the settings in its inventory. A journal there must still be found, though.
    let stands_alone =
        has_reclass_settings(inner) && (!usual.is_kapitan || write::unfinished(inner).is_some());
    if is_inventory && !stands_alone && !inner.join(PROJECT_FILE).exists() {
        return true;
    }
    // A folder above a real model may merely have `classes` in its path.
    is_in_hierarchy(outer, inner) && (looks_whole(outer) || !looks_whole(inner))
}

fn looks_whole(root: &Path) -> bool {
    has_reclass_settings(root)
        || [".gitmodules", &layout(root).nodes].iter().any(|name| root.join(name).exists())
}

/// The models below a folder, sorted. Submodules are not entered, and neither are templates.
pub fn downward(folder: &Path, is_model: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let mut roots = Vec::new();
    let mut submodules = submodules_around(folder);
    let mut walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        let Ok(entry) = entry else { continue };
        if !entry.file_type().is_dir() {
            continue;
        }
        let path = entry.path();
        let name = entry.file_name().to_string_lossy();
        let is_foreign = name.starts_with('.') || name.contains("{{") || name == "node_modules";
        if is_foreign || submodules.iter().any(|submodule| submodule == path) {
            walk.skip_current_dir();
        } else if (is_root(path) || is_surely_commodore_repo(path)) && is_model(path) {
            roots.push(path.to_owned());
            walk.skip_current_dir();
        } else {
            submodules.extend(submodules_of(path));
        }
    }
    roots
}

/// Tells reclass's classes from, say, Java's.
pub fn holds_classes(folder: &Path) -> bool {
    WalkDir::new(folder).into_iter().flatten().any(|entry| may_be_class(entry.path()))
}

fn may_be_class(path: &Path) -> bool {
    if !is_yaml(path) || !path.is_file() {
        return false;
    }
    let content = read::read(path);
    let sections = ["parameters", "classes", "applications"];
    content.failure.is_some() || sections.iter().any(|section| content.text.contains(section))
}

/// The top of the git repository that a path is in.
pub fn repository_top(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| is_repository_top(folder))
}

/// `folder` and those above it up to the top of its git repository; only `folder` if it is in none.
pub fn repository_folders(folder: &Path) -> impl Iterator<Item = &Path> {
    let top = folder.ancestors().position(is_repository_top);
    folder.ancestors().take(top.unwrap_or(0) + 1)
}

pub(super) fn submodules_around(folder: &Path) -> Vec<PathBuf> {
    repository_folders(folder).flat_map(submodules_of).collect()
}

fn submodules_of(folder: &Path) -> Vec<PathBuf> {
    let text = read::read_settings(&folder.join(".gitmodules"), ".gitmodules").unwrap_or_default();
    git::declared_submodules(folder, &text)
}
