//! Plain data whose keys still have their prefixes, as a document writes them.

use crate::base::data::{Name, Value};
use crate::base::key::{Key, Segment};
use crate::change::indexed::IndexedValue;
use crate::syntax::reference::{Prefix, Syntax};
use crate::syntax::yaml::Node;

/// As much of a document as bears on a key: its value, and parents that replace those of earlier
/// layers. `None` if there is neither.
pub fn excerpt(node: &Node, key: &[Segment]) -> Option<Value> {
    let (Some(map), [Segment::Name(name), rest @ ..]) = (node.map(), key) else {
        return Some(node.to_value());
    };
    let mut entries = Vec::new();
    for entry in map.all(*name) {
        if let Some(value) = excerpt(&entry.value, rest) {
            entries.push((entry.key, value));
        } else if entry.prefix != Prefix::None {
            entries.push((entry.key, Value::Map(Vec::new())));
        }
    }
    if entries.is_empty() { None } else { Some(Value::Map(entries)) }
}

/// A key with the prefixes that its levels have in `data`.
pub fn locate(syntax: &Syntax, data: &IndexedValue<'_>, key: &[Segment]) -> Key {
    let mut located = Key::default();
    for &segment in key {
        let is_it = |name: Name| Segment::Name(syntax.key_parts(name).name) == segment;
        let found = data.last_name_like(&located, segment.as_name().as_slice(), is_it);
        located.push(found.map_or(segment, |name| Segment::Name(name.plain())));
    }
    located
}

/// Gives a key a prefix, unless it has one.
pub fn add_prefix(syntax: &Syntax, data: &mut IndexedValue<'_>, key: &Key, prefix: Prefix) {
    let mark = match prefix {
        Prefix::None => return,
        Prefix::Override => &syntax.override_prefix,
        Prefix::Constant => &syntax.constant_prefix,
    };
    let parent = locate(syntax, data, &key.parent());
    if let Some(&last) = key.last() {
        data.add_prefix(&parent.join(&[last]), mark);
    }
}

/// Puts a moved value at a key. A map is merged into a map, and what is there already wins.
pub fn arrive(
    syntax: &Syntax,
    data: &mut IndexedValue<'_>,
    key: &Key,
    prefix: Prefix,
    value: Value,
) {
    let located = locate(syntax, data, key);
    match (data.get(&located), value) {
        (Some(Value::Map(_)), Value::Map(entries)) => {
            for (name, value) in entries {
                let parts = syntax.key_parts(name);
                arrive(syntax, data, &key.child(parts.name), parts.prefix, value);
            }
        }
        (Some(there), _) if *there != Value::NULL => {}
        (_, value) => {
            data.put(&located, value);
            add_prefix(syntax, data, key, prefix);
        }
    }
}

/// Takes a key out of a value, with the parents that this empties. `None` if nothing is left.
pub fn without(mut data: Value, key: &[Segment]) -> Option<Value> {
    let (&first, rest) = key.split_first()?;
    if data.get(key).is_none() {
        return Some(data);
    }
    if let Some(remaining) = data.take(&[first]).and_then(|member| without(member, rest)) {
        data.put(&[first], remaining);
    }
    if data.entries().is_empty() { None } else { Some(data) }
}
