//! Tells the repos of Commodore apart by their files, and says where their classes are.

use std::path::Path;

use super::storage::Storage;
use super::{below, class_text, join};
use crate::config::{CommodoreRepo, Component};

/// Each YAML file right in it is one test of a component or a package.
pub const TESTS: &str = "tests";
const COMPONENT_CLASSES: &str = "class";
const GLOBAL: &str = "global";
const TENANT_START: &str = "t-";
const CLUSTER_START: &str = "c-";
const WORKING_CLASSES: &str = "inventory/classes";
/// What `make` and Commodore write into a repo.
const OUTPUT: [&str; 2] = ["tests/golden", "compiled"];

pub(super) struct RecognisedRepo {
    pub repo: CommodoreRepo,
    /// The folder of classes that the root stands for. `None` for a working folder.
    pub mount: Option<String>,
}

pub(super) fn working_folder(storage: &impl Storage) -> Option<RecognisedRepo> {
    let is_one = storage.is_file(&join(WORKING_CLASSES, "params/cluster.yml"))
        && storage.is_folder(&join(WORKING_CLASSES, GLOBAL));
    is_one.then_some(RecognisedRepo { repo: CommodoreRepo::WorkingFolder, mount: None })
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
    found.repo != CommodoreRepo::Tenant || is_named_as_tenant || root.join(".git").exists()
}

fn component(storage: &impl Storage, folder_name: &str) -> Option<Component> {
    if !storage.is_file(&join(COMPONENT_CLASSES, "defaults.yml")) {
        return None;
    }
    let files = storage.file_names(COMPONENT_CLASSES);
    let mut names: Vec<&str> = files.iter().filter_map(|file| file.strip_suffix(".yml")).collect();
    names.retain(|name| *name != "defaults");
    let of_folder =
        names.iter().filter(|name| folder_name.ends_with(**name)).max_by_key(|name| name.len());
    let name = of_folder.or(names.first())?.to_string();
    Some(Component {
        defaults_stem: join("defaults", &name),
        class_stem: join("components", &name),
        name,
    })
}

/// The test of a package includes one of its classes as `..CLASS`.
fn is_package(storage: &impl Storage) -> bool {
    let tests = texts_in(storage, TESTS, |_| true);
    let is_include = |word: &str| {
        word.strip_prefix("..").is_some_and(|name| name.starts_with(char::is_alphanumeric))
    };
    tests.iter().any(|text| class_text::has_section(text) && words(text).any(is_include))
}

/// A clone can have any name, so the id may show only in the includes.
fn tenant_id(folder_name: &str, clusters: &[String]) -> String {
    if is_tenant(folder_name) {
        return folder_name.replace('.', "-");
    }
    let includes = clusters
        .iter()
        .flat_map(|text| text.lines().take_while(|line| !line.starts_with("parameters")));
    let mut ids = includes.flat_map(words).filter_map(|word| Some(word.split_once('.')?.0));
    ids.find(|id| is_tenant(id)).unwrap_or("t-tenant").to_owned()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| letter.is_whitespace() || "[],'\"".contains(letter))
}

/// Those of the YAML files right in a folder.
fn texts_in(storage: &impl Storage, folder: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let mut texts = Vec::new();
    for name in storage.file_names(folder) {
        if name.strip_suffix(".yml").or(name.strip_suffix(".yaml")).is_some_and(&is_wanted) {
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

pub fn is_tenant(name: &str) -> bool {
    name.starts_with(TENANT_START)
}

/// Whether a file of a tenant's repo is that of a cluster.
pub fn is_cluster_file(path: &str) -> bool {
    path.starts_with(CLUSTER_START) && !path.contains('/')
}

/// In a working folder, the clone of the global repo or of a tenant's that a path is in.
pub fn edited_clone(path: &str) -> Option<&str> {
    let rest = below(path, WORKING_CLASSES)?;
    let name = rest.split('/').next()?;
    let is_edited = name == GLOBAL || is_tenant(name);
    is_edited.then(|| &path[..path.len() - rest.len() + name.len()])
}

/// In a working folder, whether Commodore writes or fetches a path anew on each run.
pub fn is_generated(path: &str) -> bool {
    let is_managed =
        ["inventory", "dependencies"].iter().any(|folder| below(path, folder).is_some());
    is_managed && edited_clone(path).is_none()
}
