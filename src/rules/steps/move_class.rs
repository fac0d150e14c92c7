//! The step `move-class`.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::span::Problem;
use crate::config::Spanned;
use crate::rules::{ClassPattern, Renaming};

/// Moves the file of a class, or a folder of them, and rewrites the includes.
///
/// ```yaml
/// - move-class: lab.db
///   to: lab.database
/// # Before: classes/lab/db.yml, and classes: [lab.db]
/// # After:  classes/lab/database.yml, and classes: [lab.database]
/// ```
pub struct MoveClass {
    pub renaming: Renaming,
}

/// Moves the file of a class, or a folder of them, and rewrites the includes.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct WrittenMoveClass {
    /// The class, or with `.*` the folder.
    move_class: Spanned<String>,
    /// Its new name.
    to: Spanned<String>,
}

impl WrittenMoveClass {
    pub(super) fn check(self) -> Result<MoveClass, Problem> {
        let from = self.move_class.parse(ClassPattern::parse)?;
        let to = self.to.parse(ClassPattern::parse)?;
        let renaming = Renaming::of_files(from, to).map_err(|message| self.to.problem(message))?;
        Ok(MoveClass { renaming })
    }
}
