//! The steps that choose their own files. What counts is what the nodes get, and that the rest of
//! each file stays as it is.

use fastrand::Rng;
use serde_json::{Value, json};

use super::data::{Key, Kind, keys_in, pointer, put, take};
use super::layout::Class;
use super::{MIGRATE, check_start_and_line_ends, class_path, overlap};
use crate::generate::pick;
use crate::support::{Files, Sandbox, assert_same_files, setting};

/// Each has the classes at these positions.
const NODES: [(&str, &[usize]); 3] = [("n", &[0, 1, 2]), ("m", &[0, 2]), ("o", &[1])];
const NEW_CLASS: &str = "extra";
const NEW_ITEM: &str = "it's: new";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Verb {
    Put,
    PutEverywhere,
    Append,
    Copy,
    Hoist,
    RemoveItem,
    RemoveFrom,
    AddWithFill,
    AddInclude,
    ReplaceByRegex,
}

const VERBS: [Verb; 10] = [
    Verb::Put,
    Verb::PutEverywhere,
    Verb::Append,
    Verb::Copy,
    Verb::Hoist,
    Verb::RemoveItem,
    Verb::RemoveFrom,
    Verb::AddWithFill,
    Verb::AddInclude,
    Verb::ReplaceByRegex,
];

struct Trial {
    verb: Verb,
    key: Key,
    /// What the last class that has the key sets it to.
    old: Value,
    classes: Vec<Class>,
}

#[test]
fn the_everyday_steps_give_each_node_what_they_say() {
    let first = setting("RECLINT_SEED", 0);
    let mut changed = Vec::new();
    let models = setting("RECLINT_MODELS", 25);
    for seed in first..first + models {
        let verb = VERBS[seed as usize % VERBS.len()];
        if let Some(trial) = Trial::random(&mut Rng::with_seed(seed), verb)
            && trial.changes_as_it_should(seed)
        {
            changed.push(verb);
        }
    }
    for verb in VERBS {
        let count = changed.iter().filter(|own| **own == verb).count() as u64;
        assert!(count >= models / 30, "{verb:?} changed only {count} models");
    }
}

impl Trial {
    /// `None` if the classes have no key of the kind that the step needs.
    fn random(rng: &mut Rng, verb: Verb) -> Option<Trial> {
        let classes: Vec<Class> = (0..3).map(|_| Class::random(rng)).collect();
        let mut keys: Vec<Key> =
            classes.iter().flat_map(|class| keys_in(&class.data, &[])).collect();
        keys.retain(|key| match verb {
            Verb::Append | Verb::RemoveItem => Kind::of(key) == Kind::List,
            Verb::RemoveFrom | Verb::ReplaceByRegex => Kind::of(key) == Kind::Scalar,
            Verb::AddWithFill => Kind::of(key) == Kind::Map,
            Verb::Put | Verb::PutEverywhere | Verb::Copy | Verb::Hoist | Verb::AddInclude => true,
        });
        if keys.is_empty() {
            return None;
        }
        let key = pick(rng, &keys).clone();
        let old =
            classes.iter().rev().find_map(|class| class.data.pointer(&pointer(&key)))?.clone();
        Some(Trial { verb, key, old, classes })
    }

    fn new_value(&self) -> Value {
        match Kind::of(&self.key) {
            Kind::Map => json!({"s9": "0644", "l1": [1, "{x}"]}),
            Kind::List => json!(["a: b", {"k": null}]),
            Kind::Scalar => json!("two\nlines"),
        }
    }

    fn step(&self) -> Value {
        let key = self.key.join(":");
        match self.verb {
            Verb::Put => json!({
                "put": key, "value": self.new_value(), "paths": class_path(2),
                "after": "s1", "comment": "new",
            }),
            Verb::PutEverywhere => json!({"put": key, "value": self.new_value()}),
            Verb::Append => json!({"append": key, "value": NEW_ITEM}),
            Verb::Copy => json!({"copy": key, "to": "deep:er"}),
            Verb::Hoist => json!({"hoist": key, "to": "site.defaults"}),
            Verb::RemoveItem => json!({"remove": key, "item": self.old[0]}),
            Verb::RemoveFrom => json!({"remove": key, "from": self.old}),
            Verb::AddWithFill => {
                json!({"add": format!("{key}*:s9"), "value": "x$1", "fill": true, "before": "s2"})
            }
            Verb::AddInclude => {
                json!({"add-include": NEW_CLASS, "at": "first", "paths": class_path(2)})
            }
            Verb::ReplaceByRegex => {
                json!({"replace": "o(l)d", "with": "${1}: x", "regex": true, "in": key})
            }
        }
    }

