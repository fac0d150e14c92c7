//! All contact with the outside world: folders, files and git.
//!
//! A `Snapshot` holds everything that a model is built from, so no later folder needs the disk.
//! Only `write` changes anything there.

pub mod airship;
pub mod class_text;
pub mod code;
pub mod commodore;
pub mod discover;
mod former_surroundings;
pub mod formulas;
pub mod git;
mod gitignore;
mod kapitan;
mod layout;
mod paths;
mod read;
mod revision;
pub mod rule_folder;
mod selection;
mod settings;
pub mod similar;
mod snapshot;
mod storage;
mod surroundings;
mod take;
mod walk;
pub mod write;

pub use paths::{absolute, below, is_yaml, join, normal, relative, slashed, yaml_stem};
pub use read::{Content, Inode, ReadFailure, read_settings};
pub use revision::{ComparedWith, RevisionGaps};
pub use selection::{FORMULA_LAYER, Placement, Selection, is_settings_file};
pub use snapshot::{FileChange, LinkTarget, Snapshot, SnapshotFile};
pub use storage::Texts;
pub use surroundings::Surroundings;
