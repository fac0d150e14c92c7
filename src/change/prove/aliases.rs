//! A new value at an anchor shows in its aliases too, as it would after an edit by hand.

use super::documents::DocumentPair;
use crate::base::data::Value;
use crate::base::key::{Key, Segment};
use crate::model::Document;
use crate::syntax::yaml::{Entry, Node};

/// Lets the aliases of a document have any value, if one of the claimed keys may feed them.
pub fn follow(pair: &mut DocumentPair<'_>) {
    let (old, new) = (pair.old, pair.new);
    if let (Some(old_root), Some(new_root)) = (&old.root, &new.root)
        && pair.keys.iter().any(|key| is_written_in_place(old_root, &old.base.join(key)))
    {
        follow_aliases(pair, old_root, new_root, &mut Key::default());
    }
}

/// Whether a document gives a key, or a part of it, through an alias or a merge key.
pub fn feed(document: &Document, key: &Key) -> bool {
    let (Some(root), key) = (&document.root, document.base.join(key)) else { return false };
    let Some(value) = root.get(&key) else { return false };
    value.holds_alias() || !is_written_in_place(root, &key)
}

/// Whether `feed` can hold for any key.
pub fn may_feed(document: &Document) -> bool {
    let Some(root) = &document.root else { return false };
    let mut is_irregular = false;
    root.each_written(&mut |node| is_irregular |= node.map().is_some_and(|map| map.is_irregular()));
    is_irregular || root.holds_alias()
}

/// Whether no alias and no merge key lies on the way to a key.
fn is_written_in_place(root: &Node, key: &Key) -> bool {
    (1..=key.len()).all(|length| {
        let Some(parent) = root.get(&key[..length - 1]) else { return false };
        !parent.alias && root.entry(&key[..length]).is_none_or(|entry| is_own(parent, entry))
    })
}

/// Whether an entry is written in the map, and not brought in by a merge key.
fn is_own(map: &Node, entry: &Entry) -> bool {
    map.written().binary_search_by_key(&entry.key_span, |own| own.key_span).is_ok()
}

/// What comes from an alias or a merge key, before and after, may have any value. The anchored value
/// is compared where it is written.
fn follow_aliases(pair: &mut DocumentPair<'_>, old: &Node, new: &Node, key: &mut Key) {
    if old.alias || new.alias {
        if old.alias && new.alias && pair.expected.get(key).is_some() {
            pair.expected.put(key, new.to_value());
        }
        return;
    }
    for entry in old.entries().iter().filter(|entry| is_own(old, entry)) {
        if let Some(after) = new.entry(&[Segment::Name(entry.key.plain())]) {
            key.push(Segment::Name(entry.key.plain()));
            follow_aliases(pair, &entry.value, &after.value, key);
            key.pop();
        }
    }
    if has_merge_key(old)
        && has_merge_key(new)
        && let Some(Value::Map(entries)) = pair.expected.get_mut(key)
    {
        entries.retain(|(name, _)| old.written().iter().any(|own| own.key == *name));
        for entry in new.entries().iter().filter(|entry| !is_own(new, entry)) {
            if entries.iter().all(|(name, _)| *name != entry.key) {
                entries.push((entry.key, entry.value.to_value()));
            }
        }
    }
    for (index, (before, after)) in old.items().iter().zip(new.items()).enumerate() {
        key.push(Segment::Index(index));
        follow_aliases(pair, before, after, key);
        key.pop();
    }
}

fn has_merge_key(map: &Node) -> bool {
    map.written().iter().any(Entry::is_merge_key)
}
