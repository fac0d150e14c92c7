//! Writes the `rule` of a case as a rule file, in which each value keeps its YAML 1.1 type.
//!
//! The layout is fixed, because cases name its lines: the first step is on line 4.

use serde_yaml::{Number, Value};

use crate::yaml::plain_value;

pub fn file_text(steps: &Value) -> String {
    let mut lines = vec!["id: case".to_owned(), "summary: The case".to_owned()];
    lines.extend(entry_lines("steps", steps));
    lines.join("\n") + "\n"
}

fn value_lines(value: &Value) -> Vec<String> {
    let mut lines = Vec::new();
    match value {
        Value::Mapping(map) if !map.is_empty() => {
            for (key, value) in map {
                lines.extend(entry_lines(&one_line(key), value));
            }
        }
        Value::Sequence(items) if !items.is_empty() => {
            for item in items {
                for (index, line) in value_lines(item).iter().enumerate() {
                    let margin = if index == 0 { "- " } else { "  " };
                    lines.push(format!("{margin}{line}"));
                }
            }
        }
        _ => lines.push(one_line(value)),
    }
    lines
}

fn entry_lines(key: &str, value: &Value) -> Vec<String> {
    let margin = match value {
        Value::Mapping(map) if !map.is_empty() => "  ",
        Value::Sequence(items) if !items.is_empty() => "",
        _ => return vec![format!("{key}: {}", one_line(value))],
    };
    let mut lines = vec![format!("{key}:")];
    for line in value_lines(value) {
        lines.push(format!("{margin}{line}"));
    }
    lines
}

/// Writes a scalar, an empty list or an empty map.
fn one_line(value: &Value) -> String {
    match value {
        Value::String(text) if text.contains(char::is_control) => {
            serde_json::to_string(text).unwrap()
        }
        Value::String(text) if !plain_value(text).is_string() => format!("'{text}'"),
        Value::String(text) if text == "<<" || text == "=" => format!("'{text}'"),
        Value::Number(number) => number_text(number),
        Value::Tagged(timestamp) => timestamp.value.as_str().unwrap().to_owned(),
        _ => serde_yaml::to_string(value).unwrap().trim_end().to_owned(),
    }
}

/// In YAML 1.1, a number with an exponent needs a point, and the exponent needs a sign.
fn number_text(number: &Number) -> String {
    let text = number.to_string();
    let Some((mantissa, exponent)) = text.split_once('e') else {
        return text;
    };
    let point = if mantissa.contains('.') { "" } else { ".0" };
    let exponent: i32 = exponent.parse().unwrap();
    format!("{mantissa}{point}e{exponent:+03}")
}
