//! The step `replace-include`.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::span::Problem;
use crate::config::Spanned;
use crate::rules::{ClassPattern, Renaming};

/// Replaces an include in place.
///
/// ```yaml
/// - replace-include: system.ntp.*
///   with: system.time.*
/// # Before: classes: [system.ntp.client]
/// # After:  classes: [system.time.client]
/// ```
pub struct ReplaceInclude {
    pub renaming: Renaming,
}

/// Replaces an include in place.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct WrittenReplaceInclude {
    /// The old class, or with `.*` the old prefix.
    replace_include: Spanned<String>,
    /// The new class or prefix.
    with: Spanned<String>,
}

impl WrittenReplaceInclude {
    pub(super) fn check(self) -> Result<ReplaceInclude, Problem> {
        let from = self.replace_include.parse(ClassPattern::parse)?;
        let to = self.with.parse(ClassPattern::parse)?;
        let renaming =
            Renaming::of_includes(from, to).map_err(|message| self.with.problem(message))?;
        Ok(ReplaceInclude { renaming })
    }
}
