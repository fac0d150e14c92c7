//! Tells a value from the layers as they are written, where nothing but plain maps lie on the way.
//! A resolver first merges each of those maps whole, which is slow for each of their many keys.

use super::{Hierarchy, View, ViewList};
use crate::base::data::Value;
use crate::base::key::{Key, Segment};
use crate::model::Model;
use crate::syntax::reference::Prefix;
use crate::syntax::yaml::Node;

/// Only a resolver can tell.
pub(super) struct NotPlain;

pub(super) fn value(
    model: &Model,
    view: &View,
    key: &[Segment],
) -> Result<Option<Value>, NotPlain> {
    let layers = layers(model, view, key)?;
    let Some(last) = layers.last() else { return Ok(None) };
    let is_scalar = |node: &&Node| !node.is_collection() && !node.is_null();
    if !layers.iter().all(|node| node.inert) {
        Err(NotPlain)
    } else if layers.len() == 1 || layers.iter().all(is_scalar) {
        Ok(Some(last.to_value()))
    } else if layers.iter().all(is_plain_list) {
        let items = layers.iter().flat_map(|node| node.items());
        Ok(Some(Value::List(items.map(Node::to_value).collect())))
    } else {
        Err(NotPlain)
    }
}

/// Whether `Hierarchy::value` gives anything.
pub fn has_key(hierarchy: &Hierarchy, view: &View, key: &[Segment]) -> bool {
    match layers(&hierarchy.model, view, key) {
        Ok(layers) => !layers.is_empty(),
        Err(NotPlain) => hierarchy.value(view, key).is_some(),
    }
}

/// Whether it gives a map.
pub fn has_map(hierarchy: &Hierarchy, view: &View, key: &[Segment]) -> bool {
    match layers(&hierarchy.model, view, key) {
        Ok(layers) if layers.iter().all(|node| node.map().is_some()) => !layers.is_empty(),
        _ => matches!(hierarchy.value(view, key), Some(Value::Map(_))),
    }
}

/// Whether it gives a list.
pub fn has_list(hierarchy: &Hierarchy, view: &View, key: &[Segment]) -> bool {
    match layers(&hierarchy.model, view, key) {
        Ok(layers) if layers.iter().all(|node| node.list().is_some()) => !layers.is_empty(),
        _ => matches!(hierarchy.value(view, key), Some(Value::List(_))),
    }
}

/// Whether it gives a list with this item. Many steps may ask, so a long one is not copied.
pub fn has_item(hierarchy: &Hierarchy, view: &View, key: &[Segment], item: &Value) -> bool {
    match layers(&hierarchy.model, view, key) {
        Ok(layers) if layers.iter().all(is_plain_list) => {
            layers.iter().any(|list| hierarchy.model.has_item(list, item))
        }
        _ => ViewList::Parameter(Key(key.to_vec())).count(hierarchy, view, item) > 0,
    }
}

fn is_plain_list(node: &&Node) -> bool {
    node.inert && node.list().is_some()
}

/// What each layer has at the key.
fn layers<'m>(model: &'m Model, view: &View, key: &[Segment]) -> Result<Vec<&'m Node>, NotPlain> {
    let top = key.get(..1).ok_or(NotPlain)?;
    let is_automatic = view.automatic.as_ref().is_some_and(|own| own.tree.get(top).is_some());
    if is_automatic || view.member.is_some() {
        return Err(NotPlain);
    }
    let mut layers = Vec::new();
    for data in view.docs().filter_map(|doc| model[doc].data.as_ref()) {
        layers.extend(in_layer(data, key)?);
    }
    Ok(layers)
}

fn in_layer<'m>(mut node: &'m Node, key: &[Segment]) -> Result<Option<&'m Node>, NotPlain> {
    for segment in key {
        let map = node.map().filter(|map| !map.is_layered()).ok_or(NotPlain)?;
        // Another key may be the same to Python, as `1` and `True` are.
        let is_word = |letter: char| letter.is_ascii_lowercase() || letter == '_';
        let name = segment.as_name().filter(|name| name.as_str().starts_with(is_word));
        let Some(entry) = map.get(name.ok_or(NotPlain)?) else { return Ok(None) };
        if entry.prefix != Prefix::None || entry.key.is_typed() {
            return Err(NotPlain);
        }
        node = &entry.value;
    }
    Ok(Some(node))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::resolve::samples::{Generator, model_count};

    #[test]
    fn it_gives_what_a_resolver_gives() {
        let mut told = 0;
        for seed in 0..model_count() {
            let sample = Generator::new(seed).sample();
            let hierarchy = sample.hierarchy();
            let mut keys = BTreeSet::new();
            for data in hierarchy.documents().filter_map(|(_, document)| document.data.as_ref()) {
                data.walk(&mut Vec::new(), &mut |key, _| _ = keys.insert(Key(key.to_vec())));
            }
            for view in hierarchy.views() {
                for key in &keys {
                    let slow = hierarchy.resolver(view).get(key);
                    let is_map = matches!(slow, Some(Value::Map(_)));
                    let place = || format!("`{key}` of {} in {}", view.name, sample.show());
                    assert_eq!(has_key(&hierarchy, view, key), slow.is_some(), "{}", place());
                    assert_eq!(has_map(&hierarchy, view, key), is_map, "{}", place());
                    let is_list = matches!(slow, Some(Value::List(_)));
                    assert_eq!(has_list(&hierarchy, view, key), is_list, "{}", place());
                    let item = Value::text("a");
                    let has_it = slow.as_ref().is_some_and(|list| list.has_item(&item));
                    assert_eq!(has_item(&hierarchy, view, key, &item), has_it, "{}", place());
                    if let Ok(quick) = value(&hierarchy.model, view, key) {
                        assert_eq!(format!("{quick:?}"), format!("{slow:?}"), "{}", place());
                        told += usize::from(quick.is_some());
                    }
                }
            }
        }
        assert!(told > 1000);
    }
}
