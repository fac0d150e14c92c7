//! `check --format sarif`: the part of SARIF 2.1.0 that reclint uses, by the standard's names.

use std::collections::BTreeMap;

use serde::Serialize;

use super::encode;
use crate::base::data::Name;
use crate::report::check::{
    Checked, Finding, Fingerprints, RuleDescription, all_findings, all_unseen,
};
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
    full_description: Message,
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
    partial_fingerprints: PartialFingerprints,
    properties: Properties,
}

#[derive(Serialize)]
struct PartialFingerprints {
    #[serde(rename = "reclint/v1")]
    own: String,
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
    let descriptions: BTreeMap<&Name, &RuleDescription> =
        models.iter().flat_map(|model| &model.descriptions).collect();
    let rule_ids: Vec<Name> = descriptions.keys().map(|id| **id).collect();
    let mut fingerprints = Fingerprints::default();
    let result = |finding| result(finding, &rule_ids, fingerprints.of(finding));

    let driver = ToolComponent {
        name: "reclint",
        version: env!("CARGO_PKG_VERSION"),
        rules: descriptions.into_iter().map(|(id, own)| descriptor(*id, own)).collect(),
    };
    let run = Run {
        tool: Tool { driver },
        invocations: [invocation(models)],
        column_kind: "unicodeCodePoints",
        results: all_findings(models).map(result).collect(),
    };
    encode(&Log { schema: SCHEMA, version: "2.1.0", runs: [run] })
}

fn descriptor(id: Name, description: &RuleDescription) -> ReportingDescriptor {
    let summary = if description.summary.is_empty() { id.as_str() } else { &description.summary };
    let full = description.explanation.as_deref().unwrap_or(summary);
    ReportingDescriptor {
        id: id.as_str(),
        short_description: message(summary),
        full_description: message(full),
        help: message(&format!("{full}\n\nRun `reclint rules {id}` for examples.")),
    }
}

fn invocation(models: &[Checked]) -> Invocation {
    let mut notifications = Vec::new();
    for error in models.iter().filter_map(|model| model.error.as_ref()) {
        notifications.push(Notification { level: "error", message: message(error) });
    }
    let execution_successful = notifications.is_empty();
    for part in all_unseen(models) {
        notifications.push(Notification { level: "note", message: message(&part.sentence()) });
    }
    Invocation { execution_successful, tool_execution_notifications: notifications }
}

/// `rule_ids` is sorted.
fn result(finding: &Finding, rule_ids: &[Name], fingerprint: String) -> Result {
    let mut related_locations = Vec::new();
    for ((location, label), id) in finding.labelled_locations().zip(1..) {
        related_locations.push(RelatedLocation {
            id,
            physical_location: physical_location(location),
            message: message(label),
        });
    }
    Result {
        rule_id: finding.rule.as_str(),
        rule_index: rule_ids.partition_point(|id| *id < finding.rule),
        level: finding.severity.name(),
        message: message(&finding.message_with_help()),
        locations: [Location { physical_location: physical_location(&finding.location) }],
        related_locations,
        partial_fingerprints: PartialFingerprints { own: fingerprint },
        properties: Properties { nodes: names(&finding.nodes), fixable: finding.command.is_some() },
    }
}

/// In SARIF's plain text, `{0}` is a placeholder, and `[text](target)` is a link.
fn message(raw: &str) -> Message {
    let text = raw.replace('{', "{{").replace('}', "}}");
    if !text.contains("](") {
        return Message { text };
    }
    Message { text: text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]") }
}

fn physical_location(location: &location::Location) -> PhysicalLocation {
    PhysicalLocation {
        artifact_location: ArtifactLocation { uri: percent_encoded(&location.repository_path) },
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
