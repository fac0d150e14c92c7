//! The step `add-include`.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::span::Problem;
use crate::config::{Spanned, present};
use crate::rules::ClassPattern;

/// Adds an include beside another, in the files that list that one.
///
/// ```yaml
/// - add-include: time.monitoring
///   after: time.client
/// # Before: classes: [time.client, web]
/// # After:  classes: [time.client, time.monitoring, web]
/// ```
pub struct AddInclude {
    pub name: String,
    pub anchor: ClassPattern,
    /// Whether it goes after the anchor, and not before it.
    pub after: bool,
}

/// Adds an include beside another, in the files that list that one.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct WrittenAddInclude {
    /// The class to add.
    add_include: Spanned<String>,
    /// The include that it follows. Give either this or `before`.
    #[serde(default, deserialize_with = "present")]
    after: Option<Spanned<String>>,
    /// The include that it precedes.
    #[serde(default, deserialize_with = "present")]
    before: Option<Spanned<String>>,
}

impl WrittenAddInclude {
    pub(super) fn check(self) -> Result<AddInclude, Problem> {
        let added = self.add_include.parse(ClassPattern::parse)?;
        if added.prefix {
            return Err(self.add_include.problem("`add-include` takes one class, not a prefix"));
        }
        let ((Some(anchor), None) | (None, Some(anchor))) = (&self.after, &self.before) else {
            return Err(self.add_include.problem("`add-include` needs either `after` or `before`"));
        };
        Ok(AddInclude {
            name: added.name,
            anchor: anchor.parse(ClassPattern::parse)?,
            after: self.after.is_some(),
        })
    }
}
