//! Finds the classes and the states of Salt formulas, in the folders that `--formulas` names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::code::CodeFolder;
use super::{read, relative};
use crate::base::error::{Error, Result};

/// Where a formula's own repository has its classes.
const IN_CHECKOUT: &str = "metadata/service";
/// Where Salt's formula folder, and the `env` in that, have checkouts.
const CHECKOUT_FOLDERS: [&str; 3] = ["", "_formulas", "env/_formulas"];
/// Where the packages of formulas put their classes, from the same two folders.
const PACKAGE_FOLDERS: [&str; 2] = ["reclass/service", "../reclass/service"];

/// Where those have Salt's own tree of states.
const TREE_FOLDERS: [&str; 2] = ["", "env"];
/// Folders of a checkout that may hold `.sls` files, and that Salt never sees.
const NOT_STATES: [&str; 9] =
    ["test", "tests", "doc", "docs", "debian", "metadata", "pillar", "examples", "dev"];
/// What marks the top of a formula's own repository.
const CHECKOUT_SIGNS: [&str; 3] = ["metadata.yml", "FORMULA", IN_CHECKOUT];

/// One folder of Salt's tree of states.
pub struct StateFolder {
    /// Its name in that tree, which is also the top key that it owns in the pillar.
    pub name: String,
    /// The absolute folder that holds it, and `_modules` and the like beside it.
    pub parent: PathBuf,
}

#[derive(Clone)]
pub struct Formula {
    /// Its classes are `service.NAME` and those below.
    pub name: String,
    /// The folder of those classes, from the model's root.
    pub folder: String,
}

#[derive(Deserialize)]
struct Metadata {
    name: String,
}

/// The formulas in an absolute `folder`, or that folder if it is one itself. `here` is the working
/// folder.
pub(super) fn find(folder: &Path, root: &Path, here: &Path) -> Result<Vec<Formula>> {
    let shown = relative(folder, here);
    let folder = folder.canonicalize().map_err(|error| {
        Error::Refused(format!("the folder of formulas {shown} cannot be read: {error}"))
    })?;

    let mut formulas = Vec::new();
    let mut add = |name: String, classes: &Path| {
        if let Ok(real) = classes.canonicalize()
            && real.is_dir()
        {
            formulas.push(Formula { name, folder: relative(&real, root) });
        }
    };
    let checkouts = CHECKOUT_FOLDERS.iter().flat_map(|inner| subfolders(&folder.join(inner)));
    for checkout in std::iter::once(folder.clone()).chain(checkouts) {
        if checkout.join(IN_CHECKOUT).is_dir() {
            add(name_of(&checkout), &checkout.join(IN_CHECKOUT));
        }
    }
    for classes in PACKAGE_FOLDERS.iter().flat_map(|inner| subfolders(&folder.join(inner))) {
        add(folder_name(&classes), &classes);
    }

    if formulas.is_empty() && state_folders(&folder).is_empty() {
        return Err(Error::Refused(format!(
            "no formula in {shown} has classes or states; give a folder of checkouts that have \
             {IN_CHECKOUT} or `.sls` files, or Salt's formula folder, which has reclass/service"
        )));
    }
    Ok(formulas)
}

/// Those in an absolute `folder`, or that folder if it is one itself. A name may come twice.
pub fn state_folders(folder: &Path) -> Vec<StateFolder> {
    let Ok(folder) = folder.canonicalize() else { return Vec::new() };
    let mut candidates: Vec<PathBuf> =
        TREE_FOLDERS.iter().flat_map(|inner| subfolders(&folder.join(inner))).collect();
    for checkout in CHECKOUT_FOLDERS.iter().flat_map(|inner| subfolders(&folder.join(inner))) {
        if !has_states(&checkout) && !NOT_STATES.contains(&folder_name(&checkout).as_str()) {
            candidates.extend(subfolders(&checkout));
        }
    }
    // The folder is that of one formula. Any other `.sls` file may also lie beside several.
    if has_states(&folder)
        && (folder.join("init.sls").is_file() || folder.join("map.jinja").is_file())
    {
        candidates = vec![folder];
    }

    let mut found = Vec::new();
    for candidate in candidates {
        let name = folder_name(&candidate);
        if let Some(parent) = candidate.parent()
            && has_states(&candidate)
            && !name.starts_with('_')
            && !NOT_STATES.contains(&name.as_str())
        {
            found.push(StateFolder { name, parent: parent.to_owned() });
        }
    }
    found
}

/// Whether a checkout's classes are others than those in the model's folder for them. Where either
/// side has none, there is nothing to compare.
pub fn classes_differ(checkout: &Path, own: &Path) -> bool {
    let (theirs, own) = (class_texts(&checkout.join(IN_CHECKOUT)), class_texts(own));
    !theirs.is_empty() && !own.is_empty() && theirs != own
}

/// By path, and without white space. `None` for one that cannot be read.
fn class_texts(folder: &Path) -> BTreeMap<String, Option<String>> {
    let mut texts = BTreeMap::new();
    for file in CodeFolder::new(folder).read_all("", &|path| path.ends_with(".yml")) {
        texts.insert(file.path, file.text.ok().map(|text| text.split_whitespace().collect()));
    }
    texts
}

fn has_states(folder: &Path) -> bool {
    if CHECKOUT_SIGNS.iter().any(|sign| folder.join(sign).exists()) {
        return false;
    }
    let mut entries = folder.read_dir().into_iter().flatten().flatten();
    entries.any(|entry| {
        let name = folder_name(&entry.path());
        let is_example = name == "top.sls" || name.starts_with("pillar.example");
        (name.ends_with(".sls") && !is_example) || name == "map.jinja"
    })
}

/// Sorted, and without the hidden ones.
fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut folders: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    folders.retain(|path| path.is_dir() && !folder_name(path).starts_with('.'));
    folders.sort();
    folders
}

/// A formula is installed under the name in its `metadata.yml`, which is that of its states.
fn name_of(checkout: &Path) -> String {
    let metadata = read::read(&checkout.join("metadata.yml"));
    if let Ok(Metadata { name }) = serde_yaml::from_str(&metadata.text) {
        return name;
    }
    let folder = folder_name(checkout);
    let name = folder.trim_start_matches("salt-formula-").trim_end_matches("-formula");
    let with_underscores = name.replace('-', "_");
    if checkout.join(&with_underscores).is_dir() { with_underscores } else { name.to_owned() }
}

fn folder_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
