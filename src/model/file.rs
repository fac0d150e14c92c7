//! One file of a model, and what it says.

use std::sync::{Arc, OnceLock};

use camino::{Utf8Path, Utf8PathBuf};

use super::parse::{self, FileReading, Parsed};
use super::{Document, Flaw, Owner, kapitan, suppression};
use crate::base::data::Name;
use crate::base::key::{Key, Segment};
use crate::base::span::{Lines, Span};
use crate::files::{Content, LinkTarget, SnapshotFile, class_text};
use crate::syntax::document::DocumentFormat;
use crate::syntax::reference::Syntax;
use crate::syntax::yaml::typing::Typing;
use crate::syntax::yaml::{Entry, Markup, Node};

#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    Class,
    /// `rank` is its place in the order of the folders.
    Node {
        rank: usize,
    },
    Standalone,
    /// A folder that keeps reclass from opening the model, and why. It has an id so that a finding
    /// can point at it.
    Obstacle(String),
}

pub struct File {
    pub role: Role,
    pub name: Name,
    /// What the relative names in it start from: its name, or in some dialects its path.
    pub anchor: Name,
    /// `None` if it may be edited.
    pub owner: Option<Owner>,
    pub(super) source: Arc<SnapshotFile>,
    syntax: Arc<Syntax>,
    /// That of the text which this one is an edit of, or the one that its folder calls for.
    pub(super) settled_reading: Option<FileReading>,
    parsed: OnceLock<Parsed>,
    lines: OnceLock<Lines>,
    /// For one that is edited or moved in memory.
    former: OnceLock<FormerFile>,
}

/// The file as the user has it.
struct FormerFile {
    path: Utf8PathBuf,
    /// For each line, its number there. An inserted line gets the number of the line after it.
    lines: Vec<usize>,
}

impl File {
    pub(super) fn new(
        source: Arc<SnapshotFile>,
        role: Role,
        name: Name,
        owner: Option<Owner>,
        syntax: Arc<Syntax>,
    ) -> File {
        File {
            role,
            name,
            anchor: name,
            owner,
            source,
            syntax,
            settled_reading: None,
            parsed: OnceLock::new(),
            lines: OnceLock::new(),
            former: OnceLock::new(),
        }
    }

    /// A file of no model, with reclass's usual settings.
    #[cfg(any(fuzzing, test))]
    pub fn loose(role: Role, text: &str) -> File {
        let content = Content::from(text.to_owned());
        let source = SnapshotFile { path: "".into(), target: LinkTarget::Direct, rank: 0, content };
        File::new(Arc::new(source), role, Name::new(""), None, Arc::default())
    }

    pub(super) fn with_source(&self, source: Arc<SnapshotFile>) -> File {
        let mut file =
            File::new(source, self.role.clone(), self.name, self.owner, self.syntax.clone());
        file.anchor = self.anchor;
        if self.is_standalone() {
            file.settled_reading = self.settled_reading.or_else(|| self.parsed().reading);
        }
        file
    }

    /// This file with another text, for the editor to parse. `Model::apply` changes a model.
    pub fn trial(&self, text: String) -> File {
        self.with_source(Arc::new(self.source.edited(text.into())))
    }

    /// From the model's root.
    pub fn path(&self) -> &Utf8Path {
        &self.source.path
    }

    pub fn target(&self) -> &LinkTarget {
        &self.source.target
    }

    /// Where the file really is, from the model's root.
    pub fn real_path(&self) -> &Utf8Path {
        self.target().real_path(self.path())
    }

    pub fn content(&self) -> &Content {
        &self.source.content
    }

    pub fn text(&self) -> &str {
        &self.content().text
    }

