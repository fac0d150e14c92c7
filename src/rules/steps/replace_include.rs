//! The step `replace-include`.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::span::Problem;
use crate::config::{Field, WrittenText};
use crate::rules::{ClassPattern, Renaming};

/// Replaces an include in place.
///
/// ```yaml
/// - replace-include: system.ntp.*
///   with: system.time.*
/// # Before: classes: [system.ntp.client]
/// # After:  classes: [system.time.client]
/// ```
#[derive(Clone)]
pub struct ReplaceInclude {
    pub renaming: Renaming,
}

/// Replaces an include in place.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct WrittenReplaceInclude {
    /// The old class, or with `.*` the old prefix. A `*` inside the name stands for one part.
    replace_include: WrittenText,
    /// The new class or prefix, in which `*`, `$1`, `$2`, … stand for what was matched.
    with: WrittenText,
}

impl WrittenReplaceInclude {
    pub(super) fn check(self, step: Field<'_>) -> Result<ReplaceInclude, Problem> {
        let from =
            step.field("replace-include").blame(ClassPattern::parse(&self.replace_include))?;
        let to = step.field("with").blame(ClassPattern::parse(&self.with))?;
        let renaming = step.field("with").blame(Renaming::of_includes(from, to))?;
        Ok(ReplaceInclude { renaming })
    }
}
