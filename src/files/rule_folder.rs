//! Lists and reads the files in a folder of rules.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::{is_yaml, normal, read_settings, relative};
use crate::base::error::{Error, Result};
use crate::config::PROJECT_FILE;

pub struct RuleFolderEntry {
    /// From the working folder.
    pub shown: String,
    path: PathBuf,
}

impl RuleFolderEntry {
    pub fn read(&self) -> Result<String> {
        read_settings(&self.path, &self.shown)
    }
}

/// The rule files in and below `folder`, by name, or that one file if it is no folder. `here` is the working folder.
pub fn list(folder: &str, here: &Path) -> Result<Vec<RuleFolderEntry>> {
    let start = here.join(folder);
    if let Err(error) = start.metadata() {
        let shown = relative(&start, here);
        return Err(Error::Refused(format!("the rules at {shown} cannot be read: {error}")));
    }
    if !start.is_dir() {
        let path = normal(&start);
        return Ok(vec![RuleFolderEntry { shown: relative(&path, here), path }]);
    }
    let mut files = Vec::new();
    for entry in WalkDir::new(&start).sort_by_file_name().into_iter().filter_entry(is_visible) {
        let entry = entry.map_err(|error| Error::Refused(error.to_string()))?;
        let path = normal(entry.path());
        if is_yaml(&path) && !path.ends_with(PROJECT_FILE) {
            files.push(RuleFolderEntry { shown: relative(&path, here), path });
        }
    }
    Ok(files)
}

fn is_visible(entry: &DirEntry) -> bool {
    entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
}

/// A file that a rule names: from the folder of the rule's file, or else from the model's root.
pub fn read_named(rule_file: &Path, root: &Path, path: &str) -> Result<String> {
    match [rule_file.with_file_name("").join(path), root.join(path)]
        .iter()
        .find(|file| file.is_file())
    {
        Some(file) => read_settings(file, path),
        None => Err(Error::Refused(format!(
            "there is no file {path}, neither from the rule file nor from the model's root"
        ))),
    }
}
