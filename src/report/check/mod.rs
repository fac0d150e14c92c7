//! The findings of `check`, with lines and paths worked out, and in each format.

mod ci;
mod human;
mod sarif;

pub use ci::{github, junit};
pub use human::{concise, human};
pub use sarif::sarif;
use serde_json::json;

use super::value::{names, pretty};
use crate::base::data::Name;
use crate::base::span::{Place, Span};
use crate::base::wording;
use crate::lint::diagnostic::{Diagnostic, Help, Remedy, Severity};
use crate::model::Model;

/// All that `check` has to say about one model.
#[derive(Default)]
pub struct Checked {
    pub root: String,
    pub findings: Vec<Finding>,
    /// Why the model could not be checked.
    pub error: Option<String>,
    pub read_only: usize,
    pub fixed: usize,
    /// Findings that `--since` holds back.
    pub old: usize,
    pub files: usize,
    pub nodes: usize,
    pub derived: bool,
    pub deny_warnings: bool,
    /// The id and the summary of each lint and rule.
    pub rules: Vec<(Name, String)>,
}

pub struct Finding {
    pub rule: Name,
    pub severity: Severity,
    pub at: Location,
    pub message: String,
    pub related: Vec<(Location, String)>,
    pub help: Option<Help>,
    /// The command that fixes it.
    pub command: Option<String>,
    pub nodes: Vec<Name>,
}

pub struct Location {
    pub path: String,
    pub line: usize,
    pub column: usize,
    /// The column after the marked text, on the same line.
    pub end_column: usize,
    /// The line, or the part of a long one around the marked text, and that text's place in it.
    excerpt: String,
    marked: Span,
    /// The characters of the line before the excerpt.
    cut: usize,
}

impl Location {
    fn new(model: &Model, place: Place) -> Location {
        let (file, text) = (&model[place.file], model[place.file].text());
        let (line, column) = file.lines().position(text, place.span.start);
        let whole = file.lines().span(text, line);
        let start = place.span.start.clamp(whole.start, whole.end);
        let before: usize = Span { start: whole.start, end: start }
            .of(text)
            .chars()
            .rev()
            .take(120)
            .map(char::len_utf8)
            .sum();
        let after: usize =
            Span { start, end: whole.end }.of(text).chars().take(200).map(char::len_utf8).sum();
        let excerpt =
            Span::new(start as usize - before, start as usize + after).of(text).to_owned();
        let marked = Span::new(before, before + after.min(place.span.range().len()));
        let cut = (column - 1).saturating_sub(excerpt[..before].chars().count());
        Location {
            path: model.shown(place.file),
            line,
            column,
            end_column: column + marked.of(&excerpt).chars().count(),
            excerpt,
            marked,
            cut,
        }
    }
}

impl Finding {
    /// `command` spells out a remedy.
    pub fn new(
        model: &Model,
        diagnostic: Diagnostic,
        command: impl Fn(&Diagnostic) -> String,
    ) -> Finding {
        Finding {
            command: (!matches!(diagnostic.remedy, Remedy::Person)).then(|| command(&diagnostic)),
            rule: diagnostic.rule,
            severity: diagnostic.severity,
            at: Location::new(model, diagnostic.place),
            message: diagnostic.message,
            related: diagnostic
                .related
                .into_iter()
                .map(|related| (Location::new(model, related.place), related.label))
                .collect(),
            help: diagnostic.help,
            nodes: diagnostic.nodes,
        }
    }

    /// The message with a suggestion, for formats that have one line for it.
    fn headline(&self) -> String {
        match self.help.as_ref().filter(|help| matches!(help, Help::DidYouMean(_))) {
            Some(help) => format!("{}; {help}", self.message),
            None => self.message.clone(),
        }
    }

    /// What follows the message: advice, the nodes and the command.
    fn notes(&self) -> Vec<String> {
        let nodes = (!self.nodes.is_empty()).then(|| {
            format!(
                "{}: {}",
                wording::count(self.nodes.len(), "node"),
                wording::some_of(&names(&self.nodes), 6)
            )
        });
        [
            self.help.as_ref().map(Help::to_string),
            nodes,
            self.command.as_ref().map(|command| format!("to fix it, run: {command}")),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// All but the place, as lines of plain text.
    fn details(&self) -> Vec<String> {
        let related =
            self.related.iter().map(|(at, label)| format!("{}:{}: {label}", at.path, at.line));
        [self.message.clone()].into_iter().chain(related).chain(self.notes()).collect()
    }
}

impl Checked {
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    pub fn fails(&self) -> bool {
        self.error.is_some()
            || self.count(Severity::Error) > 0
            || (self.deny_warnings && !self.findings.is_empty())
    }
}

fn all(models: &[Checked]) -> impl Iterator<Item = &Finding> {
    models.iter().flat_map(|model| &model.findings)
}

pub fn json(models: &[Checked]) -> String {
    let finding = |finding: &Finding| {
        let related = finding.related.iter().map(|(at, label)| json!({"path": at.path, "line": at.line, "column": at.column, "message": label}));
        json!({
            "rule": finding.rule.as_str(), "severity": finding.severity.name(),
            "path": finding.at.path, "line": finding.at.line, "column": finding.at.column,
            "message": finding.headline(), "fixable": finding.command.is_some(), "nodes": names(&finding.nodes),
            "help": finding.help.as_ref().map(Help::to_string), "related": related.collect::<Vec<_>>(),
        })
    };
    let errors = models
        .iter()
        .filter_map(|model| Some(json!({"root": model.root, "message": model.error.as_ref()?})));
    pretty(&json!({
        "version": 1,
        "findings": all(models).map(finding).collect::<Vec<_>>(),
        "read_only_findings": models.iter().map(|model| model.read_only).sum::<usize>(),
        "errors": errors.collect::<Vec<_>>(),
    }))
}
