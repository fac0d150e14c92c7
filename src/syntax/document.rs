//! Files around a model: tells plain YAML, streams, JSON and templates apart, and parses them.
pub use super::template::tags::{Tag, TagRole, scan as scan_tags};

use super::json;
use super::template::branches;
use super::yaml::{self, Flavor, Node};
use crate::base::span::{BOM, Problem, Span};

/// The Salt renderers whose input is YAML, JSON or a template of them.
const READABLE_RENDERERS: [&str; 5] = ["yaml", "yamlex", "jinja", "json", "gpg"];

#[derive(Default)]
pub struct Stream {
    /// Each document of a stream, and for a template, those of each choice of branches.
    pub roots: Vec<Node>,
    pub json: bool,
    /// Empty unless it is a template.
    pub tags: Vec<Tag>,
}

pub fn parse(path: &str, text: &str) -> Result<Stream, Problem> {
    check_renderers(text)?;
    let stream = parse_any_format(path, text)?;
    for root in &stream.roots {
        if !root.is_collection() && !root.is_null() {
            let start = Span { start: root.span.start, end: root.span.start };
            return Err(Problem::new(start, "this is text, not a map or a list in YAML or JSON"));
        }
    }
    Ok(stream)
}

/// A first line such as `#!jinja|yaml` names the programs that read the file.
fn check_renderers(text: &str) -> Result<(), Problem> {
    let body = text.strip_prefix(BOM).unwrap_or(text);
    let first_line = body.lines().next().unwrap_or("");
    let Some(renderers) = first_line.strip_prefix("#!") else { return Ok(()) };
    if renderers.split('|').all(|name| READABLE_RENDERERS.contains(&name.trim())) {
        return Ok(());
    }
    let message =
        format!("this is a program for `{renderers}`, not YAML, JSON or a template of them");
    Err(Problem::new(Span::default(), message))
}

fn parse_any_format(path: &str, text: &str) -> Result<Stream, Problem> {
    let body = text.strip_prefix(BOM).unwrap_or(text);
    let named_json = path.ends_with(".json") || path.contains(".json.");
    let mut tags = scan_tags(text);
    if named_json || body.trim_start().starts_with(['{', '[']) {
        match json::check(text) {
            Ok(()) => {
                return Ok(Stream { roots: json::parse(text)?, json: true, tags: Vec::new() });
            }
            Err(problem) if named_json && tags.is_empty() => return Err(problem),
            // It may still be a template, or YAML in flow style.
            Err(_) => {}
        }
    }
    if tags.is_empty() {
        return parse_plain(text);
    }
    match parse_template(text, &mut tags) {
        Ok(roots) => Ok(Stream { roots, json: named_json, tags }),
        // Tags that do not add up may be the text of some other program, inside a string.
        Err(problem) => parse_plain(text).map_err(|_| problem),
    }
}

fn parse_plain(text: &str) -> Result<Stream, Problem> {
    Ok(Stream { roots: yaml::parse(text, Flavor::Plain)?, ..Stream::default() })
}

fn parse_template(text: &str, tags: &mut [Tag]) -> Result<Vec<Node>, Problem> {
    let mut roots = Vec::new();
    for masked in branches::variants(text, tags)? {
        match parse_variant(text, &masked) {
            Ok(documents) => roots.extend(documents),
            Err(problem) => {
                let message = format!("a branch of this template is not YAML: {}", problem.message);
                return Err(Problem::new(problem.span, message));
            }
        }
    }
    Ok(roots)
}

fn parse_variant(original: &str, masked: &str) -> Result<Vec<Node>, Problem> {
    let mut documents = yaml::parse(masked, Flavor::Masked(original))?;
    // A branch with no content is a document too, so that edits keep the number of them.
    if documents.is_empty() {
        documents.push(yaml::parse_one(masked, Flavor::Plain)?);
    }
    Ok(documents)
}
