//! Finds the model that a path is in, or the models below a folder.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::config::{Layout, PROJECT_FILE, RECLASS_FILE};

/// Where the classes and nodes of a model at `root` would be.
pub fn layout(root: &Path) -> Layout {
    let nested = !root.join("classes").is_dir() && root.join("inventory/classes").is_dir();
    let base = if nested { "inventory/" } else { "" };
    let has = |name: &str| root.join(base).join(name).is_dir();
    let kapitan = !has("nodes") && (nested || has("targets"));
    let nodes = if kapitan { "targets" } else { "nodes" };
    Layout { classes: format!("{base}classes"), nodes: format!("{base}{nodes}"), kapitan }
}

pub fn has_classes(folder: &Path) -> bool {
    folder.join(RECLASS_FILE).is_file() || folder.join(layout(folder).classes).is_dir()
}

fn is_root(folder: &Path) -> bool {
    has_classes(folder) || folder.join(PROJECT_FILE).is_file()
}

/// The nearest root at or above `path`. A root that lies among another's classes is part of that
/// one; otherwise the search stops at the top of a git repository.
pub fn upward(path: &Path) -> Option<PathBuf> {
    let (mut found, mut left_repository): (Option<&Path>, bool) = (None, false);
    for folder in path.ancestors() {
        if is_root(folder) {
            let layout = layout(folder);
            let holds = |inner: &Path| {
                [&layout.classes, &layout.nodes]
                    .iter()
                    .any(|own| inner.starts_with(folder.join(own)))
            };
            let is_inventory = |inner: &Path| {
                inner == folder.join("inventory")
                    && !inner.join(RECLASS_FILE).exists()
                    && !inner.join(PROJECT_FILE).exists()
            };
            let outer = match found {
                None => !left_repository || holds(path),
                Some(inner) => is_inventory(inner) || (holds(inner) && is_whole(folder, inner)),
            };
            found = if outer { Some(folder) } else { found };
        }
        left_repository |= folder.join(".git").exists();
    }
    found.map(Path::to_owned)
}

/// Tells a model from a folder that merely has `classes` in its path, above a real model.
fn is_whole(outer: &Path, inner: &Path) -> bool {
    let marked = |root: &Path| {
        [RECLASS_FILE, ".gitmodules", &layout(root).nodes]
            .iter()
            .any(|name| root.join(name).exists())
    };
    marked(outer) || !marked(inner)
}

/// The models below a folder, sorted. Submodules are not entered, and neither are templates.
pub fn downward(folder: &Path, is_model: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let mut roots = Vec::new();
    let mut submodules = submodules_around(folder);
    let mut walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        let Some(entry) = entry.ok().filter(|entry| entry.file_type().is_dir()) else { continue };
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy());
        if name.starts_with('.')
            || name.contains("{{")
            || name == "node_modules"
            || submodules.iter().any(|own| own == path)
        {
            walk.skip_current_dir();
        } else if is_root(path) && is_model(path) {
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
    let files = WalkDir::new(folder).into_iter().flatten().map(walkdir::DirEntry::into_path);
    let mut yaml = files.filter(|path| {
        path.extension().is_some_and(|ending| ending == "yml" || ending == "yaml") && path.is_file()
    });
    yaml.any(|path| {
        let content = super::read(&path);
        content.flaw.is_some()
            || ["parameters", "classes", "applications"]
                .iter()
                .any(|section| content.text.contains(section))
    })
}

/// `folder` and those above it up to the top of its git repository; only `folder` if it is in none.
pub fn repository_folders(folder: &Path) -> impl Iterator<Item = &Path> {
    let top = folder.ancestors().position(|folder| folder.join(".git").exists());
    folder.ancestors().take(top.unwrap_or(0) + 1)
}

pub fn submodules_around(folder: &Path) -> Vec<PathBuf> {
    repository_folders(folder).flat_map(submodules_of).collect()
}

fn submodules_of(folder: &Path) -> Vec<PathBuf> {
    let text = super::read_settings(&folder.join(".gitmodules"), "").unwrap_or_default();
    let paths = text
        .lines()
        .filter_map(|line| line.split_once('=').filter(|(key, _)| key.trim() == "path"));
    paths.map(|(_, path)| super::normal(&folder.join(path.trim().trim_matches('"')))).collect()
}
