//! Builds the tree from parser events, with the checks that PyYAML's loader adds to libyaml's.

use foldhash::HashMap;

use super::expansion::{Expansion, NodeWeight};
use super::libyaml::{Event, Parser, Token};
use super::markup::{KeyParts, Prefix};
use super::scalar::RawScalar;
use super::simple::SimpleEvents;
use super::tags::{self, SpecialKey};
use super::typing::{self, Typing};
use super::{Entry, Flavor, Kind, Map, Node, Style, hints};
use crate::base::data::{Name, Scalar};
use crate::base::span::{Problem, Span};

/// Every document of a stream.
pub fn parse(text: &str, flavor: Flavor<'_>) -> Result<Vec<Node>, Problem> {
    let mut builder = TreeBuilder::new(text, flavor);
    let mut documents = Vec::new();
    while let Token::DocumentStart = builder.next()?.token {
        documents.push(builder.document()?);
    }
    Ok(documents)
}

/// A text that may hold one document at most. With none, it is null.
pub fn parse_one(text: &str, flavor: Flavor<'_>) -> Result<Node, Problem> {
    let mut builder = TreeBuilder::new(text, flavor);
    let Token::DocumentStart = builder.next()?.token else {
        let end = Span::new(text.len(), text.len());
        return Ok(Node::new(Kind::Scalar(Scalar::Null), end, Style::Plain));
    };
    let root = builder.document()?;
    let after = builder.next()?;
    if let Token::DocumentStart = after.token {
        return Err(Problem::new(
            after.span,
            "a second document starts here, but only one is read",
        ));
    }
    Ok(root)
}

enum YamlAnchor {
    /// The anchored node is still being read.
    Unfinished,
    /// It can be repeated only as a key.
    MergeKey,
    Finished {
        node: Node,
        weight: NodeWeight,
    },
}

enum EventSource<'a> {
    Simple(SimpleEvents<'a>),
    Libyaml(Parser<'a>),
}

struct TreeBuilder<'a> {
    text: &'a str,
    flavor: Flavor<'a>,
    typing: Typing,
    events: EventSource<'a>,
    anchors: HashMap<String, YamlAnchor>,
    /// The members of all open maps and lists, so that each is allocated once, at its final size.
    entries: Vec<Entry>,
    items: Vec<Node>,
    expansion: Expansion,
}

