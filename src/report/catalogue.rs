//! The output of `rules`: the lints and rules, and the page of lints in the docs.

use serde_json::json;

use super::escape::markdown_block;
use super::value::pretty;
use super::{Page, Tone};
use crate::lint::diagnostic::Severity;
use crate::lint::{Example, Lint};
use crate::rules::Rule;

/// A lint or a rule.
pub struct Item {
    pub id: &'static str,
    severity: Severity,
    /// "lint", or where the rule comes from and when it runs.
    kind: String,
    summary: String,
    explanation: String,
    /// A title, and the files of a model.
    examples: Vec<(&'static str, Vec<(String, String)>)>,
}

impl Item {
    pub fn of_lint(lint: &Lint) -> Item {
        let files = |example: Example| {
            example.iter().map(|file| (file.path.to_owned(), file.text.to_owned())).collect()
        };
        Item {
            id: lint.id,
            severity: lint.severity,
            kind: "lint".to_owned(),
            summary: lint.summary.to_owned(),
            explanation: lint.explanation.to_owned(),
            examples: vec![("Bad", files(lint.bad)), ("Good", files(lint.good))],
        }
    }

    pub fn of_rule(rule: &Rule) -> Item {
        let example = rule.tests.first().into_iter().flat_map(|test| {
            let after =
                test.after.iter().filter_map(|file| Some((file.path.clone(), file.text.clone()?)));
            let before = test.before.iter().map(|file| (file.path.clone(), file.text.clone()));
            [("Before", before.collect::<Vec<_>>()), ("After", after.collect())]
        });
        Item {
            id: rule.id.as_str(),
            severity: rule.severity,
            kind: format!(
                "rule, {}{}",
                rule.origin,
                if rule.default { "" } else { ", when named" }
            ),
            summary: rule.summary.clone(),
            explanation: rule
                .explanation
                .iter()
                .chain(&rule.notice)
                .cloned()
                .collect::<Vec<_>>()
                .join("\n\n"),
            examples: example.filter(|(_, files)| !files.is_empty()).collect(),
        }
    }
}

fn listing(files: &[(String, String)]) -> Vec<String> {
    files
        .iter()
        .flat_map(|(path, text)| {
            [format!("# {path}")].into_iter().chain(text.lines().map(str::to_owned))
        })
        .collect()
}

pub fn table(items: &[Item], color: bool) -> String {
    let mut page = Page::new(color);
    let row = |item: &Item| {
        vec![
            item.id.to_owned(),
            item.severity.name().to_owned(),
            item.kind.clone(),
            item.summary.clone(),
        ]
    };
    page.table(
        &[["Id", "Severity", "Kind", "Summary"].map(str::to_owned).to_vec()]
            .into_iter()
            .chain(items.iter().map(row))
            .collect::<Vec<_>>(),
    );
    page.gap();
    page.line(0, Tone::Faint, "`reclint rules ID` explains one.");
    page.text
}

pub fn explanation(item: &Item, color: bool) -> String {
    let mut page = Page::new(color);
    page.line(0, Tone::Heading, &format!("{} ({}; {})", item.id, item.severity.name(), item.kind));
    for text in [&item.summary, &item.explanation] {
        page.gap();
        page.prose(0, Tone::Plain, text);
    }
    for (title, files) in &item.examples {
        page.heading(&format!("{title}:"));
        listing(files).iter().for_each(|line| page.line(4, Tone::Plain, line));
    }
    page.text
}

pub fn json(items: &[Item]) -> String {
    let item = |item: &Item| {
        let examples = item.examples.iter().map(|(title, files)| {
            (title.to_lowercase(), files.iter().cloned().collect::<serde_json::Value>())
        });
        json!({"id": item.id, "severity": item.severity.name(), "kind": item.kind, "summary": item.summary, "explanation": item.explanation, "examples": examples.collect::<serde_json::Value>()})
    };
    pretty(&json!({"version": 1, "rules": items.iter().map(item).collect::<Vec<_>>()}))
}

/// The lints only: their texts are reclint's own Markdown, which those of rules need not be.
pub fn markdown(items: &[Item]) -> String {
    let lints = || items.iter().filter(|item| item.kind == "lint");
    let mut out = "# Lints\n\nThis page is the output of `reclint rules --format markdown`.\n\n| Id | Severity | Finds |\n|---|---|---|\n".to_owned();
    out.extend(lints().map(|item| {
        format!("| [`{0}`](#{0}) | {1} | {2} |\n", item.id, item.severity.name(), item.summary)
    }));
    for item in lints() {
        out += &format!("\n## {}\n\n{}. {}\n", item.id, item.summary, item.explanation);
        out.extend(item.examples.iter().map(|(title, files)| {
            format!("\n{title}:\n\n{}", markdown_block("yaml", &listing(files)))
        }));
    }
    out
}
