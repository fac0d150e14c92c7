//! `rules --format json`

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::{VERSION, Version, encode};
use crate::base::severity;
use crate::report::catalogue::{CatalogueItem, ExampleModel, ExampleRole};

/// The output of `reclint rules --format json`.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "reclint rules")]
pub(super) struct Report<'a> {
    version: Version,
    /// The lints, and then the rules.
    rules: Vec<Rule<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Rule<'a> {
    /// The name by which findings, flags and settings know it.
    id: &'a str,
    /// The severity of its findings, unless settings give another one.
    severity: Severity,
    /// `lint`, or `rule, ORIGIN` with its file or `built in`. `, when named` follows for a rule
    /// that does not run by default.
    kind: String,
    /// What it finds or does, in one line.
    summary: &'a str,
    /// The full explanation. That of a rule ends with its notice.
    explanation: &'a str,
    /// Small models, each as paths and their text. Those of a rule come from its first test.
    examples: Examples,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Severity {
    Off,
    Warning,
    Error,
}

#[derive(Default, Serialize, JsonSchema)]
struct Examples {
    /// A model in which the lint has a finding.
    #[serde(skip_serializing_if = "Option::is_none")]
    bad: Option<Files>,
    /// A model in which the lint has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    good: Option<Files>,
    /// A model before the rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Option<Files>,
    /// The files that the rule changes, afterwards.
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<Files>,
}

// The map of serde_json keeps the files in the order in which they are written.
#[derive(Serialize, JsonSchema)]
struct Files(
    #[schemars(with = "BTreeMap<String, String>")] serde_json::Map<String, serde_json::Value>,
);

pub fn json(items: &[CatalogueItem]) -> String {
    encode(&Report { version: VERSION, rules: items.iter().map(rule).collect() })
}

fn rule(item: &CatalogueItem) -> Rule<'_> {
    let severity = match item.severity {
        severity::Severity::Off => Severity::Off,
        severity::Severity::Warning => Severity::Warning,
        severity::Severity::Error => Severity::Error,
    };
    Rule {
        id: item.id,
        severity,
        kind: item.kind.to_string(),
        summary: &item.summary,
        explanation: &item.explanation,
        examples: examples(&item.examples),
    }
}

fn examples(models: &[ExampleModel]) -> Examples {
    let mut examples = Examples::default();
    for model in models {
        let mut files = serde_json::Map::new();
        for file in &model.files {
            files.insert(file.path.clone(), file.text.as_str().into());
        }
        let field = match model.role {
            ExampleRole::Bad => &mut examples.bad,
            ExampleRole::Good => &mut examples.good,
            ExampleRole::Before => &mut examples.before,
            ExampleRole::After => &mut examples.after,
        };
        *field = Some(Files(files));
    }
    examples
}
