//! Builds the tree from parser events, with the checks that PyYAML's loader adds to libyaml's.

use std::sync::Arc;

use compact_str::CompactString;
use foldhash::HashMap;

use super::libyaml::{Event, Parser, Token};
use super::{Entry, Kind, Map, Node, Style, typing};
use crate::base::data::{Name, Scalar};
use crate::base::limits;
use crate::base::span::{Problem, Span};
use crate::syntax::reference::{Prefix, Syntax};

#[derive(Clone, Copy)]
pub enum Flavor<'a> {
    /// A class or a node: strings hold references, and keys have prefixes.
    Reclass(&'a Syntax),
    /// Any other YAML. Its reader may know tags that reclass does not.
    Plain,
    Json,
    /// A template whose tags are masked byte for byte. Scalars are read from this original.
    Masked(&'a str),
}

/// Every document of a stream.
pub fn parse(text: &str, flavor: Flavor<'_>) -> Result<Vec<Node>, Problem> {
    let mut builder = Builder::new(text, flavor);
    let mut documents = Vec::new();
    while let Token::DocumentStart = builder.next()?.token {
        documents.push(builder.document()?);
    }
    Ok(documents)
}

/// A text that may hold one document at most.
pub fn parse_one(text: &str, flavor: Flavor<'_>) -> Result<Node, Problem> {
    let mut builder = Builder::new(text, flavor);
    let Token::DocumentStart = builder.next()?.token else {
        return Ok(Node::new(
            Kind::Scalar(Scalar::Null),
            Span::new(text.len(), text.len()),
            Style::Plain,
        ));
    };
    let root = builder.document()?;
    match builder.next()? {
        Event { token: Token::DocumentStart, span, .. } => {
            Err(Problem::new(span, "a second document starts here, but only one is read"))
        }
        _ => Ok(root),
    }
}

struct Anchored {
    node: Node,
    values: u64,
    bytes: u64,
    height: usize,
}

struct Builder<'a> {
    text: &'a str,
    flavor: Flavor<'a>,
    parser: Parser<'a>,
    /// `None` while the anchored node is still being read.
    anchors: HashMap<String, Option<Anchored>>,
    entries: Vec<Entry>,
    items: Vec<Node>,
    /// The size so far with aliases expanded, and the share of the aliases.
    values: u64,
    bytes: u64,
    aliased: u64,
    deepest: usize,
}

