//! The steps `forbid`, `require` and `allow`.

use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use super::keys;
use super::value::WrittenValue;
use crate::base::data::Value;
use crate::base::key::Pattern;
use crate::base::span::Problem;
use crate::config::{Field, Spanned, present};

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
    forbid: Spanned<String>,
    /// What the finding says.
    message: Option<String>,
    /// The values that are meant.
    #[serde(default, deserialize_with = "present")]
    values: Option<Vec<WrittenValue>>,
    /// A regular expression for the whole of a value that is meant.
    #[serde(default, deserialize_with = "present")]
    pattern: Option<Spanned<String>>,
}

impl WrittenForbid {
    pub(super) fn check(self, step: Field<'_>) -> Result<Policy, Problem> {
        let key = keys::matched(&self.forbid)?;
        Ok(Policy {
            demand: Demand::Forbid,
            key,
            message: self.message,
            values: typed_values(self.values, step)?,
            pattern: whole_pattern(self.pattern)?,
        })
    }
}

/// Reports a node that lacks a key, or that has none of certain values there.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct WrittenRequire {
    /// The key that must be set.
    require: Spanned<String>,
    /// What the finding says.
    message: Option<String>,
    /// The values that are meant.
    #[serde(default, deserialize_with = "present")]
    values: Option<Vec<WrittenValue>>,
    /// A regular expression for the whole of a value that is meant.
    #[serde(default, deserialize_with = "present")]
    pattern: Option<Spanned<String>>,
}

impl WrittenRequire {
    pub(super) fn check(self, step: Field<'_>) -> Result<Policy, Problem> {
        let key = keys::matched(&self.require)?;
        Ok(Policy {
            demand: Demand::Require,
            key,
            message: self.message,
            values: typed_values(self.values, step)?,
            pattern: whole_pattern(self.pattern)?,
        })
    }
}

/// Reports a key that has any but certain values. It needs `values` or `pattern`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct WrittenAllow {
    /// The key whose values are limited.
    allow: Spanned<String>,
    /// What the finding says.
    message: Option<String>,
    /// The values that are meant.
    #[serde(default, deserialize_with = "present")]
    values: Option<Vec<WrittenValue>>,
    /// A regular expression for the whole of a value that is meant.
    #[serde(default, deserialize_with = "present")]
    pattern: Option<Spanned<String>>,
}

impl WrittenAllow {
    pub(super) fn check(self, step: Field<'_>) -> Result<Policy, Problem> {
        let key = keys::matched(&self.allow)?;
        if self.values.is_none() && self.pattern.is_none() {
            return Err(self.allow.problem("`allow` needs `values` or `pattern`"));
        }
        Ok(Policy {
            demand: Demand::Allow,
            key,
            message: self.message,
            values: typed_values(self.values, step)?,
            pattern: whole_pattern(self.pattern)?,
        })
    }
}

fn typed_values(
    written: Option<Vec<WrittenValue>>,
    step: Field<'_>,
) -> Result<Option<Vec<Value>>, Problem> {
    let Some(written) = written else { return Ok(None) };
    let mut values = Vec::new();
    for value in written {
        values.push(value.value(step)?);
    }
    Ok(Some(values))
}

fn whole_pattern(written: Option<Spanned<String>>) -> Result<Option<ValuePattern>, Problem> {
    let Some(text) = written else { return Ok(None) };
    match Regex::new(&format!("^(?:{})$", text.value)) {
        Ok(regex) => Ok(Some(ValuePattern { source: text.value, regex })),
        Err(_) => Err(text.problem(format!("`{}` is not a regular expression", text.value))),
    }
}
