//! The record of a write, from which it can be undone, and its form on disk.
//!
//! `docs/safety.md` describes the formats. Each must stay readable, since a later release may have
//! to undo an earlier one's write.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::bounds::{self, OutOfBounds};
use super::scratch::Stamp;
use crate::base::limits;

/// The format of release 0.1.0, which names no version and has no stamp and no checksum.
const FIRST_FORMAT: u64 = 1;
const FORMAT: u64 = 2;

#[derive(Debug, PartialEq)]
pub struct Journal {
    pub entries: Vec<JournalEntry>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JournalEntry {
    /// More than one if the file has hard links, and none if it is new.
    pub paths: Vec<String>,
    pub moves_to: Option<String>,
    pub before: String,
    pub after: String,
}

pub struct DecodedJournal {
    pub journal: Journal,
    /// Of the folder that it was written into.
    pub stamp: Option<Stamp>,
}

/// Why a journal cannot be obeyed. None quotes a file's text, which may be secret.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum JournalFault {
    #[error("cannot be read: {0}")]
    Unreadable(String),
    #[error("is corrupt: it is not a regular file")]
    NotAFile,
    #[error("is corrupt: it is past the limit of {} MiB", limits::JOURNAL_BYTES >> 20)]
    TooLarge,
    #[error("is corrupt: it ends too early")]
    Truncated,
    #[error("is corrupt: it does not have the form of a journal")]
    Malformed,
    #[error("is corrupt: its checksum is wrong")]
    WrongChecksum,
    #[error("is corrupt, or from a later release of reclint: format {0} is unknown")]
    UnknownFormat(u64),
    #[error("is corrupt or forged: {0}")]
    Path(#[from] OutOfBounds),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredJournal<Entries> {
    version: Option<u64>,
    stamp: Option<Stamp>,
    checksum: Option<u32>,
    entries: Entries,
}

/// All that can be read of a journal in any format.
#[derive(Deserialize)]
struct StoredVersion {
    version: Option<u64>,
}

impl From<serde_json::Error> for JournalFault {
    fn from(error: serde_json::Error) -> JournalFault {
        if error.is_eof() { JournalFault::Truncated } else { JournalFault::Malformed }
    }
}

impl JournalEntry {
    /// Where the file is before the write.
    pub(super) fn sources(&self, root: &Path) -> Vec<PathBuf> {
        self.paths.iter().map(|path| root.join(path)).collect()
    }

    /// Where the file is after the write.
    pub(super) fn targets(&self, root: &Path) -> Vec<PathBuf> {
        match &self.moves_to {
            Some(path) => vec![root.join(path)],
            None => self.sources(root),
        }
    }
}

impl Journal {
    /// Checks all that can be checked without the disk. `bounds::check` does the rest.
    pub fn decode(bytes: &[u8]) -> Result<DecodedJournal, JournalFault> {
        let version = serde_json::from_slice::<StoredVersion>(bytes)?.version;
        let version = version.unwrap_or(FIRST_FORMAT);
        if version != FIRST_FORMAT && version != FORMAT {
            return Err(JournalFault::UnknownFormat(version));
        }

        let stored: StoredJournal<Vec<JournalEntry>> = serde_json::from_slice(bytes)?;
        let journal = Journal { entries: stored.entries };
        let has_no_path = |entry: &JournalEntry| {
            entry.paths.is_empty() && (entry.moves_to.is_none() || version == FIRST_FORMAT)
        };
        if stored.stamp.is_some() != (version == FORMAT)
            || journal.entries.is_empty()
            || journal.entries.iter().any(has_no_path)
        {
            return Err(JournalFault::Malformed);
        }
        if version == FORMAT && stored.checksum != Some(journal.checksum()) {
            return Err(JournalFault::WrongChecksum);
        }
        for path in journal.paths() {
            bounds::check_spelling(path)?;
        }
        Ok(DecodedJournal { journal, stamp: stored.stamp })
    }

    pub fn encode(&self, stamp: Stamp) -> serde_json::Result<Vec<u8>> {
        serde_json::to_vec(&StoredJournal {
            version: Some(FORMAT),
            stamp: Some(stamp),
            checksum: Some(self.checksum()),
            entries: &self.entries,
        })
    }

    /// The old and the new paths, from the model's root.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        let paths = self.entries.iter().flat_map(|entry| entry.paths.iter().chain(&entry.moves_to));
        paths.map(String::as_str)
    }

    /// Where files move to, or are made.
    pub(super) fn new_paths(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().filter_map(|entry| entry.moves_to.as_deref())
    }

    /// The folders that the write changes, or may make or remove.
    pub(super) fn folders(&self, root: &Path) -> BTreeSet<PathBuf> {
        let mut folders = BTreeSet::new();
        for entry in &self.entries {
            let levels = if entry.moves_to.is_some() { usize::MAX } else { 1 };
            for path in entry.paths.iter().chain(&entry.moves_to) {
                let above = Path::new(path).ancestors().skip(1).take(levels);
                folders.extend(above.map(|folder| root.join(folder)));
            }
        }
        folders
    }

    /// Damage inside a text leaves the JSON valid, and an undo would write it into a file.
    fn checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        for entry in &self.entries {
            let paths = entry.paths.iter().chain(&entry.moves_to);
            for text in paths.chain([&entry.before, &entry.after]) {
                hasher.update(text.as_bytes());
                hasher.update(&[0]);
            }
        }
        hasher.finalize()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A later release must still read this.
    const SECOND_FORMAT: &str = r#"{"version":2,"stamp":{"folder":1,"file":2,"seconds":3,"nanoseconds":4},"checksum":621782142,"entries":[{"paths":["a.yml"],"moves_to":"b/é.yml","before":"x: 1\n","after":"x: 2\n"}]}"#;

    fn fault(text: &str) -> Option<JournalFault> {
        Journal::decode(text.as_bytes()).err()
    }

    #[test]
    fn a_journal_is_written_as_it_is_read() {
        let decoded = Journal::decode(SECOND_FORMAT.as_bytes()).unwrap();
        let encoded = decoded.journal.encode(decoded.stamp.unwrap()).unwrap();
        assert_eq!(String::from_utf8(encoded).unwrap(), SECOND_FORMAT);
    }

    #[test]
    fn no_part_of_a_journal_is_a_journal() {
        for length in 0..SECOND_FORMAT.len() {
            let part = &SECOND_FORMAT.as_bytes()[..length];
            assert_eq!(Journal::decode(part).err(), Some(JournalFault::Truncated), "{length}");
        }
    }

    #[test]
    fn damage_is_told_from_a_later_format() {
        let changed = |old, new| fault(&SECOND_FORMAT.replace(old, new));
        assert_eq!(changed("x: 1", "x: 3"), Some(JournalFault::WrongChecksum));
        assert_eq!(changed("a.yml", "c.yml"), Some(JournalFault::WrongChecksum));
        assert_eq!(changed("moves_to", "moves_tp"), Some(JournalFault::Malformed));
        assert_eq!(changed(r#""version":2"#, r#""version":1"#), Some(JournalFault::Malformed));
        assert_eq!(fault(r#"{"version":3,"files":{}}"#), Some(JournalFault::UnknownFormat(3)));
    }
}
