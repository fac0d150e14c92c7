//! The step `replace`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::keys;
use crate::base::key::Pattern;
use crate::base::span::Problem;
use crate::config::{Field, WrittenFlag, WrittenText, present};

/// Replaces text inside strings, or a whole number.
///
/// ```yaml
/// - replace: old.example.org
///   with: new.example.org
/// # Before: url: https://old.example.org/apt
/// # After:  url: https://new.example.org/apt
/// ```
#[derive(Clone)]
pub struct Replace {
    pub text: String,
    pub with: String,
    pub within: Option<Pattern>,
    /// Whether the names under `classes` are changed too.
    pub includes: bool,
}

/// Replaces text inside strings, or a whole number.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct WrittenReplace {
    /// The text to replace.
    replace: WrittenText,
    /// The text to put in its place.
    with: WrittenText,
    /// Only values at or below this key are changed.
    #[serde(rename = "in", default, deserialize_with = "present")]
    within: Option<WrittenText>,
    /// With true, the text is replaced in the names under `classes` too.
    #[serde(default)]
    includes: WrittenFlag,
}

impl WrittenReplace {
    pub(super) fn check(self, step: Field<'_>) -> Result<Replace, Problem> {
        if self.replace.is_empty() {
            return Err(step.field("replace").problem("the text to replace is empty"));
        }
        let within = match &self.within {
            Some(key) => Some(step.field("in").blame(keys::matched(key))?),
            None => None,
        };
        Ok(Replace {
            text: self.replace.into(),
            with: self.with.into(),
            within,
            includes: self.includes.or(false),
        })
    }
}
