//! One file of a model, and what it says.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::class::{self, Include};
use super::{DocKind, Document, Flaw, Owner, outline};
use crate::base::data::Name;
use crate::base::fault::Cause;
use crate::base::key::Key;
use crate::base::span::{Lines, Span};
use crate::files::walk::Target;
use crate::files::{self, Content};
use crate::syntax::document::{self, Tag};
use crate::syntax::reference::Syntax;
use crate::syntax::yaml::{self, Flavor, Node};

#[derive(Clone, Debug)]
pub enum Role {
    Class,
    /// `rank` is its place in the order of the folders.
    Node {
        rank: usize,
    },
    Standalone,
    /// Not a file, but something that keeps reclass from opening the model.
    Obstacle(String),
}

pub struct File {
    /// OLD API: use `path()`.
    pub path: String,
    pub target: Target,
    pub role: Role,
    pub name: Name,
    /// `None` if it may be edited.
    pub owner: Option<Owner>,
    pub(super) syntax: Arc<Syntax>,
    pub(super) root: Arc<Path>,
    pub(super) content: OnceLock<Content>,
    pub(super) parsed: OnceLock<Parsed>,
    pub(super) lines: OnceLock<Lines>,
}

pub struct Parsed {
    /// At least one. A file that does not parse has one with its flaw.
    pub documents: Vec<Document>,
    pub json: bool,
    /// Empty unless it is a template.
    pub tags: Vec<Tag>,
}

impl File {
    /// A file of no model, with reclass's usual settings.
    #[cfg(any(fuzzing, test))]
    pub fn loose(role: Role, text: &str) -> File {
        File {
            path: String::new(),
            target: Target::Direct,
            role,
            name: Name::new(""),
            owner: None,
            syntax: Arc::default(),
            root: Path::new("").into(),
            content: Content::decode(text.into()).into(),
            parsed: OnceLock::new(),
            lines: OnceLock::new(),
        }
    }

    /// From the model's root.
    pub fn path(&self) -> &camino::Utf8Path {
        camino::Utf8Path::new(&self.path)
    }

    /// This file with another text, for the editor to parse. `Model::apply` changes a model.
    pub fn trial(&self, text: String) -> File {
        self.with_text(text)
    }

    pub fn content(&self) -> &Content {
        self.content.get_or_init(|| files::read(&self.root.join(&self.path)))
    }

    pub fn text(&self) -> &str {
        &self.content().text
    }

