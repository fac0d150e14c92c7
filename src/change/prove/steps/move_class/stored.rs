//! Class names under `reclass:storage` are data. No view includes them where the nodes have files,
//! so they are looked up here.

use crate::base::data::{Name, Scalar, Value};
use crate::base::key::Key;
use crate::change::prove::views::{Mismatch, ViewPair};
use crate::model::salt::storage::{self, CLASS_LISTS};

fn each_name(parameters: &mut Value, mut visit: impl FnMut(&Key, &mut Scalar)) {
    let mut root = storage::root_key();
    let Some(stored) = parameters.get_mut(&root) else { return };
    stored.each_scalar(&mut root, &mut |key, scalar| {
        if CLASS_LISTS.iter().any(|list| list.captures(&key.parent()).is_some()) {
            visit(key, scalar);
        }
    });
}

/// Gives each name in the expected result what `due` makes of it and of the actual one.
pub fn rename(pair: &mut ViewPair<'_>, due: impl Fn(Name, Option<Name>) -> Name) {
    let actual = &pair.actual.parameters;
    each_name(&mut pair.expected.parameters, |key, scalar| {
        if let Scalar::Text(name) | Scalar::Open(name) = scalar {
            let found = actual.get(key).and_then(Value::scalar);
            let found = found.map(|found| Name::new(&found.to_string()));
            *name = due(Name::new(name), found).as_str().into();
        }
    });
}

/// Each name that a master gives to its nodes leads to the file that it led to before.
pub fn require_same_classes(pair: &ViewPair<'_>) -> Result<(), Mismatch> {
    let (before, after) = (pair.attempt.before, pair.attempt.after);
    let (old, new) = (&pair.expected.parameters, &pair.actual.parameters);
    let root = storage::root_key();
    let Some(stored) = old.get(&root).filter(|_| before.is_top(pair.old_view)) else {
        return Ok(());
    };
    let mut copy = Value::Map(Vec::new());
    copy.put(&root, stored.clone());

    let mut result = Ok(());
    each_name(&mut copy, |key, _| {
        let (Some(old_name), Some(new_name)) = (name_at(old, key), name_at(new, key)) else {
            return;
        };
        let file = before.model.class(old_name);
        if result.is_ok() && file.is_some() && file != after.model.class(new_name) {
            let message = format!("`{key}` would name `{new_name}`, and so lose `{old_name}`");
            result = Err(Mismatch::new(message));
        }
    });
    result
}

/// As the master writes it for a node.
fn name_at(parameters: &Value, key: &Key) -> Option<Name> {
    let name = parameters.get(key)?.as_str()?;
    match parameters.get(&storage::cluster_name_key()).and_then(Value::scalar) {
        Some(cluster) => Some(Name::new(&storage::fill_in_cluster(name, &cluster.to_string()))),
        None => Some(Name::new(name)),
    }
}
