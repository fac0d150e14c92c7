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

use super::Task;
use crate::base::data::Value;
use crate::base::key::Key;
use crate::change::edit::text::SourceText;
use crate::change::{Address, Comments, Operation};
use crate::syntax::yaml::Node;
use crate::syntax::yaml::emit::Literal;

pub fn split<'a>(text: &SourceText<'_>, operation: &'a Operation, tasks: &mut Vec<Task<'a>>) {
    match operation {
        Operation::MoveKey { target, to } => split_move(text, target.clone(), to.clone(), tasks),
        Operation::Insert { target, value } => {
            split_insert(text, target.clone(), value.clone(), tasks);
        }
        _ => tasks.push(Task::Operation(Cow::Borrowed(operation))),
    }
}

fn task_for(operation: Operation) -> Task<'static> {
    Task::Operation(Cow::Owned(operation))
}

fn split_insert(text: &SourceText<'_>, target: Address, new: Literal, tasks: &mut Vec<Task<'_>>) {
    let meets_map = text.node(&target).and_then(Node::map).is_some();
    match new.value {
        Value::Map(entries) if meets_map => {
            for (name, value) in entries {
                let child = target.with_key(target.key.child(name.plain()));
                let member = Literal { value, spellings: new.spellings.clone() };
                split_insert(text, child, member, tasks);
            }
        }
        _ => tasks.push(task_for(Operation::Insert { target, value: new })),
    }
}

fn split_move(text: &SourceText<'_>, target: Address, to: Key, tasks: &mut Vec<Task<'_>>) {
    let Some(occupant) = occupant(text, &target, &to) else {
        tasks.push(task_for(Operation::MoveKey { target, to }));
        return;
    };

    let entries = text.node(&target).map_or(&[][..], Node::entries);
    if occupant.map().is_some() && !entries.is_empty() {
        let first = tasks.len();
        for entry in entries {
            let child = target.with_key(target.key.child(entry.name));
            split_move(text, child, to.child(entry.name), tasks);
        }
        hand_on_comments(&mut tasks[first..], target.key);
    } else if target.key.starts_with(&to) {
        // The occupant is a parent of the key, and may be empty once the key has left.
        tasks.push(task_for(Operation::MoveKey { target, to }));
    } else {
        tasks.push(task_for(Operation::Remove { target, comments: Comments::Keep }));
    }
}

/// The value at the destination, unless it is null or a part of what moves.
fn occupant<'a>(text: &SourceText<'a>, target: &Address, to: &Key) -> Option<&'a Node> {
    if to.starts_with(&target.key) {
        return None;
    }
    text.node(&target.with_key(to.clone())).filter(|node| !node.is_null())
}

/// Makes the first of these tasks that moves a key take the comments of the merged map along.
fn hand_on_comments(tasks: &mut [Task<'_>], map: Key) {
    for task in tasks {
        match task {
            Task::MoveFirstKey { merged_map, .. } => {
                *merged_map = map;
                return;
            }
            Task::Operation(Cow::Owned(Operation::MoveKey { target, to })) => {
                let target = target.clone();
                let to = to.clone();
                *task = Task::MoveFirstKey { target, to, merged_map: map };
                return;
            }
            _ => {}
        }
    }
}
