//! The step `set`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::keys;
use super::value::WrittenValue;
use crate::base::data::Value;
use crate::base::key::Pattern;
use crate::base::span::Problem;
use crate::config::{Field, WrittenText, present};
use crate::syntax::yaml::emit::Literal;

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
    pub value: Literal,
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
    /// Only a definition with this value is changed.
    #[serde(default, deserialize_with = "present")]
    from: Option<WrittenValue>,
}

impl WrittenSet {
    pub(super) fn check(self, step: Field<'_>) -> Result<Set, Problem> {
        let key = step.field("set").blame(keys::matched(&self.set))?;
        let from = self.from.map(|_| step.field("from").literal().value);
        Ok(Set { key, value: step.field("value").literal(), from })
    }
}
