//! A node of the tree, how to look into it and go through it, and its form as plain data.

use std::borrow::Cow;
use std::sync::Arc;

use super::markup::{KeyParts, Template};
use super::{Entry, Map, Markup};
use crate::base::data::{Name, Scalar, Value};
use crate::base::key::Segment;
use crate::base::span::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    Single,
    Double,
    /// An indented map or list, or a scalar after `|` or `>`.
    Block,
    Flow,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub kind: Kind,
    /// Includes an anchor or a tag. For an alias it is the alias; its members lie at the anchor.
    pub span: Span,
    pub style: Style,
    pub alias: bool,
    /// Nothing in it needs resolving, so every view shares it as it stands.
    pub inert: bool,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Scalar(Scalar),
    Template(Arc<Template>),
    List(Arc<[Node]>),
    Map(Map),
}

impl Kind {
    /// A template if the markup makes one of the string.
    pub(super) fn of_text(text: &str, markup: &dyn Markup) -> Kind {
        match markup.read_string(text) {
            Some(template) => Kind::Template(template),
            None => Kind::Scalar(Scalar::Text(text.into())),
        }
    }
}

impl Node {
    pub fn new(kind: Kind, span: Span, style: Style) -> Node {
        let inert = match &kind {
            Kind::Scalar(_) => true,
            Kind::Template(_) => false,
            Kind::List(items) => items.iter().all(|item| item.inert),
            Kind::Map(map) => map.entries.iter().all(|entry| {
                entry.value.inert && entry.key == entry.name && !entry.name.as_str().is_empty()
            }),
        };
        Node { kind, span, style, alias: false, inert }
    }

    /// A tree for data that no file holds.
    pub fn from_value(value: &Value, markup: &dyn Markup) -> Node {
        Node::from_value_at(value, markup, Span::default())
    }

    /// The same for data that stems from some text. All of it counts as written at `span`.
    pub fn from_value_at(value: &Value, markup: &dyn Markup, span: Span) -> Node {
        let kind = match value {
            Value::Scalar(Scalar::Text(text)) => Kind::of_text(text, markup),
            Value::Scalar(scalar) => Kind::Scalar(scalar.clone()),
            Value::List(items) => Kind::List(
                items.iter().map(|item| Node::from_value_at(item, markup, span)).collect(),
            ),
            Value::Map(entries) => {
                let entries =
                    entries.iter().map(|(key, value)| entry_from_value(*key, value, markup, span));
                Kind::Map(Map::new(entries.collect()))
            }
        };
        Node::new(kind, span, Style::Block)
    }

    pub fn map(&self) -> Option<&Map> {
        match &self.kind {
            Kind::Map(map) => Some(map),
            _ => None,
        }
    }

    pub fn list(&self) -> Option<&[Node]> {
        match &self.kind {
            Kind::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn template(&self) -> Option<&Template> {
        match &self.kind {
            Kind::Template(template) => Some(template),
            _ => None,
        }
    }

    /// Whether it is one reference and nothing else, and so a copy of another value.
    pub fn is_one_reference(&self) -> bool {
        matches!(self.template().map(Template::pieces), Some([only]) if only.is_reference())
    }

    pub fn entries(&self) -> &[Entry] {
        self.map().map_or(&[], |map| &map.entries)
    }

    pub fn items(&self) -> &[Node] {
        self.list().unwrap_or(&[])
    }

    /// A map's entries as the file has them, with duplicates and merge keys.
    pub fn written(&self) -> &[Entry] {
        self.map().map_or(&[], |map| map.written())
    }

    pub fn is_null(&self) -> bool {
        matches!(self.kind, Kind::Scalar(Scalar::Null))
    }

    pub fn is_collection(&self) -> bool {
        matches!(self.kind, Kind::List(_) | Kind::Map(_))
    }

    /// Whether it is an alias or has an anchor. `source` is the text of its file.
    pub fn is_shared(&self, source: &str) -> bool {
        let mut properties = self.span.of(source).split_whitespace();
        let after_tag = properties.find(|word| !word.starts_with('!'));
        self.alias || after_tag.is_some_and(|word| word.starts_with('&'))
    }

    /// Whether it is an alias, or has one at any depth.
    pub fn holds_alias(&self) -> bool {
        self.alias
            || self.items().iter().any(Node::holds_alias)
            || self.written().iter().any(|entry| entry.value.holds_alias())
    }

    /// A string as written, with its references unexpanded.
    pub fn as_str(&self) -> Option<&str> {
        match &self.kind {
            Kind::Scalar(scalar) => scalar.as_str(),
            Kind::Template(template) => Some(&template.text),
            _ => None,
        }
    }

    /// The text of a string, or that which any other scalar is shown as.
    pub fn spelling(&self) -> Option<Cow<'_, str>> {
        match (self.as_str(), &self.kind) {
            (Some(text), _) => Some(text.into()),
            (None, Kind::Scalar(scalar)) => Some(scalar.to_string().into()),
            (None, _) => None,
        }
    }

    /// The entry with exactly this key.
    pub fn field(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| entry.key.as_str() == key)
    }

