//! A value that a rule puts into a model, or compares with one there.

use schemars::JsonSchema;
use serde::Deserialize;

use super::keys;
use crate::base::key::{Captures, Pattern};
use crate::base::span::Problem;
use crate::config::{Deferred, Field, WrittenFlag};
use crate::syntax::yaml::emit::Literal;

// serde has no way to pass on both a type and a spelling, so `Field::literal` reads it.
/// Any value. It is typed as in a model, so quote `'1.10'` and `'no'`.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct WrittenValue(Deferred<serde_json::Value>);

/// The `value` of a step.
#[derive(Clone)]
pub struct NewValue {
    pub written: Literal,
    /// By `fill: true`. Otherwise `$1` is text like any other, as in a password hash.
    fills: bool,
}

impl From<Literal> for NewValue {
    fn from(written: Literal) -> NewValue {
        NewValue { written, fills: false }
    }
}

impl NewValue {
    /// The wildcards of `key` are those that can fill it.
    pub(super) fn read(
        step: Field<'_>,
        fill: WrittenFlag,
        key: &Pattern,
    ) -> Result<NewValue, Problem> {
        let field = step.field("value");
        let value = NewValue { written: field.literal(), fills: fill.or(false) };
        if value.fills {
            field.blame(keys::check_text_is_filled(&value.written.value.python(), key))?;
        }
        Ok(value)
    }

    /// The value for the key at which the wildcards have matched these names.
    pub fn for_match(&self, captures: &Captures) -> Literal {
        if self.fills {
            self.written.with_texts(&|text| captures.expand(text))
        } else {
            self.written.clone()
        }
    }
}
