//! The step `add`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::keys;
use super::value::WrittenValue;
use crate::base::key::Pattern;
use crate::base::span::Problem;
use crate::config::{Field, WrittenText};
use crate::syntax::yaml::emit::Literal;

/// Adds a key where a view lacks it.
///
/// ```yaml
/// - add: system:timezone
///   value: UTC
/// # Before: system: {name: web}
/// # After:  system: {name: web, timezone: UTC}
/// ```
#[derive(Clone)]
pub struct Add {
    pub key: Pattern,
    pub value: Literal,
}

/// Adds a key where a view lacks it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct WrittenAdd {
    /// The key to add. It must end in a plain name.
    add: WrittenText,
    /// Its value.
    #[serde(rename = "value")]
    _value: WrittenValue,
}

impl WrittenAdd {
    pub(super) fn check(self, step: Field<'_>) -> Result<Add, Problem> {
        let key = step.field("add").blame(keys::matched(&self.add))?;
        step.field("add").blame(keys::check_ends_in_name(&key))?;
        Ok(Add { key, value: step.field("value").literal() })
    }
}
