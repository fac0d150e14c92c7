//! The step `remove`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::keys;
use crate::base::key::Pattern;
use crate::base::span::Problem;
use crate::config::{Field, WrittenText};

/// Removes every writable definition of a key.
///
/// ```yaml
/// - remove: app:legacy
/// # Before: app: {legacy: true, port: 80}
/// # After:  app: {port: 80}
/// ```
#[derive(Clone)]
pub struct Remove {
    pub key: Pattern,
}

/// Removes every writable definition of a key.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct WrittenRemove {
    /// The key to remove.
    remove: WrittenText,
}

impl WrittenRemove {
    pub(super) fn check(self, step: Field<'_>) -> Result<Remove, Problem> {
        Ok(Remove { key: step.field("remove").blame(keys::matched(&self.remove))? })
    }
}
