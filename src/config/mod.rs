//! What users configure: `reclint.yml` with the flags, and `reclass-config.yml`.
//!
//! These and rule files are read alike. serde_yaml parses the text (`load`) and feeds derived types
//! (`derived`), whose fields have the lenient types of `scalars` and `collections`. The spanned tree
//! of the same text gives each mistake its line, and a rule its values (`field`).

mod class_regex;
mod collections;
mod derived;
mod field;
mod globs;
mod load;
mod mapping;
mod mistake;
mod project;
mod reclass;
mod scalars;
#[cfg(test)]
pub mod schema;
#[cfg(test)]
mod tests;

pub use class_regex::ClassRegex;
pub use collections::{Deferred, WrittenList, WrittenMap};
pub use derived::{present, variant_names};
pub use field::{Field, read};
pub use globs::{Globs, WrittenGlob};
pub use project::{ColorMode, PROJECT_FILE, Project};
pub use reclass::{Layout, RECLASS_FILE, Reclass};
pub use scalars::{FormatVersion, WrittenChoice, WrittenFlag, WrittenNumber, WrittenText};
