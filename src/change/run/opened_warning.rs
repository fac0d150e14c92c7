//! Warns of the references that no longer find their key in the view of a class.

use std::collections::BTreeSet;

use crate::base::wording;
use crate::change::Warning;
use crate::change::prove::Proof;
use crate::resolve::Hierarchy;

/// How many keys and classes the warning names.
const MOST_NAMED: usize = 6;

pub fn of(before: &Hierarchy, proof: &Proof) -> Option<Warning> {
    let mut keys = BTreeSet::new();
    let mut classes = Vec::new();
    for proven in proof.views.iter().filter(|proven| !proven.opened.is_empty()) {
        keys.extend(proven.opened.iter().map(|key| format!("`{key}`")));
        classes.push(format!("`{}`", before[proven.view].name));
    }
    if classes.is_empty() {
        return None;
    }
    let message = format!(
        "references to {} are now open in the view of {}. No node in sight fails for that, but \
         any other that includes such a class must set the key itself.",
        wording::some_of(&Vec::from_iter(keys), MOST_NAMED),
        wording::some_of(&classes, MOST_NAMED)
    );
    Some(Warning { message, nodes: Vec::new() })
}
