//! The step `remove`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::application::{self, ApplicationEdit};
use super::value::WrittenValue;
use super::{Action, keys};
use crate::base::data::Value;
use crate::base::key::Pattern;
use crate::base::span::Problem;
use crate::config::{Field, WrittenText, present};

/// Removes every writable definition of a key.
///
/// ```yaml
/// - remove: app:legacy
/// # Before: app: {legacy: true, port: 80}
/// # After:  app: {port: 80}
/// ```
#[derive(Clone)]
pub struct Remove {
    pub key: Pattern,
    /// Only a definition with this value is removed.
    pub from: Option<Value>,
}

/// Removes an item from every writable definition of a list.
///
/// ```yaml
/// - remove: ntp:servers
///   item: pool
/// # Before: ntp: {servers: [pool, local]}
/// # After:  ntp: {servers: [local]}
/// ```
#[derive(Clone)]
pub struct RemoveItem {
    pub key: Pattern,
    pub item: Value,
}

/// Removes every writable definition of a key, or an item of a list.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct WrittenRemove {
    /// The key to remove. With `item` it is the key of the list, or `@applications`.
    remove: WrittenText,
    /// The item to remove.
    #[serde(default, deserialize_with = "present")]
    item: Option<WrittenValue>,
    /// Only a definition with this value is removed.
    #[serde(default, deserialize_with = "present")]
    from: Option<WrittenValue>,
}

impl WrittenRemove {
    pub(super) fn check(self, step: Field<'_>) -> Result<Action, Problem> {
        let item = self.item.map(|_| step.field("item").literal().value);
        let from = self.from.map(|_| step.field("from").literal().value);
        step.field("remove").blame(removal(&self.remove, item, from))
    }
}

pub(super) fn removal(
    key: &str,
    item: Option<Value>,
    from: Option<Value>,
) -> Result<Action, String> {
    match item {
        None => Ok(Action::Remove(Remove { key: keys::edited(key)?, from })),
        Some(_) if from.is_some() => Err("give either `item` or `from`".to_owned()),
        Some(item) if application::is_named_by(key) => {
            Ok(Action::Application(ApplicationEdit::Remove(application::name(&item)?)))
        }
        Some(item) => Ok(Action::RemoveItem(RemoveItem { key: keys::edited(key)?, item })),
    }
}
