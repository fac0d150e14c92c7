//! The step `append`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::application::{self, ApplicationEdit};
use super::value::{NewValue, WrittenValue};
use super::{Action, keys};
use crate::base::data::Value;
use crate::base::key::Pattern;
use crate::base::span::Problem;
use crate::config::{Field, WrittenChoice, WrittenFlag, WrittenText, present};
use crate::rules::End;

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
    pub position: ItemPosition,
}

/// Where the item goes in the list of the file that gets it. If that lacks the neighbour, it goes last.
#[derive(Clone)]
pub enum ItemPosition {
    End(End),
    After(Value),
    Before(Value),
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
    /// The item that it follows.
    #[serde(default, deserialize_with = "present")]
    after: Option<WrittenValue>,
    /// The item that it precedes.
    #[serde(default, deserialize_with = "present")]
    before: Option<WrittenValue>,
    /// The end of the list at which it goes; `last` by default.
    #[serde(default, deserialize_with = "present")]
    at: Option<WrittenChoice<End>>,
}

impl WrittenAppend {
    pub(super) fn check(self, step: Field<'_>) -> Result<Action, Problem> {
        let neighbour = |field: &str| step.field(field).literal().value;
        let position = match (&self.after, &self.before, &self.at) {
            (None, None, None) => ItemPosition::End(End::Last),
            (None, None, Some(end)) => ItemPosition::End(end.0),
            (Some(_), None, None) => ItemPosition::After(neighbour("after")),
            (None, Some(_), None) => ItemPosition::Before(neighbour("before")),
            _ => return Err(step.problem("give only one of `after`, `before` and `at`")),
        };
        if application::is_named_by(&self.append) {
            if !matches!(position, ItemPosition::End(End::Last)) {
                return Err(step.problem("an application can only be added last"));
            }
            let value = step.field("value");
            let name = value.blame(application::name(&value.literal().value))?;
            return Ok(Action::Application(ApplicationEdit::Add(name)));
        }
        let key = step.field("append").blame(keys::edited(&self.append))?;
        Ok(Action::Append(Append { item: NewValue::read(step, self.fill, &key)?, key, position }))
    }
}
