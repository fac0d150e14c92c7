//! Findings for a person: with their source lines, or one to a line.

use rayon::prelude::*;

use super::summary::summary;
use super::{Checked, Finding, all_findings};
use crate::base::severity::Severity;
use crate::report::excerpt::{Annotation, ExcerptRenderer};
use crate::report::location::Location;
use crate::report::{OutputOptions, escape};

pub fn human(models: &[Checked], options: OutputOptions) -> String {
    let renderer = ExcerptRenderer::new(options.color);
    let findings: Vec<&Finding> = all_findings(models).collect();
    let drawn: String = findings.par_iter().map(|finding| draw(&renderer, finding)).collect();
    drawn + &summary(models, options)
}

pub fn concise(models: &[Checked]) -> String {
    all_findings(models).map(one_line).collect()
}

fn draw(renderer: &ExcerptRenderer, finding: &Finding) -> String {
    let Ok(drawn) = renderer.draw(&annotation(finding)) else { return one_line(finding) };
    // miette leaves an empty line below the title. It reads better between findings.
    drawn.replacen("\n\n", "\n", 1) + "\n"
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
    let text = format!("{path}:{line}:{column}: {} {}", finding.title(), finding.headline());
    escape::line(&text) + "\n"
}
