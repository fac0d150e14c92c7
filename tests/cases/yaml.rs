//! Reads a case file as YAML 1.1, the version that reclass and rule files use.
//!
//! `yaml_serde` reads YAML 1.2, where `yes`, `0644` and `1_000` are text and `1e3` is a number. So
//! a file is read twice: once for its shape, and once for the spelling of each scalar, which is
//! then typed here. reclint's own reader is not used, so that a fault in it cannot hide itself.
//! Explicit tags, such as `!!str`, are not supported.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_yaml::value::{Tag, TaggedValue};
use serde_yaml::{Mapping, Value};

static INTEGER: LazyLock<Regex> = LazyLock::new(|| {
    whole(r"[-+]?(0b[01_]+ | 0x[0-9a-fA-F_]+ | 0[0-7_]* | [1-9][0-9_]*(:[0-5]?[0-9])*)")
});
static FLOAT: LazyLock<Regex> = LazyLock::new(|| {
    whole(
        r"([-+]?[0-9][0-9_]*\.[0-9_]* | \.[0-9][0-9_]*)([eE][-+][0-9]+)?
        | [-+]?[0-9][0-9_]*(:[0-5]?[0-9])+\.[0-9_]*
        | [-+]?\.(inf|Inf|INF) | \.(nan|NaN|NAN)",
    )
});
static TIMESTAMP: LazyLock<Regex> = LazyLock::new(|| {
    whole(
        r"\d{4}-\d\d-\d\d
        | \d{4}-\d\d?-\d\d?([Tt]|\s+)\d\d?:\d\d:\d\d(\.\d*)?(\s*(Z|[-+]\d\d?(:\d\d)?))?",
    )
});

fn whole(pattern: &str) -> Regex {
    Regex::new(&format!("(?x)^({pattern})$")).unwrap()
}

pub fn parse(source: &str) -> crate::Result<Value> {
    let shape: Value = serde_yaml::from_str(source)?;
    let reader = Reader { source, shape: &shape };
    Ok(reader.deserialize(serde_yaml::Deserializer::from_str(source))?)
}

/// Returns what a scalar without quotes means. A timestamp becomes tagged text.
pub fn plain_value(text: &str) -> Value {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => true.into(),
        "false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => false.into(),
        _ if INTEGER.is_match(text) => integer(text).into(),
        _ if FLOAT.is_match(text) => float(text).into(),
        _ if TIMESTAMP.is_match(text) => {
            Value::Tagged(Box::new(TaggedValue { tag: Tag::new("timestamp"), value: text.into() }))
        }
        _ => text.into(),
    }
}

fn integer(text: &str) -> i64 {
    let digits = text.replace(['_', '+', '-'], "");
    let in_base = |digits: &str, base: u32| {
        i64::from_str_radix(digits, base).unwrap_or_else(|error| panic!("`{text}`: {error}"))
    };
    let mut size = 0;
    if let Some(binary) = digits.strip_prefix("0b") {
        size = in_base(binary, 2);
    } else if let Some(hexadecimal) = digits.strip_prefix("0x") {
        size = in_base(hexadecimal, 16);
    } else if digits.starts_with('0') {
        size = in_base(&digits, 8);
    } else {
        for part in digits.split(':') {
            size = size * 60 + in_base(part, 10);
        }
    }
    if text.starts_with('-') { -size } else { size }
}

fn float(text: &str) -> f64 {
    let digits = text.trim_start_matches(['+', '-']).to_lowercase().replace('_', "");
    let digits = digits.replace(".inf", "inf").replace(".nan", "nan");
    let mut size = 0.0;
    for part in digits.split(':') {
        size = size * 60.0 + part.parse::<f64>().unwrap();
    }
    if text.starts_with('-') { -size } else { size }
}

/// Reads one value, whose shape is known from the first reading.
struct Reader<'a> {
    source: &'a str,
    shape: &'a Value,
}

impl<'a> Reader<'a> {
    fn child(&self, shape: &'a Value) -> Reader<'a> {
        Reader { source: self.source, shape }
    }

    /// Says whether a quote follows `text`, which is a slice of the source.
    fn is_quoted(&self, text: &str) -> bool {
        let end = text.as_ptr().addr() + text.len() - self.source.as_ptr().addr();
        self.source[end..].starts_with(['"', '\''])
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, from: D) -> Result<Value, D::Error> {
        match self.shape {
            Value::Sequence(_) => from.deserialize_seq(self),
            Value::Mapping(_) => from.deserialize_map(self),
            Value::Tagged(_) => Err(de::Error::custom("tags are not supported")),
            Value::Null => from.deserialize_ignored_any(IgnoredAny).map(|_| Value::Null),
            _ => from.deserialize_str(self),
        }
    }
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("the same shape as in the first reading")
    }

    /// A scalar is borrowed if it stands in the source as it is, with or without quotes.
    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Value, E> {
        if self.is_quoted(text) { Ok(text.into()) } else { Ok(plain_value(text)) }
    }

    /// Any other scalar is a block, has escapes or spans lines, so it is text.
    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut from: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        for shape in self.shape.as_sequence().unwrap() {
            items.push(from.next_element_seed(self.child(shape))?.unwrap());
        }
        Ok(Value::Sequence(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut from: A) -> Result<Value, A::Error> {
        let mut merged = Mapping::new();
        let mut own = Mapping::new();
        for (key_shape, value_shape) in self.shape.as_mapping().unwrap() {
            let key = from.next_key_seed(self.child(key_shape))?.unwrap();
            let value = from.next_value_seed(self.child(value_shape))?;
            if key == "<<" {
                merge(&mut merged, value).map_err(de::Error::custom)?;
            } else {
                own.insert(key, value);
            }
        }
        merged.extend(own);
        Ok(Value::Mapping(merged))
    }
}

/// Adds the value of a `<<` key. In a list of maps, the first that has a key wins.
fn merge(into: &mut Mapping, value: Value) -> crate::Result<()> {
    match value {
        Value::Mapping(map) => into.extend(map),
        Value::Sequence(maps) => {
            for map in maps.into_iter().rev() {
                merge(into, map)?;
            }
        }
        _ => return Err("`<<` takes a map or a list of maps".into()),
    }
    Ok(())
}
