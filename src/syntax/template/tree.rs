//! Parses the rendered branches of a template into trees whose spans lie in the template itself, and
//! whose strings hold its tags.

use std::sync::Arc;

use foldhash::HashMap;

use super::branches::Branches;
use super::render::{LoopRounds, Rendering, SeamKind, TagTrace};
use super::trimming::Trimming;
use crate::base::data::{Name, Scalar};
use crate::base::span::{Problem, Span};
use crate::syntax::json;
use crate::syntax::yaml::{self, Entry, Flavor, Kind, Map, Node, Style};

/// What a template is rendered to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TemplateBody {
    Yaml,
    Json,
    /// JSON with tags in place of whole values or of commas. It is read as YAML, which allows that.
    LooseJson,
}

impl Branches<'_> {
    /// The documents of each choice of branches, one choice after the other.
    pub fn parse(&self, trimming: Trimming, body: TemplateBody) -> Result<Vec<Node>, Problem> {
        let mut roots = Vec::new();
        for choice in &self.choices {
            let rendering = self.render(choice, trimming, LoopRounds::Once);
            let mut origins =
                TreeOrigins { branches: self, rendering: &rendering, done: HashMap::default() };
            let parsed = match body {
                TemplateBody::Json => json::parse(&rendering.text).map(|root| vec![root]),
                TemplateBody::Yaml | TemplateBody::LooseJson => {
                    yaml::parse(&rendering.text, Flavor::Rendered(self.stand_ins.marker()))
                }
            };
            let documents = parsed.map_err(|problem| origins.problem(&problem))?;
            // A branch with no content is a document too, so that edits keep the number of them.
            if documents.is_empty() {
                let end = Span::new(self.text.len(), self.text.len());
                roots.push(Node::new(Kind::Scalar(Scalar::Null), end, Style::Plain));
            }
            for document in &documents {
                roots.push(origins.node(document)?);
            }
        }
        Ok(roots)
    }
}

/// Leads from the tree of a rendered branch back to the template.
struct TreeOrigins<'a> {
    branches: &'a Branches<'a>,
    rendering: &'a Rendering,
    /// Collections by their address, so that aliases share one as they did before.
    done: HashMap<*const (), Kind>,
}

impl TreeOrigins<'_> {
    fn problem(&self, problem: &Problem) -> Problem {
        let message = self.branches.stand_ins.restore(&problem.message);
        let is_trimmed =
            self.rendering.seams.iter().any(|seam| seam.kind != SeamKind::BesideOutput);
        let when = if is_trimmed { " once its tags have trimmed the white space" } else { "" };
        let start = self.start(problem.span.range().start);
        let span = Span::new(start, self.end(problem.span.range().end));
        Problem::new(span, format!("a branch of this template is not YAML{when}: {message}"))
    }

    /// Where the byte at this offset of the rendered text comes from.
    fn start(&self, offset: usize) -> usize {
        let pieces = &self.rendering.pieces;
        match pieces[..pieces.partition_point(|piece| piece.offset <= offset)].last() {
            Some(piece) if piece.is_stand_in => piece.source.start,
            Some(piece) => piece.source.end.min(piece.source.start + offset - piece.offset),
            None => 0,
        }
    }

    /// Where the byte before this offset ends in the template.
    fn end(&self, offset: usize) -> usize {
        let pieces = &self.rendering.pieces;
        match pieces[..pieces.partition_point(|piece| piece.offset < offset)].last() {
            Some(piece) if piece.is_stand_in => piece.source.end,
            Some(piece) => piece.source.end.min(piece.source.start + offset - piece.offset),
            None => self.start(offset),
        }
    }

    /// An empty value stays right after its colon or dash.
    fn span(&self, span: Span) -> Span {
        let end = self.end(span.range().end);
        let start = if span.start < span.end { self.start(span.range().start) } else { end };
        Span::new(start, end)
    }

    fn node(&mut self, node: &Node) -> Result<Node, Problem> {
        let span = self.span(node.span);
        let kind = match &node.kind {
            Kind::Map(map) => self.collection(Arc::as_ptr(&map.entries).cast(), node)?,
            Kind::List(items) => self.collection(Arc::as_ptr(items).cast(), node)?,
            _ if self.covers_tag_without_stand_in(span) => Kind::Scalar(Scalar::Text(
                as_written(span.of(self.branches.text), node.style).into(),
            )),
            Kind::Scalar(Scalar::Text(text)) => {
                Kind::Scalar(Scalar::Text(self.branches.stand_ins.restore(text).into()))
            }
            other => other.clone(),
        };
        Ok(Node { kind, span, ..*node })
    }

    fn collection(&mut self, address: *const (), node: &Node) -> Result<Kind, Problem> {
        if let Some(kind) = self.done.get(&address) {
            return Ok(kind.clone());
        }
        let kind = if let Some(items) = node.list() {
            Kind::List(items.iter().map(|item| self.node(item)).collect::<Result<_, _>>()?)
        } else {
            let entries = node.written().iter().map(|entry| self.entry(entry));
            Kind::Map(Map::from_written(entries.collect::<Result<_, _>>()?, Flavor::Plain)?)
        };
        self.done.insert(address, kind.clone());
        Ok(kind)
    }

    fn entry(&mut self, entry: &Entry) -> Result<Entry, Problem> {
        let key_span = self.span(entry.key_span);
        let mut restored = Entry { key_span, value: self.node(&entry.value)?, ..*entry };
        let stand_ins = &self.branches.stand_ins;
        if entry.key.as_str().contains(stand_ins.marker()) {
            restored.key = Name::new(&stand_ins.restore(entry.key.as_str()));
            restored.name = restored.key;
        }
        Ok(restored)
    }

    fn covers_tag_without_stand_in(&self, span: Span) -> bool {
        let tags = self.branches.tags;
        let first = tags.partition_point(|tag| tag.span.start < span.start);
        let mut inside = (first..tags.len()).take_while(|&at| tags[at].span.end <= span.end);
        inside.any(|position| self.branches.trace(position) != TagTrace::StandIn)
    }
}

/// A scalar with all its tags and arms, free of the layout around it.
fn as_written(raw: &str, style: Style) -> String {
    let inner = match style {
        Style::Single => raw.trim_matches('\''),
        Style::Double => raw.trim_matches('"'),
        _ => raw,
    };
    let lines: Vec<&str> = inner.lines().map(str::trim).collect();
    lines.join("\n")
}
