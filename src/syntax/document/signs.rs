//! The signs by which the format of a file is told: its name, its `#!` line, and where the marks
//! of tags stand in its text.

use crate::base::span::{BOM, Problem, Span};
use crate::syntax::json;
use crate::syntax::template::{self, Engine};
use crate::syntax::yaml::search::TAG_MARKS;
use crate::syntax::yaml::{Node, Style};

const TEMPLATE_EXTENSIONS: [&str; 7] = ["sls", "j2", "jinja", "jinja2", "gotmpl", "tmpl", "tpl"];

/// The Salt renderers whose input is YAML, JSON or a Jinja template of them.
pub const READABLE_RENDERERS: [&str; 6] = ["yaml", "yamlex", "jinja", "json", "gpg", "nacl"];
const OTHER_RENDERERS: [&str; 8] =
    ["py", "pydsl", "pyobjects", "mako", "wempy", "genshi", "cheetah", "stateconf"];

/// What the path and the `#!` line say.
pub struct NameSigns {
    pub says_json: bool,
    pub says_template: bool,
    pub forbids_tags: bool,
    /// `None` leaves it to the tags.
    pub engine: Option<Engine>,
}

impl NameSigns {
    /// Refuses a file that is a program for another of Salt's renderers.
    pub fn of(path: &str, text: &str) -> Result<NameSigns, Problem> {
        let name = path.rsplit('/').next().unwrap_or(path);
        let has_extension = |wanted: &str| name.split('.').skip(1).any(|part| part == wanted);
        let is_in_templates = path.split('/').any(|folder| folder == "templates");
        let mut signs = NameSigns {
            says_json: has_extension("json"),
            // cookiecutter has tags in the names of its folders.
            says_template: TEMPLATE_EXTENSIONS.into_iter().any(has_extension)
                || path.contains("{{")
                || (is_in_templates && !name.ends_with(".json") && has_own_marks(text)),
            forbids_tags: false,
            engine: has_extension("gotmpl").then_some(Engine::Go),
        };

        let Some(pipeline) = salt_pipeline(text) else { return Ok(signs) };
        if !renderers(pipeline).all(|renderer| READABLE_RENDERERS.contains(&renderer)) {
            let message =
                format!("this is a program for `{pipeline}`, not YAML, JSON or a template of them");
            return Err(Problem::new(Span::default(), message));
        }
        signs.says_template = renderers(pipeline).any(|renderer| renderer == "jinja");
        signs.forbids_tags = !signs.says_template;
        signs.engine = Some(Engine::Jinja);
        Ok(signs)
    }
}

/// A first line such as `#!jinja|yaml` names the programs with which Salt reads the file. The path
/// of an interpreter, or a sentence, is only a comment.
fn salt_pipeline(text: &str) -> Option<&str> {
    let first_line = text.strip_prefix(BOM).unwrap_or(text).lines().next()?;
    let pipeline = first_line.strip_prefix("#!")?.trim();
    let is_known = |name| READABLE_RENDERERS.contains(&name) || OTHER_RENDERERS.contains(&name);
    let is_sentence =
        first_line.starts_with("#! ") && pipeline.contains(' ') && !pipeline.contains('|');
    (renderers(pipeline).any(is_known) && !is_sentence).then_some(pipeline)
}

/// Without their arguments.
pub fn renderers(pipeline: &str) -> impl Iterator<Item = &str> {
    pipeline.split('|').map(|part| part.split_whitespace().next().unwrap_or(""))
}

pub fn is_json(text: &str) -> bool {
    let body = text.strip_prefix(BOM).unwrap_or(text);
    body.trim_start().starts_with(['{', '[']) && json::check(text).is_ok()
}

pub fn has_own_marks(text: &str) -> bool {
    own_marks(text).next().is_some()
}

/// The offsets of the opening marks, but for those of `${{ github.ref }}` and `${#list}`.
fn own_marks(text: &str) -> impl Iterator<Item = usize> {
    text.match_indices('{').map(|(offset, _)| offset).filter(|&offset| {
        TAG_MARKS.iter().any(|mark| text[offset..].starts_with(mark))
            && !text[..offset].ends_with('$')
    })
}

pub fn is_in_tag(text: &str, place: Span) -> bool {
    let tags = template::scan(text, Engine::of(text));
    tags.iter().any(|tag| (tag.span.start..=tag.span.end).contains(&place.start))
}

/// Whether a text that parses as it stands has a tag that looks like no part of a string.
pub fn has_tag_outside_strings(text: &str, roots: &[Node]) -> bool {
    let mut scalars = Vec::new();
    for root in roots {
        root.each_written(&mut |node| {
            scalars.extend(node.written().iter().map(|entry| (entry.key_span, Style::Double)));
            if !node.is_collection() {
                scalars.push((node.span, node.style));
            }
        });
    }
    scalars.sort_by_key(|(span, _)| *span);

    own_marks(text).any(|offset| {
        let started = scalars.partition_point(|(span, _)| span.range().start <= offset);
        match scalars[..started].last() {
            Some((span, style)) if span.range().contains(&offset) => {
                *style == Style::Plain && is_swallowed(text, offset)
            }
            // A statement works in a YAML comment too.
            _ => text[offset..].starts_with("{%"),
        }
    })
}

/// A string without quotes goes on over the next lines, and so takes in a tag that stands there. It
/// also takes in the start of a template's comment.
fn is_swallowed(text: &str, mark: usize) -> bool {
    let before = text[..mark].trim_end_matches([' ', '\t']);
    let is_after_space = before.len() < mark;
    before.ends_with(['\r', '\n']) || (is_after_space && text[mark..].starts_with("{#"))
}
