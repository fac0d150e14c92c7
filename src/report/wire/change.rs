//! What nodes get differently, as `migrate` and `diff` both print it.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value as Json;

use crate::analysis::effects::Effect;
use crate::base::data::{Scalar, Value};
use crate::report::nodes::names;
use crate::syntax::yaml::emit::{JSON, YAML};

/// One key that changes in the same way for some nodes. A secret value is `<hidden>`.
#[derive(Serialize, JsonSchema)]
pub struct Change {
    /// The key below `parameters`. One that starts with `@` is in another section.
    key: String,
    /// The old value; null if the key is added.
    before: Json,
    /// The new value; null if the key is removed.
    after: Json,
    /// The nodes, classes or documents that it changes for.
    nodes: Vec<&'static str>,
    /// It tells a key that is absent from one that is null.
    kind: ChangeKind,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum ChangeKind {
    Added,
    Removed,
    Changed,
}

impl Change {
    pub fn new(effect: &Effect) -> Change {
        let kind = match (&effect.before, &effect.after) {
            (None, _) => ChangeKind::Added,
            (Some(_), None) => ChangeKind::Removed,
            (Some(_), Some(_)) => ChangeKind::Changed,
        };
        Change {
            key: effect.key.to_string(),
            before: effect.before.as_ref().map_or(Json::Null, to_json),
            after: effect.after.as_ref().map_or(Json::Null, to_json),
            nodes: names(&effect.nodes),
            kind,
        }
    }
}

fn to_json(value: &Value) -> Json {
    match value {
        Value::List(items) => items.iter().map(to_json).collect(),
        Value::Map(entries) => {
            entries.iter().map(|(key, member)| (key.as_str(), to_json(member))).collect()
        }
        // JSON has no spelling for what is not finite.
        Value::Scalar(Scalar::Float(number)) if !number.is_finite() => YAML.inline(value).into(),
        Value::Scalar(_) => serde_json::from_str(&JSON.inline(value)).unwrap_or(Json::Null),
    }
}