impl<'a> TreeBuilder<'a> {
    fn new(text: &'a str, flavor: Flavor<'a>) -> TreeBuilder<'a> {
        let events = match SimpleEvents::read(text) {
            Some(events) => EventSource::Simple(events),
            None => EventSource::Libyaml(Parser::new(text)),
        };
        TreeBuilder {
            text,
            flavor,
            typing: flavor.typing(),
            events,
            anchors: HashMap::default(),
            entries: Vec::with_capacity(32),
            items: Vec::new(),
            expansion: Expansion::default(),
        }
    }

    #[inline(always)] // Hot in the profile of `check`.
    fn next(&mut self) -> Result<Event<'a>, Problem> {
        match &mut self.events {
            EventSource::Simple(events) => Ok(events.next()),
            EventSource::Libyaml(parser) => {
                parser.next().map_err(|failure| hints::explain(self.text, failure))
            }
        }
    }

    /// Takes the next event if it is an unquoted string of a simple text. Most keys and values are,
    /// and to pass each on as an `Event` would take much of the time.
    #[inline(always)] // Hot in the profile of `check`.
    fn next_plain_string(&mut self) -> Option<(&'a str, Span)> {
        let EventSource::Simple(events) = &mut self.events else { return None };
        let (text, span) = events.peek_plain()?;
        if SpecialKey::of_text(text).is_some() || !matches!(self.typing.plain(text), Ok(None)) {
            return None;
        }
        events.skip();
        Some((text, span))
    }

    #[inline(always)] // Hot in the profile of `check`.
    fn plain_string(&mut self, text: &str, span: Span, depth: usize) -> Result<Node, Problem> {
        self.expansion.add_value(depth, span)?;
        self.expansion.add_text(text);
        let kind = match self.flavor {
            Flavor::Marked(markup) => Kind::of_text(text, markup),
            _ => Kind::Scalar(Scalar::Text(text.into())),
        };
        Ok(Node::new(kind, span, Style::Plain))
    }

    fn document(&mut self) -> Result<Node, Problem> {
        self.anchors.clear();
        let event = self.next()?;
        self.node(&event, 0)
    }

    #[inline(always)] // Hot in the profile of `check`.
    fn node(&mut self, event: &Event<'_>, depth: usize) -> Result<Node, Problem> {
        match event.anchor() {
            None => self.content(event, depth),
            Some(anchor) => self.anchored(anchor, event, depth),
        }
    }

    fn anchored(&mut self, anchor: &str, event: &Event<'_>, depth: usize) -> Result<Node, Problem> {
        self.define(anchor, YamlAnchor::Unfinished, event.span)?;
        let before = self.expansion.start_anchor();
        let node = self.content(event, depth)?;
        let weight = self.expansion.end_anchor(before, depth);
        self.anchors.insert(anchor.to_owned(), YamlAnchor::Finished { node: node.clone(), weight });
        Ok(node)
    }

    fn define(&mut self, name: &str, anchor: YamlAnchor, span: Span) -> Result<(), Problem> {
        match self.anchors.insert(name.to_owned(), anchor) {
            Some(_) if self.typing.refuses_reused_anchors => {
                Err(Problem::new(span, format!("the anchor `&{name}` is defined twice")))
            }
            _ => Ok(()),
        }
    }

    fn content(&mut self, event: &Event<'_>, depth: usize) -> Result<Node, Problem> {
        let (token, span) = (&event.token, event.span);
        let is_typed_by_text = tags::is_typed_by_text(token, event.tag());
        let tag = match event.tag() {
            None | Some(tags::NON_SPECIFIC) => None,
            Some(tag) => Some(self.standard_tag(tag, token, span)?),
        };
        self.expansion.add_value(depth, span)?;
        match *token {
            Token::Scalar(ref text, style) => {
                self.expansion.add_text(text);
                let scalar = RawScalar { text, style, tag, is_typed_by_text, span };
                scalar.into_node(self.text, self.flavor, self.typing)
            }
            Token::Alias(ref name) => self.alias(name, span, depth),
            Token::ListStart(style) => self.list(span, style, depth),
            Token::MapStart(style) => self.map(span, style, depth),
            _ => Err(Problem::new(span, "a value is missing")),
        }
    }

    /// The name of a tag without its namespace. An unknown one that is allowed counts as `str`.
    fn standard_tag<'t>(
        &self,
        tag: &'t str,
        token: &Token<'_>,
        span: Span,
    ) -> Result<&'t str, Problem> {
        let fitting: &[&str] = match token {
            Token::ListStart(_) => &["seq", "omap", "pairs"],
            Token::MapStart(_) => &["map", "set"],
            _ => &["str", "int", "float", "bool", "null", "timestamp", "binary"],
        };
        if let Some(name) = tag.strip_prefix(tags::STANDARD)
            && fitting.contains(&name)
        {
            return Ok(name);
        }
        if let Flavor::Marked(markup) = self.flavor {
            markup.check_unknown_tag(tag).map_err(|message| Problem::new(span, message))?;
        }
        Ok("str")
    }

    fn alias(&mut self, name: &str, span: Span, depth: usize) -> Result<Node, Problem> {
        match self.anchors.get(name) {
            Some(YamlAnchor::Finished { node, weight }) => {
                self.expansion.add_alias(*weight, depth, span)?;
                Ok(Node { span, alias: true, ..node.clone() })
            }
            Some(YamlAnchor::Unfinished) => {
                Err(Problem::new(span, format!("the alias `*{name}` is inside its own anchor")))
            }
            Some(YamlAnchor::MergeKey) => {
                Err(Problem::new(span, format!("the alias `*{name}` is a merge key, not a value")))
            }
            None => Err(Problem::new(span, format!("the alias `*{name}` has no anchor before it"))),
        }
    }

    #[inline(never)] // Inside `content`, it would slow the way of each scalar.
    fn list(&mut self, mut span: Span, style: Style, depth: usize) -> Result<Node, Problem> {
        let first = self.items.len();
        loop {
            if let Some((text, own)) = self.next_plain_string() {
                let item = self.plain_string(text, own, depth + 1)?;
                span.end = own.end;
                self.items.push(item);
                continue;
            }
            let event = self.next()?;
            if let Token::End = event.token {
                let items = self.items.drain(first..).collect();
                return Ok(Node::new(Kind::List(items), closed(span, style, event.span), style));
            }
            let item = self.node(&event, depth + 1)?;
            span.end = item.span.end;
            self.items.push(item);
        }
    }

    #[inline(never)] // As for `list`.
    fn map(&mut self, mut span: Span, style: Style, depth: usize) -> Result<Node, Problem> {
        let first = self.entries.len();
        loop {
            let (key, key_span) = if let Some((text, own)) = self.next_plain_string() {
                (Name::new(text), own)
            } else {
                let event = self.next()?;
                if let Token::End = event.token {
                    let written = self.entries.drain(first..).collect();
                    let map = Map::from_written(written, self.flavor)?;
                    return Ok(Node::new(Kind::Map(map), closed(span, style, event.span), style));
                }
                let own = event.span;
                (self.key(event, depth + 1)?, own)
            };
            let KeyParts { name, prefix } = match self.flavor {
                Flavor::Marked(markup) => markup.read_key(key),
                _ => KeyParts { name: self.name_as_written(key, key_span), prefix: Prefix::None },
            };
            let value = if let Some((text, own)) = self.next_plain_string() {
                self.plain_string(text, own, depth + 1)?
            } else {
                let event = self.next()?;
                self.node(&event, depth + 1)?
            };
            span.end = value.span.end;
            self.entries.push(Entry { key, name, prefix, key_span, value });
        }
    }

    fn key(&mut self, mut event: Event<'_>, depth: usize) -> Result<Name, Problem> {
        match self.special_key(&event) {
            Some(SpecialKey::Merge) => {
                if let Some(anchor) = event.anchor() {
                    self.define(anchor, YamlAnchor::MergeKey, event.span)?;
                }
                return Ok(Name::typed(tags::MERGE_KEY));
            }
            Some(SpecialKey::Value) => {
                event.properties.get_or_insert_default().tag =
                    Some(format!("{}str", tags::STANDARD));
            }
            None => {}
        }
        if let Some(name) = self.simple_key(&event) {
            return Ok(name);
        }
        let node = self.node(&event, depth)?;
        if let Some(text) = node.as_str() {
            return Ok(Name::new(text));
        }
        if let Kind::Scalar(scalar) = &node.kind {
            return Ok(Name::typed(&scalar.to_string()));
        }
        let message = "a map or a list cannot be a key; quote text such as `{{ x }}`";
        Err(Problem::new(node.span, message))
    }

    /// Outside a model, readers disagree on what `on` or `1.10` is, so a key is known by its text.
    fn name_as_written(&self, key: Name, span: Span) -> Name {
        let written = span.of(self.text);
        if key.is_typed() && !written.is_empty() && matches!(typing::plain(written), Ok(Some(_))) {
            return Name::new(written);
        }
        key.plain()
    }

    fn special_key(&self, event: &Event<'_>) -> Option<SpecialKey> {
        if let Token::Scalar(text, _) = &event.token
            && !self.typing.quotes_disarm_merge_key
        {
            return (text == tags::MERGE_KEY).then_some(SpecialKey::Merge);
        }
        let Token::Alias(name) = &event.token else { return SpecialKey::of(event) };
        matches!(self.anchors.get(name), Some(YamlAnchor::MergeKey)).then_some(SpecialKey::Merge)
    }

    /// Nearly every key is a plain string, which needs no node.
    fn simple_key(&self, event: &Event<'_>) -> Option<Name> {
        let Event { token: Token::Scalar(text, Style::Plain), properties: None, .. } = event else {
            return None;
        };
        matches!(self.typing.plain(text), Ok(None)).then(|| Name::new(text))
    }
}

/// Adds the closing bracket. libyaml ends other collections at the next token, past any comments.
fn closed(members: Span, style: Style, end: Span) -> Span {
    if style == Style::Flow && end.start < end.end {
        Span { start: members.start, end: end.end }
    } else {
        members
    }
}