impl<'a> Builder<'a> {
    fn new(text: &'a str, flavor: Flavor<'a>) -> Builder<'a> {
        Builder {
            text,
            flavor,
            parser: Parser::new(text),
            anchors: HashMap::default(),
            entries: Vec::with_capacity(32),
            items: Vec::new(),
            values: 0,
            bytes: 0,
            aliased: 0,
            deepest: 0,
        }
    }

    fn next(&mut self) -> Result<Event, Problem> {
        self.parser.next().map_err(|problem| explain(self.text, problem))
    }

    fn document(&mut self) -> Result<Node, Problem> {
        self.anchors.clear();
        let event = self.next()?;
        self.node(event, 0)
    }

    fn node(&mut self, mut event: Event, depth: usize) -> Result<Node, Problem> {
        let Some(anchor) = event.anchor.take() else { return self.content(event, depth) };
        if self.anchors.insert(anchor.clone(), None).is_some() {
            return Err(Problem::new(
                event.span,
                format!("the anchor `&{anchor}` is defined twice"),
            ));
        }
        let (values, bytes, deepest) = (self.values, self.bytes, std::mem::take(&mut self.deepest));
        let node = self.content(event, depth)?;
        let (values, bytes, height) =
            (self.values - values, self.bytes - bytes, self.deepest - depth);
        self.deepest = self.deepest.max(deepest);
        self.anchors.insert(anchor, Some(Anchored { node: node.clone(), values, bytes, height }));
        Ok(node)
    }

    fn content(&mut self, event: Event, depth: usize) -> Result<Node, Problem> {
        let Event { token, span, tag, .. } = event;
        let tag = self.known_tag(tag.as_deref(), &token, span)?;
        self.grow(1, depth, span)?;
        match token {
            Token::Scalar(text, style) => self.scalar(text, style, tag, span),
            Token::Alias(name) => self.alias(&name, span, depth),
            Token::ListStart(style) => self.list(span, style, depth),
            Token::MapStart(style) => self.map(span, style, depth),
            _ => Err(Problem::new(span, "a value is missing")),
        }
    }

    fn grow(&mut self, values: u64, depth: usize, span: Span) -> Result<(), Problem> {
        self.values += values;
        self.deepest = self.deepest.max(depth);
        let (what, limit, unit) = if depth > limits::NESTING {
            ("nesting", limits::NESTING as u64, "levels")
        } else if self.aliased > limits::ALIAS_VALUES {
            ("alias expansion", limits::ALIAS_VALUES, "values")
        } else if self.bytes > limits::VIEW_TEXT_BYTES {
            ("alias expansion", limits::VIEW_TEXT_BYTES >> 20, "MiB")
        } else if self.values > limits::FILE_VALUES {
            ("the file", limits::FILE_VALUES, "values")
        } else {
            return Ok(());
        };
        Err(Problem::new(span, format!("{what} is past the limit of {limit} {unit}")))
    }

    /// The name of a standard tag, without its namespace.
    fn known_tag<'t>(
        &self,
        tag: Option<&'t str>,
        token: &Token,
        span: Span,
    ) -> Result<Option<&'t str>, Problem> {
        let Some(tag) = tag.filter(|tag| *tag != "!") else { return Ok(None) };
        let fitting: &[&str] = match token {
            Token::ListStart(_) => &["seq", "omap", "pairs"],
            Token::MapStart(_) => &["map", "set"],
            _ => &["str", "int", "float", "bool", "null", "timestamp", "binary"],
        };
        match (tag.strip_prefix("tag:yaml.org,2002:"), self.flavor) {
            (Some(name), _) if fitting.contains(&name) => Ok(Some(name)),
            (_, Flavor::Reclass(_)) => {
                Err(Problem::new(span, format!("reclass does not know the tag `{tag}` here")))
            }
            _ => Ok(Some("str")),
        }
    }

    fn scalar(
        &mut self,
        text: CompactString,
        style: Style,
        tag: Option<&str>,
        mut span: Span,
    ) -> Result<Node, Problem> {
        self.bytes += text.len() as u64;
        if style == Style::Block {
            span = trim_block(self.text, span);
        }
        let scalar = match (self.flavor, style, tag) {
            (Flavor::Masked(original), ..) if span.of(original) != span.of(self.text) => {
                Ok(Scalar::Text(unmask(span.of(original), style)))
            }
            (Flavor::Json, Style::Plain, _) => Ok(typing::json(&text)),
            (Flavor::Json, ..) => Ok(Scalar::Text(text)),
            (_, _, Some(tag)) => typing::tagged(tag, text),
            (_, Style::Plain, None) => {
                typing::plain(&text).map(|typed| typed.unwrap_or(Scalar::Text(text)))
            }
            _ => Ok(Scalar::Text(text)),
        };
        let kind = match (scalar.map_err(|message| Problem::new(span, message))?, self.flavor) {
            (Scalar::Text(text), Flavor::Reclass(syntax)) if syntax.is_template(&text) => {
                Kind::Template(Arc::new(syntax.template(&text)))
            }
            (scalar, _) => Kind::Scalar(scalar),
        };
        Ok(Node::new(kind, span, style))
    }

    fn alias(&mut self, name: &str, span: Span, depth: usize) -> Result<Node, Problem> {
        let anchored = match self.anchors.get(name) {
            Some(Some(anchored)) => anchored,
            Some(None) => {
                return Err(Problem::new(
                    span,
                    format!("the alias `*{name}` is inside its own anchor"),
                ));
            }
            None => {
                return Err(Problem::new(
                    span,
                    format!("the alias `*{name}` has no anchor before it"),
                ));
            }
        };
        let node = Node { span, alias: true, ..anchored.node.clone() };
        self.aliased += anchored.values;
        self.bytes += anchored.bytes;
        self.grow(anchored.values, depth + anchored.height, span)?;
        Ok(node)
    }

    fn list(&mut self, mut span: Span, style: Style, depth: usize) -> Result<Node, Problem> {
        let first = self.items.len();
        loop {
            let event = self.next()?;
            if let Token::End = event.token {
                self.close(&mut span, style, event.span);
                return Ok(Node::new(Kind::List(self.items.drain(first..).collect()), span, style));
            }
            let item = self.node(event, depth + 1)?;
            span.end = item.span.end;
            self.items.push(item);
        }
    }

    fn map(&mut self, mut span: Span, style: Style, depth: usize) -> Result<Node, Problem> {
        let first = self.entries.len();
        loop {
            let event = self.next()?;
            if let Token::End = event.token {
                self.close(&mut span, style, event.span);
                let map = settle(self.entries.drain(first..).collect())?;
                return Ok(Node::new(Kind::Map(Arc::new(map)), span, style));
            }
            let key_span = event.span;
            let key = self.key(event, depth + 1)?;
            let (name, prefix) = match self.flavor {
                Flavor::Reclass(syntax) => syntax.split_key(key),
                _ => (key.plain(), Prefix::None),
            };
            let event = self.next()?;
            let value = self.node(event, depth + 1)?;
            span.end = value.span.end;
            self.entries.push(Entry { key, name, prefix, key_span, value });
        }
    }

    /// libyaml ends other collections at the next token, past any comments.
    fn close(&self, span: &mut Span, style: Style, end: Span) {
        if style == Style::Flow && end.start < end.end {
            span.end = end.end;
        }
    }

    fn key(&mut self, event: Event, depth: usize) -> Result<Name, Problem> {
        if let Event { token: Token::Scalar(text, Style::Plain), tag: None, anchor: None, .. } =
            &event
        {
            match text.as_str() {
                "<<" => return Ok(Name::typed(text)),
                "=" => return Ok(Name::new(text)),
                _ if matches!(self.flavor, Flavor::Masked(_)) => {}
                _ if matches!(typing::plain(text), Ok(None)) => return Ok(Name::new(text)),
                _ => {}
            }
        }
        let node = self.node(event, depth)?;
        match (node.as_str(), &node.kind) {
            (Some(text), _) => Ok(Name::new(text)),
            (None, Kind::Scalar(scalar)) => Ok(Name::typed(&scalar.to_string())),
            _ => Err(Problem::new(
                node.span,
                "a map or a list cannot be a key; quote text such as `{{ x }}`",
            )),
        }
    }
}

