//! All that `check` has to say about one model, in words and lines that no longer need the model.

use std::collections::BTreeMap;

use super::Finding;
use super::commands::{FixCommands, how_to_show};
use crate::app::{CheckedModel, FailedModel};
use crate::base::data::Name;
use crate::base::severity::Severity;
use crate::change::run::{LocatedMessage, RuleNotice};
use crate::lint::LINTS;
use crate::report::unseen::{self, UnseenPart};
use crate::report::{Cleared, Gate, OutputOptions, error_message};
use crate::rules::Rule;

#[derive(Default)]
pub struct Checked {
    pub root: String,
    /// Why the model could not be checked. All that follows is then empty.
    pub error: Option<Cleared<String>>,
    pub findings: Vec<Finding>,
    /// How many findings are in read-only classes, and are not shown.
    pub read_only: usize,
    /// How to see those.
    pub read_only_advice: String,
    pub unseen: Vec<UnseenPart>,
    /// How many findings `--fix` has removed.
    pub fixed: usize,
    /// For standard error: the fixes that `--fix` has left out, and the likely slips in rules.
    pub notices: Vec<Cleared<String>>,
    /// How many findings `--since` holds back.
    pub held_back: usize,
    /// There may be more than `held_back` and `read_only` say.
    pub has_uncounted: bool,
    pub files: usize,
    pub nodes: usize,
    pub derived_nodes: usize,
    pub deny_warnings: bool,
    /// Of each lint and rule, by its id.
    pub descriptions: BTreeMap<Name, RuleDescription>,
}

pub struct RuleDescription {
    pub summary: String,
    pub explanation: Option<String>,
}

impl Checked {
    /// A suggested command repeats `model_flags`, which are words for a shell.
    pub fn new(
        result: CheckedModel<'_>,
        model_flags: &[String],
        options: OutputOptions,
    ) -> Checked {
        let commands = FixCommands::new(&result, model_flags);
        let gate = Gate::new(result.secrets, options);
        let mut notices = Vec::new();
        for LocatedMessage { location, message } in result.skipped_fixes {
            notices.push(gate.message(&format!("notice: {location}: {message}")));
        }
        for RuleNotice { rule, text } in &result.findings.rule_slips {
            notices.push(gate.message(&format!("notice: {rule}: {text}")));
        }
        let findings = gate.map_in_parallel(result.findings.diagnostics, |diagnostic| {
            Finding::new(result.model, diagnostic, &commands, &gate)
        });
        Checked {
            root: result.root.to_owned(),
            error: None,
            findings,
            read_only: result.findings.read_only.len(),
            read_only_advice: how_to_show(result.model, &result.findings.read_only),
            unseen: result.unseen.iter().map(unseen::describe).collect(),
            fixed: result.fixed,
            notices,
            held_back: result.findings.held_back,
            has_uncounted: result.findings.has_uncounted,
            files: result.extent.files,
            nodes: result.extent.nodes,
            derived_nodes: result.extent.derived_nodes,
            deny_warnings: result.model.setup.project.deny_warnings,
            descriptions: descriptions(result.rules),
        }
    }

    pub fn failed(failure: FailedModel, options: OutputOptions) -> Checked {
        let error = Some(error_message(&failure.error, options));
        Checked { root: failure.root, error, ..Checked::default() }
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    pub fn fails(&self) -> bool {
        self.error.is_some()
            || self.count(Severity::Error) > 0
            || (self.deny_warnings && !self.findings.is_empty())
    }
}

pub fn all_findings(models: &[Checked]) -> impl Iterator<Item = &Finding> {
    models.iter().flat_map(|model| &model.findings)
}

/// Those of all models, each once.
pub fn all_unseen(models: &[Checked]) -> Vec<&UnseenPart> {
    unseen::distinct(models.iter().flat_map(|model| &model.unseen))
}

fn descriptions(rules: &[&Rule]) -> BTreeMap<Name, RuleDescription> {
    let mut descriptions = BTreeMap::new();
    for lint in LINTS {
        let explanation = Some(lint.explanation.to_owned());
        let description = RuleDescription { summary: lint.summary.to_owned(), explanation };
        descriptions.insert(Name::new(lint.id), description);
    }
    for Rule { id, summary, explanation, .. } in rules {
        let (summary, explanation) = (summary.clone(), explanation.clone());
        descriptions.insert(*id, RuleDescription { summary, explanation });
    }
    descriptions
}