    pub fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| Lines::new(self.text()))
    }

    /// The number that a message gives to the line of this offset. It is that in the file as the
    /// user has it, even after edits in memory.
    pub fn shown_line(&self, offset: u32) -> usize {
        let line = self.lines().line(offset);
        self.former.get().and_then(|former| former.lines.get(line - 1).copied()).unwrap_or(line)
    }

    /// The path that goes with `shown_line`.
    pub(super) fn former_path(&self) -> &Utf8Path {
        self.former.get().map_or(self.path(), |former| &former.path)
    }

    /// Notes that this is an edit of `before`, in which each offset was at `former_offset`. A file
    /// that knows where it comes from keeps that.
    pub fn descend_from(&self, before: &File, former_offset: impl Fn(usize) -> usize) {
        let former_line = |number: usize| {
            let content = self.without_margin(self.lines().span(self.text(), number));
            let last_offset = before.text().len().saturating_sub(1);
            before.shown_line(former_offset(content.range().start).min(last_offset) as u32)
        };
        let last_line = self.lines().line(self.text().len() as u32);
        self.former.get_or_init(|| FormerFile {
            path: before.former_path().to_owned(),
            lines: (1..=last_line).map(former_line).collect(),
        });
    }

    /// The line that has this offset, without its line break.
    pub fn line_at(&self, offset: usize) -> Span {
        let lines = self.lines();
        lines.span(self.text(), lines.line(offset as u32))
    }

    /// A line from its first character that is no white space.
    pub fn without_margin(&self, line: Span) -> Span {
        let end = line.range().end;
        Span::new(end - line.of(self.text()).trim_start().len(), end)
    }

    /// Whether a comment stands beside the value of an entry, or among its lines.
    pub fn has_comment_in(&self, entry: &Entry) -> bool {
        let start = entry.key_span.range().end;
        let end = self.line_at(entry.value.span.range().end.max(start)).range().end;
        let mut in_scalars = 0;
        entry.value.each_written(&mut |node| {
            if !node.is_collection() {
                in_scalars += node.span.of(self.text()).matches('#').count();
            }
        });
        self.text().get(start..end).is_some_and(|lines| lines.matches('#').count() > in_scalars)
    }

    pub fn parsed(&self) -> &Parsed {
        self.parsed.get_or_init(|| parse::parse(self))
    }

    pub(super) fn is_parsed(&self) -> bool {
        self.parsed.get().is_some()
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

    /// The types that its reader gives to unquoted text.
    pub fn typing(&self) -> Typing {
        if self.is_standalone() {
            return Typing::PYYAML;
        }
        let document = self.documents().first();
        match document.and_then(|document| kapitan::syntax_after_rewriting(document, &self.syntax))
        {
            Some(syntax) => syntax.typing(),
            None => self.syntax.typing(),
        }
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

    /// Whether its text looks like a class. One that cannot be read has no text, and so does.
    pub(super) fn may_be_class(&self) -> bool {
        class_text::may_be_class(self.text())
    }

    pub fn is_standalone(&self) -> bool {
        matches!(self.role, Role::Standalone)
    }

    pub fn is_template(&self) -> bool {
        matches!(self.format(), Some(DocumentFormat::Template(_)))
    }

    /// `None` for a class, a node, and a file that does not parse.
    pub fn format(&self) -> Option<DocumentFormat> {
        if self.is_standalone() { Some(self.parsed().reading?.format) } else { None }
    }

    /// The branch of a template that a place is in; 0 outside all of them.
    pub fn branch(&self, span: Span) -> usize {
        let tags = &self.parsed().tags;
        let before = tags.partition_point(|tag| tag.span.end <= span.start);
        tags[..before].last().map_or(0, |tag| tag.branch)
    }

    /// The innermost key that is written at a place, from where the keys of its document start.
    pub fn key_at(&self, span: Span) -> Option<Key> {
        let holds_it = |data: &&Node| data.span.holds_start_of(span);
        let mut node =
            self.documents().iter().filter_map(|own| own.data.as_ref()).find(holds_it)?;
        let mut key = Key::default();
        // What an alias holds is written elsewhere.
        while !node.alias {
            let entries = node.written();
            let entry = entries.partition_point(|entry| entry.key_span.start <= span.start);
            let item = node.items().partition_point(|item| item.span.start <= span.start);
            if let Some(entry) = entries[..entry].last() {
                key.push(Segment::Name(entry.name));
                node = &entry.value;
            } else if let Some(last) = node.items()[..item].last() {
                key.push(Segment::Index(item - 1));
                node = last;
            } else {
                break;
            }
        }
        Some(key).filter(|key| !key.is_empty())
    }

    /// Whether `# reclint: ignore[ID]` stands at the end of a place's line, or alone above it.
    pub fn ignores(&self, span: Span, id: Name) -> bool {
        suppression::ignores(self, span, id)
    }

    /// Where each id stands, in all those comments.
    pub fn ignored_ids(&self) -> Vec<Span> {
        suppression::ignored_ids(self.text())
    }
}
