//! Class names under `reclass:storage` are data. No view includes them where the nodes have files,
//! so they are looked up here.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::base::data::{Name, Scalar, Value};
use crate::base::key::Key;
use crate::change::prove::Failure;
use crate::change::prove::attempt::Attempt;
use crate::change::prove::views::ViewPair;
use crate::model::is_open;
use crate::model::salt::storage::{self, CLASS_LISTS, class_lists};
use crate::resolve::{Hierarchy, View, ViewId};
use crate::syntax::yaml::Node;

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
    each_name(pair.expected.parameters.whole_mut(), |key, scalar| {
        if let Scalar::Text(name) | Scalar::Open(name) = scalar {
            let found = actual.get(key).and_then(Value::scalar);
            let found = found.map(|found| Name::new(&found.to_string()));
            *name = due(Name::new(name), found).as_str().into();
        }
    });
}

/// Each computed name that a master gives to its nodes leads to the file that it led to before. A
/// master that no edit reaches is asked too, since the class may have moved away under it.
pub fn require_same_classes(attempt: &Attempt<'_>) -> Result<(), Failure> {
    let (before, after) = (attempt.before, attempt.after);
    let is_computed =
        |item: &Node| item.as_str().is_some_and(|name| is_open(name, before.model.syntax()));
    let mut holders = Vec::new();
    for (doc, document) in before.documents() {
        if class_lists(document)
            .iter()
            .any(|list| list.stored && list.items.iter().any(is_computed))
        {
            holders.push(doc);
        }
    }

    let check = |id: ViewId| {
        let master = Some(&before[id]).filter(|view| before.is_top(view))?;
        let new_names = names_in(after, after.counterpart(master)?);
        for (key, old) in names_in(before, master) {
            let (Some(class), Some(&new)) = (before.model.class(old), new_names.get(&key)) else {
                continue;
            };
            if after.model.class(new) != Some(class) {
                let master = master.describe(&before.model);
                let message =
                    format!("in {master}, `{key}` would name `{new}`, and so lose `{old}`");
                return Some(Failure {
                    files: Vec::from_iter(class.file()),
                    message,
                    ..Failure::default()
                });
            }
        }
        None
    };
    before.touched_by(holders).into_par_iter().find_map_first(check).map_or(Ok(()), Err)
}

/// As the master writes them for its nodes.
fn names_in(hierarchy: &Hierarchy, master: &View) -> BTreeMap<Key, Name> {
    let mut resolver = hierarchy.resolver(master);
    let cluster = resolver.get(&storage::cluster_name_key());
    let cluster = cluster.as_ref().and_then(Value::scalar).map(Scalar::to_string);
    let mut parameters = Value::Map(Vec::new());
    parameters.put(&storage::root_key(), resolver.get(&storage::root_key()).unwrap_or(Value::NULL));

    let mut names = BTreeMap::new();
    each_name(&mut parameters, |key, scalar| {
        let name = scalar.to_string();
        let filled = cluster.as_ref().map(|cluster| storage::fill_in_cluster(&name, cluster));
        names.insert(key.clone(), Name::new(&filled.unwrap_or(name)));
    });
    names
}
