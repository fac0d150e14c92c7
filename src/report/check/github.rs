//! Findings as the workflow commands that GitHub turns into annotations.

use super::{Checked, Finding, all_findings, all_unseen};
use crate::report::escape;
use crate::report::location::Location;

pub fn github(models: &[Checked]) -> String {
    let mut commands: String = all_findings(models).map(annotation).collect();
    for model in models {
        if let Some(error) = &model.error {
            commands += &format!("::error title=reclint::{}\n", escape_data(error));
        }
    }
    for part in all_unseen(models) {
        commands += &format!("::notice title=reclint::{}\n", escape_data(&part.sentence()));
    }
    commands
}

fn annotation(finding: &Finding) -> String {
    let Location { repository_path: path, line, column, end_column, .. } = &finding.location;
    let level = finding.severity.name();
    let file = escape_property(path);
    let region = format!("line={line},col={column},endLine={line},endColumn={end_column}");
    let title = escape_property(finding.rule.as_str());
    // A job's log shows only the message.
    let message = escape_data(&format!("{path}:{line}:{column}: {}", finding.details().join("\n")));
    format!("::{level} file={file},{region},title={title}::{message}\n")
}

fn escape_data(raw: &str) -> String {
    escape::text(&raw.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

fn escape_property(raw: &str) -> String {
    escape_data(raw).replace(':', "%3A").replace(',', "%2C")
}
