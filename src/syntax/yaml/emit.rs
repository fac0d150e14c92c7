//! Writes values as YAML 1.1 or JSON, so that they are read back with the same types.

use super::{Node, Style, typing};
use crate::base::data::{Name, Scalar, Value};

/// A value, and how its source spelled scalars such as `0644` or `'x'`.
#[derive(Clone, Debug)]
pub struct Literal {
    pub value: Value,
    pub spellings: Vec<(Scalar, String)>,
}

impl Literal {
    pub fn of(node: &Node, text: &str) -> Literal {
        let mut spellings = Vec::new();
        node.walk(&mut Vec::new(), &mut |_, node| {
            let raw = node.span.of(text);
            let portable = !node.is_collection() && !raw.is_empty() && !raw.contains('\n');
            // Plain strings are left to the emitter, which knows where they need quotes.
            if portable
                && !raw.starts_with(['&', '*', '|', '>'])
                && (node.style != Style::Plain || node.as_str().is_none())
            {
                spellings.extend(
                    node.to_value().scalar().map(|scalar| (scalar.clone(), raw.to_owned())),
                );
            }
        });
        Literal { value: node.to_value(), spellings }
    }

    pub fn in_list(self) -> Literal {
        Literal { value: Value::List(vec![self.value]), ..self }
    }
}

impl From<Value> for Literal {
    fn from(value: Value) -> Literal {
        Literal { value, spellings: Vec::new() }
    }
}

#[derive(Clone, Copy)]
pub struct Emitter<'a> {
    pub json: bool,
    /// Spaces for each level of a map.
    pub indent: usize,
    /// Spaces between a key's column and the dashes of its list.
    pub list_indent: usize,
    pub line_end: &'a str,
    pub spellings: &'a [(Scalar, String)],
}

pub const YAML: Emitter<'static> =
    Emitter { json: false, indent: 2, list_indent: 0, line_end: "\n", spellings: &[] };
pub const JSON: Emitter<'static> = Emitter { json: true, ..YAML };

