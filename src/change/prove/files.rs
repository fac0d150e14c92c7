//! What must hold of every edited file, whatever the step.

use super::attempt::Attempt;
use super::contract::Contract;
use super::{Failure, templates};
use crate::base::data::Name;
use crate::base::span::FileId;
use crate::model::{File, SECTIONS};

pub fn check(attempt: &Attempt<'_>, contract: &dyn Contract, id: FileId) -> Result<(), Failure> {
    let old = &attempt.before.model[id];
    let new = &attempt.after.model[id];
    let reason = if new.is_broken() || old.documents().len() != new.documents().len() {
        "the edited text would not parse as before"
    } else if !old.is_writable() || !new.is_writable() {
        "a read-only file would be written"
    } else if old.path() != new.path() && !contract.moves_files() {
        "the file would move"
    } else if let Err(reason) = templates::check(contract, id, old, new) {
        return Err(attempt.failure_in(id, &reason));
    } else if irregular_maps(new) > irregular_maps(old) {
        "a key would be written twice"
    } else if unread_sections(old) != unread_sections(new) {
        "a section that reclass does not read would come or go"
    } else {
        return Ok(());
    };
    Err(attempt.failure_in(id, reason))
}

/// How many maps have a duplicate key or a merge key.
fn irregular_maps(file: &File) -> usize {
    let mut count = 0;
    for root in file.roots() {
        root.each_written(&mut |node| {
            if node.map().is_some_and(|map| map.is_irregular()) {
                count += 1;
            }
        });
    }
    count
}

/// Only their names are compared, since an edit may change an anchor that lies in one.
fn unread_sections(file: &File) -> Vec<Name> {
    if file.is_standalone() {
        return Vec::new();
    }
    let names = file.roots().flat_map(|root| root.entries()).map(|entry| entry.key);
    names.filter(|name| !SECTIONS.contains(&name.as_str())).collect()
}
