//! What each operation means for plain data, to compare the editor's result with.

use crate::base::data::{Name, Value};
use crate::base::key::{Key, Segment};
use crate::change::Operation;

/// Makes the operation on `data`, and compares.
pub fn is_result_of(operation: &Operation, mut data: Value, mut after: Value) -> bool {
    let Some(target) = operation.target() else { return false };
    let key = &target.key;
    let old = data.get(key).cloned().unwrap_or(Value::NULL);
    let name = key.last().and_then(|segment| segment.as_name());
    match (operation, name) {
        (Operation::Set { value, .. } | Operation::Insert { value, .. }, _) => {
            data.put(key, value.value.clone());
        }
        (Operation::WrapInList { .. }, Some(_)) if old.scalar().is_some() => {
            data.put(key, Value::List(vec![old]));
        }
        (Operation::RewriteString { rewrite, .. }, _) => {
            if let Some(text) = old.as_str() {
                data.put(key, Value::text(&rewrite(text)));
            }
        }
        (Operation::MarkOverride { .. }, Some(name)) => {
            data.take(key);
            data.put(&key.parent().child(Name::new(&format!("~{name}"))), old);
        }
        (Operation::InsertItems { items, .. }, _) => insert_items(&mut data, key, &items.value),
        (Operation::Remove { .. }, _) => {
            data.take(key);
        }
        (Operation::MoveKey { to, .. }, Some(_)) if data.get(to).is_none() => {
            data.take(key);
            data.put(to, old);
        }
        // A merge or a move of an item must at least leave all other keys alone.
        (Operation::MoveKey { to, .. }, _) => {
            for value in [&mut data, &mut after] {
                remove_branch(value, key);
                remove_branch(value, to);
            }
        }
        _ => {}
    }

    if matches!(operation, Operation::Remove { .. } | Operation::MoveKey { .. }) {
        prune(&mut data, key);
        prune(&mut after, key);
    }
    data == after
}

fn insert_items(data: &mut Value, before: &Key, new: &Value) {
    if let Some(Value::List(items)) = data.get_mut(&before.parent())
        && let Some(&Segment::Index(index)) = before.last()
    {
        items.splice(index..index, new.items().iter().cloned());
    }
}

/// Removes a key, or the outermost list that it enters, and the parents that this empties.
fn remove_branch(data: &mut Value, key: &Key) {
    let branch =
        Key(key.iter().copied().take_while(|segment| segment.as_name().is_some()).collect());
    if branch.is_empty() {
        *data = Value::NULL;
    }
    data.take(&branch);
    prune(data, &branch);
}

/// Removes the empty parents of a key. A list item and the root stay, and become null.
fn prune(data: &mut Value, key: &Key) {
    for length in (0..key.len()).rev() {
        let parent = &key[..length];
        let is_empty = match data.get(parent) {
            Some(Value::Scalar(_)) => data.get(parent) == Some(&Value::NULL),
            Some(value) => value.items().is_empty() && value.entries().is_empty(),
            None => false,
        };
        if is_empty && matches!(parent.last(), Some(Segment::Name(_))) {
            data.take(parent);
        } else if is_empty {
            data.put(parent, Value::NULL);
        }
    }
}
