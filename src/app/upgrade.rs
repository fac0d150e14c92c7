//! `diff --to-formulas`: which keys the new formulas no longer read.

use super::{App, Unseen, formula_revisions};
use crate::analysis::unread::upgrade::{DroppedKey, dropped_keys};
use crate::base::error::{Error, Result};
use crate::readers::{CodeReaders, Formulas, ReaderGap};
use crate::resolve::Hierarchy;

/// The formulas of `new` are its own, and then those of `old` that it lacks.
pub(super) fn compare_formulas(
    app: &App<'_>,
    old: &Hierarchy,
    new: &Hierarchy,
    unseen: &mut Vec<Unseen>,
) -> Result<Vec<DroppedKey>> {
    let (old_formulas, new_formulas) = (Formulas::default(), Formulas::default());
    let before = old_formulas.reads(&old.model);
    let after = CodeReaders::new(new, &new_formulas);
    if let Some(notice) = formula_revisions::notice(&old.model, &old_formulas) {
        app.tell(&notice);
    }

    let mut kept = Vec::new();
    for (name, folder) in &before.folders {
        if after.formulas.folders.get(name) == Some(folder) {
            kept.push(*name);
        } else if let Some(doubt) = after.formulas.doubts.get(name).or(before.doubts.get(name)) {
            unseen.push(Unseen::Readers(ReaderGap::UnsureFormula(*name, doubt.clone())));
        }
    }
    if kept.len() == before.folders.len() {
        return Err(Error::Refused(
            "--to-formulas has no other version of any formula whose states --formulas has"
                .to_owned(),
        ));
    }
    if !kept.is_empty() {
        unseen.push(Unseen::KeptFormulas(kept));
    }
    unseen.extend(after.other_formulas().map(Unseen::Readers));
    Ok(dropped_keys(before, &after))
}
