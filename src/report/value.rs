//! Values and effects in reports.

use serde_json::{Value as Json, json};

use crate::analysis::effects::Effect;
use crate::base::data::{Name, Scalar, Value};
use crate::base::wording;
use crate::syntax::yaml::emit;

pub fn to_json(value: &Value) -> Json {
    match value {
        Value::List(items) => items.iter().map(to_json).collect(),
        Value::Map(entries) => {
            entries.iter().map(|(key, value)| (key.as_str(), to_json(value))).collect()
        }
        // JSON has no spelling for what is not finite.
        Value::Scalar(Scalar::Float(number)) if !number.is_finite() => {
            emit::YAML.inline(value).into()
        }
        Value::Scalar(_) => serde_json::from_str(&emit::JSON.inline(value)).unwrap_or(Json::Null),
    }
}

pub fn names(nodes: &[Name]) -> Vec<&'static str> {
    nodes.iter().map(|name| name.as_str()).collect()
}

/// `kind` tells a key that is absent from one that is null.
pub fn effect_json(effect: &Effect) -> Json {
    let kind = match (&effect.before, &effect.after) {
        (None, _) => "added",
        (_, None) => "removed",
        _ => "changed",
    };
    let [before, after] = [&effect.before, &effect.after].map(|value| value.as_ref().map(to_json));
    json!({"key": effect.key.to_string(), "before": before, "after": after, "nodes": names(&effect.nodes), "kind": kind})
}

/// "22 nodes: `key` becomes `[a, b]`"
pub fn effect_sentence(effect: &Effect, noun: &str) -> String {
    let show = |value: &Value| format!("`{}`", wording::brief(&emit::YAML.inline(value)));
    let what = match (&effect.before, &effect.after) {
        (Some(before), Some(after)) => format!("changes from {} to {}", show(before), show(after)),
        (None, Some(after)) => format!("becomes {}", show(after)),
        (before, None) => {
            format!("goes (it was {})", before.as_ref().map(show).unwrap_or_default())
        }
    };
    format!("{}: `{}` {what}", wording::count(effect.nodes.len(), noun), effect.key)
}

pub fn pretty(json: &Json) -> String {
    super::escape::json(&format!("{json:#}"))
}
