//! Reads the content of files from one repository.

use std::path::Path;

use rayon::prelude::*;

use super::command;
use super::tree::Blob;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::files::read::ByteBudget;
use crate::files::{Content, ReadFailure};

/// The attributes with which a file says something else in a working tree than in git.
const FILTER_ATTRIBUTES: [&str; 3] = ["filter", "working-tree-encoding", "ident"];

/// One content for each blob, as git stores it.
pub fn read(repository: &Path, blobs: &[&Blob], budget: &ByteBudget) -> Result<Vec<Content>> {
    if blobs.is_empty() {
        return Ok(Vec::new());
    }
    let sizes = sizes(repository, blobs)?;
    let fitting: Vec<bool> =
        sizes.iter().map(|&size| size <= limits::FILE_BYTES && budget.spend(size)).collect();
    let wanted = blobs.iter().zip(&fitting).filter(|(_, fits)| **fits).map(|(blob, _)| *blob);

    // With an empty format, each answer is a line break, the content and a line break.
    let answer = command::run(repository, &["cat-file", "--buffer", "--batch="], &request(wanted))?;
    let mut contents = Vec::new();
    let mut start = 1;
    for ((blob, size), fits) in blobs.iter().zip(sizes).zip(fitting) {
        if !fits {
            contents.push(ReadFailure::TooLarge.into());
            continue;
        }
        let end = start + size as usize;
        let bytes = answer.get(start..end).ok_or_else(|| lacking(blob))?;
        contents.push(Content::decode(bytes.to_vec()));
        start = end + 2;
    }
    Ok(contents)
}

fn sizes(repository: &Path, blobs: &[&Blob]) -> Result<Vec<u64>> {
    let arguments = ["cat-file", "--buffer", "--batch-check=%(objectsize)"];
    let answer = command::run(repository, &arguments, &request(blobs.iter().copied()))?;
    let answer = String::from_utf8_lossy(&answer);
    let mut lines = answer.lines();
    let size_of =
        |blob: &&Blob| lines.next().and_then(|line| line.parse().ok()).ok_or_else(|| lacking(blob));
    blobs.iter().map(size_of).collect()
}

fn request<'b>(blobs: impl Iterator<Item = &'b Blob>) -> Vec<u8> {
    blobs.flat_map(|blob| [blob.id.as_str(), "\n"]).collect::<String>().into_bytes()
}

fn lacking(blob: &Blob) -> Error {
    Error::Refused(format!(
        "git lacks an earlier version of {}; in a partial clone, fetch it first",
        blob.name
    ))
}

/// `None` for a blob that has no filter. Git's batch mode gives wrong sizes for filtered content,
/// so each of the others takes a call of its own.
pub fn read_filtered(repository: &Path, blobs: &[&Blob]) -> Result<Vec<Option<Content>>> {
    if blobs.is_empty() {
        return Ok(Vec::new());
    }
    let names: String = blobs.iter().flat_map(|blob| [blob.name.as_str(), "\0"]).collect();
    let arguments = [&["check-attr", "-z", "--stdin"], &FILTER_ATTRIBUTES[..]].concat();
    let answer = command::run(repository, &arguments, names.as_bytes())?;
    // For each file and attribute, there is a path, a name and a value.
    let values: Vec<&[u8]> = answer.split(|byte| *byte == 0).skip(2).step_by(3).collect();

    let filter = |(blob, values): (&&Blob, &[&[u8]])| {
        if values.iter().all(|value| *value == b"unspecified" || *value == b"unset") {
            return Ok(None);
        }
        let path = format!("--path={}", blob.name);
        let arguments = ["cat-file", "--filters", &path, &blob.id];
        let bytes = command::run(repository, &arguments, b"").map_err(|error| {
            let name = &blob.name;
            Error::Refused(format!("the git filter of {name} must work to compare it ({error})"))
        })?;
        if bytes.len() as u64 > limits::FILE_BYTES {
            return Ok(Some(ReadFailure::TooLarge.into()));
        }
        Ok(Some(Content::decode(bytes)))
    };
    blobs.par_iter().zip(values.par_chunks(FILTER_ATTRIBUTES.len())).map(filter).collect()
}
