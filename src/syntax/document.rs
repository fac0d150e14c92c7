//! Files around a model: plain YAML, streams, JSON and templates.

pub use super::template::tags::{Role, Tag, scan as scan_tags};
use super::template::{branches, tags};

use crate::base::span::{BOM, Lines, Problem, Span};
use crate::syntax::yaml::{self, Flavor, Node};

#[derive(Default)]
pub struct Stream {
    /// Each document of a stream, and for a template, those of each choice of branches.
    pub roots: Vec<Node>,
    pub json: bool,
    /// Empty unless it is a template.
    pub tags: Vec<Tag>,
}

pub fn parse(path: &str, text: &str) -> Result<Stream, Problem> {
    let body = text.strip_prefix(BOM).unwrap_or(text);
    let renderers = body.lines().next().and_then(|line| line.strip_prefix("#!")).unwrap_or("yaml");
    if !renderers
        .split('|')
        .all(|name| ["yaml", "yamlex", "jinja", "json", "gpg"].contains(&name.trim()))
    {
        return Err(Problem::new(
            Span::default(),
            format!("this is a program for `{renderers}`, not YAML, JSON or a template of them"),
        ));
    }
    let named_json = path.ends_with(".json") || path.contains(".json.");
    let as_json =
        (named_json || body.trim_start().starts_with(['{', '['])).then(|| check_json(text, body));
    let tags = tags::scan(text);
    let document = match as_json {
        Some(Ok(())) => {
            // libyaml refuses the surrogate pairs with which JSON spells rare characters.
            let paired = ["8", "9", "a", "b", "c", "d", "e", "f"].iter().fold(
                text.to_owned(),
                |text, digit| {
                    let upper = digit.to_uppercase();
                    let masked = format!("\\ue{digit}");
                    [format!("\\ud{digit}"), format!("\\uD{upper}")]
                        .iter()
                        .fold(text, |text, half| text.replace(half, &masked))
                },
            );
            Stream { roots: yaml::parse(&paired, Flavor::Json)?, json: true, tags: Vec::new() }
        }
        Some(Err(problem)) if named_json && tags.is_empty() => return Err(problem),
        _ if tags.is_empty() => plain(text)?,
        // Tags that do not add up may be the text of some other program, inside a string.
        _ => {
            template(text, tags, named_json).or_else(|problem| plain(text).map_err(|_| problem))?
        }
    };
    match document.roots.iter().find(|root| !root.is_collection() && !root.is_null()) {
        Some(root) => {
            let start = root.span.start as usize;
            Err(Problem::new(
                Span::new(start, start),
                "this is text, not a map or a list in YAML or JSON",
            ))
        }
        None => Ok(document),
    }
}

fn plain(text: &str) -> Result<Stream, Problem> {
    Ok(Stream { roots: yaml::parse(text, Flavor::Plain)?, ..Stream::default() })
}

fn template(text: &str, mut tags: Vec<Tag>, json: bool) -> Result<Stream, Problem> {
    let mut roots = Vec::new();
    for masked in branches::variants(text, &mut tags)? {
        // A branch with no content is a document too, so that edits keep the number of them.
        let parse = |masked: &str| match yaml::parse(masked, Flavor::Masked(text))? {
            none if none.is_empty() => {
                yaml::parse_one(masked, Flavor::Plain).map(|empty| vec![empty])
            }
            documents => Ok(documents),
        };
        roots.extend(parse(&masked).map_err(|problem| {
            Problem::new(
                problem.span,
                format!("a branch of this template is not YAML: {}", problem.message),
            )
        })?);
    }
    Ok(Stream { roots, json, tags })
}

fn check_json(text: &str, body: &str) -> Result<(), Problem> {
    let Err(error) = serde_json::from_str::<serde::de::IgnoredAny>(body) else { return Ok(()) };
    let start = Lines::new(text).span(text, error.line()).start as usize;
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or(&message);
    Err(Problem::new(Span::new(start, start), format!("this is not valid JSON: {cause}")))
}
