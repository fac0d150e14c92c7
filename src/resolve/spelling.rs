//! How a value reads when a reference puts it into a string.

use compact_str::{CompactString, ToCompactString};

use crate::base::data::{Name, Scalar, Value};
use crate::config::Reclass;
use crate::syntax::reference::Syntax;
use crate::syntax::yaml::emit;

pub(super) fn of_scalar(scalar: &Scalar, reclass: &Reclass) -> CompactString {
    match scalar {
        _ if reclass.syntax.dialect.spells_values_as_python => scalar.to_compact_string(),
        Scalar::Null if !reclass.null_is_none => "null".into(),
        Scalar::Float(number) => serde_yaml::Number::from(*number).to_compact_string(),
        _ => scalar.to_compact_string(),
    }
}

pub(super) fn of_collection(collection: &Value, syntax: &Syntax) -> String {
    if syntax.dialect.spells_values_as_python {
        return collection.python();
    }
    json(collection, syntax).to_string()
}

/// Keys are sorted and have no prefix, and every number is a float.
fn json(value: &Value, syntax: &Syntax) -> serde_json::Value {
    match value {
        Value::List(items) => items.iter().map(|item| json(item, syntax)).collect(),
        Value::Map(entries) => {
            let mut members = serde_json::Map::new();
            for (key, member) in entries {
                members.insert(json_key(*key, syntax), json(member, syntax));
            }
            members.sort_keys();
            members.into()
        }
        Value::Scalar(Scalar::Null) => serde_json::Value::Null,
        Value::Scalar(Scalar::Bool(flag)) => (*flag).into(),
        Value::Scalar(Scalar::Int(number)) => (*number as f64).into(),
        Value::Scalar(Scalar::Big(digits)) => digits.parse::<f64>().ok().into(),
        Value::Scalar(Scalar::Float(number)) if number.is_finite() => (*number).into(),
        Value::Scalar(Scalar::Float(_)) => emit::YAML.inline(value).into(),
        Value::Scalar(Scalar::Text(text) | Scalar::Date(text) | Scalar::Open(text)) => {
            text.as_str().into()
        }
    }
}

fn json_key(key: Name, syntax: &Syntax) -> String {
    if key.is_typed() {
        return emit::YAML.key(key, emit::ScalarContext::Block);
    }
    syntax.key_parts(key).name.to_string()
}
