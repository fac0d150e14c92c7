//! The steps `forbid`, `require` and `allow`.

use std::sync::Arc;

use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use super::keys;
use super::schema::ValueSchema;
use super::value::WrittenValue;
use crate::base::data::Value;
use crate::base::key::{Key, Pattern};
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
#[derive(Clone)]
pub struct Policy {
    pub demand: Demand,
    pub key: Pattern,
    pub message: Option<String>,
    pub values: Option<Vec<Value>>,
    pub pattern: Option<ValuePattern>,
}

/// A regular expression for the whole of a value.
#[derive(Clone)]
pub struct ValuePattern {
    /// As the rule has it.
    pub source: String,
    /// With anchors at both ends.
    pub regex: Regex,
}

#[derive(Clone)]
pub enum Demand {
    Forbid,
    Require,
    Allow,
    /// `allow`, where the only value allowed is that of another key.
    SameAs(Key),
    Unique {
        within: Option<Key>,
    },
    Schema(Arc<ValueSchema>),
}

impl Policy {
    /// One that names no values.
    pub(super) fn new(demand: Demand, key: Pattern, message: Option<WrittenText>) -> Policy {
        Policy { demand, key, message: message.map(String::from), values: None, pattern: None }
    }

    /// The same, only for the values that the step names.
    fn limited(
        self,
        values: Option<WrittenList<WrittenValue>>,
        pattern: Option<WrittenText>,
        step: Field<'_>,
    ) -> Result<Policy, Problem> {
        let values = values.map(|_| typed_values(step));
        Ok(Policy { values, pattern: whole_pattern(pattern, step)?, ..self })
    }

    pub fn forbids(&self) -> bool {
        matches!(self.demand, Demand::Forbid)
    }

    pub fn requires(&self) -> bool {
        matches!(self.demand, Demand::Require)
    }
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
        Policy::new(Demand::Forbid, key, self.message).limited(self.values, self.pattern, step)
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
        Policy::new(Demand::Require, key, self.message).limited(self.values, self.pattern, step)
    }
}

/// Reports a key that has any but certain values. It needs `values`, `pattern` or `same-as`.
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
    /// Another key, whose value in each node is the only one allowed.
    #[serde(default, deserialize_with = "present")]
    same_as: Option<WrittenText>,
}

impl WrittenAllow {
    pub(super) fn check(self, step: Field<'_>) -> Result<Policy, Problem> {
        let key = step.field("allow").blame(keys::matched(&self.allow))?;
        let names_values = self.values.is_some() || self.pattern.is_some();
        if let Some(other) = &self.same_as {
            if names_values {
                return Err(step
                    .field("same-as")
                    .problem("`same-as` does not go with `values` or `pattern`"));
            }
            let other = step.field("same-as").blame(keys::plain(other))?;
            return Ok(Policy::new(Demand::SameAs(other), key, self.message));
        }
        if !names_values {
            return Err(step
                .field("allow")
                .problem("`allow` needs `values` or `pattern`, or else `same-as`"));
        }
        Policy::new(Demand::Allow, key, self.message).limited(self.values, self.pattern, step)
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
