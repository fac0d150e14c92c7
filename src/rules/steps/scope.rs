//! The fields that every step may have, which say where it applies.

use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use super::keys;
use super::value::WrittenValue;
use crate::analysis::conditions::{Condition, Conditions, Predicate};
use crate::analysis::section::Section;
use crate::base::data::{Scalar, Value};
use crate::base::span::Problem;
use crate::config::{
    Field, WrittenChoice, WrittenGlob, WrittenList, WrittenMap, WrittenText, present,
};

/// The fields of `WrittenScope`, which the reader of an action lets pass.
pub const SCOPE_FIELDS: &[&str] = &["paths", "except", "when", "effects", "each"];

/// One step: a verb with its fields, and where it applies.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct WrittenScope {
    /// The step applies only to these files.
    pub paths: WrittenList<WrittenGlob>,
    /// The step does not apply to these files.
    pub except: WrittenList<WrittenGlob>,
    /// Keys, and the values that a view must have, or `{exists: …}` or `{matches: …}`.
    /// Of several maps, the first whose keys it has decides.
    #[serde(rename = "when")]
    _when: WrittenList<WrittenMap<WrittenValue>>,
    /// With `accept`, values may change as a result, as with `--accept-changes`.
    #[serde(deserialize_with = "present")]
    pub effects: Option<WrittenChoice<EffectsChoice>>,
    /// A text such as `<cluster>`, which stands for a name in `paths`. The step runs once for each
    /// such name, with that name in place of the text in all its fields.
    #[serde(deserialize_with = "present")]
    pub each: Option<WrittenText>,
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
            let at_key = |message| Problem::new(entry.key_span, message);
            let key = keys::filled(entry.key.as_str(), wildcards).map_err(at_key)?;
            let list = match Section::of(&key).map_err(at_key)? {
                Section::Parameters => None,
                Section::Names(list) => Some(list),
                Section::Other => return Err(at_key(format!("`when` cannot ask about `{key}`"))),
            };
            let wanted = map.value_of(entry);
            let predicate = wanted.blame(predicate_of(wanted.literal().value))?;
            set.push(Condition { key, list, predicate });
        }
        sets.push(set);
    }
    Ok(Conditions { sets })
}

fn predicate_of(value: Value) -> Result<Predicate, String> {
    let [(word, operand)] = value.entries() else { return Ok(Predicate::Equals(value)) };
    match (word.as_str(), operand.scalar()) {
        ("exists", Some(Scalar::Bool(exists))) => Ok(Predicate::Exists(*exists)),
        ("exists", _) => Err("`exists` must be true or false".to_owned()),
        ("matches", Some(Scalar::Text(source))) => match Regex::new(source) {
            Ok(regex) => Ok(Predicate::Matches(regex)),
            Err(_) => Err("`matches` is not a regular expression".to_owned()),
        },
        ("matches", _) => Err("`matches` must be text; put it in quotes".to_owned()),
        _ => Ok(Predicate::Equals(value)),
    }
}
