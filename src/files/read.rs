//! Reads one file. A file that cannot be read is a finding, so this does not fail.

use std::fs;
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use crate::base::error::{self, Error};
use crate::base::fault::Cause;
use crate::base::limits;
use crate::base::span::Span;

#[derive(Debug, Default)]
pub struct Content {
    pub text: String,
    pub flaw: Option<(Span, Cause)>,
    pub inode: Option<Inode>,
}

/// What two names of one file have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Inode {
    device: u64,
    number: u64,
    pub hard_links: u64,
}

impl Inode {
    fn of(metadata: &fs::Metadata) -> Inode {
        Inode { device: metadata.dev(), number: metadata.ino(), hard_links: metadata.nlink() }
    }
}

impl Content {
    pub fn unreadable(cause: &dyn std::fmt::Display) -> Content {
        Content::refused(Cause::Structure(format!("the file cannot be read: {cause}")))
    }

    pub fn too_large() -> Content {
        Content::refused(Cause::Limit(format!(
            "the file is past the size limit of {} MiB",
            limits::FILE_BYTES >> 20
        )))
    }

    fn refused(cause: Cause) -> Content {
        Content { flaw: Some((Span::default(), cause)), ..Content::default() }
    }

    pub fn decode(bytes: Vec<u8>) -> Content {
        let error = match String::from_utf8(bytes) {
            Ok(text) => return Content { text, ..Content::default() },
            Err(error) => error,
        };
        let at = error.utf8_error().valid_up_to();
        let cause =
            Cause::Syntax("the file is not UTF-8 text; save it with the UTF-8 encoding".to_owned());
        let text = String::from_utf8_lossy(&error.as_bytes()[..at]).into_owned();
        Content { text, flaw: Some((Span::new(at, at), cause)), inode: None }
    }
}

pub fn read(path: &Path) -> Content {
    let attempt = || -> io::Result<Content> {
        let mut file = fs::File::open(path)?;
        let metadata = file.metadata()?;
        if metadata.len() > limits::FILE_BYTES {
            return Ok(Content::too_large());
        }
        let mut bytes = vec![0; metadata.len() as usize];
        file.read_exact(&mut bytes)?;
        Ok(Content { inode: Some(Inode::of(&metadata)), ..Content::decode(bytes) })
    };
    attempt().unwrap_or_else(|error| Content::unreadable(&error))
}

/// The text of a file without which no run is possible. A missing one is empty.
pub fn read_settings(path: &Path, shown: &str) -> error::Result<String> {
    let content = if path.is_file() { read(path) } else { Content::default() };
    match content.flaw {
        Some((_, Cause::Syntax(message) | Cause::Structure(message) | Cause::Limit(message))) => {
            let line = content.text.matches('\n').count() + 1;
            let span = Span::new(content.text.len(), content.text.len());
            Err(Error::Invalid {
                path: shown.to_owned(),
                line,
                column: 1,
                message,
                text: content.text,
                span,
            })
        }
        _ => Ok(content.text),
    }
}
