//! The operations on files from which a write and its undoing are made.

use std::collections::BTreeSet;
use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rayon::prelude::*;

use crate::base::error::{Error, Result};
use crate::files::discover::is_present;

/// Whether a file at `path` would replace something, or need a folder where a file is.
pub fn is_taken(path: &Path) -> bool {
    is_present(path) || path.ancestors().any(Path::is_file)
}

/// Whether nothing is at `path`. What cannot be looked at may be there.
pub fn is_absent(path: &Path) -> bool {
    path.symlink_metadata().is_err_and(|error| error.kind() == ErrorKind::NotFound)
}

/// Only a regular file of the right size is opened, so no link is followed and no pipe waited for.
pub fn has_text(path: &Path, text: &str) -> bool {
    let Ok(file) = path.symlink_metadata() else { return false };
    file.is_file()
        && file.len() == text.len() as u64
        && fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes())
}

pub fn modified(path: &Path) -> io::Result<SystemTime> {
    path.symlink_metadata()?.modified()
}

/// A file that is not there is no error.
pub fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if is_present(path) => Err(Error::io(path)(error)),
        _ => Ok(()),
    }
}

/// Never follows a link, and is private until it gets its mode.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<File> {
    let mut file = OpenOptions::new().write(true).create_new(true).mode(0o600).open(path)?;
    file.write_all(bytes)?;
    Ok(file)
}

pub fn sync_folder(folder: &Path) -> Result<()> {
    File::open(folder).and_then(|file| file.sync_all()).map_err(Error::io(folder))
}

/// Passes over those that have gone.
pub fn sync_folders(folders: &BTreeSet<PathBuf>) -> Result<()> {
    folders.par_iter().filter(|folder| folder.is_dir()).try_for_each(|folder| sync_folder(folder))
}

/// Removes the folders above a file that has gone, as far as they are empty.
pub fn remove_empty_folders(root: &Path, file: &Path) {
    for folder in file.ancestors().skip(1).take_while(|folder| *folder != root) {
        if fs::remove_dir(folder).is_err_and(|error| error.kind() != ErrorKind::NotFound) {
            break;
        }
    }
}
