//! A value that a rule puts into a model, or compares with one there.

use serde::Deserialize;

use crate::base::data::Value;
use crate::base::span::Problem;
use crate::config::{Deferred, Field};
use crate::syntax::yaml::emit::Literal;

/// Any value. It is typed as in a model, so quote `'1.10'` and `'no'`.
#[derive(Deserialize, schemars::JsonSchema)]
#[serde(transparent)]
pub struct WrittenValue(Deferred<serde_json::Value>);

impl WrittenValue {
    /// The value with the spelling of its scalars, which serde has no way to pass on.
    pub fn literal(&self, step: Field<'_>) -> Result<Literal, Problem> {
        Ok(step.find(&self.0, "a value")?.literal())
    }

    pub fn value(&self, step: Field<'_>) -> Result<Value, Problem> {
        Ok(self.literal(step)?.value)
    }
}
