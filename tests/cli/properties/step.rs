//! A random step, as a rule file and as a change to plain data.

use fastrand::Rng;
use serde_json::{Value, json};

use super::data::{Key, Kind, child, pointer, put, replace_text, take};
use crate::generate::pick;

const OLD_TEXT: &str = "old";
const NEW_TEXT: &str = "it's: new";

#[derive(Clone, Copy, PartialEq)]
pub enum Verb {
    Move,
    /// A move that makes a list of a scalar.
    Wrap,
    Remove,
    Set,
    Add,
    Replace,
}

pub struct Step {
    pub verb: Verb,
    pub from: Key,
    pub to: Key,
    value: Value,
}

impl Step {
    pub fn random(rng: &mut Rng, keys: &[Key]) -> Step {
        use Verb::{Add, Move, Remove, Replace, Set, Wrap};

        let from = pick(rng, keys).clone();
        let mut verb = *pick(rng, &[Move, Move, Move, Wrap, Remove, Set, Add, Replace]);
        if verb == Wrap && Kind::of(&from) != Kind::Scalar {
            verb = Move;
        }
        let to = random_target(rng, keys, &from);
        let value = match Kind::of(&from) {
            Kind::Map => json!({"s9": "yes", "l9": [1, "{x}"]}),
            Kind::List => json!(["0644", {"k": null}]),
            Kind::Scalar => pick(rng, &[json!("1.10"), json!(8), json!("two\nlines")]).clone(),
        };
        Step { verb, from, to, value }
    }

    pub fn fields(&self) -> Value {
        let from = self.from.join(":");
        let to = self.to.join(":");
        match self.verb {
            Verb::Move => json!({"move": from, "to": to}),
            Verb::Wrap => json!({"move": from, "to": to, "wrap": "list"}),
            Verb::Remove => json!({"remove": from}),
            Verb::Set => json!({"set": from, "value": self.value}),
            Verb::Add => json!({"add": to, "value": self.value, "paths": "classes/c0.yml"}),
            Verb::Replace => json!({"replace": OLD_TEXT, "with": NEW_TEXT, "in": from}),
        }
    }

    pub fn rule(&self) -> String {
        let steps = serde_yaml::to_string(&json!([self.fields()])).unwrap();
        // `yaml_serde` writes YAML 1.2, in which `yes` is text without quotes too.
        format!("id: own\nsteps:\n{steps}").replace(": yes", ": 'yes'")
    }

    /// Returns what the class at this position must hold afterwards, given all classes before.
    pub fn expected_class(&self, classes: &[&Value], position: usize) -> Value {
        let mut data = classes[position].clone();
        if self.verb == Verb::Add && position > 0 {
            return data;
        }
        self.apply(&mut data);

        // A scalar replaced the earlier one, but a list would be appended to it. Only there is a
        // `~` needed, and so only there is it right.
        let has_key = |class: &&Value| class.pointer(&pointer(&self.from)).is_some();
        let overrides = has_key(&classes[position]) && classes[..position].iter().any(has_key);
        if self.verb == Verb::Wrap && overrides {
            let (name, parent) = self.to.split_last().unwrap();
            let list = take(&mut data, &self.to).unwrap();
            put(&mut data, &child(parent, &format!("~{name}")), list);
        }
        data
    }

    pub fn apply(&self, data: &mut Value) {
        let old = data.pointer_mut(&pointer(&self.from));
        match (self.verb, old) {
            (Verb::Add, _) => put(data, &self.to, self.value.clone()),
            (_, None) => {}
            (Verb::Set, Some(old)) => *old = self.value.clone(),
            (Verb::Replace, Some(old)) => replace_text(old, OLD_TEXT, NEW_TEXT),
            (Verb::Remove, Some(_)) => {
                take(data, &self.from);
            }
            (Verb::Move, Some(_)) => {
                let value = take(data, &self.from).unwrap();
                put(data, &self.to, value);
            }
            (Verb::Wrap, Some(_)) => {
                let value = take(data, &self.from).unwrap();
                put(data, &self.to, json!([value]));
            }
        }
    }
}

/// Returns a key that does not exist yet, and is not inside `from`.
fn random_target(rng: &mut Rng, keys: &[Key], from: &Key) -> Key {
    let mut parents = Vec::new();
    for key in keys {
        if Kind::of(key) == Kind::Map && !key.starts_with(from) {
            parents.push(key.clone());
        }
    }
    parents.push(Key::new());
    parents.push(from[..from.len() - 1].to_vec());

    let mut target = pick(rng, &parents).clone();
    target.extend(pick(rng, &["fresh", "deep:er"]).split(':').map(String::from));
    target
}
