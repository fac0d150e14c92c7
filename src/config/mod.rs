//! What users configure: `reclint.yml` with the flags, and `reclass-config.yml`.

mod fields;
mod globs;
mod mapping;
mod project;
mod reclass;

pub use fields::{Field, Fields, read};
pub use globs::Globs;
pub use project::{PROJECT_FILE, Project, parse_regex};
pub use reclass::{Layout, RECLASS_FILE, Reclass};
