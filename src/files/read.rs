//! Reads one file. A file that cannot be read is a finding, so this does not fail.

use std::fs;
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::base::error::{Error, Result};
use crate::base::fault::Limit;
use crate::base::limits;
use crate::base::span::Span;

const GIT_CRYPT_MARK: &[u8] = b"\0GITCRYPT\0";

#[derive(Clone, Debug, Default)]
pub struct Content {
    /// After a failure, as much as could be read.
    pub text: String,
    pub failure: Option<ReadFailure>,
    /// `None` for a file that does not come from the disk.
    pub inode: Option<Inode>,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum ReadFailure {
    #[error("the file cannot be read: {0}")]
    Unreadable(String),
    #[error("{}", Limit::FileSize)]
    TooLarge,
    #[error("the file is not UTF-8 text; save it with the UTF-8 encoding")]
    NotUtf8,
    #[error("the file is encrypted by git-crypt; run `git-crypt unlock`")]
    Encrypted,
    /// Says why a folder that the model needs gives no files.
    #[error("{0}")]
    Folder(String),
}

/// What two names of one file have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Inode {
    device: u64,
    number: u64,
    pub hard_links: u64,
}

/// Counts the bytes that are read for one snapshot, so that a huge tree cannot exhaust memory.
#[derive(Default)]
pub struct ByteBudget {
    spent: AtomicU64,
}

impl From<String> for Content {
    fn from(text: String) -> Content {
        Content { text, failure: None, inode: None }
    }
}

impl From<ReadFailure> for Content {
    fn from(failure: ReadFailure) -> Content {
        Content { text: String::new(), failure: Some(failure), inode: None }
    }
}

impl From<io::Error> for ReadFailure {
    fn from(error: io::Error) -> ReadFailure {
        ReadFailure::Unreadable(error.to_string())
    }
}

impl Content {
    pub fn decode(bytes: Vec<u8>) -> Content {
        if bytes.starts_with(GIT_CRYPT_MARK) {
            return ReadFailure::Encrypted.into();
        }
        match String::from_utf8(bytes) {
            Ok(text) => Content::from(text),
            Err(error) => {
                let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                let text = String::from_utf8_lossy(valid).into_owned();
                Content { text, failure: Some(ReadFailure::NotUtf8), inode: None }
            }
        }
    }
}

impl ByteBudget {
    /// Returns whether so many more bytes may be read.
    pub fn spend(&self, bytes: u64) -> bool {
        self.spent.fetch_add(bytes, Ordering::Relaxed) + bytes <= limits::MODEL_BYTES
    }

    /// Refuses the model at `root` if its files did not all fit.
    pub fn check(&self, root: &Path) -> Result<()> {
        if self.spent.load(Ordering::Relaxed) <= limits::MODEL_BYTES {
            return Ok(());
        }
        Err(Error::Refused(format!(
            "{}: past the limit of {} MiB for all files together",
            root.display(),
            limits::MODEL_BYTES >> 20
        )))
    }
}

pub fn read(path: &Path) -> Content {
    read_within(path, &ByteBudget::default())
}

pub fn read_within(path: &Path, budget: &ByteBudget) -> Content {
    match try_read(path, budget) {
        Ok((bytes, inode)) => Content { inode: Some(inode), ..Content::decode(bytes) },
        Err(failure) => failure.into(),
    }
}

pub fn read_bytes(path: &Path, budget: &ByteBudget) -> std::result::Result<Vec<u8>, ReadFailure> {
    let (bytes, _) = try_read(path, budget)?;
    if bytes.starts_with(GIT_CRYPT_MARK) { Err(ReadFailure::Encrypted) } else { Ok(bytes) }
}

fn try_read(
    path: &Path,
    budget: &ByteBudget,
) -> std::result::Result<(Vec<u8>, Inode), ReadFailure> {
    let mut file = fs::File::open(path)?;
    let metadata = file.metadata()?;
    if metadata.len() > limits::FILE_BYTES || !budget.spend(metadata.len()) {
        return Err(ReadFailure::TooLarge);
    }
    let mut bytes = vec![0; metadata.len() as usize];
    file.read_exact(&mut bytes)?;
    let inode =
        Inode { device: metadata.dev(), number: metadata.ino(), hard_links: metadata.nlink() };
    Ok((bytes, inode))
}

/// The text of a file without which no run is possible. A missing one is empty.
pub fn read_settings(path: &Path, shown: &str) -> Result<String> {
    if !path.is_file() {
        return Ok(String::new());
    }
    let content = read(path);
    let Some(failure) = content.failure else { return Ok(content.text) };
    let line = content.text.matches('\n').count() + 1;
    let span = Span::new(content.text.len(), content.text.len());
    Err(Error::Invalid {
        path: shown.to_owned(),
        line,
        column: 1,
        message: failure.to_string(),
        text: content.text,
        span,
    })
}
