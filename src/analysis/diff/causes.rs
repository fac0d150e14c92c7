//! The line that makes two engines give a view different values.

use foldhash::HashMap;

use crate::analysis::origin::{OriginFinder, Setter};
use crate::base::data::{Difference, Name, Value, first_difference};
use crate::base::key::{Key, Segment};
use crate::base::span::DocSpan;
use crate::base::{limits, slices};
use crate::model::Model;
use crate::resolve::trace::Trace;
use crate::resolve::{Hierarchy, View};

/// One view under one engine, or in one revision.
pub(super) struct EngineSide<'m> {
    model: &'m Model,
    view: &'m View,
    origins: OriginFinder<'m>,
    /// For each list that was asked about, the position of each item by its name.
    positions: HashMap<Key, HashMap<Name, usize>>,
}

impl<'m> EngineSide<'m> {
    pub fn new(hierarchy: &'m Hierarchy, view: &'m View) -> EngineSide<'m> {
        EngineSide {
            model: &hierarchy.model,
            view,
            origins: OriginFinder::new(hierarchy, view),
            positions: HashMap::default(),
        }
    }

    pub fn trace(&mut self) -> &mut Trace<'m> {
        self.origins.trace()
    }

    pub fn value(&mut self, key: &Key) -> Option<Value> {
        self.origins.trace().value(key).cloned()
    }

    /// An item that is known by its `name` gets its position, which the layers know it by.
    pub fn with_positions(&mut self, key: &Key) -> Option<Key> {
        let mut plain = Key::default();
        for &segment in key.iter() {
            let level = match segment {
                Segment::Named(name) => {
                    let items = self.origins.trace().value(&plain)?.items();
                    let positions = self
                        .positions
                        .entry(plain.clone())
                        .or_insert_with(|| positions_by_name(items));
                    Segment::Index(*positions.get(&name)?)
                }
                other => other,
            };
            plain.push(level);
        }
        Some(plain)
    }

    /// For a key such as `@applications`. A removal is what engines differ in.
    fn section_place(&self, section: &str, difference: &Difference) -> Option<DocSpan> {
        let is_in = |list: &Option<Value>, name: &str| {
            list.iter().flat_map(Value::items).any(|item| item.as_str() == Some(name))
        };
        let mut last = None;
        for doc in self.view.docs() {
            let Some(entry) = self.model[doc].root.as_ref().and_then(|root| root.field(section))
            else {
                continue;
            };
            for item in entry.value.items() {
                if let Some(removed) = item.as_str().and_then(|name| name.strip_prefix('~'))
                    && is_in(&difference.before, removed) != is_in(&difference.after, removed)
                {
                    return Some(DocSpan { doc, span: item.span });
                }
            }
            last = Some(DocSpan { doc, span: entry.key_span });
        }
        last
    }
}

/// `path:line`
pub(super) fn of(
    old: &mut EngineSide<'_>,
    new: &mut EngineSide<'_>,
    difference: &Difference,
) -> String {
    let first_name = difference.key.first().map(ToString::to_string).unwrap_or_default();
    if let Some(section) = first_name.strip_prefix('@')
        && let Some(place) = old.section_place(section, difference)
    {
        return old.model.locate_in(place);
    }
    let key = new.with_positions(&difference.key).or_else(|| old.with_positions(&difference.key));
    let cause = key.and_then(|key| of_key(old, new, key));
    cause.unwrap_or_else(|| new.model.locate_in(DocSpan::start_of(new.view.root)))
}

/// Goes into a list or a map, and along references, for as long as the engines differ there too.
fn of_key(old: &mut EngineSide<'_>, new: &mut EngineSide<'_>, mut key: Key) -> Option<String> {
    let mut cause = None;
    for _ in 0..limits::REFERENCE_DEPTH {
        key = differing_part(old, new, key);
        let origin = match new.origins.written(&key, Setter::Last) {
            Some(origin) => Some((new.model.locate_in(origin.place), origin.reads)),
            None => old
                .origins
                .written(&key, Setter::Last)
                .map(|origin| (old.model.locate_in(origin.place), origin.reads)),
        };
        let Some((location, reads)) = origin else { break };
        cause = Some(location);
        let Some(next) = reads.into_iter().find(|read| old.value(read) != new.value(read)) else {
            break;
        };
        key = next;
    }
    cause
}

pub(super) fn differing_part(
    old: &mut EngineSide<'_>,
    new: &mut EngineSide<'_>,
    mut key: Key,
) -> Key {
    let (mut before, mut after) = (old.value(&key), new.value(&key));
    while let (Some(own), Some(other)) = (&before, &after) {
        if let (Value::List(own), Value::List(other)) = (own, other) {
            let same = slices::common_start(own, other);
            key.push(Segment::Index(same));
            (before, after) = (own.get(same).cloned(), other.get(same).cloned());
        } else if let Some(inner) =
            first_difference(own, other).filter(|inner| !inner.key.is_empty())
        {
            key = key.join(&inner.key);
            (before, after) = (inner.before, inner.after);
        } else {
            break;
        }
    }
    key
}

fn positions_by_name(items: &[Value]) -> HashMap<Name, usize> {
    let mut positions = HashMap::default();
    for (position, item) in items.iter().enumerate() {
        if let Some(name) = item.name() {
            positions.insert(name, position);
        }
    }
    positions
}
