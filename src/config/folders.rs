//! Where the settings of reclass say that the classes and the nodes are.

use serde::Deserialize;

use super::{Field, WrittenText};
use crate::base::span::Problem;

/// The only storage that has its files in folders.
const FILE_STORAGE: &str = "yaml_fs";

/// As they are written. They may be paths on the server to which the model is deployed.
#[derive(Clone, Debug, Default)]
pub struct ConfiguredFolders {
    /// What the other two start from.
    pub base: Option<String>,
    pub classes: Option<String>,
    pub nodes: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WrittenFolders {
    inventory_base_uri: Option<WrittenText>,
}

/// What `mixed` and `yaml_git` storage have in place of a path.
#[derive(Default, Deserialize)]
#[serde(default)]
struct WrittenStorage {
    storage_type: Option<WrittenText>,
    uri: Option<WrittenText>,
}

impl ConfiguredFolders {
    pub(super) fn read(file: Field<'_>) -> Result<ConfiguredFolders, Problem> {
        let written: WrittenFolders = file.read_with_repeats()?;
        let storage = file.field("storage_type").value().as_str().unwrap_or(FILE_STORAGE);
        if storage != FILE_STORAGE && storage != "mixed" {
            return Err(file.field("storage_type").named_problem(other_storage("is", storage)));
        }
        let classes = folder(file.field("classes_uri"), storage)?;
        let nodes = folder(file.field("nodes_uri"), storage)?;
        // Mixed storage takes each path as it stands.
        let base = written.inventory_base_uri.filter(|_| storage != "mixed").map(String::from);
        Ok(ConfiguredFolders { base, classes, nodes })
    }
}

/// `outer_storage` is the storage type of the whole file.
fn folder(field: Field<'_>, outer_storage: &str) -> Result<Option<String>, Problem> {
    if !field.value().is_mapping() {
        if field.value().is_null() {
            return Ok(None);
        }
        let path = WrittenText::try_from(field.value().clone());
        return path.map(|path| Some(path.into())).map_err(|error| field.named_problem(error));
    }

    let written: WrittenStorage = field.read_with_repeats()?;
    let storage = written.storage_type.as_deref().unwrap_or(outer_storage);
    if storage != FILE_STORAGE {
        return Err(field.named_problem(other_storage("has the storage", storage)));
    }
    let overrides = field.field("env_overrides");
    if !overrides.items().is_empty() {
        return Err(overrides.named_problem(
            "gives each environment its own classes, and reclint reads one folder of them; run it \
             with settings that name one environment's folder",
        ));
    }
    match written.uri {
        Some(path) => Ok(Some(path.into())),
        None => Err(field.named_problem("must be a path, or a map with `uri`")),
    }
}

fn other_storage(verb: &str, storage: &str) -> String {
    format!(
        "{verb} `{storage}`, and reclint reads only `{FILE_STORAGE}`; run it in a checkout of those \
         files, with settings that name their folders"
    )
}
