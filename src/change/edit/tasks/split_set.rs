//! Compares an old value with the one that it is set to, so that what both have stays as it is
//! written, with its comments.
//!
//! ```text
//! a:                 set a to {b: 1, c: [x, z]}     leaves `b` and `x` alone,
//!   b: 1  # why                                     and rearranges `a:c`
//!   c: [w, x]
//! ```

use std::collections::VecDeque;

use foldhash::HashMap;

use super::Task;
use super::rearrange::{Rearrangement, WantedMember};
use super::spelled_value::SpelledValue;
use crate::base::data::{Name, Value};
use crate::base::key::Segment;
use crate::change::Address;
use crate::change::edit::aliases;
use crate::change::edit::text::{SourceText, member_count};
use crate::syntax::yaml::Node;
use crate::syntax::yaml::emit::{YAML, fingerprint};

pub fn split_set<'a>(
    text: &SourceText<'_>,
    target: Address,
    new: SpelledValue<'a>,
    tasks: &mut Vec<Task<'a>>,
) {
    let Some(old) = text.node(&target) else {
        tasks.push(Task::Replace(target, new));
        return;
    };
    if old.to_value() == *new.value {
        return;
    }

    // No key tells `k` from `~k` in one map.
    let has_keys = old.map().is_some_and(|map| !map.is_layered() && !map.entries.is_empty());
    let members = if old.alias {
        Vec::new()
    } else if has_keys {
        wanted_keys(old, new.value.entries())
    } else if !old.items().is_empty() {
        wanted_items(old.items(), new.value.items())
    } else {
        Vec::new()
    };
    if members.is_empty() {
        tasks.push(Task::Replace(target, new));
        return;
    }

    let mut is_same_order = members.len() == member_count(old);
    for (index, member) in members.iter().enumerate() {
        is_same_order &= member.old_position == Some(index);
        if let (Some(position), Some(value)) = (member.old_position, member.value) {
            let entry = old.written().get(position);
            let segment = entry.map_or(Segment::Index(position), |entry| Segment::Name(entry.name));
            let child = target.with_key(target.key.join(&[segment]));
            split_set(text, child, SpelledValue { value, ..new }, tasks);
        }
    }
    if !is_same_order {
        tasks.push(Task::Rearrange(Rearrangement { target, members, spellings: new.spellings }));
    }
}

/// The keys that stay keep their order. A new one follows the key that it follows in the new value.
fn wanted_keys<'a>(old: &Node, new: &'a [(Name, Value)]) -> Vec<WantedMember<'a>> {
    let new_values: HashMap<Name, &Value> = new.iter().map(|(key, value)| (*key, value)).collect();
    let keeps_merge_keys = aliases::merged_maps(old)
        .all(|merged| merged.entries().iter().all(|entry| new_values.contains_key(&entry.key)));
    let mut positions: HashMap<Name, usize> = HashMap::default();
    for (position, entry) in old.written().iter().enumerate() {
        positions.insert(entry.key, position);
    }

    // Each member is sorted by the position of the last old key up to it.
    let mut members: Vec<(Option<usize>, WantedMember<'a>)> = Vec::new();
    let mut last_old = None;
    for (position, entry) in old.written().iter().enumerate() {
        if entry.is_merge_key() && keeps_merge_keys {
            let member = WantedMember { old_position: Some(position), key: None, value: None };
            members.push((Some(position), member));
            last_old = Some(position);
        }
    }
    for (key, value) in new {
        let old_position = positions.get(key).copied();
        let merged = old.map().and_then(|map| map.get(key.plain())).filter(|_| keeps_merge_keys);
        let is_merged =
            merged.is_some_and(|entry| entry.key == *key && entry.value.to_value() == *value);
        if old_position.is_some() || !is_merged {
            last_old = old_position.or(last_old);
            members.push((
                last_old,
                WantedMember { old_position, key: Some(*key), value: Some(value) },
            ));
        }
    }
    members.sort_by_key(|(position, _)| *position);
    members.into_iter().map(|(_, member)| member).collect()
}

/// An item stays if the new list has it too. A map also stays if it is only changed in part.
fn wanted_items<'a>(old: &[Node], new: &'a [Value]) -> Vec<WantedMember<'a>> {
    let old: Vec<Value> = old.iter().map(Node::to_value).collect();
    let mut members: Vec<WantedMember<'a>> = Vec::new();
    for value in new {
        members.push(WantedMember { old_position: None, key: None, value: Some(value) });
    }
    let mut is_taken = vec![false; old.len()];
    for identify in [whole_value, leading_entry] {
        let mut free: HashMap<String, VecDeque<usize>> = HashMap::default();
        for (position, item) in old.iter().enumerate().filter(|(at, _)| !is_taken[*at]) {
            if let Some(identity) = identify(item) {
                free.entry(identity).or_default().push_back(position);
            }
        }
        for (member, value) in members.iter_mut().zip(new) {
            if member.old_position.is_none()
                && let Some(positions) = identify(value).and_then(|found| free.get_mut(&found))
                && let Some(position) = positions.pop_front()
            {
                member.old_position = Some(position);
                is_taken[position] = true;
            }
        }
    }
    members
}

/// The same text for all values that are equal.
fn whole_value(value: &Value) -> Option<String> {
    Some(fingerprint(value))
}

/// What a map in a list is known by: its `name`, or else its first key with that key's value.
fn leading_entry(value: &Value) -> Option<String> {
    let named = value.entries().iter().find(|(key, _)| key.as_str() == "name");
    let entry = named.or(value.entries().first())?;
    Some(YAML.flow(&Value::Map(vec![entry.clone()])))
}