    pub fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| Lines::new(self.text()))
    }

    pub fn parsed(&self) -> &Parsed {
        self.parsed.get_or_init(|| self.parse())
    }

    pub fn documents(&self) -> &[Document] {
        &self.parsed().documents
    }

    /// The tree of each document. A file that does not parse has none.
    pub fn roots(&self) -> impl DoubleEndedIterator<Item = &Node> {
        self.documents().iter().filter_map(|document| document.root.as_ref())
    }

    /// The tree of the document at this position.
    pub fn root(&self, position: usize) -> Option<&Node> {
        self.documents().get(position)?.root.as_ref()
    }

    /// Why the file does not parse.
    pub fn parse_error(&self) -> Option<&Flaw> {
        self.documents().first().filter(|document| document.broken)?.flaws.first()
    }

    pub fn is_broken(&self) -> bool {
        self.parse_error().is_some()
    }

    pub fn syntax(&self) -> &Syntax {
        &self.syntax
    }

    pub fn is_writable(&self) -> bool {
        self.owner.is_none()
    }

    pub fn is_node(&self) -> bool {
        matches!(self.role, Role::Node { .. })
    }

    pub fn is_class(&self) -> bool {
        matches!(self.role, Role::Class)
    }

    pub fn is_standalone(&self) -> bool {
        matches!(self.role, Role::Standalone)
    }

    pub fn is_template(&self) -> bool {
        self.is_standalone() && !self.parsed().tags.is_empty()
    }

    /// The branch of a template that a place is in; 0 outside all of them.
    pub fn branch(&self, span: Span) -> usize {
        let tags = &self.parsed().tags;
        tags[..tags.partition_point(|tag| tag.span.end <= span.start)]
            .last()
            .map_or(0, |tag| tag.branch)
    }

    /// Whether `# reclint: ignore[ID, …]` stands at the end of a place's line, or alone above it.
    pub fn ignores(&self, span: Span, id: Name) -> bool {
        let line = |number: usize| self.lines().span(self.text(), number).of(self.text());
        // One very long line can hold any number of findings, and has no comment.
        let names_it = |line: &str| {
            if line.len() >= 10_000 {
                return false;
            }
            let lists = line.split('#').skip(1).filter_map(|comment| {
                comment
                    .trim_start()
                    .strip_prefix("reclint:")?
                    .trim_start()
                    .strip_prefix("ignore[")?
                    .split_once(']')
            });
            lists.flat_map(|(ids, _)| ids.split(',')).any(|listed| listed.trim() == id.as_str())
        };
        let number = self.lines().line(span.start);
        let (above, own) = (line(number - 1), line(number));
        let margin = |line: &str| line.len() - line.trim_start().len();
        // A line that is indented further may be the end of a block scalar.
        names_it(own)
            || (above.trim_start().starts_with('#')
                && margin(above) <= margin(own)
                && names_it(above))
    }

    /// Where the file really is, from the model's root.
    pub fn real_path(&self) -> &str {
        match &self.target {
            Target::Inside(real) => real,
            Target::Direct | Target::Outside => &self.path,
        }
    }

    /// OLD API: use `Model::apply`, or `trial`.
    pub fn with_text(&self, text: String) -> File {
        self.moved(self.path.clone(), self.name, text)
    }

    /// OLD API: use `Model::apply`.
    pub fn moved(&self, path: String, name: Name, text: String) -> File {
        File {
            path,
            target: self.target.clone(),
            role: self.role.clone(),
            name,
            owner: self.owner,
            syntax: self.syntax.clone(),
            root: self.root.clone(),
            content: Content { text, flaw: None, inode: self.content().inode }.into(),
            parsed: OnceLock::new(),
            lines: OnceLock::new(),
        }
    }

    fn empty_document(&self) -> Document {
        let kind = match self.role {
            Role::Node { .. } => DocKind::Node,
            Role::Class | Role::Obstacle(_) => DocKind::Class,
            Role::Standalone => DocKind::Plain,
        };
        Document::empty(kind, self.name, self.owner)
    }

    fn parse(&self) -> Parsed {
        let syntax = &*self.syntax;
        let single = |document| Parsed { documents: vec![document], json: false, tags: Vec::new() };
        let parsed = match &self.content().flaw {
            Some(flaw) => Err(flaw.clone()),
            None if self.is_standalone() => document::parse(&self.path, self.text())
                .map(|document| self.read_document(document))
                .map_err(|problem| (problem.span, Cause::Syntax(problem.message))),
            None => yaml::parse_one(self.text(), Flavor::Reclass(syntax))
                .map(|root| single(class::read(self.empty_document(), root, syntax)))
                .map_err(|problem| (problem.span, Cause::Syntax(problem.message))),
        };
        parsed.unwrap_or_else(|(span, cause)| {
            // What a broken file includes must not change behind its back.
            let listed =
                if self.is_standalone() { Vec::new() } else { outline::includes(self.text()).0 };
            let include = |(at, name): (usize, &str)| {
                Include::new(name, self.name, Span::new(at, at + name.len()), syntax)
            };
            let includes = listed.into_iter().map(include).collect();
            let flaws = vec![Flaw { span, cause }];
            single(Document { includes, flaws, broken: true, ..self.empty_document() })
        })
    }

    fn read_document(&self, document: document::Stream) -> Parsed {
        let only_sections = |root: &Node| {
            root.list().is_none()
                && root.entries().iter().all(|entry| class::SECTIONS.contains(&entry.key.as_str()))
        };
        let any_has = |section| document.roots.iter().any(|root| root.field(section).is_some());
        let templated = !document.tags.is_empty() || yaml::search::has_tag(&self.path);
        let is_class = !document.json
            && document.roots.iter().all(only_sections)
            && any_has("parameters")
            && (templated || any_has("classes"));
        let base = if is_class { Key::parse("parameters") } else { Key::default() };
        let kind = if document.tags.is_empty() { DocKind::Plain } else { DocKind::Template };
        let mut documents = Vec::new();
        for root in document.roots {
            let data = root.get(&base).filter(|data| data.is_collection()).cloned();
            let empty = self.empty_document();
            documents.push(Document { kind, root: Some(root), base: base.clone(), data, ..empty });
        }
        if documents.is_empty() {
            documents.push(self.empty_document());
        }
        Parsed { documents, json: document.json, tags: document.tags }
    }
}
