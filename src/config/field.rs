//! One value of a settings file or a rule file, both as serde_yaml has read it and in the tree.

use std::fmt::Display;

use foldhash::HashSet;
use serde::de::DeserializeOwned;
use serde_yaml::Value;

use super::collections::NOT_A_MAP;
use super::{derived, load};
use crate::base::data::Scalar;
use crate::base::error::{self, Error};
use crate::base::lookalike;
use crate::base::span::{Problem, Span};
use crate::syntax::yaml::emit::Literal;
use crate::syntax::yaml::{self, Entry, Flavor, Kind, Node, Style};

/// Parses a file and interprets it with `build`. `path` is how messages name the file.
pub fn read<T>(
    path: &str,
    text: &str,
    build: impl FnOnce(Field<'_>) -> Result<T, Problem>,
) -> error::Result<T> {
    let invalid = |problem| Error::invalid(path, text, problem);
    // The tree comes first, since it stops at the limits and explains mistakes of syntax.
    let root = yaml::parse_one(text, Flavor::Plain).map_err(invalid)?;
    let value = load::load(text, &root).map_err(invalid)?;
    let file = Field { name: None, value: &value, node: &root, text };
    build(file).map_err(|problem| invalid(with_remark(problem, text)))
}

/// A word that looks right may be refused for a character that cannot be seen.
fn with_remark(mut problem: Problem, text: &str) -> Problem {
    let first_line = problem.span.of(text).lines().next().unwrap_or("");
    if let Some(found) = lookalike::all_in(first_line).next() {
        problem.message = format!("{} (there is {found} here)", problem.message);
    }
    problem
}

/// What a field holds that is not given.
static ABSENT: Node = Node {
    kind: Kind::Scalar(Scalar::Null),
    span: Span { start: 0, end: 0 },
    style: Style::Plain,
    alias: false,
    inert: true,
};

#[derive(Clone, Copy)]
pub struct Field<'a> {
    /// What messages call it. `None` for the whole file.
    name: Option<&'a str>,
    value: &'a Value,
    node: &'a Node,
    /// The whole file.
    text: &'a str,
}

impl<'a> Field<'a> {
    /// Reads a map into a derived struct. No key may be given twice.
    pub fn read<T: DeserializeOwned>(self) -> Result<T, Problem> {
        self.check_no_key_repeats()?;
        derived::read_struct(self)
    }

    /// Like `read`, but the last of equal keys wins.
    pub fn read_with_repeats<T: DeserializeOwned>(self) -> Result<T, Problem> {
        derived::read_struct(self)
    }

    /// Reads a map into one variant of a derived enum. It may have `other_keys` as well.
    pub fn read_variant<T: DeserializeOwned>(
        self,
        variant: &str,
        other_keys: &[&str],
    ) -> Result<T, Problem> {
        self.check_no_key_repeats()?;
        derived::read_variant(self, variant, other_keys)
    }

    /// The value as a model would have it, with the spelling of its scalars.
    pub fn literal(self) -> Literal {
        Literal::of(self.node, self.text)
    }

    /// The text that the value is written with.
    pub fn source(self) -> &'a str {
        self.node.span.of(self.text)
    }

    /// The same value under another name in messages.
    pub fn called(self, name: &'a str) -> Field<'a> {
        Field { name: Some(name), ..self }
    }

    /// The value of a key of this map, which is null if the key is not given.
    pub fn field(self, key: &str) -> Field<'a> {
        match self.entry(key) {
            Some(entry) => self.value_of(entry),
            None => Field { value: &Value::Null, node: &ABSENT, ..self },
        }
    }

    /// The entries of a map. Null counts as a map with none.
    pub fn entries(self) -> Result<&'a [Entry], Problem> {
        self.check_is_map()?;
        if self.node.written().iter().any(Entry::is_merge_key) {
            return Ok(self.node.entries());
        }
        // As written, since `1` and `true` are one key to YAML, and two to a rule.
        Ok(self.node.written())
    }

    /// `entry` is one of `entries`.
    pub fn value_of(self, entry: &'a Entry) -> Field<'a> {
        let name = entry.key.as_str();
        Field { name: Some(name), value: &self.value[name], node: &entry.value, ..self }
    }

    /// The items of a list. One value counts as a list of one, and null as none.
    pub fn items(self) -> Vec<Field<'a>> {
        let Some(nodes) = self.node.list() else {
            return if self.node.is_null() { Vec::new() } else { vec![self] };
        };
        let mut items = Vec::new();
        for (index, node) in nodes.iter().enumerate() {
            items.push(Field { value: &self.value[index], node, ..self });
        }
        items
    }

    pub fn problem(self, message: impl Into<String>) -> Problem {
        Problem::new(self.node.span, message)
    }

    /// Blames this value if a check of it has failed.
    pub fn blame<T>(self, checked: Result<T, String>) -> Result<T, Problem> {
        checked.map_err(|message| self.problem(message))
    }

    /// `predicate` is a sentence without its subject, such as "must be a map".
    pub(super) fn named_problem(self, predicate: impl Display) -> Problem {
        match self.name {
            Some(name) => self.problem(format!("`{name}` {predicate}")),
            None => self.problem(format!("the file {predicate}")),
        }
    }

    pub(super) fn value(self) -> &'a Value {
        self.value
    }

    pub(super) fn key_span(self, key: &str) -> Span {
        self.entry(key).map_or(self.node.span, |entry| entry.key_span)
    }

    pub(super) fn check_is_map(self) -> Result<(), Problem> {
        if self.node.map().is_none() && !self.node.is_null() {
            return Err(self.named_problem(NOT_A_MAP));
        }
        Ok(())
    }

    fn entry(self, key: &str) -> Option<&'a Entry> {
        self.entries().ok()?.iter().rfind(|entry| entry.key.as_str() == key)
    }

    fn check_no_key_repeats(self) -> Result<(), Problem> {
        let mut seen = HashSet::default();
        for entry in self.node.written() {
            if !seen.insert(entry.key) {
                let message = format!("the field `{}` is given twice", entry.key);
                return Err(Problem::new(entry.key_span, message));
            }
        }
        Ok(())
    }
}
