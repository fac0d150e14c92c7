//! What users configure: `reclint.yml` with the flags, `reclass-config.yml` and `.kapitan`.
//!
//! These and rule files are read alike. serde_yaml parses the text (`load`) and feeds derived types
//! (`derived`), whose fields have the lenient types of `scalars` and `collections`. The spanned tree
//! of the same text gives each mistake its line, and a rule its values (`field`).
//!
//! # From a file to a checked value
//!
//! ```yaml
//! id: drop-legacy
//! steps:
//! - remove: app::legacy
//! ```
//!
//! 1. `read` parses the text both ways, and hands `Rule::read` a `Field` for the whole file. A
//!    `Field` is one value in both forms: that of serde_yaml, and the node that knows its line.
//! 2. `Field::read` fills a `WrittenRule`. A `Written*` type says only which fields there are and
//!    what form they have, and is the source of the JSON Schema. Unknown and missing fields are
//!    refused here.
//! 3. Its `steps` are `Deferred`: serde passes over them, since each step needs a `Field` of its
//!    own for its messages. `file.field("steps").items()` gives those.
//! 4. `Step::read` finds the verb, and `Field::read_variant` fills a `WrittenRemove`. Its `remove`
//!    is a `WrittenText`, which takes `app::legacy` as it is spelled.
//! 5. `WrittenRemove::check` parses that text into the `Pattern` of a `Remove`, the checked type
//!    that the rest of reclint sees. This text has an empty level, so `step.field("remove").blame`
//!    turns the parser's complaint into a `Problem` on line 3.

mod class_regex;
mod collections;
mod derived;
mod ecosystem;
mod field;
mod folders;
mod globs;
mod kapitan;
mod load;
mod mapping;
mod mistake;
mod project;
pub mod python_regex;
mod reclass;
mod scalars;
#[cfg(test)]
pub mod schema;
#[cfg(test)]
mod tests;

pub use class_regex::ClassRegex;
pub use collections::{Deferred, WrittenList, WrittenMap};
pub use derived::{present, variant_names};
pub use ecosystem::{CommodoreRepo, Component, Ecosystem, EcosystemName};
pub use field::{Field, read};
pub use folders::ConfiguredFolders;
pub use globs::{Globs, MissedGlob, WrittenGlob};
pub use kapitan::{KAPITAN_FILE, KAPITAN_INVENTORY, KapitanSettings, OMEGACONF};
pub use mapping::shell_pattern;
pub use project::{ColorMode, PROJECT_FILE, Project};
pub use python_regex::TooCostly;
pub use reclass::{Layout, RECLASS_FILE, RECLASS_FILES, Reclass, ReclassDefaults};
pub use scalars::{FormatVersion, WrittenChoice, WrittenFlag, WrittenNumber, WrittenText};
