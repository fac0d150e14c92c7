//! Jinja and Go templates, which are read for their structure. No expression is evaluated.
//!
//! - `jinja` and `go` find the `Tag`s, and say what each `Word` in them is.
//! - `branches` pairs the tags into blocks, and lists the choices of their arms.
//! - `render` gives the text of one choice, trimmed as the engine would, and `tree` parses it.
//! - `variables` says which assignments each tag sees.
//! - `replacement` says which text inside a tag may be replaced.

mod branches;
mod go;
mod jinja;
mod render;
pub mod replacement;
mod stand_ins;
mod tags;
mod tree;
mod trimming;
pub mod variables;
mod words;

pub use branches::Branches;
#[cfg(any(test, fuzzing))]
pub use go::is_only_go;
pub(super) use jinja::simplify;
pub use render::{Seam, SeamKind};
pub use tags::{Delimiters, Tag, TagRole};
pub use tree::TemplateBody;
pub use trimming::Trimming;
pub use words::WordKind;

use super::yaml::Node;
use crate::base::span::Problem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Jinja,
    Go,
}

impl Engine {
    /// Go, if more tags can only be Go's than there are Jinja statements.
    pub fn of(text: &str) -> Engine {
        let mut go_tags = 0;
        let mut statements = 0;
        for tag in jinja::scan(text).iter().filter(|tag| tag.role != TagRole::Verbatim) {
            if tag.marks == Delimiters::Statement {
                statements += 1;
            } else if go::is_only_go(tag.span.of(text)) {
                go_tags += 1;
            }
        }
        if go_tags > statements { Engine::Go } else { Engine::Jinja }
    }
}

/// How a template is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TemplateFormat {
    pub engine: Engine,
    pub trimming: Trimming,
    pub body: TemplateBody,
}

/// The tags of a text, in order. A mark that is never closed is text.
pub fn scan(text: &str, engine: Engine) -> Vec<Tag> {
    let mut tags = match engine {
        Engine::Jinja => jinja::scan(text),
        Engine::Go => go::scan(text),
    };
    tags::mark_alone(text, &mut tags);
    tags::mark_branches(&mut tags);
    tags::mark_reads_of_lines(text, &mut tags);
    tags
}

pub struct ParsedTemplate {
    pub format: TemplateFormat,
    pub roots: Vec<Node>,
}

/// The documents of all branches, in the first body and with the first settings under which they
/// all parse. An error is that of the last attempt, which goes by the layout alone.
pub fn parse(
    text: &str,
    tags: &[Tag],
    engine: Engine,
    bodies: &[TemplateBody],
) -> Result<ParsedTemplate, Problem> {
    let branches = Branches::new(text, tags)?;
    let attempt = |trimming, body| {
        let roots = branches.parse(trimming, body)?;
        Ok(ParsedTemplate { format: TemplateFormat { engine, trimming, body }, roots })
    };
    for &body in bodies {
        for &trimming in Trimming::of(engine) {
            if let Ok(parsed) = attempt(trimming, body) {
                return Ok(parsed);
            }
        }
    }
    attempt(Trimming::Ignored, bodies.last().copied().unwrap_or(TemplateBody::Yaml))
}
