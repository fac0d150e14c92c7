//! The fields that every step may have, which say where it applies.

use schemars::JsonSchema;
use serde::Deserialize;

use super::keys;
use super::value::WrittenValue;
use crate::analysis::conditions::{Condition, Conditions};
use crate::base::span::Problem;
use crate::config::{Field, Glob, WrittenMap};

/// The fields of `WrittenScope`, which the reader of an action lets pass.
pub const SCOPE_FIELDS: &[&str] = &["paths", "except", "when"];

/// One step: a verb with its fields, and where it applies.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct WrittenScope {
    /// The step applies only to these files.
    pub paths: Vec<Glob>,
    /// The step does not apply to these files.
    pub except: Vec<Glob>,
    /// Keys, and the values that a view must have. Of several maps, the first whose keys it has decides.
    when: Vec<WrittenMap<WrittenValue>>,
}

impl WrittenScope {
    /// `wildcards` is the number of them in the step's key.
    pub fn conditions(&self, step: Field<'_>, wildcards: usize) -> Result<Conditions, Problem> {
        let mut sets = Vec::new();
        for map in &self.when {
            let mut set = Vec::new();
            for entry in &map.entries {
                let key = entry.key.parse(|text| keys::filled(text, wildcards))?;
                set.push(Condition { key, value: entry.value.value(step)? });
            }
            sets.push(set);
        }
        Ok(Conditions { sets })
    }
}
