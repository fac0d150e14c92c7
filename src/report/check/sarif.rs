//! Findings as SARIF 2.1.0.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::{Checked, Finding, Location, all};
use crate::report::value::{names, pretty};

pub fn sarif(models: &[Checked]) -> String {
    let summaries: BTreeMap<_, _> =
        models.iter().flat_map(|model| &model.rules).map(|(id, summary)| (*id, summary)).collect();
    let rules: Vec<Json> = summaries.iter().map(|(id, summary)| {
        let summary = if summary.is_empty() { id.as_str() } else { summary };
        json!({"id": id.as_str(), "shortDescription": {"text": summary}, "help": {"text": format!("Run `reclint rules {id}` for an explanation.")}})
    }).collect();
    let result = |finding: &Finding| {
        let related = finding.related.iter().zip(1..).map(|((at, label), id): (_, u32)| json!({"id": id, "physicalLocation": location(at), "message": message(label)}));
        json!({
            "ruleId": finding.rule.as_str(),
            "ruleIndex": summaries.range(..finding.rule).count(),
            "level": finding.severity.name(),
            "message": message(&finding.headline()),
            "locations": [{"physicalLocation": location(&finding.at)}],
            "relatedLocations": related.collect::<Vec<_>>(),
            "properties": {"nodes": names(&finding.nodes), "fixable": finding.command.is_some()},
        })
    };
    let failures: Vec<Json> = models
        .iter()
        .filter_map(|model| {
            Some(json!({"level": "error", "message": message(model.error.as_ref()?)}))
        })
        .collect();
    pretty(&json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "reclint", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "invocations": [{"executionSuccessful": failures.is_empty(), "toolExecutionNotifications": failures}],
            "columnKind": "unicodeCodePoints",
            "results": all(models).map(result).collect::<Vec<_>>(),
        }],
    }))
}

/// In SARIF's plain text, `[text](target)` is a link.
fn message(text: &str) -> Json {
    json!({"text": if text.contains("](") { text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]") } else { text.to_owned() }})
}

fn location(at: &Location) -> Json {
    let spell = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    json!({
        "artifactLocation": {"uri": at.path.bytes().map(spell).collect::<String>()},
        "region": {"startLine": at.line, "startColumn": at.column, "endColumn": at.end_column},
    })
}
