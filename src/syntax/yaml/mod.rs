//! YAML as reclass reads it, in a tree that knows the bytes of every key and value.

mod build;
pub mod emit;
mod libyaml;
pub mod search;
pub mod typing;

use std::sync::Arc;

pub use build::{Flavor, parse, parse_one};
use foldhash::HashMap;

use crate::base::data::{Name, Scalar, Value};
use crate::base::key::Segment;
use crate::base::span::Span;
use crate::syntax::reference::{Prefix, Syntax, Template};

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
    Map(Arc<Map>),
}

#[derive(Debug)]
pub struct Map {
    /// What is in force once duplicates and merge keys are settled.
    pub entries: Box<[Entry]>,
    /// The entries as they stand in the file, if that is different.
    written: Option<Box<[Entry]>>,
    /// Positions by name, for large maps.
    index: Option<Box<HashMap<Name, u32>>>,
    /// Two entries have one name, as `k` and `~k` do.
    pub layered: bool,
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// As written, with its prefix.
    pub key: Name,
    pub name: Name,
    pub prefix: Prefix,
    pub key_span: Span,
    pub value: Node,
}

impl Map {
    fn new(entries: Box<[Entry]>, written: Option<Box<[Entry]>>) -> Map {
        let positions = || entries.iter().zip(0..).map(|(entry, at)| (entry.name, at)).collect();
        let index: Option<Box<HashMap<Name, u32>>> =
            (entries.len() > 24).then(|| Box::new(positions()));
        let layered = match &index {
            Some(index) => index.len() < entries.len(),
            None => (1..entries.len())
                .any(|at| entries[..at].iter().any(|entry| entry.name == entries[at].name)),
        };
        Map { entries, written, index, layered }
    }

    pub fn written(&self) -> &[Entry] {
        self.written.as_deref().unwrap_or(&self.entries)
    }

    /// Whether it has duplicate keys or a merge key.
    pub fn is_irregular(&self) -> bool {
        self.written.is_some()
    }

    /// The entry with this name, whatever its prefix. A name with a prefix finds just that entry.
    pub fn get(&self, name: Name) -> Option<&Entry> {
        match self.index.as_ref().and_then(|index| index.get(&name)) {
            Some(&at) => self.entries.get(at as usize),
            None if self.index.is_some() && name.as_str().starts_with(char::is_alphanumeric) => {
                None
            }
            None => self.entries.iter().rfind(|entry| entry.name == name || entry.key == name),
        }
    }

    /// Every layer that this map has for a name.
    pub fn all(&self, name: Name) -> impl Iterator<Item = &Entry> {
        let candidates = match self.layered {
            true => &self.entries[..],
            false => self.get(name).map_or(&[][..], std::slice::from_ref),
        };
        candidates.iter().filter(move |entry| entry.name == name)
    }
}

impl Entry {
    pub fn is_merge_key(&self) -> bool {
        self.key.is_typed() && self.key.as_str() == "<<"
    }

    /// The key, and the value too if it is on the same line.
    pub fn span(&self, text: &str) -> Span {
        let whole = Span { start: self.key_span.start, end: self.value.span.end };
        let one_line = whole.start < whole.end && !whole.of(text).contains('\n');
        if one_line { whole } else { self.key_span }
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
    pub fn from_value(value: &Value, syntax: &Syntax) -> Node {
        let entry = |(key, value): &(Name, Value)| {
            let (name, prefix) = syntax.split_key(*key);
            let value = Node::from_value(value, syntax);
            Entry { key: *key, name, prefix, key_span: Span::default(), value }
        };
        let kind = match value {
            Value::Scalar(Scalar::Text(text)) if syntax.is_template(text) => {
                Kind::Template(Arc::new(syntax.template(text)))
            }
            Value::Scalar(scalar) => Kind::Scalar(scalar.clone()),
            Value::List(items) => {
                Kind::List(items.iter().map(|item| Node::from_value(item, syntax)).collect())
            }
            Value::Map(entries) => {
                Kind::Map(Arc::new(Map::new(entries.iter().map(entry).collect(), None)))
            }
        };
        Node::new(kind, Span::default(), Style::Block)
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

    /// A string as written, with its references unexpanded.
    pub fn as_str(&self) -> Option<&str> {
        match &self.kind {
            Kind::Scalar(scalar) => scalar.as_str(),
            Kind::Template(template) => Some(&template.text),
            _ => None,
        }
    }

    /// The entry with exactly this key.
    pub fn field(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| entry.key.as_str() == key)
    }

    pub fn get(&self, key: &[Segment]) -> Option<&Node> {
        key.iter().try_fold(self, |node, segment| match *segment {
            Segment::Name(name) => Some(&node.map()?.get(name)?.value),
            Segment::Index(index) => node.items().get(index),
            Segment::Named(_) => None,
        })
    }

    pub fn entry(&self, key: &[Segment]) -> Option<&Entry> {
        let (last, parent) = key.split_last()?;
        self.get(parent)?.map()?.get(last.as_name()?)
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

    /// Visits all that is written here, dead duplicates too, but does not follow aliases.
    pub fn each_written<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        match &self.kind {
            _ if self.alias => return,
            Kind::Map(map) => {
                map.written().iter().for_each(|entry| entry.value.each_written(visit))
            }
            Kind::List(items) => items.iter().for_each(|item| item.each_written(visit)),
            Kind::Scalar(_) | Kind::Template(_) => {}
        }
        visit(self);
    }

    /// Visits the strings in force that hold references.
    pub fn each_template<'a>(&'a self, visit: &mut impl FnMut(&'a Node, &'a Template)) {
        match &self.kind {
            _ if self.inert => {}
            Kind::Template(template) => visit(self, template),
            Kind::Map(map) => map.entries.iter().for_each(|entry| entry.value.each_template(visit)),
            _ => self.items().iter().for_each(|item| item.each_template(visit)),
        }
    }

    /// Visits this node and all that is in force below it, each with its key as written.
    pub fn walk<'a>(
        &'a self,
        key: &mut Vec<Segment>,
        visit: &mut impl FnMut(&[Segment], &'a Node),
    ) {
        visit(key, self);
        let entries =
            self.entries().iter().map(|entry| (Segment::Name(entry.key.plain()), &entry.value));
        let items = self.items().iter().enumerate().map(|(at, item)| (Segment::Index(at), item));
        for (segment, node) in entries.chain(items) {
            key.push(segment);
            node.walk(key, visit);
            key.pop();
        }
    }
}
