//! Findings for a person: with their source lines, or one to a line.

use rayon::prelude::*;

use super::summary::summary;
use super::{Checked, Finding, all_findings};
use crate::base::grouping;
use crate::base::severity::Severity;
use crate::base::wording::count;
use crate::report::excerpt::{Annotation, ExcerptRenderer};
use crate::report::location::Location;
use crate::report::{OutputOptions, escape};

const MOST_DRAWN_APART: usize = 20;

pub fn human(models: &[Checked], options: OutputOptions) -> String {
    let renderer = ExcerptRenderer::new(options.color);
    let groups = alike(all_findings(models).collect());
    let drawn: String = groups.par_iter().map(|group| draw(&renderer, group)).collect();
    drawn + &summary(models, options)
}

pub fn concise(models: &[Checked]) -> String {
    all_findings(models).map(one_line).collect()
}

/// In a long report, the findings that read the same are drawn once. Models are mostly copies, so
/// one slip is in many files.
fn alike(findings: Vec<&Finding>) -> Vec<Vec<&Finding>> {
    if findings.len() <= MOST_DRAWN_APART {
        return findings.into_iter().map(|finding| vec![finding]).collect();
    }
    grouping::by_label(findings, |&finding| {
        let help = finding.help.as_ref().map(ToString::to_string);
        Some((finding.title(), finding.message.as_str(), help, &finding.command))
    })
}

fn draw(renderer: &ExcerptRenderer, group: &[&Finding]) -> String {
    let Some((first, others)) = group.split_first() else { return String::new() };
    let Ok(drawn) = renderer.draw(&annotation(first)) else {
        return group.iter().map(|finding| one_line(finding)).collect();
    };
    // miette leaves an empty line below the title. It reads better between findings.
    let mut text = drawn.replacen("\n\n", "\n", 1);
    for other in others {
        let Location { path, line, column, .. } = &other.location;
        text += &escape::line(&format!("  the same at {path}:{line}:{column}"));
        text.push('\n');
    }
    text + "\n"
}

fn annotation(finding: &Finding) -> Annotation {
    let severity = match finding.severity {
        Severity::Error => miette::Severity::Error,
        Severity::Warning | Severity::Off => miette::Severity::Warning,
    };
    let mut annotation = Annotation::new(&finding.location, severity, &finding.message);
    annotation.set_title(&finding.title());
    for note in finding.notes() {
        annotation.add_note(&note);
    }
    for related in &finding.related {
        annotation.add_related(&related.location, &related.label);
    }
    annotation
}

fn one_line(finding: &Finding) -> String {
    let Location { path, line, column, .. } = &finding.location;
    let mut text = format!("{path}:{line}:{column}: {} {}", finding.title(), finding.headline());
    if !finding.other_locations.is_empty() {
        text += &format!(" (and at {})", count(finding.other_locations.len(), "more place"));
    }
    escape::line(&text) + "\n"
}
