//! `unknown-section`: a top-level key that reclass ignores.

use crate::base::{lookalike, wording};
use crate::lint::prelude::*;
use crate::model::SECTIONS;
use crate::syntax::yaml::{Entry, Node};

pub const LINT: Lint = Lint {
    id: "unknown-section",
    severity: Severity::Error,
    summary: "A top-level key that reclass ignores",
    explanation: "reclass reads `classes`, `applications`, `parameters`, `exports` and \
                  `environment`, and passes over any other key in silence. Such a key is usually \
                  misspelt, or has lost its indentation. A section that holds anchors is fine.",
    bad: &[example("classes/web.yml", "parameters:\n  ntp: {}\nnginx:\n  workers: 4\n")],
    good: &[example("classes/web.yml", "parameters:\n  ntp: {}\n  nginx:\n    workers: 4\n")],
    check: Check::ClassOrNode(check),
};

fn check(linted: &LintedDocument<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for entry in linted.root.entries() {
        if SECTIONS.contains(&entry.key.as_str()) {
            continue;
        }
        let remark = lookalike::remark(entry.key.as_str());
        let message = format!("`{}` is not a section, so reclass ignores it{remark}", entry.key);
        let finding = LINT.finding(linted.place(entry.key_span), message);
        if let Some(section) = meant_section(entry) {
            // A second section of that name would hide the first.
            found.push(match linted.root.field(section) {
                Some(_) => finding.help(format!("merge it into the `{section}` of this file")),
                None => finding.did_you_mean(section),
            });
        } else if let Some(cause) = lookalike::all_in(entry.key.as_str()).next() {
            found.push(finding.help(cause.remedy()));
        } else if !holds_anchor(&entry.value, linted.file.text()) {
            found.push(finding.help("indent it under `parameters`, or remove it"));
        }
    }
    found
}

/// The section that the key is a slip for, or that it spells in another case or with a prefix.
fn meant_section(entry: &Entry) -> Option<&'static str> {
    let key = lookalike::plain_name(entry.key.as_str()).to_lowercase();
    if let Some(section) = wording::closest(&key, SECTIONS) {
        return Some(section);
    }
    let name = lookalike::plain_name(entry.name.as_str());
    SECTIONS.into_iter().find(|section| section.eq_ignore_ascii_case(&name))
}

fn holds_anchor(value: &Node, source: &str) -> bool {
    let mut found = false;
    value.each_written(&mut |node| found |= node.span.of(source).starts_with('&'));
    found
}
