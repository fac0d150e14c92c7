//! Finds the old keys that a view still gets after a move, because a reference supplies one of
//! their parents. With `ntp: ${_param:ntp}`, no document has `ntp:server` to rewrite.

use crate::analysis::index::sites;
use crate::base::key::{Key, Level};
use crate::change::Skip;
use crate::resolve::{Hierarchy, MatchedValue, View, provenance};
use crate::rules::{Move, Step};

pub fn leftovers(after: &Hierarchy, step: &Step, action: &Move) -> Vec<Skip> {
    let mut skips = Vec::new();
    // With `**`, any reference at all could be a parent.
    if action.from.levels.contains(&Level::Deep) {
        return skips;
    }

    let mut parent = action.from.parent();
    while !parent.levels.is_empty() {
        for site in sites(after, &parent) {
            if site.hit.node.template().is_none() || !step.may_edit(&after.model, site.doc) {
                continue;
            }
            let supplied_in = |view| supplied_key(after, view, step, action, &site.hit.key);
            let Some(key) = after.containing(site.doc).find_map(supplied_in) else { continue };
            let message = format!(
                "`{key}` comes through this reference; change it in the value that the \
                 reference reads"
            );
            skips.push(Skip::new(site.place, &key, message));
        }
        parent = parent.parent();
    }
    skips
}

/// An old key below `parent` that the step would move, and that no layer of the view writes.
fn supplied_key(
    hierarchy: &Hierarchy,
    view: &View,
    step: &Step,
    action: &Move,
    parent: &Key,
) -> Option<Key> {
    for MatchedValue { key, .. } in hierarchy.matched_values(view, &action.from) {
        if !key.starts_with(parent) || !provenance::direct(&hierarchy.model, view, &key).is_empty()
        {
            continue;
        }
        let captures = action.from.captures(&key).unwrap_or_default();
        // A key that moves into a child of its own stays, as that child's parent.
        let would_go = action.to.fill(&captures, &key).is_some_and(|to| {
            let is_copied = action.keeps_old && hierarchy.value(view, &to).is_some();
            !to.starts_with(&key) && !is_copied
        });
        if would_go && step.when.hold_in(hierarchy, view, &captures) {
            return Some(key);
        }
    }
    None
}
