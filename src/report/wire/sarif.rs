//! `check --format sarif`: the part of SARIF 2.1.0 that reclint uses, by the standard's names.

use std::collections::BTreeMap;

use serde::Serialize;

use super::encode;
use crate::base::data::Name;
use crate::report::check::{Checked, Finding, all_findings};
use crate::report::location;
use crate::report::nodes::names;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

#[derive(Serialize)]
struct Log {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run {
    tool: Tool,
    invocations: [Invocation; 1],
    column_kind: &'static str,
    results: Vec<Result>,
}

#[derive(Serialize)]
struct Tool {
    driver: ToolComponent,
}

#[derive(Serialize)]
struct ToolComponent {
    name: &'static str,
    version: &'static str,
    rules: Vec<ReportingDescriptor>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ReportingDescriptor {
    id: &'static str,
    short_description: Message,
    help: Message,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Invocation {
    execution_successful: bool,
    tool_execution_notifications: Vec<Notification>,
}

#[derive(Serialize)]
struct Notification {
    level: &'static str,
    message: Message,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Result {
    rule_id: &'static str,
    rule_index: usize,
    level: &'static str,
    message: Message,
    locations: [Location; 1],
    related_locations: Vec<RelatedLocation>,
    properties: Properties,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Location {
    physical_location: PhysicalLocation,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RelatedLocation {
    id: usize,
    physical_location: PhysicalLocation,
    message: Message,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PhysicalLocation {
    artifact_location: ArtifactLocation,
    region: Region,
}

#[derive(Serialize)]
struct ArtifactLocation {
    uri: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Region {
    start_line: usize,
    start_column: usize,
    end_column: usize,
}

#[derive(Serialize)]
struct Message {
    text: String,
}

/// What reclint adds to a result.
#[derive(Serialize)]
struct Properties {
    nodes: Vec<&'static str>,
    fixable: bool,
}

pub fn sarif(models: &[Checked]) -> String {
    let mut summaries: BTreeMap<Name, &str> = BTreeMap::new();
    for (id, summary) in models.iter().flat_map(|model| &model.summaries) {
        summaries.insert(*id, summary);
    }
    let rule_ids: Vec<Name> = summaries.keys().copied().collect();

    let driver = ToolComponent {
        name: "reclint",
        version: env!("CARGO_PKG_VERSION"),
        rules: summaries.into_iter().map(|(id, summary)| descriptor(id, summary)).collect(),
    };
    let run = Run {
        tool: Tool { driver },
        invocations: [invocation(models)],
        column_kind: "unicodeCodePoints",
        results: all_findings(models).map(|finding| result(finding, &rule_ids)).collect(),
    };
    encode(&Log { schema: SCHEMA, version: "2.1.0", runs: [run] })
}

fn descriptor(id: Name, summary: &str) -> ReportingDescriptor {
    let summary = if summary.is_empty() { id.as_str() } else { summary };
    ReportingDescriptor {
        id: id.as_str(),
        short_description: Message { text: summary.to_owned() },
        help: Message { text: format!("Run `reclint rules {id}` for an explanation.") },
    }
}

fn invocation(models: &[Checked]) -> Invocation {
    let mut failures = Vec::new();
    for model in models {
        if let Some(error) = &model.error {
            failures.push(Notification { level: "error", message: message(error) });
        }
    }
    Invocation { execution_successful: failures.is_empty(), tool_execution_notifications: failures }
}

/// `rule_ids` is sorted.
fn result(finding: &Finding, rule_ids: &[Name]) -> Result {
    let mut related_locations = Vec::new();
    for (related, id) in finding.related.iter().zip(1..) {
        related_locations.push(RelatedLocation {
            id,
            physical_location: physical_location(&related.location),
            message: message(&related.label),
        });
    }
    Result {
        rule_id: finding.rule.as_str(),
        rule_index: rule_ids.partition_point(|id| *id < finding.rule),
        level: finding.severity.name(),
        message: message(&finding.headline()),
        locations: [Location { physical_location: physical_location(&finding.location) }],
        related_locations,
        properties: Properties { nodes: names(&finding.nodes), fixable: finding.command.is_some() },
    }
}

/// In SARIF's plain text, `[text](target)` is a link.
fn message(raw: &str) -> Message {
    if !raw.contains("](") {
        return Message { text: raw.to_owned() };
    }
    Message { text: raw.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]") }
}

fn physical_location(location: &location::Location) -> PhysicalLocation {
    PhysicalLocation {
        artifact_location: ArtifactLocation { uri: percent_encoded(&location.path) },
        region: Region {
            start_line: location.line,
            start_column: location.column,
            end_column: location.end_column,
        },
    }
}

fn percent_encoded(path: &str) -> String {
    let mut uri = String::with_capacity(path.len());
    for byte in path.bytes() {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            uri.push(char::from(byte));
        } else {
            uri += &format!("%{byte:02X}");
        }
    }
    uri
}
