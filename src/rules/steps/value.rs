//! A value that a rule puts into a model, or compares with one there.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::config::Deferred;

// serde has no way to pass on both a type and a spelling, so `Field::literal` reads it.
/// Any value. It is typed as in a model, so quote `'1.10'` and `'no'`.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct WrittenValue(Deferred<serde_json::Value>);
