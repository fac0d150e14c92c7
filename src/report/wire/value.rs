//! A value of a model, inside a report.

use foldhash::HashMap;
use serde::{Serialize, Serializer};

use super::big_integers;
use crate::base::data::{Scalar, Value};
use crate::syntax::yaml::emit::YAML;

#[derive(Clone, Copy)]
pub(super) struct Json<'a> {
    value: &'a Value,
    sorts_keys: bool,
}

impl<'a> Json<'a> {
    pub fn new(value: &'a Value) -> Json<'a> {
        Json { value, sorts_keys: false }
    }

    pub fn sorted(value: &'a Value) -> Json<'a> {
        Json { value, sorts_keys: true }
    }
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let inner = |value| Json { value, ..*self };
        let scalar = match self.value {
            Value::List(items) => return out.collect_seq(items.iter().map(inner)),
            Value::Map(entries) => {
                // The keys `1` and `'1'` are one in JSON, and the later one wins.
                let last: HashMap<&str, usize> =
                    entries.iter().map(|(key, _)| key.portable_str()).zip(0..).collect();
                let mut members = Vec::new();
                for (position, (key, member)) in entries.iter().enumerate() {
                    if last[key.portable_str()] == position {
                        members.push((key.portable_str(), inner(member)));
                    }
                }
                if self.sorts_keys {
                    members.sort_by_key(|(key, _)| *key);
                }
                return out.collect_map(members);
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
            Scalar::Float(_) => out.serialize_str(&YAML.inline(self.value)),
            Scalar::Text(text) | Scalar::Date(text) | Scalar::Open(text) => out.serialize_str(text),
        }
    }
}
