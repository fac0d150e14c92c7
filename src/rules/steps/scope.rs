//! The fields that every step may have, which say where it applies.

use schemars::JsonSchema;
use serde::Deserialize;

use super::keys;
use super::value::WrittenValue;
use crate::analysis::conditions::{Condition, Conditions};
use crate::base::span::Problem;
use crate::config::{Field, WrittenChoice, WrittenGlob, WrittenList, WrittenMap, present};

/// The fields of `WrittenScope`, which the reader of an action lets pass.
pub const SCOPE_FIELDS: &[&str] = &["paths", "except", "when", "effects"];

/// One step: a verb with its fields, and where it applies.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct WrittenScope {
    /// The step applies only to these files.
    pub paths: WrittenList<WrittenGlob>,
    /// The step does not apply to these files.
    pub except: WrittenList<WrittenGlob>,
    /// Keys, and the values that a view must have. Of several maps, the first whose keys it has decides.
    #[serde(rename = "when")]
    _when: WrittenList<WrittenMap<WrittenValue>>,
    /// With `accept`, a move or a removal is made although code still reads the old key.
    #[serde(deserialize_with = "present")]
    pub effects: Option<WrittenChoice<EffectsChoice>>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum EffectsChoice {
    Accept,
}

/// `wildcards` is the number of them in the step's key.
pub fn conditions(when: Field<'_>, wildcards: usize) -> Result<Conditions, Problem> {
    let mut sets = Vec::new();
    for map in when.items() {
        let mut set = Vec::new();
        for entry in map.entries()? {
            let key = keys::filled(entry.key.as_str(), wildcards)
                .map_err(|message| Problem::new(entry.key_span, message))?;
            set.push(Condition { key, value: map.value_of(entry).literal().value });
        }
        sets.push(set);
    }
    Ok(Conditions { sets })
}
