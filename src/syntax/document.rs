//! Files around a model: decides whether one is YAML, JSON or a template of them, and parses it.

mod signs;

use super::json;
use super::template::replacement::TagOwner;
use super::template::{self, Engine, ParsedTemplate, Tag, TemplateBody, TemplateFormat};
use super::yaml::search::has_tag_mark;
use super::yaml::{self, Flavor, Node};
use crate::base::span::{Problem, Span};
use signs::NameSigns;
pub use signs::{READABLE_RENDERERS, renderers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DocumentFormat {
    Yaml,
    Json,
    Template(TemplateFormat),
}

impl DocumentFormat {
    /// Whether new text is written as JSON.
    pub fn is_json(self) -> bool {
        match self {
            DocumentFormat::Yaml => false,
            DocumentFormat::Json => true,
            DocumentFormat::Template(format) => format.body != TemplateBody::Yaml,
        }
    }

    /// `None` if whatever looks like a tag in this text is only text.
    pub fn tag_owner(self, text: &str) -> Option<TagOwner> {
        match self {
            DocumentFormat::Yaml | DocumentFormat::Json => {
                signs::has_own_marks(text).then_some(TagOwner::OtherProgram)
            }
            DocumentFormat::Template(format) => Some(TagOwner::Template(format.engine)),
        }
    }
}

pub struct Stream {
    /// Each document of a stream, and for a template, those of each choice of branches.
    pub roots: Vec<Node>,
    pub format: DocumentFormat,
    /// Empty unless it is a template.
    pub tags: Vec<Tag>,
}

/// Parses a file whose format is not known yet.
pub fn parse(path: &str, text: &str) -> Result<Stream, Problem> {
    require_collections(decide(&NameSigns::of(path, text)?, text)?)
}

/// Parses the edited text of a file, which must not turn into a file of another kind.
pub fn parse_as(format: DocumentFormat, text: &str) -> Result<Stream, Problem> {
    require_collections(read(format, text)?)
}

fn read(format: DocumentFormat, text: &str) -> Result<Stream, Problem> {
    let mut tags = Vec::new();
    let roots = match format {
        DocumentFormat::Yaml => yaml::parse(text, Flavor::Plain)?,
        DocumentFormat::Json => vec![json::parse(text)?],
        DocumentFormat::Template(format) => {
            tags = template::scan(text, format.engine);
            template::Branches::new(text, &tags)?.parse(format.trimming, format.body)?
        }
    };
    Ok(Stream { roots, format, tags })
}

/// The first of these rules that fits decides:
///
/// 1. With no tags, or with a `#!` line that names no template engine, it is JSON or YAML.
/// 2. With a name or a `#!` line that says so, it is a template.
/// 3. If it is JSON or YAML as it stands, with all tags inside strings, those are text for some
///    other program.
/// 4. It is a template.
///
/// What does not parse as a template may still do as JSON or YAML.
fn decide(name: &NameSigns, text: &str) -> Result<Stream, Problem> {
    if name.forbids_tags || !has_tag_mark(text) {
        return read_plain(name, text);
    }
    if name.says_template {
        let Some(template) = read_template(name, text) else { return read_plain(name, text) };
        return template.or_else(|problem| read_plain(name, text).map_err(|_| problem));
    }
    match read_plain(name, text) {
        Ok(plain) if !signs::has_tag_outside_strings(text, &plain.roots) => Ok(plain),
        Ok(plain) => Ok(read_template(name, text).and_then(Result::ok).unwrap_or(plain)),
        Err(problem) if name.says_json && !signs::is_in_tag(text, problem.span) => Err(problem),
        Err(problem) => match read_template(name, text) {
            Some(template) if template.is_ok() || signs::has_own_marks(text) => template,
            _ => Err(problem),
        },
    }
}

fn read_plain(name: &NameSigns, text: &str) -> Result<Stream, Problem> {
    let is_json = name.says_json || signs::is_json(text);
    read(if is_json { DocumentFormat::Json } else { DocumentFormat::Yaml }, text)
}

/// `None` if the text has no tag.
fn read_template(name: &NameSigns, text: &str) -> Option<Result<Stream, Problem>> {
    let engine = name.engine.unwrap_or_else(|| Engine::of(text));
    let tags = template::scan(text, engine);
    if tags.is_empty() {
        return None;
    }
    let bodies: &[TemplateBody] = if name.says_json || signs::is_json(text) {
        &[TemplateBody::Json, TemplateBody::LooseJson]
    } else {
        &[TemplateBody::Yaml]
    };
    let parsed = template::parse(text, &tags, engine, bodies);
    Some(parsed.map(|ParsedTemplate { format, roots }| Stream {
        roots,
        format: DocumentFormat::Template(format),
        tags,
    }))
}

fn require_collections(stream: Stream) -> Result<Stream, Problem> {
    for root in &stream.roots {
        if !root.is_collection() && !root.is_null() {
            let start = Span { start: root.span.start, end: root.span.start };
            return Err(Problem::new(start, "this is text, not a map or a list in YAML or JSON"));
        }
    }
    Ok(stream)
}
