//! The step `set`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::keys;
use super::value::{NewValue, WrittenValue};
use crate::base::data::Value;
use crate::base::key::Pattern;
use crate::base::span::Problem;
use crate::config::{Field, WrittenFlag, WrittenText, present};

/// Changes the definitions of a key that exist.
///
/// ```yaml
/// - set: release
///   from: pike
///   value: queens
/// # Before: release: pike
/// # After:  release: queens
/// ```
#[derive(Clone)]
pub struct Set {
    pub key: Pattern,
    pub value: NewValue,
    /// Only a definition with this value is changed.
    pub from: Option<Value>,
}

/// Changes the definitions of a key that exist.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct WrittenSet {
    /// The key to change.
    set: WrittenText,
    /// The new value.
    #[serde(rename = "value")]
    _value: WrittenValue,
    /// With true, `$1`, `$2`, … in the value stand for what the wildcards matched.
    #[serde(default)]
    fill: WrittenFlag,
    /// Only a definition with this value is changed.
    #[serde(default, deserialize_with = "present")]
    from: Option<WrittenValue>,
}

impl WrittenSet {
    pub(super) fn check(self, step: Field<'_>) -> Result<Set, Problem> {
        let key = step.field("set").blame(keys::edited(&self.set))?;
        let from = self.from.map(|_| step.field("from").literal().value);
        Ok(Set { value: NewValue::read(step, self.fill, &key)?, key, from })
    }
}
