//! Writes a class in a random style, and remembers which key each line belongs to.

use fastrand::Rng;
use serde_json::Value;

use super::data::{Key, child, random_map};
use crate::generate::pick;
use crate::support::entries;

pub struct Class {
    pub data: Value,
    pub text: String,
    /// The lines below `parameters`.
    pub lines: Vec<Line>,
    /// What comes before `parameters`.
    pub start: &'static str,
    pub line_end: &'static str,
}

pub struct Line {
    pub key: Key,
    pub text: String,
}

impl Class {
    pub fn random(rng: &mut Rng) -> Class {
        let data = random_map(rng, 0);
        let mut layout = Layout {
            rng: rng.fork(),
            indent: rng.usize(2..5),
            list_indent: *pick(rng, &[0, 2]),
            lines: Vec::new(),
        };
        layout.map(&data, &[], layout.indent);
        let start = *pick(rng, &["", "", "\u{feff}", "---\n", "# top\n"]);
        let line_end = *pick(rng, &["\n", "\n", "\r\n"]);

        let mut text = format!("{start}parameters:\n");
        for line in &layout.lines {
            text += &format!("{}\n", line.text);
        }
        // The last line break is a part of the value if the file ends in a block scalar.
        if rng.u8(..4) == 0 && !text.ends_with(" end\n") {
            text.truncate(text.trim_end().len());
        }
        Class { data, text: text.replace('\n', line_end), lines: layout.lines, start, line_end }
    }
}

struct Layout {
    rng: Rng,
    indent: usize,
    list_indent: usize,
    lines: Vec<Line>,
}

impl Layout {
    fn push(&mut self, key: &Key, text: String) {
        self.lines.push(Line { key: key.clone(), text });
    }

    /// Sometimes returns a comment, which no other line of the file has.
    fn comment(&mut self, before: &str) -> Option<String> {
        if self.rng.u8(..4) > 0 {
            return None;
        }
        Some(format!("{before}# note {}.", self.lines.len()))
    }

    fn scalar(&mut self, value: &Value) -> String {
        match value.as_str() {
            Some(text) if !text.contains(['\n', '#']) && self.rng.bool() => text.into(),
            Some(text) if !text.contains('\n') && self.rng.bool() => format!("'{text}'"),
            _ => value.to_string(),
        }
    }

    fn flow(&mut self, value: &Value) -> String {
        let mut parts = Vec::new();
        match value {
            Value::Object(map) => {
                for (name, value) in map {
                    parts.push(format!("{name}: {}", self.flow(value)));
                }
                format!("{{{}}}", parts.join(", "))
            }
            Value::Array(items) => {
                for item in items {
                    parts.push(self.flow(item));
                }
                format!("[{}]", parts.join(", "))
            }
            scalar => self.scalar(scalar),
        }
    }

    fn map(&mut self, map: &Value, parent: &[String], column: usize) {
        for (name, value) in entries(map) {
            let key = child(parent, name);
            if self.rng.u8(..8) == 0 {
                self.push(&key, String::new());
            }
            if let Some(above) = self.comment(&" ".repeat(column)) {
                self.push(&key, above);
            }
            self.entry(&key, value, column);
        }
    }

    fn entry(&mut self, key: &Key, value: &Value, column: usize) {
        let head = format!("{}{}:", " ".repeat(column), key.last().unwrap());
        let beside = self.comment("  ").unwrap_or_default();
        let as_block = self.rng.u8(..5) > 0;
        match value {
            Value::Object(_) if as_block => {
                self.push(key, format!("{head}{beside}"));
                self.map(value, key, column + self.indent);
            }
            Value::Array(items) if as_block => {
                self.push(key, format!("{head}{beside}"));
                let margin = " ".repeat(column + self.list_indent);
                for item in items {
                    let item = self.flow(item);
                    self.push(key, format!("{margin}- {item}"));
                }
            }
            Value::String(text) if text.contains('\n') && as_block => {
                self.push(key, format!("{head} |{beside}"));
                let margin = " ".repeat(column + self.indent);
                for line in text.lines() {
                    self.push(key, format!("{margin}{line}").trim_end().to_owned());
                }
            }
            _ => {
                let value = self.flow(value);
                self.push(key, format!("{head} {value}{beside}"));
            }
        }
    }
}
