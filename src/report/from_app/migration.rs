//! The input of the reports of `migrate` and `mv`.

use super::OutputOptions;
use crate::app::{FailedModel, MigratedModel};
use crate::report::migration::Migrated;

pub fn migrated(result: MigratedModel<'_>, options: OutputOptions) -> Migrated {
    let MigratedModel { root, hierarchy, outcome, written, patch_base } = result;
    let edits = Migrated::new(hierarchy, outcome, patch_base, options.show_secrets);
    Migrated { root: root.to_owned(), written, ..edits }
}

pub fn failed(failure: FailedModel) -> Migrated {
    Migrated { root: failure.root, error: Some(failure.error.to_string()), ..Migrated::default() }
}
