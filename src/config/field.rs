//! One value of a settings file or a rule file, and what it may stand for.

use foldhash::{HashMap, HashSet};
use serde::de::DeserializeOwned;

use super::Deferred;
use crate::base::data::Scalar;
use crate::base::error::{self, Error};
use crate::base::span::{Problem, Span};
use crate::base::wording;
use crate::syntax::yaml::emit::Literal;
use crate::syntax::yaml::{self, Entry, Flavor, Kind, Node};

/// Parses a file and interprets it with `build`. `path` is how messages name the file.
pub fn read<T>(
    path: &str,
    text: &str,
    build: impl FnOnce(Field<'_>) -> Result<T, Problem>,
) -> error::Result<T> {
    let invalid = |problem| Error::invalid(path, text, problem);
    let root = yaml::parse_one(text, Flavor::Plain).map_err(invalid)?;
    let mut file = ParsedFile { text, nodes: HashMap::default() };
    file.index(&root);
    build(Field { name: "the file", node: &root, file: &file, other_keys: OtherKeys::Refused })
        .map_err(invalid)
}

struct ParsedFile<'a> {
    text: &'a str,
    /// Every value by its place, to find the deferred ones again.
    nodes: HashMap<Span, &'a Node>,
}

impl<'a> ParsedFile<'a> {
    fn index(&mut self, node: &'a Node) {
        self.nodes.insert(node.span, node);
        // The members of an alias lie at its anchor.
        if node.alias {
            return;
        }
        for entry in node.written() {
            self.index(&entry.value);
        }
        for item in node.items() {
            self.index(item);
        }
    }
}

#[derive(Clone, Copy)]
pub struct Field<'a> {
    /// What messages call it.
    name: &'a str,
    pub(super) node: &'a Node,
    file: &'a ParsedFile<'a>,
    other_keys: OtherKeys,
}

/// What becomes of the keys of a map that the struct read from it does not have.
#[derive(Clone, Copy)]
pub enum OtherKeys {
    Refused,
    /// These belong to another struct that is read from the same map. The rest are refused.
    Only(&'static [&'static str]),
    Ignored,
}

impl<'a> Field<'a> {
    pub fn read<T: DeserializeOwned>(self) -> Result<T, Problem> {
        T::deserialize(self).map_err(|mistake| mistake.at(self.node.span))
    }

    pub fn with_other_keys(self, other_keys: OtherKeys) -> Field<'a> {
        Field { other_keys, ..self }
    }

    /// A deferred value of the same file, which messages will call `name`.
    pub fn find<T>(self, deferred: &Deferred<T>, name: &'a str) -> Result<Field<'a>, Problem> {
        match self.file.nodes.get(&deferred.span) {
            Some(node) => Ok(self.child(name, node)),
            None => Err(Problem::new(deferred.span, format!("`{name}` is not in this file"))),
        }
    }

    /// The value as a model would have it, with the spelling of its scalars.
    pub fn literal(self) -> Literal {
        Literal::of(self.node, self.file.text)
    }

    pub fn span(self) -> Span {
        self.node.span
    }

    pub fn problem(self, message: impl Into<String>) -> Problem {
        Problem::new(self.node.span, message)
    }

    /// The entries of a map. Null counts as a map with none.
    pub fn entries(self) -> Result<&'a [Entry], Problem> {
        if self.node.map().is_none() && !self.node.is_null() {
            return Err(self.must_be("a map"));
        }
        if self.node.written().iter().any(Entry::is_merge_key) {
            return Ok(self.node.entries());
        }
        // As written, since `1` and `true` are one key to YAML, and two to a rule.
        Ok(self.node.written())
    }

    pub(super) fn child(self, name: &'a str, node: &'a Node) -> Field<'a> {
        Field { name, node, file: self.file, other_keys: OtherKeys::Refused }
    }

    fn must_be(self, what: &str) -> Problem {
        self.problem(format!("`{}` must be {what}", self.name))
    }

    /// Any scalar but null, as it is spelled.
    pub(super) fn text(self) -> Result<&'a str, Problem> {
        if let Some(text) = self.node.as_str() {
            return Ok(text);
        }
        if self.node.is_collection() {
            return Err(self.must_be("text; quote it if it starts with `{` or `[`"));
        }
        if self.node.is_null() {
            return Err(self.must_be("text"));
        }
        Ok(self.node.span.of(self.file.text))
    }

    pub(super) fn flag(self) -> Result<bool, Problem> {
        match self.node.kind {
            Kind::Scalar(Scalar::Bool(flag)) => Ok(flag),
            _ => Err(self.must_be("true or false")),
        }
    }

    pub(super) fn whole_number(self) -> Result<u64, Problem> {
        self.text()?.parse().map_err(|_| self.must_be("a whole number"))
    }

    pub(super) fn choice(self, choices: &[&str]) -> Result<&'a str, Problem> {
        let text = self.text()?;
        if !choices.contains(&text) {
            let advice = wording::suggest(text, choices);
            return Err(self.problem(format!("`{}` cannot be `{text}`; {advice}", self.name)));
        }
        Ok(text)
    }

    /// The items of a list. One value counts as a list of one, and null as none.
    pub(super) fn items(self) -> Vec<Field<'a>> {
        if self.node.is_null() {
            return Vec::new();
        }
        let nodes = self.node.list().unwrap_or(std::slice::from_ref(self.node));
        nodes.iter().map(|node| self.child(self.name, node)).collect()
    }

    /// The entries in force for a struct with these fields.
    pub(super) fn struct_entries(self, fields: &[&str]) -> Result<Vec<&'a Entry>, Problem> {
        let entries = self.entries()?;
        match self.other_keys {
            OtherKeys::Refused => self.check_keys(entries, fields)?,
            OtherKeys::Only(others) => self.check_keys(entries, &[fields, others].concat())?,
            OtherKeys::Ignored => {}
        }
        Ok(fields.iter().filter_map(|name| self.node.field(name)).collect())
    }

    /// Each key must be known, and be given once at most.
    fn check_keys(self, entries: &[Entry], known: &[&str]) -> Result<(), Problem> {
        for entry in entries {
            let name = entry.key.as_str();
            if !known.contains(&name) {
                let message = format!("unknown field `{name}`; {}", wording::suggest(name, known));
                return Err(Problem::new(entry.key_span, message));
            }
        }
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
