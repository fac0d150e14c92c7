//! A value together with how its source spelled it.

use super::{Audience, Emitter, YAML, quoting};
use crate::base::data::{Name, Scalar, Value};
use crate::syntax::yaml::{Node, Style};

/// A scalar, and its text in the source.
#[derive(Clone, Debug)]
pub enum ScalarSpelling {
    Value(Scalar, String),
    /// A key that is no string, such as `on` or `1.10`.
    Key(Name, String),
}

/// A value, and how its source spelled scalars such as `0644` or `'x'`.
#[derive(Clone, Debug)]
pub struct Literal {
    pub value: Value,
    pub spellings: Vec<ScalarSpelling>,
}

impl Literal {
    pub fn of(root: &Node, text: &str) -> Literal {
        let mut spellings = Vec::new();
        root.walk(&mut Vec::new(), &mut |_, node| {
            let raw = node.span.of(text);
            if keeps_spelling(node, raw)
                && let Value::Scalar(scalar) = node.to_value()
            {
                spellings.push(ScalarSpelling::Value(scalar, raw.to_owned()));
            }
            for entry in node.entries() {
                let raw = entry.key_span.of(text);
                if entry.key.is_typed() && stands_alone(raw) {
                    spellings.push(ScalarSpelling::Key(entry.key, raw.to_owned()));
                }
            }
        });
        Literal { value: root.to_value(), spellings }
    }

    /// It writes the value for any reader of YAML, as it was spelled.
    pub fn emitter(&self) -> Emitter<'_> {
        Emitter { audience: Audience::File, spellings: &self.spellings, ..YAML }
    }

    /// The same with each string and each name changed. A string keeps its quotes if they allow.
    pub fn with_texts(&self, change: &dyn Fn(&str) -> String) -> Literal {
        let mut spellings = Vec::new();
        for spelling in &self.spellings {
            spellings.push(match spelling {
                ScalarSpelling::Value(Scalar::Text(text), raw) if change(text) != **text => {
                    let style = if raw.starts_with('"') { Style::Double } else { Style::Single };
                    let new = change(text);
                    if new.contains(quoting::needs_escape) {
                        continue;
                    }
                    ScalarSpelling::Value(
                        Scalar::Text(new.as_str().into()),
                        quoting::quote(&new, style),
                    )
                }
                other => other.clone(),
            });
        }
        Literal { value: self.value.with_texts(change), spellings }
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

/// Whether the text of a node means the same wherever it is put.
fn keeps_spelling(node: &Node, raw: &str) -> bool {
    if node.is_collection() || !stands_alone(raw) {
        return false;
    }
    // Plain strings are left to the emitter, which knows where they need quotes.
    let is_plain_string = node.style == Style::Plain && node.as_str().is_some();
    !is_plain_string && node.style != Style::Block
}

/// Whether a scalar is one line that needs no anchor of its file, and brings none.
fn stands_alone(raw: &str) -> bool {
    let has_anchor = raw.starts_with('&') || (raw.starts_with('!') && raw.contains(" &"));
    !raw.is_empty() && !raw.contains(quoting::needs_escape) && !has_anchor && !raw.starts_with('*')
}