impl Emitter<'_> {
    /// On one line, as it would stand after `key: `.
    pub fn inline(&self, value: &Value) -> String {
        match value {
            Value::Scalar(scalar) => self.scalar(scalar, false),
            _ => self.flow(value),
        }
    }

    /// On one line, inside `[…]` or `{…}`.
    pub fn flow(&self, value: &Value) -> String {
        let mut out = String::new();
        self.write_flow(&mut out, value, None);
        out
    }

    /// In flow style with a member on each line, for a line that starts with `margin`.
    pub fn spread(&self, value: &Value, margin: &str, unit: &str) -> String {
        let mut out = String::new();
        self.write_flow(&mut out, value, Some((margin, unit)));
        out
    }

    fn write_flow(&self, out: &mut String, value: &Value, layout: Option<(&str, &str)>) {
        let (open, close) = match value {
            Value::Scalar(scalar) => return out.push_str(&self.scalar(scalar, true)),
            Value::List(_) => ('[', ']'),
            Value::Map(_) => ('{', '}'),
        };
        let inner = layout.map(|(margin, unit)| (format!("{margin}{unit}"), unit));
        let entries = value.entries().iter().map(|(key, value)| (Some(*key), value));
        let mut empty = true;
        out.push(open);
        for (key, member) in entries.chain(value.items().iter().map(|item| (None, item))) {
            let comma = if std::mem::take(&mut empty) { "" } else { "," };
            match &inner {
                Some((margin, _)) => out.extend([comma, self.line_end, margin]),
                None if comma.is_empty() => {}
                None => out.push_str(", "),
            }
            if let Some(key) = key {
                out.extend([&self.key(key, true), ": "]);
            }
            self.write_flow(
                out,
                member,
                inner.as_ref().map(|(margin, unit)| (margin.as_str(), *unit)),
            );
        }
        if let Some((margin, _)) = layout.filter(|_| !empty) {
            out.extend([self.line_end, margin]);
        }
        out.push(close);
    }

    /// What follows the colon of a key in `column`, with no line end after it.
    pub fn after_key(&self, value: &Value, column: usize) -> String {
        let column = match value {
            Value::Map(entries) if !entries.is_empty() => column + self.indent,
            Value::List(items) if !items.is_empty() => column + self.list_indent,
            _ => return format!(" {}", self.inline(value)),
        };
        format!("{}{}{}", self.line_end, " ".repeat(column), self.block(value, column))
    }

    /// Block style, for a first line that is already indented to `column`.
    pub fn block(&self, value: &Value, column: usize) -> String {
        let entry = |(key, value): &(Name, Value)| {
            format!("{}:{}", self.key(*key, false), self.after_key(value, column))
        };
        let item = |item: &Value| format!("- {}", self.block(item, column + 2));
        let lines: Vec<String> =
            value.entries().iter().map(entry).chain(value.items().iter().map(item)).collect();
        match lines.is_empty() {
            true => self.inline(value),
            false => lines.join(&format!("{}{}", self.line_end, " ".repeat(column))),
        }
    }

    pub fn key(&self, key: Name, flow: bool) -> String {
        let text = match key.as_str() {
            "True" if key.is_typed() => "true",
            "False" if key.is_typed() => "false",
            "None" if key.is_typed() => "null",
            text => text,
        };
        if key.is_typed() && !self.json { text.to_owned() } else { self.text(text, flow) }
    }

    fn text(&self, text: &str, flow: bool) -> String {
        match () {
            () if self.json => serde_json::Value::from(text).to_string(),
            () if fits_plain(text, flow) => text.to_owned(),
            () => quote(text, Style::Single),
        }
    }

    fn scalar(&self, scalar: &Scalar, flow: bool) -> String {
        if let Some((_, raw)) = self.spellings.iter().find(|(spelled, _)| spelled == scalar)
            && (!self.json || serde_json::from_str::<serde_json::Number>(raw).is_ok())
        {
            return raw.clone();
        }
        match scalar {
            Scalar::Null => "null".to_owned(),
            Scalar::Bool(flag) => flag.to_string(),
            Scalar::Text(text) | Scalar::Open(text) => self.text(text, flow),
            Scalar::Date(iso) if self.json => self.text(iso, flow),
            Scalar::Date(iso) => iso.to_string(),
            Scalar::Int(_) | Scalar::Big(_) => scalar.to_string(),
            // The JSON spellings of these are Python's.
            Scalar::Float(_) => match (scalar.to_string(), self.json) {
                (text, true) => text.replace("inf", "Infinity").replace("nan", "NaN"),
                (text, false) if text.contains('.') => text,
                (text, false) => {
                    text.replace("inf", ".inf").replace("nan", ".nan").replace('e', ".0e")
                }
            },
        }
    }
}

fn needs_escape(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Whether the text is read back as the same string without quotes.
pub fn fits_plain(text: &str, flow: bool) -> bool {
    let indicator = |text: &str| text.starts_with(|c| "-?:,[]{}#&*!|>'\"%@` ".contains(c));
    let dashed = text
        .strip_prefix('-')
        .is_some_and(|rest| rest.trim_start_matches('-').starts_with(char::is_alphanumeric));
    let misread = (indicator(text) && !dashed)
        || text.starts_with("...")
        || text.ends_with([':', ' '])
        || text.contains(": ")
        || text.contains(" #")
        || text.contains(needs_escape)
        || (flow && text.contains([',', '[', ']', '{', '}', '?', ':']));
    !misread && matches!(typing::plain(text), Ok(None))
}

/// In single quotes if asked for and possible, or else in double quotes.
pub fn quote(text: &str, style: Style) -> String {
    if style == Style::Single && !text.contains(needs_escape) {
        return format!("'{}'", text.replace('\'', "''"));
    }
    let json = serde_json::Value::from(text).to_string();
    let escape =
        |c: char| if needs_escape(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
    json.chars().map(escape).collect()
}

#[cfg(test)]
mod tests;