    pub fn get(&self, key: &[Segment]) -> Option<&Node> {
        let mut node = self;
        for segment in key {
            node = match *segment {
                Segment::Name(name) => &node.map()?.get(name)?.value,
                Segment::Index(index) => node.items().get(index)?,
                Segment::Named(_) => return None,
            };
        }
        Some(node)
    }

    pub fn entry(&self, key: &[Segment]) -> Option<&Entry> {
        let (last, parent) = key.split_last()?;
        self.get(parent)?.map()?.get(last.as_name()?)
    }

    /// What `Value::resembles` says of its data, with no copy of a string.
    pub fn resembles(&self, other: &Value) -> bool {
        match (self.as_str(), other) {
            (Some(own), Value::Scalar(Scalar::Text(other))) => own == other,
            _ => self.to_value().resembles(other),
        }
    }

    /// The data as written: prefixes stay in keys, and references are text.
    pub fn to_value(&self) -> Value {
        match &self.kind {
            Kind::Scalar(scalar) => Value::Scalar(scalar.clone()),
            Kind::Template(template) => Value::text(&template.text),
            Kind::List(items) => Value::List(items.iter().map(Node::to_value).collect()),
            Kind::Map(map) => Value::Map(
                map.entries.iter().map(|entry| (entry.key, entry.value.to_value())).collect(),
            ),
        }
    }
}

/// The ways to go through a tree: as it is written, or as it is in force.
impl Node {
    /// Visits all that is written here, dead duplicates too, but does not follow aliases. Members
    /// come before their collection.
    pub fn each_written<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        if self.alias {
            return;
        }
        for entry in self.written() {
            entry.value.each_written(visit);
        }
        for item in self.items() {
            item.each_written(visit);
        }
        visit(self);
    }

    /// Visits the templates in force.
    pub fn each_template<'a>(&'a self, visit: &mut impl FnMut(&'a Node, &'a Template)) {
        if self.inert {
            return;
        }
        match &self.kind {
            Kind::Template(template) => visit(self, template),
            Kind::Map(map) => {
                for entry in map.entries.iter() {
                    entry.value.each_template(visit);
                }
            }
            Kind::List(items) => {
                for item in items.iter() {
                    item.each_template(visit);
                }
            }
            Kind::Scalar(_) => {}
        }
    }

    /// Visits this node and all that is in force below it, each with its key as written.
    pub fn walk<'a>(
        &'a self,
        key: &mut Vec<Segment>,
        visit: &mut impl FnMut(&[Segment], &'a Node),
    ) {
        visit(key, self);
        for entry in self.entries() {
            key.push(Segment::Name(entry.key.plain()));
            entry.value.walk(key, visit);
            key.pop();
        }
        for (index, item) in self.items().iter().enumerate() {
            key.push(Segment::Index(index));
            item.walk(key, visit);
            key.pop();
        }
    }
}

fn entry_from_value(key: Name, value: &Value, markup: &dyn Markup, span: Span) -> Entry {
    let KeyParts { name, prefix } = markup.read_key(key);
    Entry { key, name, prefix, key_span: span, value: Node::from_value_at(value, markup, span) }
}
