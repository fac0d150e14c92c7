//! The report of `rules`: the lints and rules, each with its explanation and examples.

mod human;
mod markdown;

use std::fmt;

pub use human::{explanation, table};
pub use markdown::markdown;

pub use super::wire::rules::json;
use crate::app::LintsAndRules;
use crate::base::severity::Severity;
use crate::lint::{Example, Lint};
use crate::rules::{Rule, RuleTest};

/// A lint or a rule.
pub struct CatalogueItem {
    pub(super) id: &'static str,
    pub(super) severity: Severity,
    pub(super) kind: ItemKind,
    pub(super) summary: String,
    pub(super) explanation: String,
    pub(super) examples: Vec<ExampleModel>,
}

#[derive(PartialEq, Eq)]
pub(super) enum ItemKind {
    Lint,
    Rule { origin: String, runs_by_default: bool },
}

pub(super) struct ExampleModel {
    pub role: ExampleRole,
    pub files: Vec<CatalogueFile>,
}

#[derive(Clone, Copy)]
pub(super) enum ExampleRole {
    Bad,
    Good,
    Before,
    After,
}

pub(super) struct CatalogueFile {
    pub path: String,
    pub text: String,
}

pub fn items(known: &LintsAndRules) -> Vec<CatalogueItem> {
    let mut items = Vec::new();
    for lint in &known.lints {
        items.push(CatalogueItem::of_lint(lint));
    }
    for rule in &known.rules {
        items.push(CatalogueItem::of_rule(rule));
    }
    items
}

impl CatalogueItem {
    fn of_lint(lint: &Lint) -> CatalogueItem {
        CatalogueItem {
            id: lint.id,
            severity: lint.severity,
            kind: ItemKind::Lint,
            summary: lint.summary.to_owned(),
            explanation: lint.explanation.to_owned(),
            examples: vec![
                example_of_lint(ExampleRole::Bad, lint.bad),
                example_of_lint(ExampleRole::Good, lint.good),
            ],
        }
    }

    /// A rule's example is its first test.
    fn of_rule(rule: &Rule) -> CatalogueItem {
        let paragraphs: Vec<&str> =
            rule.explanation.iter().chain(&rule.notice).map(String::as_str).collect();
        CatalogueItem {
            id: rule.id.as_str(),
            severity: rule.severity,
            kind: ItemKind::Rule { origin: rule.origin.to_string(), runs_by_default: rule.default },
            summary: rule.summary.clone(),
            explanation: paragraphs.join("\n\n"),
            examples: rule.tests.first().map(examples_of_test).unwrap_or_default(),
        }
    }
}

fn example_of_lint(role: ExampleRole, example: Example) -> ExampleModel {
    let mut model = ExampleModel::new(role);
    for file in example {
        model.add_file(file.path, file.text);
    }
    model
}

fn examples_of_test(test: &RuleTest) -> Vec<ExampleModel> {
    let mut before = ExampleModel::new(ExampleRole::Before);
    for file in &test.before {
        before.add_file(&file.path, &file.text);
    }
    let mut after = ExampleModel::new(ExampleRole::After);
    for file in &test.after {
        if let Some(text) = &file.text {
            after.add_file(&file.path, text);
        }
    }

    let mut examples = vec![before, after];
    examples.retain(|example| !example.files.is_empty());
    examples
}

impl fmt::Display for ItemKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ItemKind::Lint => write!(out, "lint"),
            ItemKind::Rule { origin, runs_by_default: true } => write!(out, "rule, {origin}"),
            ItemKind::Rule { origin, runs_by_default: false } => {
                write!(out, "rule, {origin}, when named")
            }
        }
    }
}

impl ExampleModel {
    fn new(role: ExampleRole) -> ExampleModel {
        ExampleModel { role, files: Vec::new() }
    }

    fn add_file(&mut self, path: &str, text: &str) {
        self.files.push(CatalogueFile { path: path.to_owned(), text: text.to_owned() });
    }

    fn title(&self) -> &'static str {
        match self.role {
            ExampleRole::Bad => "Bad",
            ExampleRole::Good => "Good",
            ExampleRole::Before => "Before",
            ExampleRole::After => "After",
        }
    }

    /// The lines of all files, each file under a comment with its path.
    fn listing(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for file in &self.files {
            lines.push(format!("# {}", file.path));
            lines.extend(file.text.lines().map(str::to_owned));
        }
        lines
    }
}
