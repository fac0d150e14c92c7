//! The step `put`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::keys;
use super::placement::KeyPlacement;
use super::value::{NewValue, WrittenValue};
use crate::base::data::Name;
use crate::base::key::{Level, Pattern};
use crate::base::span::Problem;
use crate::config::{Field, WrittenFlag, WrittenText};

/// Makes a value the one in force for some files, whether they set the key, inherit it or lack it.
///
/// ```yaml
/// - put: ntp:server
///   value: local
///   paths: classes/lab.yml
/// # Before: classes: [system.ntp]
/// # After:  classes: [system.ntp], and ntp: {server: local}
/// ```
#[derive(Clone)]
pub struct Put {
    pub key: Pattern,
    pub value: NewValue,
    pub placement: KeyPlacement,
    /// A file that `paths` names gets the key even if it inherits this very value.
    pub pins: bool,
}

impl Put {
    /// The name that the step adds to the maps that lack it. A wildcard at the end, or a `**`
    /// before the name, only finds keys that are there.
    pub fn added_name(&self) -> Option<Name> {
        match self.key.levels[..] {
            [.., Level::Deep, _] => None,
            [.., Level::Name(name)] => Some(name),
            _ => None,
        }
    }
}

/// Makes a value the one in force for some files, whether they set the key, inherit it or lack it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct WrittenPut {
    /// The key to change, to override or to add.
    put: WrittenText,
    /// Its value.
    #[serde(rename = "value")]
    _value: WrittenValue,
    /// With true, `$1`, `$2`, … in the value stand for what the wildcards matched.
    #[serde(default)]
    fill: WrittenFlag,
    /// With true, a file that `paths` names gets the key even if it inherits this very value.
    #[serde(default)]
    pin: WrittenFlag,
}

impl WrittenPut {
    pub(super) fn check(self, step: Field<'_>) -> Result<Put, Problem> {
        let key = step.field("put").blame(keys::edited(&self.put))?;
        let value = NewValue::read(step, self.fill, &key)?;
        Ok(Put { placement: KeyPlacement::read(step, &key)?, key, value, pins: self.pin.or(false) })
    }
}
