//! Random parameters as plain data, and the changes that steps make to them.

use fastrand::Rng;
use serde_json::{Map, Value, json};

use crate::generate::pick;

/// The parts of a key below `parameters`.
pub type Key = Vec<String>;

pub fn child(parent: &[String], name: &str) -> Key {
    let mut key = parent.to_vec();
    key.push(name.to_owned());
    key
}

/// A key's first letter gives its type, so that layers never conflict.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Map,
    List,
    Scalar,
}

impl Kind {
    fn of_name(name: &str) -> Kind {
        match &name[..1] {
            "m" => Kind::Map,
            "l" => Kind::List,
            _ => Kind::Scalar,
        }
    }

    pub fn of(key: &[String]) -> Kind {
        Kind::of_name(key.last().unwrap())
    }
}

pub fn random_map(rng: &mut Rng, depth: usize) -> Value {
    let names: &[&str] =
        if depth < 2 { &["m1", "m2", "s1", "s2", "l1"] } else { &["s1", "s2", "s3", "l1"] };
    let mut map = Map::new();
    for _ in 0..rng.usize(1..5) {
        let name = *pick(rng, names);
        let value = match Kind::of_name(name) {
            Kind::Map => random_map(rng, depth + 1),
            Kind::List => random_list(rng),
            Kind::Scalar => random_scalar(rng),
        };
        map.insert(name.into(), value);
    }
    map.into()
}

fn random_list(rng: &mut Rng) -> Value {
    let mut items = Vec::new();
    for _ in 0..rng.usize(1..3) {
        items.push(if rng.bool() { random_scalar(rng) } else { json!({"name": "old", "n": 1}) });
    }
    items.into()
}

fn random_scalar(rng: &mut Rng) -> Value {
    let choices = [
        json!("old"),
        json!("an old é"),
        json!("a: #old"),
        json!(7),
        json!(true),
        json!("old\n  # text\n\nend\n"),
    ];
    pick(rng, &choices).clone()
}

/// Lists the keys at every depth, each before its children.
pub fn keys_in(value: &Value, parent: &[String]) -> Vec<Key> {
    let mut keys = Vec::new();
    if let Value::Object(map) = value {
        for (name, value) in map {
            let key = child(parent, name);
            keys.push(key.clone());
            keys.extend(keys_in(value, &key));
        }
    }
    keys
}

pub fn pointer(key: &[String]) -> String {
    format!("/{}", key.join("/"))
}

/// Removes a key, and the parents that this leaves empty.
pub fn take(data: &mut Value, key: &[String]) -> Option<Value> {
    let map = data.as_object_mut()?;
    let (first, rest) = key.split_first()?;
    if rest.is_empty() {
        return map.remove(first);
    }
    let taken = take(map.get_mut(first)?, rest)?;
    map.retain(|_, value| *value != json!({}));
    Some(taken)
}

pub fn put(data: &mut Value, key: &[String], value: Value) {
    let mut place = data;
    for part in key {
        place = &mut place[part];
    }
    *place = value;
}

pub fn replace_text(value: &mut Value, old: &str, new: &str) {
    match value {
        Value::String(text) => *text = text.replace(old, new),
        Value::Array(items) => {
            for item in items {
                replace_text(item, old, new);
            }
        }
        Value::Object(map) => {
            for value in map.values_mut() {
                replace_text(value, old, new);
            }
        }
        _ => {}
    }
}
