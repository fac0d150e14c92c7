//! The step `remove-include`.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::span::Problem;
use crate::config::{Field, WrittenText};
use crate::rules::ClassPattern;

/// Removes an include from the files that list it.
///
/// ```yaml
/// - remove-include: system.legacy
/// # Before: classes: [system.base, system.legacy]
/// # After:  classes: [system.base]
/// ```
#[derive(Clone)]
pub struct RemoveInclude {
    pub class: ClassPattern,
}

/// Removes an include from the files that list it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct WrittenRemoveInclude {
    /// The class, or with `.*` all below a prefix. A `*` inside the name stands for one part.
    remove_include: WrittenText,
}

impl WrittenRemoveInclude {
    pub(super) fn check(self, step: Field<'_>) -> Result<RemoveInclude, Problem> {
        Ok(RemoveInclude {
            class: step.field("remove-include").blame(ClassPattern::parse(&self.remove_include))?,
        })
    }
}
