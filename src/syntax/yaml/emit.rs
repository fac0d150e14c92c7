//! Writes values as YAML or JSON, so that they are read back with the same types.

mod block_scalar;
mod literal;
mod quoting;

pub use literal::{Literal, ScalarSpelling};
pub use quoting::{
    ScalarContext, fits_plain, is_typed_elsewhere, json_string, needs_escape, quote,
};

use super::Style;
use super::search::has_tag_mark;
use super::typing::Typing;
use crate::base::data::{Name, Scalar, Value};

/// The width of `- `.
pub const DASH_WIDTH: usize = 2;

/// Who reads the text, which decides how a string is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    /// A person, or a program that reads as Python does. Each scalar takes one line.
    Report,
    /// Any reader of YAML 1.1, YAML 1.2 or strict JSON. Several lines are written as a block.
    File,
    /// Such a reader, after a template engine.
    Template,
    /// reclass. As `File`, but a key such as `y` stays as references spell it.
    Reclass,
}

#[derive(Clone, Copy)]
pub struct Emitter<'a> {
    pub json: bool,
    pub audience: Audience,
    /// Spaces for each level of a map.
    pub indent: usize,
    /// Spaces between a key's column and the dashes of its list.
    pub list_indent: usize,
    pub line_end: &'a str,
    pub spellings: &'a [ScalarSpelling],
    /// That of the reader. A spelling is used only if it means the same there.
    pub typing: Typing,
}

pub const YAML: Emitter<'static> = Emitter {
    json: false,
    audience: Audience::Report,
    indent: 2,
    list_indent: 0,
    line_end: "\n",
    spellings: &[],
    typing: Typing::PYYAML,
};
pub const JSON: Emitter<'static> = Emitter { json: true, ..YAML };

/// A text that equal values share, and no others. The order of a map's keys does not count.
pub fn fingerprint(value: &Value) -> String {
    YAML.flow(&value.with_sorted_keys())
}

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
            _ => return format!(" {}", self.leaf(value, column, self.indent)),
        };
        format!("{}{}{}", self.line_end, " ".repeat(column), self.block(value, column))
    }

    /// What follows a dash in `column`, with no line end after it.
    pub fn after_dash(&self, value: &Value, column: usize) -> String {
        match value {
            Value::Scalar(_) => format!(" {}", self.leaf(value, column, DASH_WIDTH)),
            _ => format!(" {}", self.block(value, column + DASH_WIDTH)),
        }
    }

    /// A value with no members, of a key or a dash in `column`.
    fn leaf(&self, value: &Value, column: usize, indent: usize) -> String {
        match value.as_str() {
            Some(text) if self.writes_as_block(text) => {
                block_scalar::write(text, column, indent, self.line_end)
            }
            _ => self.inline(value),
        }
    }

    /// Whether a string is written after `|`, where it is not in a flow collection.
    pub fn writes_as_block(&self, text: &str) -> bool {
        self.audience != Audience::Report
            && !self.json
            && !self.looks_like_tag(text)
            && block_scalar::can_hold(text)
    }

    fn looks_like_tag(&self, text: &str) -> bool {
        self.audience == Audience::Template && has_tag_mark(text)
    }

    /// Block style, for a first line that is already indented to `column`.
    pub fn block(&self, value: &Value, column: usize) -> String {
        let mut lines = Vec::new();
        for (key, member) in value.entries() {
            let key = self.key(*key, ScalarContext::Block);
            lines.push(format!("{key}:{}", self.after_key(member, column)));
        }
        for item in value.items() {
            lines.push(format!("-{}", self.after_dash(item, column)));
        }
        if lines.is_empty() {
            return self.inline(value);
        }
        lines.join(&format!("{}{}", self.line_end, " ".repeat(column)))
    }

    pub fn key(&self, key: Name, context: ScalarContext) -> String {
        if !key.is_typed() {
            if self.audience == Audience::Reclass && quoting::is_short_boolean(key.as_str()) {
                return key.to_string();
            }
            return self.string(key.as_str(), Style::Plain, context);
        }
        if let Some(raw) = self.key_spelling(key).filter(|_| !self.json) {
            return raw.to_owned();
        }
        let text = key.portable_str();
        if self.json { json_string(text) } else { text.to_owned() }
    }

    /// A string on one line: in the given style, or with as much more quoting as it needs.
    pub fn string(&self, text: &str, style: Style, context: ScalarContext) -> String {
        let is_report = self.audience == Audience::Report;
        if self.looks_like_tag(text) {
            quoting::quote_tag_marks(text)
        } else if self.json && is_report {
            json_string(text)
        } else if self.json || style == Style::Double {
            quote(text, Style::Double)
        } else if style != Style::Single
            && quoting::fits_plain(text, context)
            && (is_report || !is_typed_elsewhere(text))
        {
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
            Scalar::Text(text) | Scalar::Open(text) => self.string(text, Style::Plain, context),
            Scalar::Date(iso) if self.json => json_string(iso),
            Scalar::Date(iso) => iso.to_string(),
            Scalar::Int(_) | Scalar::Big(_) => scalar.to_string(),
            Scalar::Float(number) => self.float(*number),
        }
    }

    /// How the source spelled the scalar. JSON takes over only what is a number in JSON.
    fn spelling(&self, scalar: &Scalar) -> Option<&str> {
        let mut found: Option<&str> = None;
        for spelling in self.spellings {
            let ScalarSpelling::Value(spelled, raw) = spelling else { continue };
            if spelled != scalar {
                continue;
            }
            // `yes` and `true` are one value here, but not to every reader.
            if found.is_some_and(|earlier| earlier != raw) {
                return None;
            }
            found = Some(raw);
        }
        let raw = found.filter(|raw| !self.looks_like_tag(raw) && self.reads_as(raw, scalar))?;
        if self.json && serde_json::from_str::<serde_json::Number>(raw).is_err() {
            return None;
        }
        Some(raw)
    }

    /// `yes` and `0644` are strings in YAML 1.2. Quotes and tags say the same to every reader.
    fn reads_as(&self, raw: &str, scalar: &Scalar) -> bool {
        self.typing == Typing::PYYAML
            || raw.starts_with(['"', '\'', '!'])
            || self.typing.plain(raw).is_ok_and(|read| read.as_ref() == Some(scalar))
    }

    fn key_spelling(&self, key: Name) -> Option<&str> {
        self.spellings.iter().find_map(|spelling| match spelling {
            ScalarSpelling::Key(name, raw)
                if *name == key && self.typing.plain(raw) != Ok(None) =>
            {
                Some(raw.as_str())
            }
            _ => None,
        })
    }

    fn float(&self, number: f64) -> String {
        if number.is_finite() {
            let text = Scalar::Float(number).to_string();
            // Without a point, YAML 1.1 reads `1e+20` as a string.
            return if self.json || text.contains('.') { text } else { text.replace('e', ".0e") };
        }
        // JSON has no spelling for the others. A report uses Python's, and a file gets a string.
        if self.json && self.audience != Audience::Report {
            return json_string(&YAML.float(number));
        }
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
