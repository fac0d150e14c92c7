//! Tells the repos of Commodore apart by their files, and says where their classes are.

use std::path::Path;

use super::discover::is_repository_top;
use super::storage::Storage;
use super::{Snapshot, below, class_text, discover, join, yaml_stem};
use crate::base::data::Name;
use crate::config::{CommodoreRepo, Component};

/// Each YAML file right in it is one test of a component or a package.
pub const TESTS: &str = "tests";
const COMPONENT_CLASSES: &str = "class";
/// The name under which the global repo is mounted.
pub const GLOBAL: &str = "global";
const TENANT_START: &str = "t-";
const CLUSTER_START: &str = "c-";
const COMPILED_CLASSES: &str = "inventory/classes";
/// What `make` and Commodore write into a repo.
const OUTPUT: [&str; 2] = ["tests/golden", "compiled"];

pub(super) struct RecognisedRepo {
    pub repo: CommodoreRepo,
    /// The folder of classes that the root stands for. `None` for a compile folder.
    pub mount: Option<String>,
}

pub(super) fn compile_folder(storage: &impl Storage) -> Option<RecognisedRepo> {
    let is_one = storage.is_file(&join(COMPILED_CLASSES, "params/cluster.yml"))
        && storage.is_folder(&join(COMPILED_CLASSES, GLOBAL));
    is_one.then_some(RecognisedRepo { repo: CommodoreRepo::CompileFolder, mount: None })
}

/// One of the repos that people edit. A `mount` that the user gives must fit its kind.
pub(super) fn repo(storage: &impl Storage, mount: Option<&str>) -> Option<RecognisedRepo> {
    let folder_name = storage.root().file_name().unwrap_or_default().to_string_lossy();
    let mounted = |repo, name: String| {
        Some(RecognisedRepo { repo, mount: Some(mount.map_or(name, str::to_owned)) })
    };
    if let Some(component) = component(storage, &folder_name) {
        let repo =
            if mount.is_some() { CommodoreRepo::Bare } else { CommodoreRepo::Component(component) };
        return mounted(repo, String::new());
    }
    if storage.is_file("commodore.yml") && mount.is_none_or(|name| name == GLOBAL) {
        return mounted(CommodoreRepo::Global, GLOBAL.to_owned());
    }
    if is_package(storage) {
        let name = folder_name.trim_start_matches("package-").trim_start_matches("pkg.");
        return mounted(CommodoreRepo::Package, name.replace('.', "-"));
    }
    let clusters = texts_in(storage, "", |stem| stem.starts_with(CLUSTER_START));
    if clusters.iter().any(|text| class_text::has_section(text)) && mount.is_none_or(is_tenant) {
        return mounted(CommodoreRepo::Tenant, tenant_id(&folder_name, &clusters));
    }
    None
}

/// A file called `c-….yml` is a weak sign, so a search through many folders wants a second one.
pub(super) fn is_sure_sign(found: &RecognisedRepo, root: &Path) -> bool {
    let is_named_as_tenant =
        root.file_name().is_some_and(|name| is_tenant(&name.to_string_lossy()));
    found.repo != CommodoreRepo::Tenant || is_named_as_tenant || is_repository_top(root)
}

fn component(storage: &impl Storage, folder_name: &str) -> Option<Component> {
    let path = join(COMPONENT_CLASSES, "defaults.yml");
    if !storage.is_file(&path) {
        return None;
    }
    let files = storage.file_names(COMPONENT_CLASSES);
    let mut names: Vec<&str> = files.iter().filter_map(|file| file.strip_suffix(".yml")).collect();
    names.retain(|name| *name != "defaults");
    // Only one of the files is linked. A checkout can have any name, so the defaults count first,
    // then the folder's name, and of equals the earliest file.
    let defaults = storage.settings(&path, &path).unwrap_or_default();
    let is_set = |name: &str| {
        let key = format!("{}:", key_of(name));
        defaults.lines().any(|line| line.trim_start().starts_with(&key))
    };
    let name =
        names.iter().rev().max_by_key(|name| (is_set(name), folder_name.ends_with(**name)))?;
    Some(Component::new(name))
}