    /// Turns what a node with these classes gets into what it must get afterwards.
    fn apply(&self, node: &mut Value, positions: &[usize]) {
        let parent = &self.key[..self.key.len() - 1];
        let has_parent = parent.is_empty() || node.pointer(&pointer(parent)).is_some();
        let old = node.pointer_mut(&pointer(&self.key));
        match (self.verb, old) {
            (Verb::Put, _) if positions.contains(&2) => put(node, &self.key, self.new_value()),
            (Verb::PutEverywhere, _) if has_parent => put(node, &self.key, self.new_value()),
            (Verb::AddInclude, _) if positions.contains(&2) => node["from_extra"] = json!(1),
            (Verb::Append, Some(Value::Array(items))) => items.push(json!(NEW_ITEM)),
            (Verb::RemoveItem, Some(Value::Array(items))) => {
                items.retain(|item| *item != self.old[0])
            }
            (Verb::AddWithFill, Some(map)) => map["s9"] = json!("x"),
            (Verb::ReplaceByRegex, Some(Value::String(text))) => {
                *text = text.replace("old", "l: x")
            }
            (Verb::Copy, Some(old)) => node["deep"] = json!({"er": old}),
            (Verb::RemoveFrom, Some(_)) => {
                let written =
                    |&position: &usize| self.classes[position].data.pointer(&pointer(&self.key));
                match positions.iter().filter_map(written).rfind(|value| **value != self.old) {
                    Some(value) => put(node, &self.key, value.clone()),
                    None => drop(take(node, &self.key)),
                }
            }
            _ => {}
        }
    }

    /// Returns whether any file has changed.
    fn changes_as_it_should(&self, seed: u64) -> bool {
        let sandbox = Sandbox::new([("classes/extra.yml", "parameters: {from_extra: 1}\n")]);
        for (name, positions) in NODES {
            let classes: Vec<String> =
                positions.iter().map(|position| format!("c{position}")).collect();
            sandbox.write(
                &format!("nodes/{name}.yml"),
                format!("classes: [{}]\n", classes.join(", ")),
            );
        }
        for (position, class) in self.classes.iter().enumerate() {
            sandbox.write(&class_path(position), &class.text);
        }
        sandbox.write(".rules/own.yml", json!({"id": "own", "steps": [self.step()]}).to_string());

        let (before, mut nodes) = (sandbox.files(), sandbox.render());
        let run = sandbox.run(MIGRATE);
        let (after, mut actual) = (sandbox.files(), sandbox.render());
        let context =
            format!("seed {seed}\n{}\n{}\n{before:#?}\n{after:#?}", self.step(), run.all());
        assert_eq!(run.code, 0, "{context}");
        for (name, positions) in NODES {
            self.apply(&mut nodes[name]["parameters"], positions);
            // The items of later layers may follow the new one.
            if let Some(Value::Array(items)) =
                actual[name]["parameters"].pointer_mut(&pointer(&self.key))
            {
                items.sort_by_key(|item| item == NEW_ITEM);
            }
            assert_eq!(actual[name]["parameters"], nodes[name]["parameters"], "{name}, {context}");
        }
        for (position, class) in self.classes.iter().enumerate() {
            let text = &after[&class_path(position)];
            check_start_and_line_ends(text, class, &context);
            self.check_other_lines_stay(text, class, &context);
        }

        if self.verb == Verb::Hoist && before != after {
            self.check_copies_went(&after, &context);
        }

        sandbox.run(MIGRATE).exits(0).says("Nothing to change");
        assert_same_files(&sandbox.files(), &after);
        before != after
    }

    fn check_copies_went(&self, files: &Files, context: &str) {
        let value_in = |path: &str| {
            let class: Value =
                serde_yaml::from_str(files[path].trim_start_matches('\u{feff}')).unwrap();
            class["parameters"].pointer(&pointer(&self.key)).cloned()
        };
        let hoisted = value_in("classes/site/defaults.yml");
        let has_lost_it = |(position, class): (usize, &Class)| {
            class.data.pointer(&pointer(&self.key)) == hoisted.as_ref()
                && value_in(&class_path(position)).is_none()
        };
        assert!(hoisted.is_some() && self.classes.iter().enumerate().any(has_lost_it), "{context}");
    }

    fn check_other_lines_stay(&self, text: &str, class: &Class, context: &str) {
        let mut remaining = text.lines();
        for line in &class.lines {
            if !line.text.is_empty() && !overlap(&line.key, &self.key) {
                assert!(
                    remaining.any(|new| new == line.text),
                    "`{}` changed\n{context}",
                    line.text
                );
            }
        }
    }
}
