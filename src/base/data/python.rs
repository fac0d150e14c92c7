//! How Python spells values, which is how reclass puts them into text, and how it compares them.

use std::fmt;

use super::{Name, Scalar, Value};

const SECONDS_IN_A_DAY: i64 = 86_400;

pub(super) fn are_equal(one: &Value, other: &Value) -> bool {
    match (one, other) {
        // As floats, large ones would be rounded.
        (Value::Scalar(Scalar::Int(own)), Value::Scalar(Scalar::Int(other))) => own == other,
        (Value::Scalar(own), Value::Scalar(other)) => {
            own == other || own.number().is_some_and(|number| other.number() == Some(number))
        }
        (Value::List(own), Value::List(others)) => {
            own.len() == others.len()
                && own.iter().zip(others).all(|(own, other)| are_equal(own, other))
        }
        (Value::Map(own), Value::Map(others)) => {
            let is_in_others = |(name, value): &(Name, Value)| {
                others.iter().any(|(key, other)| key == name && are_equal(value, other))
            };
            own.len() == others.len() && own.iter().all(is_in_others)
        }
        _ => false,
    }
}

pub(super) fn value_str(value: &Value) -> String {
    match value {
        Value::Scalar(scalar) => scalar.to_string(),
        Value::List(items) => {
            let items: Vec<String> = items.iter().map(value_repr).collect();
            format!("[{}]", items.join(", "))
        }
        Value::Map(entries) => {
            let mut pairs = Vec::new();
            for (key, value) in entries {
                let key = if key.is_typed() { key.to_string() } else { text_repr(key.as_str()) };
                pairs.push(format!("{key}: {}", value_repr(value)));
            }
            format!("{{{}}}", pairs.join(", "))
        }
    }
}

fn value_repr(value: &Value) -> String {
    match value {
        Value::Scalar(scalar) => scalar_repr(scalar),
        Value::List(_) | Value::Map(_) => value_str(value),
    }
}

/// Python's `repr()`, used for the members of a list or a map that is put into text.
pub(super) fn scalar_repr(scalar: &Scalar) -> String {
    match scalar {
        Scalar::Text(text) => text_repr(text),
        Scalar::Date(iso) => date_repr(iso),
        other => other.to_string(),
    }
}

/// Python's `str()`.
impl fmt::Display for Scalar {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Scalar::Null => out.write_str("None"),
            Scalar::Bool(true) => out.write_str("True"),
            Scalar::Bool(false) => out.write_str("False"),
            Scalar::Int(number) => number.fmt(out),
            Scalar::Float(number) if number.is_nan() => out.write_str("nan"),
            // Rust switches to an exponent at the same sizes, but spells it without sign or padding.
            Scalar::Float(number) => match format!("{number:?}").split_once('e') {
                Some((digits, power)) => {
                    write!(out, "{digits}e{:+03}", power.parse::<i32>().unwrap_or(0))
                }
                None => write!(out, "{number:?}"),
            },
            Scalar::Date(iso) => out.write_str(&iso.replace('T', " ")),
            Scalar::Big(text) | Scalar::Text(text) | Scalar::Open(text) => out.write_str(text),
        }
    }
}

fn text_repr(text: &str) -> String {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let mut out = String::from(quote);
    for letter in text.chars() {
        match letter {
            // `escape_default` gives the same, but slowly, and each level of nesting doubles these.
            '\\' => out.push_str("\\\\"),
            '\n' | '\r' | '\t' => out.extend(letter.escape_default()),
            _ if letter == quote => out.extend(['\\', quote]),
            '\0'..='\x1f' | '\x7f'..='\u{a0}' | '\u{ad}' => {
                out.push_str(&format!("\\x{:02x}", u32::from(letter)));
            }
            '\u{2000}'..='\u{200f}' | '\u{2028}'..='\u{202f}' | '\u{3000}' | '\u{feff}' => {
                out.push_str(&format!("\\u{:04x}", u32::from(letter)));
            }
            _ => out.push(letter),
        }
    }
    out.push(quote);
    out
}

fn date_repr(iso: &str) -> String {
    // The dashes of the date itself are no sign of a zone.
    let zone_start = iso.rfind(['+', '-']).filter(|&at| at > "2000-01-01".len());
    let (local, zone) = iso.split_at(zone_start.unwrap_or(iso.len()));
    let mut fields = numbers_in(local);
    // Python leaves out zero seconds.
    if let [_year, _month, _day, _hour, _minute, 0] = fields[..] {
        fields.pop();
    }
    let mut arguments: Vec<String> = fields.iter().map(i64::to_string).collect();
    if let Some(zone) = zone_repr(zone) {
        arguments.push(format!("tzinfo={zone}"));
    }
    let class = if fields.len() > 3 { "datetime" } else { "date" };
    format!("datetime.{class}({})", arguments.join(", "))
}

fn zone_repr(zone: &str) -> Option<String> {
    let [hours, minutes] = numbers_in(zone)[..] else { return None };
    let seconds = (hours * 60 + minutes) * 60;
    if seconds == 0 {
        return Some("datetime.timezone.utc".to_owned());
    }
    let offset = if zone.starts_with('+') {
        format!("seconds={seconds}")
    } else {
        format!("days=-1, seconds={}", SECONDS_IN_A_DAY - seconds)
    };
    Some(format!("datetime.timezone(datetime.timedelta({offset}))"))
}

fn numbers_in(iso: &str) -> Vec<i64> {
    iso.split(['-', 'T', ':', '.']).filter_map(|part| part.parse().ok()).collect()
}
