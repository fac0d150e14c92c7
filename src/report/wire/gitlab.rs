//! `check --format gitlab`: a Code Quality report, by GitLab's names.

use serde::Serialize;

use super::encode;
use crate::base::severity::Severity;
use crate::report::check::{Checked, Fingerprints, all_findings};

#[derive(Serialize)]
struct Issue<'a> {
    description: String,
    check_name: &'static str,
    fingerprint: String,
    severity: &'static str,
    location: Location<'a>,
}

#[derive(Serialize)]
struct Location<'a> {
    /// From the top of the repository.
    path: &'a str,
    lines: Lines,
}

#[derive(Serialize)]
struct Lines {
    begin: usize,
}

pub fn gitlab(models: &[Checked]) -> String {
    let mut fingerprints = Fingerprints::default();
    let mut issues = Vec::new();
    for finding in all_findings(models) {
        let location = &finding.location;
        issues.push(Issue {
            description: finding.message_with_help(),
            check_name: finding.rule.as_str(),
            fingerprint: fingerprints.of(finding),
            severity: if finding.severity == Severity::Error { "major" } else { "minor" },
            location: Location {
                path: &location.repository_path,
                lines: Lines { begin: location.line },
            },
        });
    }
    encode(&issues)
}
