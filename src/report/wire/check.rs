//! `check --format json`

use schemars::JsonSchema;
use serde::Serialize;

use super::{Unseen, VERSION, Version, encode, unseen};
use crate::base::severity;
use crate::report::check::{self, Checked, all_findings};
use crate::report::location::Location;
use crate::report::nodes::names;

/// The output of `reclint check --format json`. Paths start at the working folder. Lines and
/// columns count characters, from 1.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "reclint check")]
pub(super) struct Report<'a> {
    version: Version,
    /// The findings of all models.
    findings: Vec<Finding<'a>>,
    /// How many findings are not listed, because they are in read-only classes.
    read_only_findings: usize,
    /// The models that could not be checked.
    errors: Vec<ModelError<'a>>,
    /// What the check could not see.
    unseen: Vec<Unseen<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Finding<'a> {
    /// The id of the lint or rule.
    rule: &'a str,
    /// An error fails the check, and with `--deny-warnings` a warning does too.
    severity: Severity,
    /// The file.
    path: &'a str,
    /// The line at which the marked text starts.
    line: usize,
    /// The column at which the marked text starts.
    column: usize,
    /// What is wrong, with what was probably meant. Its wording may change in any release.
    message: String,
    /// The key that it concerns, if it concerns one. For a reference, it is the key that is read.
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<&'a str>,
    /// Whether `reclint check --fix` or `reclint migrate` fixes it.
    fixable: bool,
    /// The nodes that it concerns.
    nodes: Vec<&'static str>,
    /// What a person can do about it.
    help: Option<String>,
    /// Other places that have a part in it, or at which the same cause shows.
    related: Vec<Related<'a>>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Severity {
    Warning,
    Error,
}

#[derive(Serialize, JsonSchema)]
struct Related<'a> {
    /// The file.
    path: &'a str,
    /// The line at which the marked text starts.
    line: usize,
    /// The column at which the marked text starts.
    column: usize,
    /// What this place has to do with the finding.
    message: &'a str,
}

#[derive(Serialize, JsonSchema)]
struct ModelError<'a> {
    /// The model's folder.
    root: &'a str,
    /// Why it could not be checked.
    message: &'a str,
}

pub fn json(models: &[Checked]) -> String {
    let mut errors = Vec::new();
    for model in models {
        if let Some(message) = &model.error {
            errors.push(ModelError { root: &model.root, message });
        }
    }
    encode(&Report {
        version: VERSION,
        findings: all_findings(models).map(finding).collect(),
        read_only_findings: models.iter().map(|model| model.read_only).sum(),
        errors,
        unseen: unseen(models.iter().flat_map(|model| &model.unseen)),
    })
}

fn finding(finding: &check::Finding) -> Finding<'_> {
    let severity = match finding.severity {
        severity::Severity::Error => Severity::Error,
        // What is off has no findings.
        severity::Severity::Warning | severity::Severity::Off => Severity::Warning,
    };
    Finding {
        rule: finding.rule.as_str(),
        severity,
        path: &finding.location.path,
        line: finding.location.line,
        column: finding.location.column,
        message: finding.headline(),
        key: finding.key.as_ref().map(|key| key.as_str()),
        fixable: finding.command.is_some(),
        nodes: names(&finding.nodes),
        help: finding.help.as_ref().map(ToString::to_string),
        related: finding.labelled_locations().map(related).collect(),
    }
}

fn related<'a>((location, label): (&'a Location, &'a str)) -> Related<'a> {
    Related { path: &location.path, line: location.line, column: location.column, message: label }
}
