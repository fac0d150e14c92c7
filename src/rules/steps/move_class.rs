//! The step `move-class`.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::span::Problem;
use crate::config::{Field, WrittenText};
use crate::rules::{ClassPattern, Renaming};

/// Moves the file of a class, or a folder of them, and rewrites the includes.
///
/// ```yaml
/// - move-class: lab.db
///   to: lab.database
/// # Before: classes/lab/db.yml, and classes: [lab.db]
/// # After:  classes/lab/database.yml, and classes: [lab.database]
/// ```
#[derive(Clone)]
pub struct MoveClass {
    pub renaming: Renaming,
}

/// Moves the file of a class, or a folder of them, and rewrites the includes.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct WrittenMoveClass {
    /// The class, or with `.*` the folder. A `*` inside the name stands for one part.
    move_class: WrittenText,
    /// Its new name, in which `*`, `$1`, `$2`, … stand for what was matched.
    to: WrittenText,
}

impl WrittenMoveClass {
    pub(super) fn check(self, step: Field<'_>) -> Result<MoveClass, Problem> {
        let from = step.field("move-class").blame(ClassPattern::parse(&self.move_class))?;
        let to = step.field("to").blame(ClassPattern::parse(&self.to))?;
        let renaming = step.field("to").blame(Renaming::of_files(from, to))?;
        Ok(MoveClass { renaming })
    }
}
