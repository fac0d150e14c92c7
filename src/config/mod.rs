//! What users configure: `reclint.yml` with the flags, and `reclass-config.yml`.
//! Rule files are read with the same deserializer.

mod deserializer;
mod field;
mod globs;
mod mapping;
mod project;
mod reclass;
#[cfg(test)]
pub mod schema;
#[cfg(test)]
mod tests;
mod written;

pub use deserializer::Mistake;
pub use field::{Field, OtherKeys, read};
pub use globs::{Glob, Globs};
pub use project::{PROJECT_FILE, Project, parse_regex};
pub use reclass::{Layout, RECLASS_FILE, Reclass};
pub use written::{Deferred, FormatVersion, Spanned, WrittenMap, present};
