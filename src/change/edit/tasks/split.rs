//! Splits an operation into tasks. A map that meets a map at its destination goes there key by key,
//! and what is there already wins.
//!
//! ```text
//! old:         move old to new      new:
//!   a: 1       is done as             a: 1
//!   b: 2         move old:a to new:a  b: 3
//! new:           remove old:b
//!   b: 3
//! ```

use std::borrow::Cow;
use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::Task;
use super::split_set::split_set;
use crate::base::data::{Name, Value};
use crate::base::key::Key;
use crate::change::edit::text::{SourceText, template, tokens};
use crate::change::edit::{Refusal, aliases};
use crate::change::{Address, Comments, Operation};
use crate::syntax::reference::Prefix;
use crate::syntax::yaml::emit::{Literal, ScalarSpelling};
use crate::syntax::yaml::{Entry, Node};

pub fn split<'a>(
    text: &SourceText<'_>,
    operation: &'a Operation,
    tasks: &mut Vec<Task<'a>>,
) -> Result<(), Refusal> {
    match operation {
        Operation::MoveKey { target, to } => split_move(text, target.clone(), to.clone(), tasks)?,
        Operation::InsertAt { target, value, .. } if text.node(target).is_some() => {
            split_insert(text, target.clone(), value.clone(), tasks);
        }
        Operation::Insert { target, value } => {
            split_insert(text, target.clone(), value.clone(), tasks);
        }
        Operation::Set { target, value } => split_set(text, target.clone(), value.into(), tasks),
        _ => tasks.push(Task::Operation(Cow::Borrowed(operation))),
    }
    Ok(())
}

fn task_for(operation: Operation) -> Task<'static> {
    Task::Operation(Cow::Owned(operation))
}

fn split_insert(text: &SourceText<'_>, target: Address, new: Literal, tasks: &mut Vec<Task<'_>>) {
    let meets_map = text.node(&target).and_then(Node::map).is_some();
    match new.value {
        Value::Map(entries) if meets_map => {
            let by_text = distinct_by_text(&new.spellings);
            for (name, value) in entries {
                let child = target.with_key(target.key.child(name.plain()));
                let spellings = spellings_for(name, &value, &by_text);
                split_insert(text, child, Literal { value, spellings }, tasks);
            }
        }
        _ => tasks.push(task_for(Operation::Insert { target, value: new })),
    }
}

type SpellingsByText<'a> = HashMap<String, Vec<&'a ScalarSpelling>>;

/// Many scalars are equal, and are spelled alike.
fn distinct_by_text(spellings: &[ScalarSpelling]) -> SpellingsByText<'_> {
    let mut seen = HashSet::default();
    let mut by_text = SpellingsByText::default();
    for spelling in spellings {
        let (meaning, raw) = match spelling {
            ScalarSpelling::Value(scalar, raw) => (scalar.to_string(), raw),
            ScalarSpelling::Key(name, raw) => (name.to_string(), raw),
        };
        if seen.insert((meaning.clone(), raw, matches!(spelling, ScalarSpelling::Key(..)))) {
            by_text.entry(meaning).or_default().push(spelling);
        }
    }
    by_text
}

/// A member of a large map takes only those of its own keys and scalars along.
fn spellings_for(name: Name, value: &Value, all: &SpellingsByText<'_>) -> Vec<ScalarSpelling> {
    let mut texts = BTreeSet::from([name.to_string()]);
    let mut pending = vec![value];
    while let Some(value) = pending.pop() {
        texts.extend(value.scalar().map(ToString::to_string));
        texts.extend(value.entries().iter().map(|(name, _)| name.to_string()));
        pending.extend(value.entries().iter().map(|(_, member)| member).chain(value.items()));
    }
    texts.iter().filter_map(|text| all.get(text)).flatten().map(|&own| own.clone()).collect()
}