/// Applies merge keys and lets the last of equal keys win, at the first one's position.
fn settle(written: Box<[Entry]>) -> Result<Map, Problem> {
    let map = Map::new(written, None);
    if !map.layered && !map.entries.iter().any(|entry| entry.key.is_typed()) {
        return Ok(map);
    }
    let written = map.entries;
    let mut merged: Vec<&Entry> = Vec::new();
    for entry in written.iter().filter(|entry| entry.is_merge_key()) {
        for source in entry.value.list().unwrap_or(std::slice::from_ref(&entry.value)).iter().rev()
        {
            let problem = || Problem::new(source.span, "`<<` needs a map or a list of maps");
            merged.extend(&source.map().ok_or_else(problem)?.entries);
        }
    }
    let mut entries: Vec<Entry> = Vec::new();
    let mut positions: HashMap<Name, usize> = HashMap::default();
    for entry in merged.into_iter().chain(written.iter().filter(|entry| !entry.is_merge_key())) {
        let at = *positions.entry(typing::identity(entry.key)).or_insert(entries.len());
        match entries.get_mut(at) {
            Some(first) => (first.key_span, first.value) = (entry.key_span, entry.value.clone()),
            None => entries.push(entry.clone()),
        }
    }
    let regular = entries.len() == written.len() && !written.iter().any(Entry::is_merge_key);
    Ok(Map::new(entries.into(), (!regular).then_some(written)))
}

/// A block scalar's event runs on over blank lines, which are content only after `|+`.
fn trim_block(text: &str, span: Span) -> Span {
    let raw = span.of(text);
    let header = raw.split_whitespace().find(|word| word.starts_with(['|', '>']));
    let last = match header.is_some_and(|header| header.contains('+')) {
        true => raw
            .rfind('\n')
            .map_or(raw.len(), |at| raw[..at].strip_suffix('\r').map_or(at, str::len)),
        false => raw.trim_end_matches([' ', '\r', '\n']).len(),
    };
    let end = raw[last..].find(['\r', '\n']).map_or(raw.len(), |at| last + at);
    Span { start: span.start, end: span.start + end as u32 }
}

/// A scalar that holds template tags, free of the layout around it.
fn unmask(raw: &str, style: Style) -> CompactString {
    let inner = match style {
        Style::Single => raw.trim_matches('\''),
        Style::Double => raw.trim_matches('"'),
        _ => raw,
    };
    inner.lines().map(str::trim).collect::<Vec<_>>().join("\n").into()
}

/// Adds the likely cause to libyaml's message.
fn explain(text: &str, mut problem: Problem) -> Problem {
    let at = (0..=text.len().min(problem.span.start as usize))
        .rfind(|&at| text.is_char_boundary(at))
        .unwrap_or(0);
    let start = text[..at].rfind('\n').map_or(0, |at| at + 1);
    let line = text[start..].lines().next().unwrap_or("");
    problem.span = Span::new(at, at);
    if let Some(marker) =
        text.find("\n<<<<<<< ").map(|at| at + 1).or(text.starts_with("<<<<<<< ").then_some(0))
    {
        return Problem::new(Span::new(marker, marker + 7), "the file holds git conflict markers");
    } else if line.trim_start_matches(' ').starts_with('\t') {
        problem.message = format!("a tab is used for indentation ({})", problem.message);
    } else if problem.message.contains("flow") && line.contains("${") {
        problem.message.push_str("; a reference inside `[…]` or `{…}` needs quotes");
    } else if text[at..].starts_with('\0') {
        problem.message.push_str("; if the file is UTF-16, save it as UTF-8");
    }
    problem
}
