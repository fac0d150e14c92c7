//! The step `add`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::keys;
use super::placement::KeyPlacement;
use super::value::{NewValue, WrittenValue};
use crate::base::key::Pattern;
use crate::base::span::Problem;
use crate::config::{Field, WrittenFlag, WrittenText};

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
    pub value: NewValue,
    pub placement: KeyPlacement,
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
    /// With true, `$1`, `$2`, … in the value stand for what the wildcards matched.
    #[serde(default)]
    fill: WrittenFlag,
}

impl WrittenAdd {
    pub(super) fn check(self, step: Field<'_>) -> Result<Add, Problem> {
        let key = step.field("add").blame(keys::edited(&self.add))?;
        step.field("add").blame(keys::check_ends_in_name(&key))?;
        let value = NewValue::read(step, self.fill, &key)?;
        Ok(Add { placement: KeyPlacement::read(step, &key)?, key, value })
    }
}
