//! The step `replace`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::keys;
use crate::base::data::{Scalar, Value};
use crate::base::key::Pattern;
use crate::base::span::Problem;
use crate::config::{Field, WrittenText, present};
use crate::syntax::document;
use crate::syntax::yaml::typing;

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
        Ok(Replace { text: self.replace.into(), with: self.with.into(), within })
    }
}

impl Replace {
    /// Inside a template's tags only whole names are replaced, so that renaming `site` spares `site_name`.
    pub fn apply(&self, text: &str, template: bool) -> String {
        let (mut out, mut done) = (String::new(), 0);
        for tag in if template { document::scan_tags(text) } else { Vec::new() } {
            out += &self.swap(&text[done..tag.span.start as usize], false);
            out += &self.swap(tag.span.of(text), true);
            done = tag.span.end as usize;
        }
        out + &self.swap(&text[done..], false)
    }

    /// A number is replaced only whole, so that `80` leaves `8080` alone.
    pub fn number(&self, old: &Scalar) -> Option<Value> {
        let is_it =
            matches!(old, Scalar::Int(_) | Scalar::Float(_)) && old.to_string() == self.text;
        let exact =
            || typing::plain(&self.with).ok().flatten().filter(|new| new.to_string() == self.with);
        is_it
            .then(|| exact().map_or_else(|| Value::text(&self.with), Value::Scalar))
            .filter(|_| self.text != self.with)
    }

    fn swap(&self, text: &str, whole_names: bool) -> String {
        let mut out = String::new();
        let mut done = 0;
        for (start, found) in text.match_indices(&self.text) {
            if self.has_arrived(text, start) || (whole_names && is_in_name(text, start, found)) {
                continue;
            }
            out += &text[done..start];
            out += &self.with;
            done = start + found.len();
        }
        out + &text[done..]
    }

    /// Whether the match at `start` is part of the new text.
    /// With `a` going to `a.b`, a second run must leave `a.b` alone.
    fn has_arrived(&self, text: &str, start: usize) -> bool {
        for (inner, _) in self.with.match_indices(&self.text) {
            let rest = start.checked_sub(inner).and_then(|outer| text.get(outer..));
            if rest.is_some_and(|rest| rest.starts_with(&self.with)) {
                return true;
            }
        }
        false
    }
}

/// Whether `found`, at `start` of `text`, is only part of a longer name.
fn is_in_name(text: &str, start: usize, found: &str) -> bool {
    let is_name_char = |c: char| c.is_alphanumeric() || c == '_';
    let before = &text[..start];
    let after = &text[start + found.len()..];
    (found.starts_with(char::is_alphanumeric) && before.ends_with(is_name_char))
        || (found.ends_with(char::is_alphanumeric) && after.starts_with(is_name_char))
}
