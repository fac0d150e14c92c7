//! An inline ignore exempts one line. An edit of a block reaches other lines than that of its key,
//! and is left to a person if one of them is exempt.

use super::Planner;
use crate::analysis::index::Site;
use crate::base::data::Value;
use crate::base::key::{Key, Pattern};
use crate::base::span::{DocId, DocSpan, Span};
use crate::syntax::yaml::Node;

/// Why a key cannot leave its place. `destination` is where it goes, if it moves.
pub fn obstacle_to_leaving(
    planner: &Planner<'_>,
    site: &Site<'_>,
    pattern: &Pattern,
    destination: Option<&Key>,
) -> Option<String> {
    let finder = IgnoreFinder::new(planner, site.doc)?;
    let inside = finder.changed_inside(site.hit.node, None);
    let ignored = inside.or_else(|| finder.emptied_parent(&site.hit.key, pattern, destination))?;
    Some(finder.describe(&site.hit.key, ignored))
}

/// Why a key cannot get a new value.
pub fn obstacle_to_setting(planner: &Planner<'_>, site: &Site<'_>, new: &Value) -> Option<String> {
    let finder = IgnoreFinder::new(planner, site.doc)?;
    let ignored = finder.changed_inside(site.hit.node, Some(new))?;
    Some(finder.describe(&site.hit.key, ignored))
}

struct IgnoreFinder<'a> {
    planner: &'a Planner<'a>,
    doc: DocId,
}

impl<'a> IgnoreFinder<'a> {
    fn new(planner: &'a Planner<'a>, doc: DocId) -> Option<IgnoreFinder<'a>> {
        planner.may_have_ignores(doc).then_some(IgnoreFinder { planner, doc })
    }

    fn is_ignored(&self, span: Span) -> bool {
        self.planner.is_ignored(DocSpan { doc: self.doc, span })
    }

    /// The first exempt member of a value that `new` does not have as it is.
    fn changed_inside(&self, node: &Node, new: Option<&Value>) -> Option<Span> {
        // The members of an alias are written elsewhere, and stay there.
        if node.alias {
            return None;
        }
        for entry in node.written() {
            let successor = new.and_then(|new| new.field(entry.key.as_str()));
            // The line of a block's key holds none of its value.
            let line_stays = successor.is_some_and(|successor| {
                *successor == entry.value.to_value()
                    || (entry.value.is_collection()
                        && self.starts_below(entry.key_span, &entry.value))
            });
            if !line_stays && self.is_ignored(entry.key_span) {
                return Some(entry.key_span);
            }
            if let Some(found) = self.changed_inside(&entry.value, successor) {
                return Some(found);
            }
        }
        for item in node.items() {
            if new.is_some_and(|new| new.items().contains(&item.to_value())) {
                continue;
            }
            if self.is_ignored(item.span) {
                return Some(item.span);
            }
            if let Some(found) = self.changed_inside(item, None) {
                return Some(found);
            }
        }
        None
    }

    fn starts_below(&self, key: Span, value: &Node) -> bool {
        let model = self.planner.model();
        let lines = model.file(self.doc).lines();
        lines.line(value.span.start) > lines.line(key.start)
    }

    /// An exempt parent that would go, since the pattern matches all that it holds.
    fn emptied_parent(
        &self,
        key: &Key,
        pattern: &Pattern,
        destination: Option<&Key>,
    ) -> Option<Span> {
        let data = self.planner.model()[self.doc].data.as_ref()?;
        for length in 1..key.len() {
            let parent = Key(key[..length].to_vec());
            let Some(entry) = data.entry(&parent) else { continue };
            if self.is_ignored(entry.key_span)
                && !destination.is_some_and(|to| to.starts_with(&parent))
                && is_emptied(&entry.value, &parent, pattern)
            {
                return Some(entry.key_span);
            }
        }
        None
    }

    fn describe(&self, key: &Key, ignored: Span) -> String {
        let place = self.planner.model().locate_in(DocSpan { doc: self.doc, span: ignored });
        format!(
            "`{key}` is left as it is, because the edit would reach {place}, which has an inline \
             ignore; remove that comment, or put one on this line too"
        )
    }
}

fn is_emptied(map: &Node, key: &Key, pattern: &Pattern) -> bool {
    !map.entries().is_empty()
        && map.entries().iter().all(|entry| {
            let child = key.child(entry.name);
            pattern.captures(&child).is_some() || is_emptied(&entry.value, &child, pattern)
        })
}
