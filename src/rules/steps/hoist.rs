//! The step `hoist`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::keys;
use super::placement::KeyPlacement;
use super::value::WrittenValue;
use crate::base::data::Name;
use crate::base::key::{Key, Pattern};
use crate::base::span::Problem;
use crate::config::{Field, WrittenText, present};
use crate::syntax::yaml::emit::Literal;

/// Defines a value once in a class, and removes the copies that this makes redundant.
///
/// ```yaml
/// - hoist: timezone
///   to: defaults
/// # Before: timezone: UTC, in each of several classes
/// # After:  classes: [defaults] in each of them, and timezone: UTC in classes/defaults.yml
/// ```
#[derive(Clone)]
pub struct Hoist {
    /// It has no wildcard.
    pub pattern: Pattern,
    pub class: Name,
    /// Without one, it is that of the class, or else the commonest.
    pub value: Option<Literal>,
    pub placement: KeyPlacement,
}

impl Hoist {
    pub fn key(&self) -> Key {
        self.pattern.fixed_start()
    }
}

/// Defines a value once in a class, and removes the copies that this makes redundant.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct WrittenHoist {
    /// The key, with no wildcard.
    hoist: WrittenText,
    /// The class that is to define it. It is made if it is new.
    to: WrittenText,
    /// The value to hoist, in place of the commonest.
    #[serde(default, deserialize_with = "present")]
    value: Option<WrittenValue>,
}

impl WrittenHoist {
    pub(super) fn check(self, step: Field<'_>) -> Result<Hoist, Problem> {
        let pattern = step.field("hoist").blame(one_key(&self.hoist))?;
        // With `each`, the name is checked again once it is filled in.
        let each = step.field("each").literal().value;
        let name = each
            .as_str()
            .map_or(self.to.to_string(), |placeholder| self.to.replace(placeholder, "name"));
        step.field("to").blame(one_class(&name))?;
        Ok(Hoist {
            class: Name::new(&self.to),
            value: self.value.map(|_| step.field("value").literal()),
            placement: KeyPlacement::read(step, &pattern)?,
            pattern,
        })
    }
}

pub(super) fn one_key(text: &str) -> Result<Pattern, String> {
    keys::plain(text)?;
    keys::edited(text)
}

/// The name may become a path, so it can hold nothing that would lead elsewhere.
pub(super) fn one_class(text: &str) -> Result<Name, String> {
    let is_allowed = |letter: char| letter.is_alphanumeric() || "-_+@".contains(letter);
    let is_file_name = text.ends_with(".yml") || text.ends_with(".yaml");
    if is_file_name || text.split('.').any(|part| part.is_empty() || !part.chars().all(is_allowed))
    {
        return Err(format!("`{text}` must be the name of one class, such as `cluster.defaults`"));
    }
    Ok(Name::new(text))
}
