//! The input of the reports of `check`, with the command that fixes each finding.

use crate::app::{CheckedModel, FailedModel};
use crate::base::data::Name;
use crate::base::wording::shell_word;
use crate::lint::LINTS;
use crate::lint::diagnostic::{Diagnostic, Remedy};
use crate::report::check::{Checked, Finding};
use crate::rules::Rule;

/// Spells out the commands that fix the findings of one model.
struct FixCommands {
    /// What makes a command see the same model, with a space before each word.
    arguments: String,
    /// The rules that `reclint migrate` runs without being told.
    unnamed_rules: Vec<Name>,
}

/// A suggested command repeats `model_flags`, which are words for a shell.
pub fn checked(result: CheckedModel<'_>, model_flags: &[String]) -> Checked {
    let commands = FixCommands::new(&result, model_flags);
    let mut findings = Vec::with_capacity(result.findings.diagnostics.len());
    for diagnostic in result.findings.diagnostics {
        findings.push(Finding::new(result.model, diagnostic, |own| commands.that_fixes(own)));
    }
    Checked {
        root: result.root.to_owned(),
        findings,
        error: None,
        read_only: result.findings.read_only,
        fixed: result.fixed,
        old: result.held_back,
        files: result.extent.files,
        nodes: result.extent.nodes,
        derived: result.extent.has_derived_nodes,
        deny_warnings: result.model.setup.project.deny_warnings,
        rules: summaries(result.rules),
    }
}

pub fn failed(failure: FailedModel) -> Checked {
    Checked { root: failure.root, error: Some(failure.error.to_string()), ..Checked::default() }
}

fn summaries(rules: &[&Rule]) -> Vec<(Name, String)> {
    let mut summaries = Vec::new();
    for lint in LINTS {
        summaries.push((Name::new(lint.id), lint.summary.to_owned()));
    }
    for rule in rules {
        summaries.push((rule.id, rule.summary.clone()));
    }
    summaries
}

impl FixCommands {
    fn new(result: &CheckedModel<'_>, model_flags: &[String]) -> FixCommands {
        let setup = &result.model.setup;
        let mut arguments = String::new();
        for word in model_flags {
            arguments += &format!(" {word}");
        }
        if !setup.here.starts_with(&setup.root) {
            arguments += &format!(" {}", shell_word(result.root));
        }

        let mut unnamed_rules = Vec::new();
        // Settings that choose the rules to migrate replace the default ones.
        if setup.project.rule.is_empty() {
            unnamed_rules.extend(result.rules.iter().filter(|own| own.default).map(|own| own.id));
        }
        FixCommands { arguments, unnamed_rules }
    }

    /// Only for a finding that a command can fix.
    fn that_fixes(&self, diagnostic: &Diagnostic) -> String {
        let arguments = &self.arguments;
        if !matches!(diagnostic.remedy, Remedy::Migrate) {
            return format!("reclint check --fix{arguments}");
        }
        if self.unnamed_rules.contains(&diagnostic.rule) {
            return format!("reclint migrate{arguments}");
        }
        format!("reclint migrate --rule {}{arguments}", diagnostic.rule)
    }
}
