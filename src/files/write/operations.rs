//! The operations on files from which a write and its undoing are made.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::{Path, PathBuf};

use crate::base::error::{Error, Result};
use crate::files::paths::only_descends;

/// Whether writing at `path` stays below the canonical `root`, whatever links are on the way.
pub fn is_inside(root: &Path, path: &str) -> bool {
    let full = root.join(path);
    let Some(existing) = full.ancestors().find(|path| path.symlink_metadata().is_ok()) else {
        return false;
    };
    only_descends(Path::new(path))
        && existing.canonicalize().is_ok_and(|real| real.starts_with(root))
}

/// Whether a file at `path` would replace something, or need a folder where a file is.
pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok() || path.ancestors().any(Path::is_file)
}

pub fn has_text(path: &Path, text: &str) -> bool {
    fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes())
}

/// Hidden, and without the ending that would make it a class.
pub fn temporary(path: &Path) -> PathBuf {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    path.with_file_name(format!(".{name}.reclint"))
}

/// A file that is not there is no error.
pub fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if path.symlink_metadata().is_ok() => Err(Error::io(path)(error)),
        _ => Ok(()),
    }
}

/// Never follows a link, and is private until it gets its mode.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<File> {
    let mut file = OpenOptions::new().write(true).create_new(true).mode(0o600).open(path)?;
    file.write_all(bytes)?;
    Ok(file)
}

pub fn sync_folder(folder: &Path) -> io::Result<()> {
    File::open(folder)?.sync_all()
}

/// Writes `text` beside each of `targets`, as one file with the mode and owner of `like`.
pub fn stage(targets: &[PathBuf], text: &str, like: &Path) -> Result<()> {
    let Some((first, others)) = targets.split_first() else { return Ok(()) };
    for target in targets {
        remove(&temporary(target))?;
    }
    let staged = temporary(first);
    write_like(&staged, text, like).map_err(Error::io(first))?;
    for other in others {
        fs::hard_link(&staged, temporary(other)).map_err(Error::io(first))?;
    }
    Ok(())
}

fn write_like(path: &Path, text: &str, like: &Path) -> io::Result<()> {
    let old = like.metadata()?;
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let file = create(path, text.as_bytes())?;
    let new = file.metadata()?;
    if new.uid() != old.uid() || new.gid() != old.gid() {
        fchown(&file, Some(old.uid()), Some(old.gid()))
            .map_err(|error| io::Error::other(format!("its owner cannot be kept ({error})")))?;
    }
    file.set_permissions(old.permissions())?;
    file.sync_all()
}

/// Renames what `stage` has written into place.
pub fn install(targets: &[PathBuf]) -> Result<()> {
    for target in targets {
        fs::rename(temporary(target), target).map_err(Error::io(target))?;
    }
    Ok(())
}

/// Removes the folders above a file that has gone, as far as they are empty.
pub fn remove_empty_folders(root: &Path, file: &Path) {
    for folder in file.ancestors().skip(1).take_while(|folder| *folder != root) {
        if fs::remove_dir(folder).is_err_and(|error| error.kind() != ErrorKind::NotFound) {
            break;
        }
    }
}
