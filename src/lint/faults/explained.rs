//! Leaves out the missing keys that follow from a file or a class that a view lacks.

use std::collections::BTreeSet;

use crate::analysis::index::mentions;
use crate::base::data::Name;
use crate::base::fault::{Cause, Fault};
use crate::base::key::Key;
use crate::base::wording;
use crate::model::{File, Model};
use crate::resolve::{View, ViewFaults, provenance};

/// A class that is lost takes many keys with it; a slip of the pen takes one, or a few.
const MOST_KEYS_OF_A_SLIP: usize = 3;

pub fn without_consequences(model: &Model, mut faults: ViewFaults) -> ViewFaults {
    let all = || faults.certain.iter().chain(&faults.open);
    let missing: BTreeSet<&Key> = all().filter_map(Fault::missing_key).collect();
    let load_faults: Vec<&Fault> = all().filter(|fault| is_of_loading(fault)).collect();

    let mut explained: BTreeSet<Key> = BTreeSet::new();
    for &key in &missing {
        if load_faults.iter().any(|fault| explains(model, fault, key, missing.len())) {
            explained.insert(key.clone());
        }
    }

    let stands_alone = |fault: &Fault| {
        is_of_loading(fault) || !fault.missing_key().is_some_and(|key| explained.contains(key))
    };
    faults.certain.retain(stands_alone);
    faults.open.retain(stands_alone);
    faults
}

/// Whether it is a fault of a file or an include, and not of a value.
fn is_of_loading(fault: &Fault) -> bool {
    fault.key.is_empty()
}

/// Whether a fault is the likely reason that `key` is missing, as one of `missing_keys`.
fn explains(model: &Model, fault: &Fault, key: &Key, missing_keys: usize) -> bool {
    let file = model.file(fault.place.doc);
    if file.is_broken() {
        return broken_file_may_define(file, key);
    }
    if missing_keys > MOST_KEYS_OF_A_SLIP {
        return true;
    }
    match fault.cause {
        Cause::ClassNotFound(class) => meant_class_defines(model, class, key),
        _ => false,
    }
}

fn broken_file_may_define(file: &File, key: &Key) -> bool {
    let is_unreadable = file.content().failure.is_some();
    is_unreadable || key.last().is_some_and(|&name| mentions::may_define(file, name))
}

/// Whether the class that `written` is a slip for defines the key.
fn meant_class_defines(model: &Model, written: Name, key: &Key) -> bool {
    let Some(meant) = wording::closest(written.as_str(), model.class_names()) else { return false };
    let Some(class) = model.class(Name::new(meant)) else { return false };
    !provenance::definitions(model, &View::new(model, class), key).is_empty()
}
