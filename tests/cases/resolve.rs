//! Resolver cases: a small model, and what real reclass gives for one of its nodes.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::Result;
use crate::scratch::Scratch;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub name: String,
    files: BTreeMap<String, String>,
    node: String,
    /// The data of the node, or `{"error": KIND}`.
    expect: Value,
}

#[derive(Deserialize)]
struct Report {
    findings: Vec<Finding>,
}

#[derive(Deserialize)]
struct Finding {
    /// The nodes that it breaks.
    nodes: Vec<String>,
}

pub fn parse(text: &str) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for case in serde_json::Deserializer::from_str(text).into_iter() {
        cases.push(case?);
    }
    Ok(cases)
}

pub fn faults(case: &Case) -> Result<Vec<String>> {
    let scratch = Scratch::new(&case.files)?;
    let must_fail = case.expect.get("error").is_some();
    let mut faults = Vec::new();

    let render = scratch.reclint(&["render", "--format", "json", &case.node], &scratch.root)?;
    let mut actual = render.json()?[&case.node].take();
    // The wording of an error is reclint's own.
    if let Some(fields) = actual.as_object_mut() {
        fields.remove("message");
    }
    if actual != case.expect {
        faults.push(format!("reclint gives {actual}\nreclass gives {}", case.expect));
    }
    if render.code != i32::from(must_fail) {
        faults.push(format!("`render` exits {}", render.code));
    }

    // Whatever breaks the node must be a finding that names it, and nothing else may be.
    let check = scratch.reclint(&["check", "--format", "json"], &scratch.root)?;
    let report: Report = serde_json::from_value(check.json()?)?;
    let is_named = report.findings.iter().any(|finding| finding.nodes.contains(&case.node));
    if is_named != must_fail {
        faults.push(format!("`check` and reclass disagree on the node:\n{}", check.all()));
    }
    Ok(faults)
}
