//! A `~` moves with its key, except where it would not mean the same there:
//!
//! | The key | Why it loses its `~` |
//! |---|---|
//! | Enters a parent with `~` | That replaces already, and reclass would read the inner `~` as a part of the name. |
//! | Is a map that merges into one of the same file | There is no key left to carry it. |
//! | Moves into a child, while a layer keeps the old shape | The old key itself must replace that. |

use super::route::Route;
use crate::base::span::DocSpan;
use crate::change::Operation;
use crate::change::plan::Planner;
use crate::change::plan::steps::overrides_a_parent;
use crate::syntax::reference::Prefix;
use crate::syntax::yaml::Node;

pub fn drop_misplaced_overrides(planner: &mut Planner<'_>, route: &Route<'_>) {
    let Route { from, .. } = route;
    for &doc in &route.setters {
        let data = planner.model()[doc].data.as_ref();
        if !route.moved.contains(&doc)
            || !planner.has_change(doc, from)
            || !data.is_some_and(|data| loses_override(route, data))
        {
            continue;
        }
        let target = planner.address(doc, from);
        let mut operations = vec![Operation::UnmarkOverride { target: target.clone() }];
        if route.enters_child() {
            operations.push(Operation::MarkOverride { target });
        }
        for operation in operations {
            planner.rewrite(DocSpan::start_of(doc), from, route.summary(), operation);
        }
    }
}

/// Whether the old key has a `~` in this document that the new key does not get.
pub fn loses_override(route: &Route<'_>, data: &Node) -> bool {
    let Route { from, to, .. } = route;
    let Some(entry) = data.entry(from).filter(|entry| entry.prefix == Prefix::Override) else {
        return false;
    };
    if overrides_a_parent(data, from) {
        return false;
    }
    if route.enters_child() {
        return route.moved.len() < route.setters.len();
    }
    let is_map = |node: &Node| node.map().is_some();
    overrides_a_parent(data, to) || (is_map(&entry.value) && data.get(to).is_some_and(is_map))
}
