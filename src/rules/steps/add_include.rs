//! The step `add-include`.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::span::Problem;
use crate::config::{Field, WrittenText, present};
use crate::rules::ClassPattern;

/// Adds an include beside another, in the files that list that one.
///
/// ```yaml
/// - add-include: time.monitoring
///   after: time.client
/// # Before: classes: [time.client, web]
/// # After:  classes: [time.client, time.monitoring, web]
/// ```
#[derive(Clone)]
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
    add_include: WrittenText,
    /// The include that it follows. Give either this or `before`.
    #[serde(default, deserialize_with = "present")]
    after: Option<WrittenText>,
    /// The include that it precedes.
    #[serde(default, deserialize_with = "present")]
    before: Option<WrittenText>,
}

impl WrittenAddInclude {
    pub(super) fn check(self, step: Field<'_>) -> Result<AddInclude, Problem> {
        let added = step.field("add-include").blame(ClassPattern::parse(&self.add_include))?;
        if added.prefix {
            return Err(step
                .field("add-include")
                .problem("`add-include` takes one class, not a prefix"));
        }

        let anchor = match (&self.after, &self.before) {
            (Some(after), None) => step.field("after").blame(ClassPattern::parse(after))?,
            (None, Some(before)) => step.field("before").blame(ClassPattern::parse(before))?,
            _ => {
                let message = "`add-include` needs either `after` or `before`";
                return Err(step.field("add-include").problem(message));
            }
        };
        Ok(AddInclude { name: added.name, anchor, after: self.after.is_some() })
    }
}