/// The test of a package includes one of its classes as `..CLASS`.
fn is_package(storage: &impl Storage) -> bool {
    let tests = texts_in(storage, TESTS, |_| true);
    tests.iter().flat_map(|text| class_text::includes(text)).any(|name| name.starts_with(".."))
}

/// A clone can have any name, so the id may show only in the includes.
fn tenant_id(folder_name: &str, clusters: &[String]) -> String {
    if is_tenant(folder_name) {
        return folder_name.replace('.', "-");
    }
    for include in clusters.iter().flat_map(|text| class_text::includes(text)) {
        if let Some((id, _)) = include.split_once('.')
            && is_tenant(id)
        {
            return id.to_owned();
        }
    }
    "t-tenant".to_owned()
}

/// Those of the YAML files right in a folder.
fn texts_in(storage: &impl Storage, folder: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let mut texts = Vec::new();
    for name in storage.file_names(folder) {
        if yaml_stem(&name).is_some_and(&is_wanted) {
            let path = join(folder, &name);
            texts.push(storage.settings(&path, &path).unwrap_or_default());
        }
    }
    texts
}

pub(super) fn component_folders() -> Vec<&'static str> {
    vec![COMPONENT_CLASSES, TESTS]
}

/// Where Commodore links a file of a component, from the folder of classes. Neither has an ending.
pub(super) fn linked_stem<'a>(component: &'a Component, stem: &'a str) -> Option<&'a str> {
    match stem.split_once('/')? {
        (COMPONENT_CLASSES, "defaults") => Some(&component.defaults_stem),
        (COMPONENT_CLASSES, name) if name == component.name => Some(&component.class_stem),
        (TESTS, name) if !name.contains('/') => Some(name),
        _ => None,
    }
}

pub(super) fn is_output(path: &str) -> bool {
    OUTPUT.iter().any(|folder| below(path, folder).is_some())
}

/// The key below `parameters` of a component or an alias.
pub fn key_of(name: &str) -> Name {
    Name::new(&name.replace('-', "_"))
}

pub fn is_tenant(name: &str) -> bool {
    name.starts_with(TENANT_START)
}

/// Whether a file of a tenant's repo is that of a cluster.
pub fn is_cluster_file(path: &str) -> bool {
    path.starts_with(CLUSTER_START) && !path.contains('/')
}

/// In a compile folder, the clone of the global repo or of a tenant's that a path is in.
pub fn edited_clone(path: &str) -> Option<&str> {
    let rest = below(path, COMPILED_CLASSES)?;
    let name = rest.split('/').next()?;
    let is_edited = name == GLOBAL || is_tenant(name);
    is_edited.then(|| &path[..path.len() - rest.len() + name.len()])
}

/// In a compile folder, whether Commodore writes or fetches a path anew on each run.
pub fn is_generated(path: &str) -> bool {
    let is_managed =
        ["inventory", "dependencies"].iter().any(|folder| below(path, folder).is_some());
    is_managed && edited_clone(path).is_none()
}

/// In a compile folder, the clones that have the revisions: the one that the run was
/// started in, or else all that people edit.
pub(super) fn compared_clones(working_tree: &Snapshot) -> Vec<&str> {
    let selection = &working_tree.selection;
    if !selection.is_compile_folder() {
        return Vec::new();
    }
    let mut clones: Vec<&str> =
        working_tree.surroundings.submodules.iter().map(|folder| folder.as_str()).collect();
    clones.retain(|&folder| {
        edited_clone(folder) == Some(folder)
            && discover::is_repository_top(&selection.root.join(folder))
    });
    clones.sort_unstable();
    clones.dedup();
    match clones.iter().find(|folder| selection.here.starts_with(selection.root.join(folder))) {
        Some(own) => vec![own],
        None => clones,
    }
}
