//! Warns that a view loses a `_param` while it includes an absent class, which may read it.

use std::collections::BTreeSet;

use crate::base::key::Key;
use crate::base::wording;
use crate::change::prove::Proof;
use crate::change::{Change, Warning};
use crate::model::is_param;
use crate::resolve::Hierarchy;

const MOST_NAMED: usize = 6;

pub fn of<'c>(
    before: &Hierarchy,
    changes: impl Iterator<Item = &'c Change>,
    proof: &Proof,
) -> Option<Warning> {
    let params: BTreeSet<&Key> =
        changes.map(|change| &change.key).filter(|key| is_param(key)).collect();
    let mut lost = BTreeSet::new();
    let mut nodes = BTreeSet::new();
    for proven in &proof.views {
        let view = &before[proven.view];
        if view.absent.is_empty() {
            continue;
        }
        for effect in &proven.effects {
            if effect.after.is_none() && params.contains(&effect.key) {
                lost.insert(format!("`{}`", effect.key));
                if view.is_node() {
                    nodes.insert(view.name);
                }
            }
        }
    }
    if lost.is_empty() {
        return None;
    }
    let message = format!(
        "a class of an absent layer may still read {}, and would then fail; put that layer in \
         place and run `reclint check`",
        wording::some_of(&Vec::from_iter(lost), MOST_NAMED)
    );
    Some(Warning { message, nodes: Vec::from_iter(nodes) })
}
