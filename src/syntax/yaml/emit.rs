//! Writes values as YAML 1.1 or JSON, so that they are read back with the same types.

mod literal;
mod quoting;

pub use literal::{Literal, ScalarSpelling};
pub use quoting::{ScalarContext, fits_plain, quote};

use super::Style;
use crate::base::data::{Name, Scalar, Value};

#[derive(Clone, Copy)]
pub struct Emitter<'a> {
    pub json: bool,
    /// Spaces for each level of a map.
    pub indent: usize,
    /// Spaces between a key's column and the dashes of its list.
    pub list_indent: usize,
    pub line_end: &'a str,
    pub spellings: &'a [ScalarSpelling],
}

pub const YAML: Emitter<'static> =
    Emitter { json: false, indent: 2, list_indent: 0, line_end: "\n", spellings: &[] };
pub const JSON: Emitter<'static> = Emitter { json: true, ..YAML };

#[derive(Clone, Copy)]
enum FlowLayout<'a> {
    OneLine,
    /// Each line starts with `margin`, and then `unit` for each level of depth.
    Spread {
        margin: &'a str,
        unit: &'a str,
        depth: usize,
    },
}

impl FlowLayout<'_> {
    fn deeper(mut self) -> Self {
        if let FlowLayout::Spread { depth, .. } = &mut self {
            *depth += 1;
        }
        self
    }
}

impl Emitter<'_> {
    /// On one line, as it would stand after `key: `.
    pub fn inline(&self, value: &Value) -> String {
        match value {
            Value::Scalar(scalar) => self.scalar(scalar, ScalarContext::Block),
            _ => self.flow(value),
        }
    }

    /// On one line, inside `[…]` or `{…}`.
    pub fn flow(&self, value: &Value) -> String {
        let mut out = String::new();
        self.write_flow(&mut out, value, FlowLayout::OneLine);
        out
    }

    /// In flow style with a member on each line, for a line that starts with `margin`.
    pub fn spread(&self, value: &Value, margin: &str, unit: &str) -> String {
        let mut out = String::new();
        self.write_flow(&mut out, value, FlowLayout::Spread { margin, unit, depth: 0 });
        out
    }

    fn write_flow(&self, out: &mut String, value: &Value, layout: FlowLayout<'_>) {
        let inner = layout.deeper();
        match value {
            Value::Scalar(scalar) => out.push_str(&self.scalar(scalar, ScalarContext::Flow)),
            Value::List(items) if items.is_empty() => out.push_str("[]"),
            Value::Map(entries) if entries.is_empty() => out.push_str("{}"),
            Value::List(items) => {
                out.push('[');
                for (position, item) in items.iter().enumerate() {
                    self.start_member(out, position, inner);
                    self.write_flow(out, item, inner);
                }
                self.break_line(out, layout);
                out.push(']');
            }
            Value::Map(entries) => {
                out.push('{');
                for (position, (key, member)) in entries.iter().enumerate() {
                    self.start_member(out, position, inner);
                    out.push_str(&self.key(*key, ScalarContext::Flow));
                    out.push_str(": ");
                    self.write_flow(out, member, inner);
                }
                self.break_line(out, layout);
                out.push('}');
            }
        }
    }

    fn start_member(&self, out: &mut String, position: usize, layout: FlowLayout<'_>) {
        if position > 0 {
            match layout {
                FlowLayout::OneLine => out.push_str(", "),
                FlowLayout::Spread { .. } => out.push(','),
            }
        }
        self.break_line(out, layout);
    }

    fn break_line(&self, out: &mut String, layout: FlowLayout<'_>) {
        if let FlowLayout::Spread { margin, unit, depth } = layout {
            out.push_str(self.line_end);
            out.push_str(margin);
            out.extend(std::iter::repeat_n(unit, depth));
        }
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
        let mut lines = Vec::new();
        for (key, member) in value.entries() {
            let key = self.key(*key, ScalarContext::Block);
            lines.push(format!("{key}:{}", self.after_key(member, column)));
        }
        for item in value.items() {
            lines.push(format!("- {}", self.block(item, column + 2)));
        }
        if lines.is_empty() {
            return self.inline(value);
        }
        lines.join(&format!("{}{}", self.line_end, " ".repeat(column)))
    }

    pub fn key(&self, key: Name, context: ScalarContext) -> String {
        if !key.is_typed() {
            return self.text(key.as_str(), context);
        }
        // A typed key is kept in Python's spelling.
        let text = match key.as_str() {
            "True" => "true",
            "False" => "false",
            "None" => "null",
            text => text,
        };
        if self.json { quoting::json_string(text) } else { text.to_owned() }
    }

    fn text(&self, text: &str, context: ScalarContext) -> String {
        if self.json {
            quoting::json_string(text)
        } else if fits_plain(text, context) {
            text.to_owned()
        } else {
            quote(text, Style::Single)
        }
    }

    fn scalar(&self, scalar: &Scalar, context: ScalarContext) -> String {
        if let Some(raw) = self.spelling(scalar) {
            return raw.to_owned();
        }
        match scalar {
            Scalar::Null => "null".to_owned(),
            Scalar::Bool(flag) => flag.to_string(),
            Scalar::Text(text) | Scalar::Open(text) => self.text(text, context),
            Scalar::Date(iso) if self.json => quoting::json_string(iso),
            Scalar::Date(iso) => iso.to_string(),
            Scalar::Int(_) | Scalar::Big(_) => scalar.to_string(),
            Scalar::Float(number) => self.float(*number),
        }
    }

    /// How the source spelled the scalar. JSON takes over only what is a number in JSON.
    fn spelling(&self, scalar: &Scalar) -> Option<&str> {
        let (_, raw) = self.spellings.iter().find(|(spelled, _)| spelled == scalar)?;
        if self.json && serde_json::from_str::<serde_json::Number>(raw).is_err() {
            return None;
        }
        Some(raw)
    }

    fn float(&self, number: f64) -> String {
        if number.is_finite() {
            let text = Scalar::Float(number).to_string();
            // Without a point, YAML 1.1 reads `1e+20` as a string.
            return if self.json || text.contains('.') { text } else { text.replace('e', ".0e") };
        }
        // JSON has no spelling for the others, so Python's is used.
        if number.is_nan() {
            return if self.json { "NaN" } else { ".nan" }.to_owned();
        }
        let sign = if number < 0.0 { "-" } else { "" };
        let infinity = if self.json { "Infinity" } else { ".inf" };
        format!("{sign}{infinity}")
    }
}

#[cfg(test)]
mod tests;
