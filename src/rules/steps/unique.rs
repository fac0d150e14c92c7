//! The step `unique`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::keys;
use super::policy::{Demand, Policy};
use crate::base::span::Problem;
use crate::config::{Field, WrittenText, present};

/// Reports two nodes that get one value for a key.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct WrittenUnique {
    /// The key whose value no two nodes may share.
    unique: WrittenText,
    /// Only nodes that have the same value for this key are compared.
    #[serde(default, deserialize_with = "present")]
    within: Option<WrittenText>,
    /// What the finding says.
    message: Option<WrittenText>,
}

impl WrittenUnique {
    pub(super) fn check(self, step: Field<'_>) -> Result<Policy, Problem> {
        let key = step.field("unique").blame(keys::matched(&self.unique))?;
        let within = match &self.within {
            Some(within) => Some(step.field("within").blame(keys::plain(within))?),
            None => None,
        };
        Ok(Policy::new(Demand::Unique { within }, key, self.message))
    }
}
