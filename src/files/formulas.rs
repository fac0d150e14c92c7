//! Finds the classes that Salt formulas bring, in the folders that `--formulas` names.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{read, relative};
use crate::base::error::{Error, Result};

/// Where a formula's own repository has its classes.
const IN_CHECKOUT: &str = "metadata/service";
/// Where Salt's formula folder, and the `env` in that, have checkouts.
const CHECKOUT_FOLDERS: [&str; 3] = ["", "_formulas", "env/_formulas"];
/// Where the packages of formulas put their classes, from the same two folders.
const PACKAGE_FOLDERS: [&str; 2] = ["reclass/service", "../reclass/service"];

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

    if formulas.is_empty() {
        return Err(Error::Refused(format!(
            "no formula in {shown} has classes; give a folder of checkouts that have \
             {IN_CHECKOUT}, or Salt's formula folder, which has reclass/service"
        )));
    }
    Ok(formulas)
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
