//! The steps `forbid`, `require` and `allow`.

use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use super::keys;
use super::value::WrittenValue;
use crate::base::data::Value;
use crate::base::key::Pattern;
use crate::base::span::Problem;
use crate::config::{Field, WrittenList, WrittenText, present};

/// Reports the keys that break a demand, and changes nothing.
///
/// ```yaml
/// - forbid: '**:debug'
///   values: [true]
/// # Reported: app: {debug: true}
/// # Passes:   app: {debug: false}
/// ```
pub struct Policy {
    pub demand: Demand,
    pub key: Pattern,
    pub message: Option<String>,
    pub values: Option<Vec<Value>>,
    pub pattern: Option<ValuePattern>,
}

/// A regular expression for the whole of a value.
pub struct ValuePattern {
    /// As the rule has it.
    pub source: String,
    /// With anchors at both ends.
    pub regex: Regex,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Demand {
    Forbid,
    Require,
    Allow,
}

/// Reports a key, or only certain values of it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct WrittenForbid {
    /// The key that must not be set.
    forbid: WrittenText,
    /// What the finding says.
    message: Option<WrittenText>,
    /// The values that are meant.
    #[serde(default, deserialize_with = "present")]
    values: Option<WrittenList<WrittenValue>>,
    /// A regular expression for the whole of a value that is meant.
    #[serde(default, deserialize_with = "present")]
    pattern: Option<WrittenText>,
}

impl WrittenForbid {
    pub(super) fn check(self, step: Field<'_>) -> Result<Policy, Problem> {
        let key = step.field("forbid").blame(keys::matched(&self.forbid))?;
        Ok(Policy {
            demand: Demand::Forbid,
            key,
            message: self.message.map(String::from),
            values: self.values.map(|_| typed_values(step)),
            pattern: whole_pattern(self.pattern, step)?,
        })
    }
}

/// Reports a node that lacks a key, or that has none of certain values there.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct WrittenRequire {
    /// The key that must be set.
    require: WrittenText,
    /// What the finding says.
    message: Option<WrittenText>,
    /// The values that are meant.
    #[serde(default, deserialize_with = "present")]
    values: Option<WrittenList<WrittenValue>>,
    /// A regular expression for the whole of a value that is meant.
    #[serde(default, deserialize_with = "present")]
    pattern: Option<WrittenText>,
}

impl WrittenRequire {
    pub(super) fn check(self, step: Field<'_>) -> Result<Policy, Problem> {
        let key = step.field("require").blame(keys::matched(&self.require))?;
        Ok(Policy {
            demand: Demand::Require,
            key,
            message: self.message.map(String::from),
            values: self.values.map(|_| typed_values(step)),
            pattern: whole_pattern(self.pattern, step)?,
        })
    }
}

/// Reports a key that has any but certain values. It needs `values` or `pattern`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct WrittenAllow {
    /// The key whose values are limited.
    allow: WrittenText,
    /// What the finding says.
    message: Option<WrittenText>,
    /// The values that are meant.
    #[serde(default, deserialize_with = "present")]
    values: Option<WrittenList<WrittenValue>>,
    /// A regular expression for the whole of a value that is meant.
    #[serde(default, deserialize_with = "present")]
    pattern: Option<WrittenText>,
}

impl WrittenAllow {
    pub(super) fn check(self, step: Field<'_>) -> Result<Policy, Problem> {
        let key = step.field("allow").blame(keys::matched(&self.allow))?;
        if self.values.is_none() && self.pattern.is_none() {
            return Err(step.field("allow").problem("`allow` needs `values` or `pattern`"));
        }
        Ok(Policy {
            demand: Demand::Allow,
            key,
            message: self.message.map(String::from),
            values: self.values.map(|_| typed_values(step)),
            pattern: whole_pattern(self.pattern, step)?,
        })
    }
}

fn typed_values(step: Field<'_>) -> Vec<Value> {
    step.field("values").items().into_iter().map(|item| item.literal().value).collect()
}

fn whole_pattern(
    written: Option<WrittenText>,
    step: Field<'_>,
) -> Result<Option<ValuePattern>, Problem> {
    let Some(source) = written.map(String::from) else { return Ok(None) };
    let Ok(regex) = Regex::new(&format!("^(?:{source})$")) else {
        let message = format!("`{source}` is not a regular expression");
        return Err(step.field("pattern").problem(message));
    };
    Ok(Some(ValuePattern { source, regex }))
}
