//! Reads settings and rules from the YAML tree, so that every mistake has its line, and values
//! are typed as they are in a model.

use foldhash::HashSet;

use crate::base::data::Scalar;
use crate::base::error::{Error, Result};
use crate::base::severity::Severity;
use crate::base::span::{Problem, Span};
use crate::base::wording;
use crate::syntax::yaml::{self, Entry, Flavor, Kind, Node};

type Read<T> = std::result::Result<T, Problem>;

/// Parses a file and interprets it with `build`.
pub fn read<T>(path: &str, text: &str, build: impl FnOnce(Field<'_>) -> Read<T>) -> Result<T> {
    let root = yaml::parse_one(text, Flavor::Plain);
    root.and_then(|node| build(Field { name: "the file", node: &node, source: text }))
        .map_err(|problem| Error::invalid(path, text, problem))
}

#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub name: &'a str,
    pub node: &'a Node,
    pub source: &'a str,
}

#[derive(Clone, Copy)]
pub struct Fields<'a>(Field<'a>);

impl<'a> Field<'a> {
    pub fn problem(self, message: impl Into<String>) -> Problem {
        Problem::new(self.node.span, message)
    }

    fn must_be(self, what: &str) -> Problem {
        self.problem(format!("`{}` must be {what}", self.name))
    }

    /// Any scalar but null, as it is spelled.
    pub fn text(self) -> Read<&'a str> {
        match self.node.as_str() {
            Some(text) => Ok(text),
            None if self.node.is_collection() => {
                Err(self.must_be("text; quote it if it starts with `{` or `[`"))
            }
            None if self.node.is_null() => Err(self.must_be("text")),
            None => Ok(self.node.span.of(self.source)),
        }
    }

    pub fn parse<T>(self, parse: impl FnOnce(&str) -> std::result::Result<T, String>) -> Read<T> {
        parse(self.text()?).map_err(|message| self.problem(message))
    }

    pub fn flag(self) -> Read<bool> {
        match self.node.kind {
            Kind::Scalar(Scalar::Bool(flag)) => Ok(flag),
            _ => Err(self.must_be("true or false")),
        }
    }

    pub fn choice(self, choices: &[&str]) -> Read<&'a str> {
        let text = self.text()?;
        match choices.contains(&text) {
            true => Ok(text),
            false => Err(self.problem(format!(
                "`{}` cannot be `{text}`; {}",
                self.name,
                wording::suggest(text, choices)
            ))),
        }
    }

    pub fn severity(self) -> Read<Severity> {
        let all = [Severity::Off, Severity::Warning, Severity::Error];
        let name = self.choice(&all.map(Severity::name))?;
        Ok(all.into_iter().find(|severity| severity.name() == name).unwrap_or(Severity::Off))
    }

    /// The items of a list. One value counts as a list of one, and null as none.
    pub fn items(self) -> impl Iterator<Item = Field<'a>> {
        let single = if self.node.is_null() { &[] } else { std::slice::from_ref(self.node) };
        self.node.list().unwrap_or(single).iter().map(move |node| Field { node, ..self })
    }

    /// The entries of a map, each with the place of its key.
    pub fn entries(self) -> Read<impl Iterator<Item = (Span, Field<'a>)>> {
        if self.node.map().is_none() && !self.node.is_null() {
            return Err(self.must_be("a map"));
        }
        // As written, since `1` and `true` are one key to YAML, and two to a rule.
        let written = self.node.written();
        let entries =
            if written.iter().any(Entry::is_merge_key) { self.node.entries() } else { written }
                .iter();
        Ok(entries.map(move |entry| {
            (entry.key_span, Field { name: entry.key.as_str(), node: &entry.value, ..self })
        }))
    }

    /// A map with any fields.
    pub fn open_fields(self) -> Read<Fields<'a>> {
        self.entries().map(|_| Fields(self))
    }

    /// A map with these fields only, each at most once.
    pub fn fields(self, known: &[&str]) -> Read<Fields<'a>> {
        if let Some((span, field)) = self.entries()?.find(|(_, field)| !known.contains(&field.name))
        {
            let advice = wording::suggest(field.name, known);
            return Err(Problem::new(span, format!("unknown field `{}`; {advice}", field.name)));
        }
        let mut seen = HashSet::default();
        match self.node.written().iter().find(|entry| !seen.insert(entry.key)) {
            Some(entry) => Err(Problem::new(
                entry.key_span,
                format!("the field `{}` is given twice", entry.key),
            )),
            None => Ok(Fields(self)),
        }
    }
}

impl<'a> Fields<'a> {
    pub fn get(self, name: &'a str) -> Option<Field<'a>> {
        self.0.node.field(name).map(|entry| Field { name, node: &entry.value, ..self.0 })
    }

    pub fn need(self, name: &'a str) -> Read<Field<'a>> {
        self.get(name).ok_or_else(|| self.0.problem(format!("the field `{name}` is missing")))
    }

    pub fn text(self, name: &'a str) -> Read<Option<String>> {
        let given = self.get(name).filter(|field| !field.node.is_null());
        given.map(|field| field.text().map(str::to_owned)).transpose()
    }

    pub fn flag(self, name: &'a str, default: bool) -> Read<bool> {
        self.get(name).filter(|field| !field.node.is_null()).map_or(Ok(default), Field::flag)
    }

    pub fn list<T>(
        self,
        name: &'a str,
        parse: impl Fn(&str) -> std::result::Result<T, String>,
    ) -> Read<Vec<T>> {
        self.get(name).into_iter().flat_map(Field::items).map(|item| item.parse(&parse)).collect()
    }

    pub fn texts(self, name: &'a str) -> Read<Vec<String>> {
        self.list(name, |text| Ok(text.to_owned()))
    }
}
