//! What nodes get differently, as `migrate` and `diff` both print it.

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::big_integers;
use crate::analysis::effects::Effect;
use crate::base::data::{Scalar, Value};
use crate::report::nodes::names;
use crate::syntax::yaml::emit::YAML;

/// One key that changes in the same way for some nodes. A secret value is `<hidden>`.
#[derive(Serialize, JsonSchema)]
pub struct Change<'a> {
    /// The key below `parameters`. One that starts with `@` is in another section.
    key: String,
    /// The old value; null if the key is added.
    #[schemars(with = "serde_json::Value")]
    before: Option<Json<'a>>,
    /// The new value; null if the key is removed.
    #[schemars(with = "serde_json::Value")]
    after: Option<Json<'a>>,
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

impl Change<'_> {
    pub fn new(effect: &Effect) -> Change<'_> {
        let kind = match (&effect.before, &effect.after) {
            (None, _) => ChangeKind::Added,
            (Some(_), None) => ChangeKind::Removed,
            (Some(_), Some(_)) => ChangeKind::Changed,
        };
        Change {
            key: effect.key.to_string(),
            before: effect.before.as_ref().map(Json),
            after: effect.after.as_ref().map(Json),
            nodes: names(&effect.nodes),
            kind,
        }
    }
}

struct Json<'a>(&'a Value);

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let scalar = match self.0 {
            Value::List(items) => return out.collect_seq(items.iter().map(Json)),
            Value::Map(entries) => {
                // The keys `1` and `'1'` are one in JSON, and the later one wins.
                let last: HashMap<&str, usize> =
                    entries.iter().map(|(key, _)| key.as_str()).zip(0..).collect();
                let members =
                    entries.iter().zip(0..).filter(|((key, _), at)| last[key.as_str()] == *at);
                return out
                    .collect_map(members.map(|((key, member), _)| (key.as_str(), Json(member))));
            }
            Value::Scalar(scalar) => scalar,
        };
        match scalar {
            Scalar::Null => out.serialize_unit(),
            Scalar::Bool(flag) => out.serialize_bool(*flag),
            Scalar::Int(number) => out.serialize_i64(*number),
            Scalar::Big(digits) => big_integers::serialize(digits, out),
            Scalar::Float(number) if number.is_finite() => out.serialize_f64(*number),
            // JSON has no spelling for what is not finite.
            Scalar::Float(_) => out.serialize_str(&YAML.inline(self.0)),
            Scalar::Text(text) | Scalar::Date(text) | Scalar::Open(text) => out.serialize_str(text),
        }
    }
}
