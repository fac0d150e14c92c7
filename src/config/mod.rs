//! What users configure: `reclint.yml` with the flags, and `reclass-config.yml`.
//! Rule files are read with the same deserializer.

mod class_regex;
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

pub use class_regex::ClassRegex;
pub use deserializer::Mistake;
pub use field::{Field, OtherKeys, read};
pub use globs::{Glob, Globs};
pub use project::{ColorMode, PROJECT_FILE, Project, SeverityOverride};
pub use reclass::{Layout, RECLASS_FILE, Reclass};
pub use written::{Deferred, FormatVersion, Spanned, WrittenMap, present};
