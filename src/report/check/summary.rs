//! What follows the findings on a terminal: their numbers, and what to do next.

use std::collections::BTreeMap;

use super::{Checked, all_findings, all_unseen};
use crate::base::data::Name;
use crate::base::severity::Severity;
use crate::base::wording::count;
use crate::report::unseen::write_verdict;
use crate::report::{Noun, OutputOptions, Page, Tone};

/// Up to this many findings are taken in at a glance, and need no count for each rule.
const FEW_FINDINGS: usize = 5;
const COMMANDS_SHOWN: usize = 5;

pub fn summary(models: &[Checked], options: OutputOptions) -> String {
    let mut page = Page::new(options);
    write_totals(&mut page, models);
    if total(models, |model| model.findings.len()) > FEW_FINDINGS {
        write_counts_by_rule(&mut page, models);
    }
    write_commands(&mut page, models);
    write_not_shown(&mut page, models);
    write_read_only(&mut page, models);

    if models.len() > 1 {
        let rows: Vec<_> = models.iter().map(model_row).collect();
        page.gap();
        page.table(["Model", "Errors", "Warnings", "Result"], &rows);
    }
    page.into_text()
}

fn total(models: &[Checked], number: fn(&Checked) -> usize) -> usize {
    models.iter().map(number).sum()
}

fn write_totals(page: &mut Page, models: &[Checked]) {
    let files = count(total(models, |model| model.files), "file");
    let nodes = total(models, |model| model.nodes);
    let nodes = match total(models, |model| model.derived_nodes) {
        0 => Noun::Node.count(nodes),
        derived if derived == nodes => Noun::DerivedNode.count(nodes),
        derived => format!("{}, {derived} of them derived", Noun::Node.count(nodes)),
    };
    let unseen = all_unseen(models);
    let errors = total(models, |model| model.count(Severity::Error));
    let warnings = total(models, |model| model.count(Severity::Warning));

    if errors + warnings > 0 {
        let tone = if errors > 0 { Tone::Bad } else { Tone::Caution };
        let found = format!("{} and {}", count(errors, "error"), count(warnings, "warning"));
        write_verdict(page, tone, &format!("{found} in {files} and {nodes}."), &unseen);
    } else if models.iter().any(|model| model.error.is_none()) {
        write_verdict(page, Tone::Good, &format!("No findings in {files} and {nodes}."), &unseen);
    }
}

fn write_counts_by_rule(page: &mut Page, models: &[Checked]) {
    let mut by_rule: BTreeMap<Name, usize> = BTreeMap::new();
    for finding in all_findings(models) {
        *by_rule.entry(finding.rule).or_default() += 1;
    }
    for (rule, number) in by_rule {
        page.line(0, Tone::Plain, &format!("{number:6}  {rule}"));
    }
}

fn write_commands(page: &mut Page, models: &[Checked]) {
    let mut by_command: BTreeMap<&str, usize> = BTreeMap::new();
    for finding in all_findings(models) {
        if let Some(command) = &finding.command {
            *by_command.entry(command).or_default() += 1;
        }
    }
    for (command, number) in by_command.into_iter().take(COMMANDS_SHOWN) {
        let findings = count(number, "finding");
        page.line(0, Tone::Plain, &format!("{findings} can be fixed with: {command}"));
    }
}

fn write_not_shown(page: &mut Page, models: &[Checked]) {
    let fixed = total(models, |model| model.fixed);
    if fixed > 0 {
        page.line(0, Tone::Faint, &format!("Fixed: {}.", count(fixed, "finding")));
    }
    if models.iter().any(|model| model.held_back > 0) {
        let findings = counted(models, |model| model.held_back);
        page.line(0, Tone::Faint, &format!("Not new, and not shown: {findings}."));
    } else if models.iter().any(|model| model.has_uncounted) {
        let text = "Old findings were not counted. To see any, leave out --since.";
        page.line(0, Tone::Faint, text);
    }
}

/// "3 findings", or "3 findings or more" if `--since` has not counted all.
fn counted(models: &[Checked], number: fn(&Checked) -> usize) -> String {
    let findings = count(total(models, number), "finding");
    if models.iter().any(|model| model.has_uncounted) { findings + " or more" } else { findings }
}

fn write_read_only(page: &mut Page, models: &[Checked]) {
    let Some(first) = models.iter().find(|model| model.read_only > 0) else { return };
    let findings = counted(models, |model| model.read_only);
    let advice = &first.read_only_advice;
    let text = format!("In read-only classes, and not shown: {findings}. To see them, {advice}");
    page.line(0, Tone::Faint, &text);
}

fn model_row(model: &Checked) -> [String; 4] {
    let result = match &model.error {
        Some(error) => error.as_str(),
        None if model.fails() => "fails",
        None => "passes",
    };
    [
        model.root.clone(),
        model.count(Severity::Error).to_string(),
        model.count(Severity::Warning).to_string(),
        result.to_owned(),
    ]
}
