//! Turns the text of a file into its documents.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::class::{self, Include};
use super::outline::{self, OutlinedInclude};
use super::{DocKind, Document, File, Flaw, Role, deckhand, kapitan};
use crate::base::fault::{BadStructure, Cause, Limit};
use crate::base::key::Key;
use crate::base::span::{BOM, Problem, Span};
use crate::files::ReadFailure;
use crate::syntax::document::{self, DocumentFormat, Stream};
use crate::syntax::reference::Syntax;
use crate::syntax::template::Tag;
use crate::syntax::yaml::search::has_tag;
use crate::syntax::yaml::{self, Flavor, Node};

pub struct Parsed {
    /// At least one. A file that does not parse has one with its flaw. A single document is
    /// stored inline, since every view of it looks it up.
    pub documents: SmallVec<[Document; 1]>,
    pub json: bool,
    /// Empty unless it is a template.
    pub tags: Vec<Tag>,
    /// `None` for a class, a node, and a file that does not parse.
    pub reading: Option<FileReading>,
}

/// What is decided about a file outside the hierarchy when it is first read. Its edited texts are
/// read in the same way.
#[derive(Clone, Copy)]
pub struct FileReading {
    pub format: DocumentFormat,
    is_like_class: bool,
    /// Its documents are those that Pegleg hands to Deckhand.
    is_in_site: bool,
}

impl FileReading {
    pub(super) const IN_SITE: FileReading =
        FileReading { format: DocumentFormat::Yaml, is_like_class: false, is_in_site: true };
}

impl Parsed {
    fn single(document: Document) -> Parsed {
        Parsed { documents: smallvec![document], json: false, tags: Vec::new(), reading: None }
    }
}

pub(super) fn parse(file: &File) -> Parsed {
    try_parse(file).unwrap_or_else(|flaw| Parsed::single(broken_document(file, flaw)))
}

fn try_parse(file: &File) -> Result<Parsed, Flaw> {
    if let Some(flaw) = read_flaw(file) {
        return Err(flaw);
    }
    if file.is_standalone() {
        return parse_standalone(file).map_err(syntax_flaw);
    }
    let mut document = read_class(file, file.syntax())?;
    if let Some(syntax) = kapitan::syntax_after_rewriting(&document, file.syntax()) {
        return Ok(Parsed::single(read_class(file, &syntax)?));
    }
    if !file.syntax().dialect.skips_byte_order_mark && is_spoilt_by_byte_order_mark(file.text()) {
        let cause = Cause::Structure(BadStructure::ByteOrderMark);
        document.flaws.push(Flaw { span: Span::new(BOM.len(), BOM.len()), cause });
    }
    Ok(Parsed::single(document))
}

fn read_class(file: &File, syntax: &Syntax) -> Result<Document, Flaw> {
    let root = yaml::parse_one(file.text(), Flavor::Marked(syntax)).map_err(syntax_flaw)?;
    Ok(class::read(empty_document(file), root, syntax))
}

/// Whether the first line has content, and a later one would be indented less than it.
fn is_spoilt_by_byte_order_mark(text: &str) -> bool {
    let Some(body) = text.strip_prefix(BOM) else { return false };
    let starts_at_margin = |line: &str| !line.is_empty() && !line.starts_with([' ', '#']);
    let mut lines = body.lines();
    lines.next().is_some_and(|first| starts_at_margin(first) && !first.starts_with('{'))
        && lines.any(starts_at_margin)
}

fn syntax_flaw(problem: Problem) -> Flaw {
    Flaw { span: problem.span, cause: Cause::Syntax(problem.message) }
}

/// The flaw of a file that could not be read. It lies where the reading stopped.
fn read_flaw(file: &File) -> Option<Flaw> {
    let failure = file.content().failure.as_ref()?;
    let cause = match failure {
        ReadFailure::Unreadable(_) | ReadFailure::Encrypted => {
            Cause::Structure(BadStructure::Unreadable(failure.to_string()))
        }
        ReadFailure::TooLarge => Cause::Limit(Limit::FileSize),
        ReadFailure::NotUtf8 => Cause::Syntax(failure.to_string()),
        // That is a fault of the whole model.
        ReadFailure::Folder(_) => return None,
    };
    let end = file.text().len();
    Some(Flaw { span: Span::new(end, end), cause })
}

fn empty_document(file: &File) -> Document {
    let kind = match file.role {
        Role::Node { .. } => DocKind::Node,
        Role::Class | Role::Obstacle(_) => DocKind::Class,
        Role::Standalone => DocKind::Plain,
    };
    Document { anchor: file.anchor, ..Document::empty(kind, file.name, file.owner) }
}

fn broken_document(file: &File, flaw: Flaw) -> Document {
    let mut includes = Vec::new();
    // What a broken file includes must not change behind its back.
    if !file.is_standalone() {
        for OutlinedInclude { offset, name } in outline::scan(file.text()).includes {
            let span = Span::new(offset, offset + name.len());
            includes.push(Include::new(name, file.anchor, span, file.syntax()));
        }
    }
    Document { includes, flaws: vec![flaw], broken: true, ..empty_document(file) }
}

fn parse_standalone(file: &File) -> Result<Parsed, Problem> {
    if let Some(reading) = file.settled_reading {
        return Ok(read_stream(file, document::parse_as(reading.format, file.text())?, reading));
    }
    let stream = document::parse(file.path().as_str(), file.text())?;
    let is_like_class = is_like_class(file, &stream);
    let reading = FileReading { format: stream.format, is_like_class, is_in_site: false };
    Ok(read_stream(file, stream, reading))
}

fn read_stream(file: &File, stream: Stream, reading: FileReading) -> Parsed {
    let kind = match reading.format {
        DocumentFormat::Yaml | DocumentFormat::Json => DocKind::Plain,
        DocumentFormat::Template(_) => DocKind::Template,
    };
    let mut documents = SmallVec::new();
    for root in stream.roots {
        let base = if reading.is_like_class {
            Key::parse("parameters")
        } else if reading.is_in_site {
            deckhand::unwrapped_key(&root)
        } else {
            Key::default()
        };
        let data = root.get(&base).filter(|data| data.is_collection()).cloned();
        let mut empty = empty_document(file);
        if kind == DocKind::Plain {
            empty.deckhand = deckhand::read(&root, &base).map(Arc::new);
        }
        documents.push(Document { kind, root: Some(root), base, data, ..empty });
    }
    if documents.is_empty() {
        documents.push(empty_document(file));
    }
    Parsed { documents, json: reading.format.is_json(), tags: stream.tags, reading: Some(reading) }
}

/// Whether a file outside the hierarchy is a class, or the template of one. Its keys then start
/// at `parameters`.
fn is_like_class(file: &File, stream: &Stream) -> bool {
    let any_has = |section| stream.roots.iter().any(|root| root.field(section).is_some());
    let has_tags = !stream.tags.is_empty() || has_tag(file.path().as_str()) || has_tag(file.text());
    !stream.format.is_json()
        && stream.roots.iter().all(has_only_sections)
        && any_has("parameters")
        && (has_tags || any_has("classes"))
}

fn has_only_sections(root: &Node) -> bool {
    root.list().is_none()
        && root.entries().iter().all(|entry| class::SECTIONS.contains(&entry.key.as_str()))
}
