//! Looks on the disk for what a path or a glob that matches nothing was meant to be.

use std::path::{Path, PathBuf};

use super::selection::is_settings_file;
use super::walk::Walk;
use super::{Selection, discover, slashed};
use crate::base::{lookalike, wording};
use crate::config::Globs;

/// `given`, which starts at `folder`, with a close name for each level that does not exist. The
/// levels from the first wildcard on stay as they are.
pub fn path(given: &Path, folder: &Path) -> Option<String> {
    let mut meant = PathBuf::new();
    let mut levels = given.iter();
    while let Some(level) = levels.next() {
        let name = level.to_str()?;
        if discover::is_present(&folder.join(&meant).join(name)) {
            meant.push(name);
        } else if name.contains(['*', '?', '[']) {
            meant.push(name);
            meant.extend(&mut levels);
        } else {
            meant.push(close_name(&folder.join(&meant), name)?);
        }
    }
    Some(slashed(&meant)).filter(|_| meant != given)
}

fn close_name(folder: &Path, written: &str) -> Option<String> {
    let entries = folder.read_dir().ok()?.flatten();
    let mut names: Vec<String> =
        entries.filter_map(|own| own.file_name().into_string().ok()).collect();
    names.sort_unstable();

    let with_ending = format!("{written}.yml");
    let is_same = |name: &&String| **name == with_ending || lookalike::look_alike(name, written);
    let same = names.iter().find(is_same).map(String::as_str);
    same.or_else(|| wording::closest(written, names.iter().map(String::as_str))).map(str::to_owned)
}

/// Whether the globs would add a document to the model.
pub fn has_document(selection: &Selection, globs: &Globs) -> bool {
    let bases: Vec<String> = globs.bases().collect();
    let starts: Vec<&str> = bases.iter().map(String::as_str).collect();
    let Ok(listing) = Walk::new(&selection.root).list_all(&starts) else { return false };
    listing.files.iter().any(|file| {
        globs.matches(file.path.as_str())
            && selection.placement(&file.path).is_none()
            && !is_settings_file(&file.path)
    })
}
