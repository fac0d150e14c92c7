//! The substitutions and actions of Deckhand documents that set a key or read it.

use std::collections::BTreeSet;

use super::{Usage, UsageKind, UsageManner};
use crate::analysis::index::{PathUse, path_uses};
use crate::base::key::{Key, Pattern};
use crate::model::deckhand::PathRole;
use crate::resolve::Hierarchy;

/// Adds the keys that only a substitution sets to `keys`.
pub(super) fn find(
    hierarchy: &Hierarchy,
    pattern: &Pattern,
    keys: &mut BTreeSet<Key>,
) -> Vec<Usage> {
    let mut usages = Vec::new();
    for found in path_uses(hierarchy) {
        let Some(key) = found.path.key() else { continue };
        let manner = match key.prefixes().find(|start| pattern.captures(start).is_some()) {
            Some(matched) => {
                keys.insert(Key(matched.to_vec()));
                UsageManner::Direct
            }
            None if has_match_below(hierarchy, &found, key, pattern) => UsageManner::Parent,
            None => continue,
        };
        let kind = match found.path.role {
            PathRole::Destination => UsageKind::Sets,
            PathRole::Source | PathRole::Action => UsageKind::Reads,
        };
        let usage = Usage::new(hierarchy, kind, found.place(), key.as_pattern_text());
        usages.push(Usage { manner, ..usage });
    }
    usages
}

/// An action on a parent only says how the layers are joined, so it is left out.
fn has_match_below(
    hierarchy: &Hierarchy,
    found: &PathUse<'_>,
    key: &Key,
    pattern: &Pattern,
) -> bool {
    let has_match = |view: &&_| {
        hierarchy.matched_values(view, pattern).iter().any(|matched| matched.key.starts_with(key))
    };
    found.path.role != PathRole::Action
        && pattern.may_overlap(key)
        && found.subjects.views.iter().any(has_match)
}