fn split_move(
    text: &SourceText<'_>,
    target: Address,
    to: Key,
    tasks: &mut Vec<Task<'_>>,
) -> Result<(), Refusal> {
    let (Some(moving), Some(occupant)) = (text.node(&target), occupant(text, &target, &to)) else {
        tasks.push(task_for(Operation::MoveKey { target, to }));
        return Ok(());
    };

    let destination = target.with_key(to.clone());
    let merges = occupant.map().is_some() && !moving.entries().is_empty();
    let is_more_than_keys = moving.alias || tokens::after_properties(text, moving).is_some();
    let takes_its_place =
        is_more_than_keys && moving.map().is_some() && is_vacant(text, &destination);
    // An occupant that is a parent of the key may be empty once the key has left.
    if takes_its_place || (!merges && target.key.starts_with(&to)) {
        tasks.push(task_for(Operation::MoveKey { target, to }));
        return Ok(());
    }

    check_tags_stay(text, moving, occupant)?;
    if !merges {
        tasks.push(task_for(Operation::Remove { target, comments: Comments::GoTo(to) }));
    } else if moving.alias {
        tasks.push(move_to_merge_key(target, &to, occupant)?);
    } else if tokens::anchor(text, moving).is_some() {
        return Err(Refusal::AnchorWouldBeLost);
    } else {
        for entry in moving.entries().iter().filter(|entry| aliases::is_written_in(moving, entry)) {
            let child = target.with_key(target.key.child(entry.name));
            split_move(text, child, to.child(entry.name), tasks)?;
        }
        if let Some(entry) = moving.written().iter().find(|entry| entry.is_merge_key()) {
            let child = target.with_key(target.key.child(entry.key));
            tasks.push(move_to_merge_key(child, &to, occupant)?);
        }
    }
    Ok(())
}

/// The value at the destination, unless it is null or a part of what moves.
fn occupant<'a>(text: &SourceText<'a>, target: &Address, to: &Key) -> Option<&'a Node> {
    if to.starts_with(&target.key) {
        return None;
    }
    text.node(&target.with_key(to.clone())).filter(|node| !node.is_null())
}

/// Whether a key has nothing but `{}`.
fn is_vacant(text: &SourceText<'_>, address: &Address) -> bool {
    text.entry(address)
        .is_some_and(|entry| entry.prefix == Prefix::None && is_empty_braces(text, &entry.value))
}

/// The keys of an alias are not written where it stands, so it joins the other map as `<<`.
fn move_to_merge_key(target: Address, to: &Key, map: &Node) -> Result<Task<'static>, Refusal> {
    let to = to.child(Name::typed("<<"));
    if map.written().iter().any(Entry::is_merge_key) {
        return Err(Refusal::ExistingKey(to));
    }
    Ok(task_for(Operation::MoveKey { target, to }))
}

/// The tree does not tell `!Ref a` from `a`, so a planner may take the two for one value.
fn check_tags_stay(text: &SourceText<'_>, moving: &Node, occupant: &Node) -> Result<(), Refusal> {
    let tag = tokens::tag(text, moving).filter(|tag| !tag.starts_with("!!"));
    if let Some(tag) = tag.filter(|&tag| tokens::tag(text, occupant) != Some(tag)) {
        return Err(Refusal::TagWouldBeLost(tag.to_owned()));
    }
    template::check_output_is_same(text, moving, occupant)?;
    for (item, other) in moving.items().iter().zip(occupant.items()) {
        check_tags_stay(text, item, other)?;
    }
    for entry in moving.entries() {
        if let Some(other) = occupant.map().and_then(|map| map.get(entry.name))
            && !other.value.is_null()
            && !is_empty_braces(text, &other.value)
        {
            check_tags_stay(text, &entry.value, &other.value)?;
        }
    }
    Ok(())
}

fn is_empty_braces(text: &SourceText<'_>, node: &Node) -> bool {
    text.of(node.span) == "{}"
}
