//! The step `add`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::keys;
use super::value::WrittenValue;
use crate::base::key::Pattern;
use crate::base::span::Problem;
use crate::config::{Field, Spanned};
use crate::syntax::yaml::emit::Literal;

/// Adds a key where a view lacks it.
///
/// ```yaml
/// - add: system:timezone
///   value: UTC
/// # Before: system: {name: web}
/// # After:  system: {name: web, timezone: UTC}
/// ```
pub struct Add {
    pub key: Pattern,
    pub value: Literal,
}

/// Adds a key where a view lacks it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct WrittenAdd {
    /// The key to add. It must end in a plain name.
    add: Spanned<String>,
    /// Its value.
    value: WrittenValue,
}

impl WrittenAdd {
    pub(super) fn check(self, step: Field<'_>) -> Result<Add, Problem> {
        let key = keys::matched(&self.add)?;
        keys::check_ends_in_name(&key, &self.add)?;
        Ok(Add { key, value: self.value.literal(step)? })
    }
}
