//! The templates that can include each other, by the names under which they do.

use minijinja::machinery::ast::Stmt;
use rayon::prelude::*;

use super::values::{HOLE, may_come_to};
use crate::base::data::Name;
use crate::base::span::Lines;
use crate::readers::CodeDoubt;
use crate::readers::tree::CodeLine;
use crate::syntax::code::jinja::{JinjaFailure, JinjaText};
use crate::syntax::yaml::search::has_tag;

/// A file, or one string of a YAML file.
pub struct JinjaSource {
    pub name: String,
    /// Where it starts.
    start: CodeLine,
    /// `None` for a text with no tags, unless it is YAML.
    text: Option<(JinjaText, Lines)>,
    /// Why it cannot be read.
    failure: Option<String>,
}

impl JinjaSource {
    pub fn new(name: String, start: CodeLine, text: Result<&str, &str>) -> JinjaSource {
        let failure = match text {
            Ok(text) => sets_other_marks(text).then(|| "it gives Jinja other marks".to_owned()),
            Err(reason) => Some(reason.to_owned()),
        };
        // A state names templates and keys, and the keys of imported data may be looked up.
        let is_data = [".sls", ".yaml", ".yml"].iter().any(|ending| name.ends_with(ending));
        let text = text.ok().filter(|text| is_data || has_tag(text)).map(JinjaText::new);
        let text = text.map(|text| {
            let lines = Lines::new(text.as_str());
            (text, lines)
        });
        JinjaSource { name, start, text, failure }
    }

    pub fn line_at(&self, offset: u32) -> CodeLine {
        let own = self.text.as_ref().map_or(1, |(_, lines)| lines.line(offset));
        self.line(own)
    }

    /// Counts from 1.
    pub fn line(&self, own: usize) -> CodeLine {
        CodeLine { line: self.start.line + own.saturating_sub(1), ..self.start }
    }

    /// Empty if there is nothing to follow.
    pub fn text(&self) -> &str {
        self.text.as_ref().map_or("", |(text, _)| text.as_str())
    }

    pub fn is_unreadable(&self) -> bool {
        self.failure.is_some()
    }

    pub fn is_state(&self) -> bool {
        self.name.ends_with(".sls")
    }

    /// In Salt's tree, its formula.
    pub fn top_folder(&self) -> Name {
        Name::new(self.name.split('/').next().unwrap_or_default())
    }

    pub fn folder(&self) -> &str {
        self.name.rsplit_once('/').map_or("", |(folder, _)| folder)
    }
}

/// By a first line that Salt and Ansible both know.
fn sets_other_marks(text: &str) -> bool {
    let settings = text.lines().next().and_then(|line| line.strip_prefix("#jinja2:"));
    settings.is_some_and(|settings| settings.contains("_string") || settings.contains("_prefix"))
}

pub enum JinjaBody<'a> {
    /// There is nothing to follow.
    Plain,
    Parsed(Stmt<'a>),
    Broken(JinjaFailure),
}

pub struct JinjaSources<'a> {
    /// Sorted by name. A position here is the id of a template.
    pub all: &'a [JinjaSource],
    pub bodies: Vec<JinjaBody<'a>>,
}

impl<'a> JinjaSources<'a> {
    pub fn parse(sources: &'a mut [JinjaSource]) -> JinjaSources<'a> {
        sources.sort_by(|one, other| one.name.cmp(&other.name));
        let parse = |source: &'a JinjaSource| match (&source.failure, &source.text) {
            (Some(reason), _) => {
                JinjaBody::Broken(JinjaFailure { line: 1, reason: reason.clone() })
            }
            (None, None) => JinjaBody::Plain,
            (None, Some((text, _))) => {
                text.parse().map_or_else(JinjaBody::Broken, JinjaBody::Parsed)
            }
        };
        let all: &'a [JinjaSource] = sources;
        JinjaSources { all, bodies: all.par_iter().map(parse).collect() }
    }

    /// Why a template cannot be followed, if it cannot.
    pub fn failure(&self, id: usize) -> Option<CodeDoubt> {
        let JinjaBody::Broken(failure) = &self.bodies[id] else { return None };
        let source = &self.all[id];
        let verb = if source.is_unreadable() { "cannot be read" } else { "does not parse" };
        Some(CodeDoubt {
            line: source.line(failure.line),
            reason: format!("{verb} ({})", failure.reason),
        })
    }

    pub fn broken(&self) -> impl Iterator<Item = (&JinjaSource, CodeDoubt)> {
        self.all.iter().enumerate().filter_map(|(id, source)| Some((source, self.failure(id)?)))
    }

    /// The ids of those whose names start like this.
    pub fn starting_with(&self, start: &str) -> std::ops::Range<usize> {
        let first = self.all.partition_point(|source| source.name.as_str() < start);
        first..first + self.all[first..].partition_point(|source| source.name.starts_with(start))
    }

    /// `name` may have holes.
    pub fn called(&self, name: &str) -> Vec<usize> {
        let start = name.split(HOLE).next().unwrap_or_default();
        self.starting_with(start).filter(|&id| may_come_to(name, &self.all[id].name)).collect()
    }
}
