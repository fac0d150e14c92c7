//! The step `append`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::application::{self, ApplicationEdit};
use super::value::{NewValue, WrittenValue};
use super::{Action, keys};
use crate::base::key::Pattern;
use crate::base::span::Problem;
use crate::config::{Field, WrittenFlag, WrittenText};

/// Adds an item to a list, unless the view has it.
///
/// ```yaml
/// - append: ntp:servers
///   value: local
/// # Before: ntp: {servers: [pool]}
/// # After:  ntp: {servers: [pool, local]}
/// ```
#[derive(Clone)]
pub struct Append {
    pub key: Pattern,
    pub item: NewValue,
}

/// Adds an item to a list, unless the view has it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct WrittenAppend {
    /// The key of the list, or `@applications`.
    append: WrittenText,
    /// The item.
    #[serde(rename = "value")]
    _value: WrittenValue,
    /// With true, `$1`, `$2`, … in the value stand for what the wildcards matched.
    #[serde(default)]
    fill: WrittenFlag,
}

impl WrittenAppend {
    pub(super) fn check(self, step: Field<'_>) -> Result<Action, Problem> {
        if application::is_named_by(&self.append) {
            let value = step.field("value");
            let name = value.blame(application::name(&value.literal().value))?;
            return Ok(Action::Application(ApplicationEdit::Add(name)));
        }
        let key = step.field("append").blame(keys::edited(&self.append))?;
        Ok(Action::Append(Append { item: NewValue::read(step, self.fill, &key)?, key }))
    }
}
